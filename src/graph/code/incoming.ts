import { decodeReference, ownName, type Reference, type SymbolFacts } from "../../languages/file-facts.ts";
import type { ModulePlace } from "../../languages/language.ts";
import { derived, remembered } from "../../model/memo.ts";
import { groupBy, sorted } from "../../model/order.ts";
import { idOf, type SymbolRef } from "./code-base.ts";
import { type Edge, edgesFrom, edgesFromFile, importedPlaces } from "./edges.ts";
import type { Resolver } from "./resolver.ts";

/**
 * Edges, followed backwards. They are not stored: only the files that mention one of a symbol's names are resolved,
 * which keeps a rebuild after an edit from touching any other file. What is found for a name is kept, since thousands
 * of symbols can share it.
 */

const DEFAULT = "default";

/** The edges that end at a symbol. */
export function edgesTo(resolver: Resolver, target: SymbolRef): Edge[] {
  const names = new Set([ownName(target.symbol)]);
  const exporters = new Set([target.path]);
  const follow = (aliases: readonly Alias[]): void => {
    for (const { path, local } of aliases) {
      names.add(local);
      if (local === DEFAULT) exporters.add(path);
    }
  };
  const followed = new Set<string>();
  // A set's iterator visits what is added on the way, so aliases of aliases are followed.
  for (const name of names) {
    if (name !== DEFAULT) follow(aliasesOf(resolver, name).get(target.symbol) ?? []);
    for (const exporter of names.has(DEFAULT) ? exporters : []) {
      if (followed.has(exporter)) continue;
      followed.add(exporter);
      for (const path of importersOf(resolver, exporter)) follow(defaultsIn(resolver, path).get(target.symbol) ?? []);
    }
  }
  const edges = [...names].flatMap((name) => edgesThrough(resolver, name).get(idOf(target)) ?? []);
  return [...new Map(edges.map((edge) => [edge.from, edge])).values()];
}

/** An import that binds a symbol to a name. */
interface Alias {
  path: string;
  local: string;
  /** Resolved when it is first read. */
  readonly symbol: SymbolFacts | undefined;
}

/** The imports of a file that give something another name, by the name that they take. */
function aliasesIn(resolver: Resolver, path: string): Map<string, Alias[]> {
  return derived(resolver, `aliases in ${path}`, () => {
    const aliases = new Map<string, Alias[]>();
    for (const declaration of resolver.code.facts(path)?.imports ?? []) {
      const { local } = declaration;
      const taken = declaration.path.at(-1) ?? DEFAULT;
      if (local === undefined || (local === taken && local !== DEFAULT)) continue;
      remembered(aliases, taken, () => []).push({
        path,
        local,
        get symbol() {
          const bound = resolver.scopes.imported(path, declaration);
          const meaning = bound?.kind === "module" ? resolver.scopes.member(bound, DEFAULT) : bound;
          return meaning?.kind === "symbol" ? meaning.ref.symbol : undefined;
        },
      });
    }
    return aliases;
  });
}

function defaultsIn(resolver: Resolver, path: string): Map<SymbolFacts | undefined, Alias[]> {
  return derived(resolver, `defaults in ${path}`, () =>
    groupBy(aliasesIn(resolver, path).get(DEFAULT) ?? [], ({ symbol }) => symbol),
  );
}

function aliasesOf(resolver: Resolver, name: string): Map<SymbolFacts | undefined, Alias[]> {
  return derived(resolver, `aliases of ${name}`, () =>
    groupBy(
      resolver.code.filesMentioning(name).flatMap((path) => aliasesIn(resolver, path).get(name) ?? []),
      ({ symbol }) => symbol,
    ),
  );
}

/** The edges of all code that mentions a name, by where they end. */
function edgesThrough(resolver: Resolver, name: string): Map<string, Edge[]> {
  return derived(resolver, `edges through ${name}`, () => {
    const edges = resolver.code
      .filesMentioning(name)
      .flatMap((path) => usersIn(resolver, path).get(name) ?? [])
      .flatMap((user) => user());
    return groupBy(edges, ({ to }) => to);
  });
}

/** A file's top-level code and its symbols, by the names that they mention. Each gives its edges. */
function usersIn(resolver: Resolver, path: string): Map<string, (() => Edge[])[]> {
  return derived(resolver, `users in ${path}`, () => {
    const users = new Map<string, (() => Edge[])[]>();
    const add = (references: readonly Reference[], bases: readonly string[], resolve: () => Edge[]): void => {
      let edges: Edge[] | undefined;
      const user = (): Edge[] => {
        edges ??= resolve();
        return edges;
      };
      for (const name of new Set([...references.flatMap((each) => decodeReference(each).path), ...bases]))
        remembered(users, name, () => []).push(user);
    };
    const facts = resolver.code.facts(path);
    add(facts?.references ?? [], [], () => edgesFromFile(resolver, path));
    for (const symbol of facts?.symbols ?? [])
      add(symbol.references, symbol.bases?.map((base) => base.at(-1) ?? "") ?? [], () =>
        edgesFrom(resolver, { path, symbol }),
      );
    return users;
  });
}

/** The files that import this one, sorted. */
export function importersOf(resolver: Resolver, path: string): string[] {
  const importers = derived(resolver, "importers", () => {
    // By module first: a package can have thousands of files, and as many importers.
    const byModule = new Map<readonly ModulePlace[], string[]>();
    for (const importer of resolver.code.filesWithImports())
      for (const places of importedPlaces(resolver, importer)) remembered(byModule, places, () => []).push(importer);
    const byFile = new Map<string, string[][]>();
    for (const [places, files] of byModule)
      for (const { file } of places) remembered(byFile, file, () => []).push(files);
    return byFile;
  });
  if (!resolver.code.project.has(path)) return [];
  return sorted(new Set(importers.get(path)?.flat())).filter((importer) => importer !== path);
}
