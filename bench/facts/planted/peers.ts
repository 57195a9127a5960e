// What other tools say of a TypeScript project. None of their findings has a kind, so any remark in a defect's lines counts.
import { join } from "node:path";
import { REPOSITORY } from "../../support/folders.ts";
import { npmProgram } from "../../support/packages.ts";
import { run, toolCommand } from "../../support/process.ts";
import type { Finding } from "./score.ts";

export interface Remark extends Finding {
  rule: string;
}

const TSC = join(REPOSITORY, "node_modules/typescript/bin/tsc");
const KNIP = "knip@6.56.0";
const OXLINT = "oxlint@1.99.0";

async function output(root: string, argv: string[]): Promise<string> {
  return (await run(toolCommand(root, argv), [0, 1, 2])).stdout;
}

async function tsc(root: string, ...flags: string[]): Promise<Remark[]> {
  const said = await output(root, [process.execPath, TSC, "--pretty", "false", ...flags]);
  const remarks = [...said.matchAll(/^(.+?)\((\d+),\d+\): error (TS\d+)/gm)];
  if (remarks.length === 0 && said.trim() !== "") throw new Error(`tsc did not check the project: ${said}`);
  return remarks.map(([, file = "", line, rule = ""]) => ({ file, line: Number(line), rule }));
}

async function knip(root: string): Promise<Remark[]> {
  const said = await output(root, [await npmProgram(KNIP, "knip"), "--reporter", "json"]);
  const { issues } = JSON.parse(said) as { issues: ({ file: string } & Record<string, unknown>)[] };
  return issues.flatMap(({ file, ...lists }) =>
    Object.entries(lists).flatMap(([rule, list]) =>
      Array.isArray(list) ? list.flat().map(({ line = 1 }: { line?: number }) => ({ file, line, rule })) : [],
    ),
  );
}

async function oxlint(root: string, ...flags: string[]): Promise<Remark[]> {
  const said = await output(root, [await npmProgram(OXLINT, "oxlint"), "--format", "json", ...flags, "src"]);
  const { diagnostics } = JSON.parse(said) as {
    diagnostics: { code: string; filename: string; labels: { span: { line: number } }[] }[];
  };
  return diagnostics.map(({ code, filename, labels }) => ({
    file: filename,
    line: labels[0]?.span.line ?? 1,
    rule: code,
  }));
}

export const PEERS: Record<string, (root: string) => Promise<Remark[]>> = {
  "tsc --strict": tsc,
  "tsc, noUnused*": (root) => tsc(root, "--noUnusedLocals", "--noUnusedParameters"),
  knip,
  oxlint,
  "oxlint, more rules": (root) => oxlint(root, "-W", "suspicious", "-W", "pedantic", "-W", "nursery"),
};
