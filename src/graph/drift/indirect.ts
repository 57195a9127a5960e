import { lastName, ownName } from "../../languages/file-facts.ts";
import { findSymbol, idOf, type SymbolRef } from "../code/code-base.ts";
import type { Resolver } from "../code/resolver.ts";
import type { Anchor } from "./anchor.ts";
import { type PastSymbol, pastSymbol, type Renames } from "./renames.ts";
import { type Usage, usageOf } from "./stamp.ts";

export interface UsageChanges {
  /** The stored locators of the functions and constants that are no longer what they were. */
  changed: string[];
  importsChanged: boolean;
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
  const changes: UsageChanges = {
    changed: [],
    importsChanged: usage.imports !== anchor.imports,
    followedRename: false,
  };
  const newlyUsed = usage.dependencies.filter(({ ref }) => !(idOf(ref) in anchor.uses));
  for (const [id, print] of Object.entries(anchor.uses)) {
    const past = pastSymbol(id, print);
    if (!past) continue;
    const heir = await firstSame(renames, candidatesFor(resolver, past, usage, newlyUsed), past);
    if (!heir && !print.isType) changes.changed.push(id);
    if (heir && (idOf(heir) !== id || heir.symbol.hash !== past.hash)) changes.followedRename = true;
  }
  return changes;
}

/** What may stand today where `past` stood. */
function candidatesFor(
  resolver: Resolver,
  past: PastSymbol,
  usage: Usage,
  newlyUsed: Usage["dependencies"],
): SymbolRef[] {
  const inPlace = findSymbol(resolver.code, past.path, past.name);
  if (inPlace && usage.dependencies.some(({ ref }) => ref.symbol === inPlace.symbol)) return [inPlace];
  // The same name leads elsewhere: an import was pointed at another file, or an override was added.
  const namesakes = newlyUsed.filter(({ ref, guess }) => !guess && ownName(ref.symbol) === lastName(past.name));
  if (namesakes.length > 0) return namesakes.map(({ ref }) => ref);
  // A guess stops resolving when its name stops being unique, which says nothing about this code.
  return inPlace ? [inPlace] : newlyUsed.map(({ ref }) => ref);
}

async function firstSame(
  renames: Renames,
  candidates: readonly SymbolRef[],
  past: PastSymbol,
): Promise<SymbolRef | undefined> {
  for (const candidate of candidates) if (await renames.isSame(candidate, past, undefined)) return candidate;
  return undefined;
}
