import { fileId } from "../../model/locator.ts";
import { findSymbol, idOf, type SymbolRef } from "../code/code-base.ts";
import { familyOf } from "../code/scopes.ts";
import type { Anchor } from "./anchor.ts";
import type { Evidence } from "./evidence.ts";
import type { Renames } from "./renames.ts";
import { heirsOf, isNear } from "./twins.ts";
import { type PastSymbol, pastUses } from "./vanished.ts";

/** Finds where code went when it is no longer under its locator. */

export type Search<Found> = { found: Found } | { found?: undefined; lookalikes: string[] };

/** `return 1` turns up by chance. With fewer names than this, code is followed only if it kept its file or its name. */
const DISTINCTIVE_SIZE = 3;
const MAX_REPARSED = 40;

export async function locateSymbol(
  evidence: Evidence,
  renames: Renames,
  past: PastSymbol,
  anchor: Anchor,
): Promise<Search<SymbolRef>> {
  const { code } = evidence;
  const shaped = code.symbolsShaped(past.shape).filter((entry) => familyOf(entry.path) === familyOf(past.path));
  const others = shaped.filter((entry) => entry.hash !== past.hash);
  // Testing one with other names costs a parse. Those that are nearest are the likely ones.
  const tested = others.length <= MAX_REPARSED ? others : others.filter((entry) => isNear(past, entry));
  const uses = pastUses(anchor);
  const copies: { path: string; name: string; ref: SymbolRef }[] = [];
  for (const entries of [shaped.filter((each) => each.hash === past.hash), tested]) {
    if (heirsOf(past, anchor.twins, copies, shaped).length > 0) break;
    for (const entry of entries) {
      const ref = findSymbol(code, entry.path, entry.name);
      if (!ref || (ref.symbol.size < DISTINCTIVE_SIZE && !isNear(past, entry))) continue;
      if (await renames.isSame(ref, past, uses)) copies.push({ ...entry, ref });
    }
  }
  const [heir, rival] = heirsOf(past, anchor.twins, copies, shaped);
  if (heir && !rival && !(await wereCommittedTogether(evidence, past, heir.ref))) return { found: heir.ref };
  return { lookalikes: copies.map(({ ref }) => idOf(ref)) };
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
  const copies = (await evidence.filesWithPrint(path, anchor.hash)).map((copy) => ({ path: copy, name: "" }));
  const original = { path, name: "" };
  // Every empty file is like every other.
  const plausible = copies.filter(
    (copy) => isNear(original, copy) || (evidence.read(copy.path) ?? "binary").trim() !== "",
  );
  const [heir, rival] = heirsOf(original, anchor.twins, plausible, copies);
  if (heir && !rival) {
    const [lastCommitted] = evidence.committedVersions(path);
    const heirThen = lastCommitted?.hasSibling?.(heir.path) ? lastCommitted.readSibling?.(heir.path) : undefined;
    const wasTwin = heirThen !== undefined && (await evidence.filePrint(heir.path, heirThen))?.hash === anchor.hash;
    if (!wasTwin) return { found: heir.path };
  }
  return { lookalikes: copies.map((copy) => fileId(copy.path)) };
}
