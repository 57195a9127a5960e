import { decodeReference, ownName, type SymbolFacts } from "../../languages/file-facts.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import { findSymbol, idOf, type SymbolRef } from "../code/code-base.ts";
import { edgesFrom } from "../code/edges.ts";
import type { Resolver } from "../code/resolver.ts";
import type { CodeItem } from "./answer.ts";
import { fileItem, symbolItem } from "./code-candidates.ts";
import { roleOf } from "./roles.ts";

/** A file, or a symbol in it. */
export interface Place {
  path: string;
  ref?: SymbolRef;
}

export interface PlacedItem {
  path: string;
  item: CodeItem;
}

/** Callers are looked for in no more files than this. `impact` finds them all. */
const MAX_CALLER_FILES = 30;

export function itemAt({ path, ref }: Place): PlacedItem {
  return { path, item: ref ? symbolItem(path, ref.symbol) : fileItem(path) };
}

/** What lies around code that the topic names exactly: its members, its callers and what it uses, taken in turns. */
export function neighboursOf(place: Place, resolver: Resolver): PlacedItem[] {
  const { path, ref } = place;
  const symbols = resolver.code.facts(path)?.symbols ?? [];
  const members = symbols
    .filter(({ name }) => !ref || name.startsWith(`${ref.symbol.name}.`))
    .toSorted((a, b) => obscurity(a) - obscurity(b))
    .map((symbol) => itemAt({ path, ref: { path, symbol } }));
  if (!ref) return members;

  const related = (refs: readonly SymbolRef[], relation: CodeItem["relation"]): PlacedItem[] =>
    refs.map(({ path, symbol }) => ({ path, item: { ...symbolItem(path, symbol), relation } }));
  const used = edgesFrom(resolver, ref).flatMap(({ to }) => {
    const locator = parseCodeLocator(to);
    return (locator?.kind === "sym" && findSymbol(resolver.code, locator.path, locator.name)) || [];
  });
  return [related(callersOf(ref, resolver), "caller"), related(used, "used"), members]
    .flatMap((group) => group.map((placed, turn) => ({ placed, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ placed }) => placed);
}

/** Top-level types and functions say most about a file, and private values least. */
function obscurity(symbol: SymbolFacts): number {
  const isValue = symbol.kind === "constant" || symbol.kind === "variable";
  return symbol.name.split(".").length + (isValue ? 1.5 : 0) + (/^[_#]/.test(ownName(symbol)) ? 1.25 : 0);
}

function callersOf(target: SymbolRef, resolver: Resolver): SymbolRef[] {
  const name = ownName(target.symbol);
  const remoteness = (path: string): number => (roleOf({ path, generated: 0 }) ? 2 : Number(path !== target.path));
  return resolver.code
    .filesMentioning(name)
    .toSorted((a, b) => remoteness(a) - remoteness(b))
    .slice(0, MAX_CALLER_FILES)
    .flatMap((path) => (resolver.code.facts(path)?.symbols ?? []).map((symbol) => ({ path, symbol })))
    .filter(
      ({ symbol }) =>
        symbol.references.some((each) => each.includes(name) && decodeReference(each).path.includes(name)) ||
        symbol.bases?.some((base) => base.at(-1) === name),
    )
    .filter((ref) => edgesFrom(resolver, ref).some(({ to }) => to === idOf(target)));
}
