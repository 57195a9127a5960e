import fs from "node:fs";
import { join } from "node:path";
import { languageOf } from "../../src/languages/registry.ts";
import { factsOf } from "./languages.ts";
import { PROJECT } from "./repo.ts";

/** Every file below a folder of the project, by its path there. */
export function filesIn(folder: string): Record<string, string> {
  const root = join(PROJECT, folder);
  const files = fs
    .readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => fs.statSync(join(root, file)).isFile());
  return Object.fromEntries(
    files.sort().map((file) => [file.replaceAll("\\", "/"), fs.readFileSync(join(root, file), "utf8")]),
  );
}

export function sampleProject(language: string) {
  return filesIn(`tests/data/languages/${language}`);
}

/** A line for each syntax error and each symbol of a sample project. */
export async function describeSample(id: string): Promise<string[]> {
  const lines: string[] = [];
  for (const [path, source] of Object.entries(sampleProject(id))) {
    if (!languageOf(path)) continue;
    const { errorLines, symbols } = await factsOf(path, source);
    lines.push(...errorLines.map((line) => `syntax error at ${path}:${line}`));
    lines.push(
      ...symbols.map(({ kind, name, signature, doc }) => `${kind} ${name} | ${signature}${doc ? ` | ${doc}` : ""}`),
    );
  }
  return lines;
}
