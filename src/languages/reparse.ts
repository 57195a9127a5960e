import { digest } from "../model/digest.ts";
import { CONSTRUCTOR_NAMES, type FileFacts, ownName, type SymbolFacts } from "./file-facts.ts";
import type { Language } from "./language.ts";

/**
 * The facts of a file after an edit inside one function, found by parsing the file without its other definitions.
 * Whatever is in doubt is refused, and the caller parses the whole file.
 */

/** Those in which a definition reads the same without its neighbours. tests/languages/reparse.test.ts tries each. */
const LANGUAGES = ["python", "javascript", "typescript", "tsx", "go", "rust", "java"];

export interface Amendment {
  /** The last line of the edited function, before the edit. */
  last: number;
  addedLines: number;
  /** The function, and what is declared inside it. */
  symbols: SymbolFacts[];
}

type Lines = readonly [first: number, last: number];

const holds = ([first, last]: Lines, [from, to]: Lines): boolean => first <= from && to <= last;
const meets = (a: Lines, b: Lines): boolean => a[0] <= b[1] && b[0] <= a[1];
const isFunction = ({ kind }: SymbolFacts): boolean => kind === "function" || kind === "method";
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export async function amendmentFor(
  language: Language,
  before: { text: string; facts: FileFacts },
  text: string,
): Promise<Amendment | undefined> {
  const { facts } = before;
  if (!LANGUAGES.includes(language.id) || facts.errorLines.length > 0) return undefined;
  const [oldLines, lines] = [before.text.split("\n"), text.split("\n")];
  const addedLines = lines.length - oldLines.length;
  const edited = editedFunction(facts, changedLines(oldLines, lines), language.id === "python");
  if (!edited) return undefined;
  const { symbol, span } = edited;
  const newSpan: Lines = [span[0], span[1] + addedLines];
  if (mayRunOn(lines.slice(newSpan[0] - 1, newSpan[1]).join("\n"))) return undefined;

  const shift = (line: number): number => (line >= span[1] ? line + addedLines : line);
  const indentAt = (line: number): number => oldLines[line - 1]?.search(/\S/) ?? -1;
  const near = facts.symbols.filter(({ spans }) => spans.some((each) => meets(each, span)));
  // One that is deeper lies in a block, which must not be left empty.
  const isCut = ({ owner }: SymbolFacts, line: number): boolean =>
    indentAt(line) === 0 || (owner === symbol.owner && indentAt(line) === indentAt(span[0]));
  const cuts = facts.symbols.flatMap((other) =>
    near.includes(other) ? [] : other.spans.filter(([first]) => isCut(other, first)),
  );
  const found = await factsWithout(
    language,
    lines,
    cuts.map(([first, last]) => [shift(first), shift(last)]),
  );

  const isInside = (lines: Lines) => (each: SymbolFacts) =>
    each.name === symbol.name || each.spans.every((own) => holds(lines, own));
  const [was, now] = [near.filter(isInside(span)), found.symbols.filter(isInside(newSpan))];
  const identity = ({ name, owner, kind, exposure }: SymbolFacts): unknown => [name, owner, kind, exposure];
  const importsIn = ({ imports }: FileFacts, lines: Lines): unknown =>
    imports.filter(({ line }) => holds(lines, [line, line])).map(({ line: _, ...declaration }) => declaration);
  const isConfined =
    found.errorLines.length === 0 &&
    isSame(was.map(identity), now.map(identity)) &&
    isSame(
      now.find(({ name }) => name === symbol.name)?.spans,
      symbol.spans.map((each) => (each === span ? newSpan : each.map(shift))),
    ) &&
    isSame(importsIn(facts, span), importsIn(found, newSpan)) &&
    near.every((outer) => was.includes(outer) || (!isFunction(outer) && keepsFields(outer, found, symbol)));
  return isConfined ? { last: span[1], addedLines, symbols: now } : undefined;
}

/** The facts of the lines that are left, with their true numbers. */
async function factsWithout(language: Language, lines: readonly string[], cuts: Lines[]): Promise<FileFacts> {
  const kept: string[] = [];
  const numbers = [0];
  let next = 1;
  for (const [first, last] of [...cuts.sort((a, b) => a[0] - b[0]), [lines.length + 1, lines.length + 1] as Lines]) {
    const between = lines.slice(next - 1, first - 1);
    // A blank line stands for each run of cuts, and keeps a comment above it from describing the code below.
    if (between.some((line) => line !== "")) {
      for (const line of [...between, ""]) {
        kept.push(line);
        numbers.push(next++);
      }
    }
    next = Math.max(next, last + 1);
  }
  const { facts } = await (await import("./parsed-file.ts")).parseFile(language, kept.join("\n"));
  return renumbered(facts, (line) => numbers[line] ?? 0);
}

