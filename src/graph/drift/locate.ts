import { fileId, symbolId } from "../../model/locator.ts";
import { derived } from "../../model/memo.ts";
import { findSymbol, idOf, type ShapedEntry, type SymbolRef } from "../code/code-base.ts";
import type { Anchor } from "./anchor.ts";
import { having, shapedLike, wholeFiles } from "./copies.ts";
import type { Evidence } from "./evidence.ts";
import type { Renames } from "./renames.ts";
import { heirsOf, isNear, merged, possibleHeirs, sharing } from "./twins.ts";
import { type PastSymbol, pastUses } from "./vanished.ts";

/** Finds where code went when it is no longer under its locator. */

export type Search<Found> = { found: Found } | { found?: undefined; lookalikes: string[] };

/** `return 1` turns up by chance. With fewer names than this, code is followed only if it kept its file or its name. */
const DISTINCTIVE_SIZE = 3;
const MAX_REPARSED = 40;
const MAX_IN_FILE = 200;
/** Of more exact copies than this, only those that can be the heir are looked at. */
const MAX_COMPARED = 40;

export async function locateSymbol(
  evidence: Evidence,
  renames: Renames,
  past: PastSymbol,
  anchor: Anchor,
): Promise<Search<SymbolRef>> {
  const { code } = evidence;
  const shaped = shapedLike(code, past.path, past.shape);
  const same = having(shaped, "hash", past.hash);
  const isCrowd = same.length > MAX_COMPARED;
  const uses = pastUses(anchor);
  const copies: { path: string; name: string; ref: SymbolRef }[] = [];
  const isPlausible = ({ path, symbol }: SymbolRef): boolean =>
    symbol.size >= DISTINCTIVE_SIZE || isNear(past, { path, name: symbol.name });
  const test = async (entries: readonly ShapedEntry[]): Promise<void> => {
    for (const { path, name } of entries) {
      const ref = findSymbol(code, path, name);
      if (ref && isPlausible(ref) && (await renames.isSame(ref, past, uses))) copies.push({ path, name, ref });
    }
  };
  await test(isCrowd ? possibleHeirs(past, anchor.twins, same) : same);
  if (heirsOf(past, anchor.twins, copies, shaped).length === 0) await test(withOtherNames(past, shaped, same.length));
  const [heir, rival] = heirsOf(past, anchor.twins, copies, shaped);
  if (heir && !rival && !(await wereCommittedTogether(evidence, past, heir.ref))) return { found: heir.ref };
  const [sample] = same;
  const first = isCrowd && sample ? findSymbol(code, sample.path, sample.name) : undefined;
  return first && isPlausible(first)
    ? { lookalikes: derived(same, "ids", () => same.map(({ path, name }) => symbolId(path, name))) }
    : { lookalikes: copies.map(({ ref }) => idOf(ref)) };
}

/** The same code with other names in it. Testing one costs a parse, so of many, only the nearest are given. */
function withOtherNames(past: PastSymbol, shaped: readonly ShapedEntry[], exactCopies: number): ShapedEntry[] {
  const differs = (entry: ShapedEntry): boolean => entry.hash !== past.hash;
  if (shaped.length - exactCopies <= MAX_REPARSED)
    return derived(shaped, `not ${past.hash}`, () => shaped.filter(differs));
  const namesakes = sharing(past, shaped, "name");
  const inFile = sharing(past, shaped, "path");
  const isFew = ({ length }: readonly unknown[]): boolean => length <= MAX_REPARSED;
  // A file is parsed once, however many of its symbols are tested.
  const nearest = merged([
    inFile.length <= MAX_IN_FILE ? inFile : [],
    [namesakes, sharing(past, namesakes, "baseName")].find(isFew) ?? [],
  ]);
  return nearest.filter(differs);
}

/** An anchor knows only the twins of its own day. Git knows whether a later copy stood beside the original. */
async function wereCommittedTogether(evidence: Evidence, past: PastSymbol, heir: SymbolRef): Promise<boolean> {
  const holds = async (path: string, text: string | undefined, name: string): Promise<boolean> => {
    const parsed = text === undefined ? undefined : await evidence.parse(path, text);
    return parsed?.facts.symbols.some((symbol) => symbol.name === name && symbol.shape === past.shape) ?? false;
  };
  for (const version of evidence.committedVersions(past.path)) {
    if (!version.hasSibling?.(heir.path)) return false;
    if (await holds(past.path, version.text, past.name))
      return holds(heir.path, version.readSibling?.(heir.path), heir.symbol.name);
  }
  return false;
}

export async function locateFile(evidence: Evidence, path: string, anchor: Anchor): Promise<Search<string>> {
  const copies = wholeFiles(await evidence.filesWithPrint(path, anchor.hash));
  const original = { path, name: "" };
  // Every empty file is like every other.
  const plausible = possibleHeirs(original, anchor.twins, copies).filter(
    (copy) => isNear(original, copy) || (evidence.read(copy.path) ?? "binary").trim() !== "",
  );
  const [heir, rival] = heirsOf(original, anchor.twins, plausible, copies);
  if (heir && !rival) {
    const [lastCommitted] = evidence.committedVersions(path);
    const heirThen = lastCommitted?.hasSibling?.(heir.path) ? lastCommitted.readSibling?.(heir.path) : undefined;
    const wasTwin = heirThen !== undefined && (await evidence.filePrint(heir.path, heirThen))?.hash === anchor.hash;
    if (!wasTwin) return { found: heir.path };
  }
  return { lookalikes: derived(copies, "ids", () => copies.map((copy) => fileId(copy.path))) };
}
