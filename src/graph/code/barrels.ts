import { type ImportFacts, lastName, ownName, type SymbolFacts } from "../../languages/file-facts.ts";
import type { Language, ModulePlace } from "../../languages/language.ts";
import { languageOf } from "../../languages/registry.ts";
import { remembered } from "../../model/memo.ts";
import { type CodeBase, type SymbolRef, symbolsInside } from "./code-base.ts";
import type { Meaning, Scopes } from "./scopes.ts";

/** A module or a type that names can come from. */
interface Source {
  /** Those that pass its names on. */
  takers: Source[];
  /** The barrel's wildcards that import it, by their place. */
  wildcards: number[];
}

/**
 * Which of a module's wildcard imports may bring in each name. An index file can have thousands of them, and trying
 * each for each name would take the square of that. It lists whatever `Scopes.member` can find, and may list more.
 */
export class Barrel {
  private readonly sources = new Map<string | SymbolFacts, Source>();
  private readonly unread: (() => void)[] = [];
  private readonly byName = new Map<string, Source[]>();
  /** Types whose methods may be declared in any file, by their own names. */
  private readonly byTypeName = new Map<string, Source[]>();
  /** Values of types from outside the repository, which may have any member. */
  private readonly openSources: Source[] = [];
  private readonly alwaysTried: number[];

  constructor(
    private readonly code: CodeBase,
    private readonly scopes: Scopes,
    file: string,
    private readonly wildcards: readonly ImportFacts[],
  ) {
    // What a module takes back from the barrel, as with Rust's `use super::*`, is nothing new to the barrel.
    this.sources.set(keyOf({ file, scope: wildcards[0]?.scope }), { takers: [], wildcards: [] });
    wildcards.forEach((wildcard, place) => {
      for (const source of this.sourcesOf(scopes.imported(file, wildcard))) source.wildcards.push(place);
    });
    // An array's iterator visits what is added on the way.
    for (const read of this.unread) read();
    this.alwaysTried = placesAbove(this.openSources);
  }

  /** In their order. */
  *wildcardsFor(name: string): Generator<ImportFacts> {
    const namesakes = this.byTypeName.size > 0 ? this.code.symbolsNamed(name) : [];
    const types = [...new Set(namesakes.map(({ owner }) => lastName(owner)))];
    const listed = placesAbove([
      ...(this.byName.get(name) ?? []),
      ...types.flatMap((type) => this.byTypeName.get(type) ?? []),
    ]);
    for (let next = 0, nextOpen = 0; next < listed.length || nextOpen < this.alwaysTried.length; ) {
      const place = Math.min(listed[next] ?? Infinity, this.alwaysTried[nextOpen] ?? Infinity);
      if (place === listed[next]) next++;
      if (place === this.alwaysTried[nextOpen]) nextOpen++;
      yield this.wildcards[place] as ImportFacts;
    }
  }

  private sourcesOf(meaning: Meaning | undefined): Source[] {
    if (!meaning || meaning.kind === "external") return [];
    if (meaning.kind === "module")
      return meaning.places.map((place) => this.source(keyOf(place), (source) => this.readModule(source, place)));
    return [this.source(meaning.ref.symbol, (source) => this.readSymbol(source, meaning.ref))];
  }

  private source(key: string | SymbolFacts, read: (source: Source) => void): Source {
    return remembered(this.sources, key, () => {
      const source: Source = { takers: [], wildcards: [] };
      this.unread.push(() => read(source));
      return source;
    });
  }

  private readModule(source: Source, place: ModulePlace): void {
    const { file, scope = "" } = place;
    const facts = this.code.facts(file);
    if (scope === "") for (const { name } of facts?.symbols ?? []) this.offer(source, name);
    else this.offerInside(source, file, scope);
    for (const name of languageOf(file)?.modules.childNames?.(place, this.code.project) ?? []) this.offer(source, name);
    for (const declaration of facts?.imports ?? []) {
      const { local, all, exportOnly } = declaration;
      if (declaration.scope !== scope) continue;
      if (local !== undefined) this.offer(source, local);
      // The members of a default export count as the module's own.
      if (all || (local === "default" && exportOnly)) this.take(source, this.scopes.imported(file, declaration));
    }
  }

  private readSymbol(source: Source, ref: SymbolRef): void {
    const { path, symbol } = ref;
    if ((languageOf(path) as Language).references.detachedMethods)
      remembered(this.byTypeName, ownName(symbol), () => []).push(source);
    if (symbol.kind === "module") this.take(source, { kind: "module", places: [{ file: path, scope: symbol.name }] });
    else this.offerInside(source, path, symbol.name);
    for (const [field] of symbol.fields ?? []) this.offer(source, field);
    const valueType = symbol.valueType && this.scopes.lookupPath(path, symbol.owner, symbol.valueType);
    if (valueType?.kind === "external") this.openSources.push(source);
    for (const lender of [valueType, ...this.scopes.basesOf(ref)]) this.take(source, lender);
  }

  private offer(source: Source, name: string): void {
    remembered(this.byName, name, () => []).push(source);
  }

  private offerInside(source: Source, file: string, outer: string): void {
    for (const { name } of symbolsInside(this.code, file, outer)) this.offer(source, name.slice(outer.length + 1));
  }

  private take(taker: Source, from: Meaning | undefined): void {
    for (const source of this.sourcesOf(from)) source.takers.push(taker);
  }
}

function keyOf({ file, scope = "" }: ModulePlace): string {
  return `${file}\0${scope}`;
}

/** The places of the wildcards that lead to these sources, ascending. */
function placesAbove(sources: readonly Source[]): number[] {
  const reached = new Set(sources);
  for (const { takers } of reached) for (const taker of takers) reached.add(taker);
  return [...new Set([...reached].flatMap(({ wildcards }) => wildcards))].sort((a, b) => a - b);
}
