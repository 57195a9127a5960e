import { expect, test } from "vitest";
import { parseFile } from "../../src/languages/parsed-file.ts";
import { languageOf } from "../../src/languages/registry.ts";

export async function factsOf(path: string, source: string) {
  const language = languageOf(path);
  if (!language) throw new Error(`no language for ${path}`);
  return (await parseFile(language, source)).facts;
}

/** Each symbol as "kind name". */
export async function outlineOf(path: string, source: string) {
  return (await factsOf(path, source)).symbols.map((symbol) => `${symbol.kind} ${symbol.name}`);
}

type Pairs = Record<string, [before: string, after: string]>;

async function printsOf(path: string, source: string) {
  const facts = await factsOf(path, source);
  expect(facts.errorLines, `syntax errors in ${source}`).toEqual([]);
  expect(facts.symbols.length, `symbols in ${source}`).toBeGreaterThan(0);
  return facts.symbols.map((symbol) => `${symbol.hash} ${symbol.exposure ?? ""}`);
}

/** One test for each pair of sources, whose symbols must have the same fingerprints. */
export function sameMeaning(path: string, pairs: Pairs) {
  test.each(Object.entries(pairs))("formatting: %s", async (_, [before, after]) => {
    expect(await printsOf(path, after)).toEqual(await printsOf(path, before));
  });
}

/** One test for each pair of sources, whose symbols must not. */
export function differentMeaning(path: string, pairs: Pairs) {
  test.each(Object.entries(pairs))("meaning: %s", async (_, [before, after]) => {
    expect(await printsOf(path, after)).not.toEqual(await printsOf(path, before));
  });
}