function renumbered(facts: FileFacts, numberOf: (line: number) => number): FileFacts {
  return {
    ...facts,
    symbols: facts.symbols.map((symbol) => ({
      ...symbol,
      line: numberOf(symbol.line),
      spans: symbol.spans.map((span) => [numberOf(span[0]), numberOf(span[1])]),
      ...(symbol.rebound && { rebound: { ...symbol.rebound, line: numberOf(symbol.rebound.line) } }),
    })),
    imports: facts.imports.map((declaration) => ({ ...declaration, line: numberOf(declaration.line) })),
  };
}

/** Of the old text. Where lines were only added, the last comes before the first. */
function changedLines(before: readonly string[], after: readonly string[]): Lines {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [head + 1, before.length - tail];
}

/** The line of its name must be untouched, and so must its last where that closes it. */
function editedFunction(
  { symbols }: FileFacts,
  [first, last]: Lines,
  endsByIndentation: boolean,
): { symbol: SymbolFacts; span: Lines } | undefined {
  for (const symbol of symbols) {
    if (!isFunction(symbol)) continue;
    const span = symbol.spans.find(
      ([from, to]) => Math.max(from, symbol.line) < first && (endsByIndentation ? last <= to : last < to),
    );
    if (span && first <= span[1] + 1) return { symbol, span };
  }
  return undefined;
}

/** An open comment or a continued line reads differently once the code after it is gone. */
function mayRunOn(code: string): boolean {
  return code.lastIndexOf("/*") > code.lastIndexOf("*/") || code.trimEnd().endsWith("\\");
}

/** A type's fields come from its constructor too. */
function keepsFields(outer: SymbolFacts, skeleton: FileFacts, edited: SymbolFacts): boolean {
  const now = skeleton.symbols.find(({ name }) => name === outer.name);
  if (!now) return false;
  if (CONSTRUCTOR_NAMES.includes(ownName(edited))) return isSame(now.fields, outer.fields);
  return (now.fields ?? []).every((field) => outer.fields?.some((old) => isSame(old, field)));
}

export interface AmendedFacts {
  facts: FileFacts;
  /**
   * The symbols around a changed function. Their fingerprints, and then the file's, cannot be known: each has one that
   * stands for "changed". True where more than names changed in it.
   */
  inexact: Map<string, boolean>;
}

/** Doc comments, and the lines of imports inside an edited function, may be out of date. */
export function amended(base: FileFacts, amendments: readonly Amendment[]): AmendedFacts {
  const inexact = new Map<string, boolean>();
  if (amendments.length === 0) return { facts: base, inexact };
  const replaced = new Set<string>();
  let facts = base;
  for (const { last, addedLines, symbols: fresh } of amendments) {
    if (addedLines !== 0) facts = renumbered(facts, (line) => (line >= last ? line + addedLines : line));
    const byName = new Map(fresh.map((symbol) => [symbol.name, symbol]));
    for (const name of byName.keys()) replaced.add(name);
    const amend = (old: SymbolFacts): SymbolFacts => {
      const now = byName.get(old.name);
      // What binds it again lies outside it, and may have been among the lines that were left out.
      return now && (now.rebound || old.rebound) ? { ...now, rebound: old.rebound } : (now ?? old);
    };
    facts = { ...facts, symbols: facts.symbols.map(amend) };
  }
  const changed = facts.symbols.flatMap((symbol, at) => {
    const old = base.symbols[at] as SymbolFacts;
    return symbol.hash === old.hash ? [] : { symbol, isReshaped: symbol.shape !== old.shape };
  });
  const standIn = (hash: string, causes: typeof changed): string =>
    causes.length === 0 ? hash : digest([hash, ...causes.map(({ symbol }) => symbol.hash)].join());
  const symbols = facts.symbols.map((outer) => {
    if (replaced.has(outer.name)) return outer;
    const causes = changed.filter(({ symbol }) =>
      symbol.spans.some((span) => outer.spans.some((each) => meets(each, span))),
    );
    if (causes.length === 0) return outer;
    inexact.set(
      outer.name,
      causes.some(({ symbol, isReshaped }) => isReshaped && symbol.name.startsWith(`${outer.name}.`)),
    );
    return { ...outer, hash: standIn(outer.hash, causes), shape: standIn(outer.shape, causes) };
  });
  return { facts: { ...facts, hash: standIn(base.hash, changed), symbols }, inexact };
}
