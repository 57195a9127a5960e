import fs from "node:fs";
import { addNamesOf, type FileFacts, ownName } from "../../languages/file-facts.ts";
import type { Language } from "../../languages/language.ts";
import { parseFile } from "../../languages/parsed-file.ts";
import { languageOf } from "../../languages/registry.ts";
import { UnparsableError } from "../../languages/syntax.ts";
import { digest } from "../../model/digest.ts";
import { TrueupError } from "../../model/errors.ts";
import { decodeText } from "../../model/text.ts";
import { UNSETTLED } from "../../system/file-stamp.ts";
import { ifPossible } from "../../system/files.ts";
import type { SkipReason } from "./skip-reasons.ts";

/** A source file whose stamp differs from the index's. */
export interface IndexJob {
  path: string;
  diskPath: string;
  stamp: string;
  bytes: number;
  /** The digest of the text that the index holds. */
  knownDigest?: string;
  skipped?: SkipReason;
}

export type SymbolRow = [
  name: string,
  owner: string,
  ownName: string,
  kind: string,
  shape: string,
  hash: string,
  twinKey: string,
];

/** What the index stores for a parsed file. Serialised here, so that workers do that too. */
export interface ParsedRecord {
  facts: string;
  hash: string;
  errors: number;
  imports: number;
  /** Every name that it mentions, each between spaces. */
  names: string;
  symbols: SymbolRow[];
}

export interface FileRecord {
  job: IndexJob;
  digest: string;
  /** Absent when the file is skipped, or has the text that the index knows. */
  parsed?: ParsedRecord;
  skipped?: SkipReason;
}

const MINIFIED_MIN_LENGTH = 5000;
const MINIFIED_MEAN_LINE = 500;

export async function recordOf(job: IndexJob): Promise<FileRecord> {
  const skip = (skipped: SkipReason): FileRecord => ({ job, digest: "", skipped });
  if (job.skipped) return skip(job.skipped);
  const bytes = ifPossible(() => fs.readFileSync(job.diskPath));
  if (!bytes) return skip("unreadable");
  const text = decodeText(bytes)?.text;
  if (text === undefined) return skip("binary");
  if (isMinified(job.path, text)) return skip("minified");
  const textDigest = digest(text);
  if (textDigest === job.knownDigest) return { job, digest: textDigest };
  try {
    const { facts } = await parseFile(languageOf(job.path) as Language, text);
    return { job, digest: textDigest, parsed: serialised(facts) };
  } catch (error) {
    if (error instanceof UnparsableError) return skip(error.reason);
    if (process.env.TRUEUP_DEBUG || error instanceof TrueupError) throw error;
    // The cause may not be this file's text, so the next command tries again.
    return { ...skip("parser-failed"), job: { ...job, stamp: UNSETTLED } };
  }
}

function isMinified(path: string, text: string): boolean {
  if (!/\.[cm]?js$/i.test(path)) return false;
  if (/[.-]min\.\w+$/i.test(path)) return true;
  if (text.length < MINIFIED_MIN_LENGTH) return false;
  // A long string or an inline source map makes a long line too, but not a dense one.
  const isDense = (line: string): boolean =>
    line.length > MINIFIED_MEAN_LINE && line.split(/[;{(,]/).length * 50 > line.length;
  return text.split("\n").reduce((sum, line) => sum + (isDense(line) ? line.length : 0), 0) * 2 > text.length;
}

function serialised(facts: FileFacts): ParsedRecord {
  const references = new Set(facts.references);
  const names = new Set<string>();
  for (const symbol of facts.symbols) {
    for (const reference of symbol.references) references.add(reference);
    for (const name of symbol.bases?.flat() ?? []) names.add(name);
  }
  for (const reference of references) addNamesOf(reference, names);
  for (const declaration of facts.imports) for (const name of declaration.path) names.add(name);
  return {
    facts: JSON.stringify(facts),
    hash: facts.hash,
    errors: facts.errorLines.length,
    imports: facts.imports.length,
    names: ` ${[...names].join(" ")} `,
    symbols: facts.symbols.map((each) => [
      each.name,
      each.owner,
      ownName(each),
      each.kind,
      each.shape,
      each.hash,
      each.twinKey ?? each.hash,
    ]),
  };
}
