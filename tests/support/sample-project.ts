import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { languageOf } from "../../src/languages/registry.ts";
import { factsOf } from "./languages.ts";

/** The source files of a language's sample project, by path. */
export function sampleProject(id: string): Record<string, string> {
  const root = fileURLToPath(new URL(`../data/languages/${id}`, import.meta.url));
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  const sources = paths.filter((path) => languageOf(path)).sort();
  return Object.fromEntries(
    sources.map((path) => [path, readFileSync(join(root, path), "utf8").replaceAll("\r\n", "\n")]),
  );
}

/** A line for each syntax error and each symbol of a sample project. */
export async function describeSample(id: string): Promise<string[]> {
  const lines: string[] = [];
  for (const [path, source] of Object.entries(sampleProject(id))) {
    const { errorLines, symbols } = await factsOf(path, source);
    lines.push(...errorLines.map((line) => `syntax error at ${path}:${line}`));
    lines.push(
      ...symbols.map(({ kind, name, signature, doc }) => `${kind} ${name} | ${signature}${doc ? ` | ${doc}` : ""}`),
    );
  }
  return lines;
}
