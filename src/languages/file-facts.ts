import type { ImportDeclaration, NamePath, SymbolKind } from "./language.ts";

/** What the index keeps about one source file. Plain data: it crosses threads and is stored as JSON. */
export interface FileFacts {
  /** The fingerprint of the whole file. */
  hash: string;
  symbols: SymbolFacts[];
  imports: ImportFacts[];
  /** The names that code outside every symbol uses. */
  references: Reference[];
  /** The first line of each syntax error. */
  errorLines: number[];
}

export interface SymbolFacts {
  /** Dotted, with its owner: `Cart.add`. */
  name: string;
  owner: string;
  kind: SymbolKind;
  line: number;
  /** The first and last line of each of its declarations, decorators included. */
  spans: [number, number][];
  signature: string;
  doc?: string;
  /** The fingerprint: its tokens, less the name in its declaration. */
  hash: string;
  /** As `hash`, less every name. Code that only had names changed keeps its shape. */
  shape: string;
  /** As `hash`, less every mention of its own and its owner's name. Absent when it equals `hash`. */
  twinKey?: string;
  /** How many names it mentions. */
  size: number;
  exposure?: string;
  /** The names that it uses, less those inside its members. */
  references: Reference[];
  bases?: NamePath[];
  valueType?: NamePath;
  fields?: [name: string, type: NamePath][];
  /** The first line that gives its name another value without being part of its fingerprint, and a digest of all such. */
  rebound?: { line: number; hash: string };
}

export interface ImportFacts extends Omit<ImportDeclaration, "node"> {
  line: number;
  /** The symbol that it is written in, or "". */
  scope: string;
}

/** A name path joined by spaces, and ending in `(` if it is called. */
export type Reference = string;

export function encodeReference(path: NamePath, isCall: boolean): Reference {
  const names = path.length === 1 ? (path[0] as string) : path.length === 2 ? `${path[0]} ${path[1]}` : path.join(" ");
  return isCall ? `${names}(` : names;
}

export function decodeReference(reference: Reference): { path: NamePath; isCall: boolean } {
  const isCall = reference.endsWith("(");
  return { path: (isCall ? reference.slice(0, -1) : reference).split(" "), isCall };
}

/** As `decodeReference`, without making an array for each. */
export function addNamesOf(reference: Reference, names: Set<string>): void {
  let from = 0;
  for (let to = reference.indexOf(" "); to !== -1; to = reference.indexOf(" ", from)) {
    names.add(reference.slice(from, to));
    from = to + 1;
  }
  names.add(reference.slice(from, reference.endsWith("(") ? -1 : reference.length));
}

export function qualify(owner: string, name: string): string {
  return owner === "" ? name : `${owner}.${name}`;
}

/** `add`, for `Cart.add`. */
export function ownName(symbol: Pick<SymbolFacts, "name" | "owner">): string {
  return symbol.owner === "" ? symbol.name : symbol.name.slice(symbol.owner.length + 1);
}

/** `Cart`, for `Cart.add`, and "" for a name with no dot. */
export function outerName(dotted: string): string {
  return dotted.slice(0, Math.max(dotted.lastIndexOf("."), 0));
}

export function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

const TYPE_KINDS: ReadonlySet<SymbolKind> = new Set(["class", "interface", "struct", "enum", "trait", "type"]);

export function isType(kind: SymbolKind): boolean {
  return TYPE_KINDS.has(kind);
}

/** What the languages call a constructor, where that is not the type's own name. */
export const CONSTRUCTOR_NAMES = ["constructor", "__init__", "__new__", "__construct", "initialize", "init"];

/** The language calls it because of its name. */
export function isCalledImplicitly(name: string): boolean {
  return /^(__\w+__|__construct|__destruct|constructor|operator\W.*)$/.test(name);
}
