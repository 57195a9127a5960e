import { lastName, ownName } from "../../languages/file-facts.ts";
import { findSymbol, idOf, type SymbolRef } from "../code/code-base.ts";
import type { Dependency } from "../code/edges.ts";
import type { Resolver } from "../code/resolver.ts";
import type { Anchor } from "./anchor.ts";
import type { Renames } from "./renames.ts";
import { isOnlyAType, reboundPrint, usageOf } from "./stamp.ts";
import { type PastSymbol, pastSymbol } from "./vanished.ts";

export interface UsageChanges {
  /** What it used that is no longer the same, and what its unchanged names now lead to instead. */
  changed: string[];
  /** Its names come from other imports than before. */
  importsChanged: boolean;
  /** Set if what replaces or alters it, or what it uses, is not as before: where that happens now, as `file:line`. */
  rebound: string[] | undefined;
  /** Something that it uses was renamed or moved, so the anchor should be saved again. */
  followedRename: boolean;
}

/** How the things that an unchanged symbol uses compare with what its anchor remembers. */
export async function usageChanges(
  resolver: Resolver,
  renames: Renames,
  now: SymbolRef,
  anchor: Anchor,
): Promise<UsageChanges> {
  const usage = usageOf(resolver, now);
  const { dependencies, imports, rebound } = usage;
  const current = new Map(dependencies.map((dependency) => [idOf(dependency.ref), dependency]));
  const unexplained = new Set(dependencies.filter(({ ref }) => !(idOf(ref) in anchor.uses)));
  const order = new Map(dependencies.map((dependency, place) => [dependency, place]));
  const changed: string[] = [];
  const places: number[] = [];
  let followedRename = false;

  const heirOf = async (past: PastSymbol, inPlace: Dependency | undefined): Promise<SymbolRef | undefined> => {
    if (inPlace) return past.isType || (await renames.isSame(inPlace.ref, past, undefined)) ? inPlace.ref : undefined;
    const stillThere = findSymbol(resolver.code, past.path, past.name);
    const isNamesake = ({ ref }: Dependency): boolean => ownName(ref.symbol) === lastName(past.name);
    const candidates = [...unexplained].sort((a, b) => Number(isNamesake(b)) - Number(isNamesake(a)));
    if (stillThere && past.isGuess && !candidates.some(isNamesake))
      return heirOf(past, { ref: stillThere, relation: "uses", guess: true });
    for (const candidate of candidates) {
      // A vanished type may have been edited too. Where its name differs, the symbol's own fingerprint has vouched for the rename.
      const isTypesHeir =
        past.isType &&
        !stillThere &&
        isOnlyAType(candidate.ref.symbol) &&
        (isNamesake(candidate) || now.symbol.hash !== anchor.hash);
      if (isTypesHeir || (await renames.isSame(candidate.ref, past, undefined))) return candidate.ref;
    }
    return undefined;
  };

  for (const [id, print] of Object.entries(anchor.uses)) {
    const past = pastSymbol(id, print);
    const heir = past && (await heirOf(past, current.get(id)));
    if (!heir) {
      changed.push(id);
      continue;
    }
    const dependency = current.get(idOf(heir));
    if (dependency) unexplained.delete(dependency);
    if (dependency && !dependency.guess && !print.isGuess && idOf(heir) === id)
      places.push(order.get(dependency) as number);
    followedRename ||= idOf(heir) !== id || (!print.isType && heir.symbol.hash !== print.hash);
  }
  const added = [...unexplained].filter(({ guess }) => !guess).map(({ ref }) => idOf(ref));
  // The same code meets the same symbols in the same order, unless two of its names were swapped where they are imported.
  const isSwapped =
    changed.length + added.length === 0 && places.some((place, index) => place < (places[index - 1] ?? 0));
  return {
    changed: changed.length > 0 ? changed : added,
    importsChanged: imports !== anchor.imports || isSwapped,
    rebound:
      anchor.rebound === undefined || anchor.rebound === reboundPrint(now, usage)
        ? undefined
        : rebound.map(({ path, symbol }) => `${path}:${symbol.rebound?.line}`),
    followedRename,
  };
}
