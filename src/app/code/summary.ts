import { languageOf } from "../../languages/registry.ts";
import { groupBy } from "../../model/order.ts";
import type { CodeIndex } from "../../store/index/code-index.ts";
import type { SkipReason } from "../../store/index/skip-reasons.ts";

export interface IndexSummary {
  files: number;
  symbols: number;
  /** How many files each language has, most first. */
  languages: Record<string, number>;
  skipped: { path: string; reason: SkipReason }[];
  /** Files that are indexed as far as they could be parsed. */
  syntaxErrors: { path: string; line: number }[];
}

export function summarise(index: CodeIndex): IndexSummary {
  const indexed = index.files().filter((file) => !file.skipped);
  const languages = [...groupBy(indexed, (file) => languageOf(file.path)?.id ?? "")].map(
    ([id, files]) => [id, files.length] as const,
  );
  return {
    files: indexed.length,
    symbols: indexed.reduce((sum, file) => sum + file.symbols, 0),
    languages: Object.fromEntries(languages.sort((a, b) => b[1] - a[1])),
    skipped: index.files().flatMap(({ path, skipped }) => (skipped ? [{ path, reason: skipped }] : [])),
    syntaxErrors: indexed
      .filter((file) => file.errors > 0)
      .map(({ path }) => ({ path, line: index.facts(path)?.errorLines[0] ?? 1 })),
  };
}
