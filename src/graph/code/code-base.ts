import { type FileFacts, lastName, type SymbolFacts } from "../../languages/file-facts.ts";
import type { Project, SymbolKind } from "../../languages/language.ts";
import { type CodeLocator, symbolId } from "../../model/locator.ts";
import { derived, remembered } from "../../model/memo.ts";
import { compareText, groupBy } from "../../model/order.ts";
import { baseNameOf, folderOf } from "../../model/paths.ts";

/** Enough of a symbol to choose among many without loading their files. */
export interface SymbolEntry {
  path: string;
  name: string;
  owner: string;
  kind: SymbolKind;
}

export interface ShapedEntry extends SymbolEntry {
  hash: string;
  twinKey: string;
}

export interface SymbolRef {
  path: string;
  symbol: SymbolFacts;
}

/** The indexed code, as the graph reads it. Lists come sorted by path, then by name, and are the same each time. */
export interface CodeBase {
  readonly project: Project;
  facts(path: string): FileFacts | undefined;
  /** By own name: `add` finds `Cart.add`. */
  symbolsNamed(name: string): readonly SymbolEntry[];
  symbolsShaped(shape: string): readonly ShapedEntry[];
  /** The files in which a reference or an import holds this name. */
  filesMentioning(name: string): readonly string[];
  filesWithImports(): readonly string[];
}

const symbolMaps = new WeakMap<FileFacts, Map<string, SymbolFacts>>();

export function findSymbol(code: Pick<CodeBase, "facts">, path: string, name: string): SymbolRef | undefined {
  const facts = code.facts(path);
  if (!facts) return undefined;
  let symbols = symbolMaps.get(facts);
  if (!symbols) {
    symbols = new Map(facts.symbols.map((symbol) => [symbol.name, symbol]));
    symbolMaps.set(facts, symbols);
  }
  const symbol = symbols.get(name);
  return symbol && { path, symbol };
}

/** The symbols of a file whose dotted names start with this one and a dot, in the file's order. */
export function symbolsInside(code: Pick<CodeBase, "facts">, path: string, name: string): readonly SymbolFacts[] {
  const facts = code.facts(path);
  if (!facts) return [];
  const byOuter = derived(facts, "symbols inside", () => {
    const inside = new Map<string, SymbolFacts[]>();
    for (const symbol of facts.symbols) {
      for (let dot = symbol.name.indexOf("."); dot !== -1; dot = symbol.name.indexOf(".", dot + 1))
        remembered(inside, symbol.name.slice(0, dot), () => []).push(symbol);
    }
    return inside;
  });
  return byOuter.get(name) ?? [];
}

/** Every symbol of a file, or one symbol and those inside it. */
export function symbolsAt(code: Pick<CodeBase, "facts">, place: CodeLocator): readonly SymbolFacts[] {
  if (place.kind === "file") return code.facts(place.path)?.symbols ?? [];
  const own = findSymbol(code, place.path, place.name)?.symbol;
  return [...(own ? [own] : []), ...symbolsInside(code, place.path, place.name)];
}

/** The symbols with this own name, whose owner has that one. */
export function membersNamed(code: CodeBase, owner: string, name: string): readonly SymbolEntry[] {
  const namesakes = code.symbolsNamed(name);
  if (namesakes.length === 0) return namesakes;
  return derived(namesakes, "by owner", () => groupBy(namesakes, (entry) => lastName(entry.owner))).get(owner) ?? [];
}

export function idOf({ path, symbol }: SymbolRef): string {
  return symbolId(path, symbol.name);
}

/** `listPaths` is called only if a resolver needs it. */
export function projectOf(listPaths: () => readonly string[], read: (path: string) => string | undefined): Project {
  const memos = new Map<string, unknown>();
  const memo = <T>(key: string, compute: () => T): T => remembered(memos, key, compute) as T;
  const paths = (): Set<string> => memo("paths", () => new Set(listPaths()));
  const grouped = (keyOf: (path: string) => string, key: string): string[] =>
    memo(
      `${keyOf.name} ${key}`,
      () =>
        memo(keyOf.name, () => groupBy(paths(), keyOf))
          .get(key)
          ?.sort(compareText) ?? [],
    );
  return {
    paths,
    has: (path) => paths().has(path),
    filesIn: (folder) => grouped(folderOf, folder),
    filesNamed: (baseName) => grouped(baseNameOf, baseName),
    read: (path) => (paths().has(path) ? read(path) : undefined),
    memo,
  };
}
