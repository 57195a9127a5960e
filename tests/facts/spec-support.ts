import { spec } from "../../src/app/facts/spec.ts";
import { type Files, Repo } from "../support/repo.ts";

type Options = Omit<Parameters<typeof spec.run>[0], "paths">;

/** Judges the first of these files. */
export function judge(files: Files, options: Options = {}) {
  return spec.run({ paths: Object.keys(files).slice(0, 1), ...options }, new Repo().write(files));
}

/** Each invariant as "verdict basis", with the steps of its trace. */
export function outline({ verdicts }: Awaited<ReturnType<typeof judge>>): string[] {
  return verdicts.map((each) =>
    each.verdict === "violated" ? `violated ${each.trace.length - 1}` : `${each.verdict} ${each.basis}`,
  );
}

export function typeScriptSpec(init: string, actions: string, invariants: string, before = "") {
  const parts = Object.entries({ init, actions, invariants }).map(([name, text]) => `export const ${name} = ${text};`);
  return { "spec.ts": [before, ...parts].join("\n") };
}

export function bosatsuSpec(init: string, actions: string, invariants: string, before = "") {
  return {
    "spec.bosatsu": `package Spec\n\n${before}\ninit = ${init}\nactions = ${actions}\ninvariants = ${invariants}\n`,
  };
}
