import { expect, test } from "vitest";
import { lowerTypeScript, openTypeScript } from "../../../src/app/facts/typescript.ts";
import { lowerBosatsu } from "../../../src/facts/bosatsu/lower/program.ts";
import { resolveWorkspace } from "../../../src/facts/bosatsu/workspace.ts";
import { examine } from "../../../src/facts/examine.ts";
import type { PackageFacts, Site } from "../../../src/facts/site.ts";
import { Repo } from "../../support/repo.ts";

export async function examineTypeScript(files: Record<string, string>, state = { read: [], write: [] }) {
  const { cwd: root } = await Repo.with(files);
  const typescript = Object.keys(files).filter((file) => /\.[cm]?[jt]sx?$/.test(file));
  return examine(lowerTypeScript(openTypeScript({ root, typescript }, { state })));
}

export const examineBosatsu = (files: Record<string, string>) =>
  examine(lowerBosatsu(resolveWorkspace(Object.entries(files).map(([file, text]) => ({ file, text })))));

/** As a claim is answered: by any site that holds, or by all of them failing. */
export function standingOf(sites: Site[]): string {
  if (sites.length === 0) return "none";
  return ["holds", "unknown", "fails"].find((wanted) => sites.some(({ standing }) => standing === wanted)) as string;
}

/** A fact is written as its kind and then its subject's names: `unused-param f p`, `dead-field Order qty`. */
export function sitesOf({ sites }: PackageFacts, fact: string): Site[] {
  const [kind, ...names] = fact.split(" ");
  return sites.filter(({ kind: its, subject: { binding, callee, param, struct, field } }) => {
    const own = [binding, callee, param, struct, field].filter((name) => name !== undefined);
    return its === kind && own.join(" ") === names.join(" ");
  });
}

/** Facts that must hold or fail, and facts that are `true` or `false` but may be left undecided. */
interface Expected {
  holds?: string[];
  fails?: string[];
  true?: string[];
  false?: string[];
}
/** A case of several files is a folder of its own, and its facts are about the first file. */
export type Case = [name: string, source: string | Record<string, string>, expected: Expected];

const ALLOWED = { holds: ["holds"], fails: ["fails"], true: ["holds", "unknown"], false: ["fails", "unknown", "none"] };

/** One test for each case. They are files of one program, so that the compiler starts once. */
export function testCases(language: "typescript" | "bosatsu", cases: Case[], state?: object): void {
  const IO = "from Trueup/IO import IO, Cell, pure, flat_map, named_cell, read, write, serve\n";
  const filesOf = cases.map(([, source], index): [string, string][] => {
    if (typeof source !== "string") return Object.entries(source).map(([path, text]) => [`case${index}/${path}`, text]);
    if (language === "bosatsu") return [[`case${index}.bosatsu`, `package Case${index}\n${IO}\n${source}\n`]];
    return [[`case${index}.ts`, `${source}\nexport {};\n`]];
  });
  const files = Object.fromEntries(filesOf.flat());
  let packages: PackageFacts[] | undefined;
  for (const [index, [name, , expected]] of cases.entries()) {
    test(name, { timeout: 120_000 }, async () => {
      packages ??= language === "bosatsu" ? examineBosatsu(files) : await examineTypeScript(files, state as never);
      const facts = packages.find(({ file }) => file === filesOf[index]?.[0]?.[0]) as PackageFacts;
      const wrong = Object.entries(expected).flatMap(([wanted, list]) =>
        list.flatMap((fact: string) => {
          const sites = sitesOf(facts, fact);
          const why = sites.map(({ summary, trail }) => `${summary} [${trail.at(-1)?.note}]`).join(" ");
          return ALLOWED[wanted].includes(standingOf(sites))
            ? []
            : `${fact}: ${standingOf(sites)}, not ${wanted}. ${why}`;
        }),
      );
      expect(wrong, wrong.join("\n")).toEqual([]);
    });
  }
}
