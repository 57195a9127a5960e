import { onTestFinished } from "vitest";
import { observe, type SampledProgram } from "../../../src/app/facts/sample.ts";
import { refuteByRun } from "../../../src/app/facts/sample-binding.ts";
import { sampledTypeScript } from "../../../src/app/facts/sample-typescript.ts";
import { openTypeScript } from "../../../src/app/facts/typescript.ts";
import type { Settings } from "../../../src/facts/sampling/inputs.ts";
import type { Site } from "../../../src/facts/site.ts";
import { type Files, Repo } from "../../support/repo.ts";

export const DEFAULT: Settings = { seed: 1, profile: "default" };
export const SMALL: Settings = { seed: 1, profile: "small" };

/** A project with no static cards, so that only the runs speak. A string is the text of `a.ts`. */
export function project(given: Files | string) {
  const files = typeof given === "string" ? { "a.ts": given } : given;
  const repo = new Repo().write({ "tsconfig.json": '{"compilerOptions":{"lib":["es2022"],"types":[]}}', ...files });
  const typescript = Object.keys(files).filter((file) => /\.[cm]?[jt]sx?$/.test(file));
  const language = sampledTypeScript(openTypeScript({ root: repo.cwd, typescript }));
  onTestFinished(() => language.close());
  const facts = typescript.map((file) => ({
    name: file,
    file,
    language: "typescript" as const,
    bindings: [],
    structs: [],
    sites: [],
    blindSpots: [],
  }));
  const program: SampledProgram = { facts, languages: { typescript: language } };
  const first = typescript[0] as string;
  const observed = (settings = DEFAULT, packages = typescript) => observe(program, { ...settings, packages });
  return {
    repo,
    program,
    observed,
    cards: (settings = DEFAULT) => observed(settings).sites.map(cardName),
    reasons: () => Object.fromEntries(observed().notSampled.map(({ binding, reason }) => [binding, reason])),
    /** The calls that refute a claim about the first file, each with its outcome. */
    refuted: (kind: string, binding: string, param?: string) =>
      refuteByRun(program, kind, { package: first, binding, param }, DEFAULT)?.calls.map(
        ({ call, outcome }) => `${call} ${outcome}`,
      ),
  };
}

export function cardName({ kind, subject }: Site) {
  return [kind.replace("observed-", ""), subject.binding, subject.param ?? subject.callee].filter(Boolean).join(" ");
}
