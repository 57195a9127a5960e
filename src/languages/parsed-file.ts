import { type Comments, docOf, extentOf, signatureOf } from "./describe.ts";
import { encodeReference, type FileFacts, lastName, qualify, type SymbolFacts } from "./file-facts.ts";
import { Fingerprints, partsOf } from "./fingerprint.ts";
import type { Definition, Language } from "./language.ts";
import { lastUpTo, lineFinder } from "./offsets.ts";
import { reboundSymbols } from "./rebound.ts";
import { findReferences, type ReferenceSite } from "./references.ts";
import { LONG_SOURCE, type Span, type SyntaxNode, type SyntaxTree, UnparsableError } from "./syntax.ts";

/** `source` has no byte order mark, and its lines end in LF. Throws `UnparsableError` past the limits. */
export async function parseFile(language: Language, source: string): Promise<ParsedFile> {
  const parse =
    "grammar" in language ? await (await import("./tree-sitter.ts")).parserFor(language.grammar) : language.parse;
  const read = (): ParsedFile => new ParsedFile(language, parse(source));
  try {
    // tree-sitter keeps to the limit by itself.
    if ("grammar" in language || source.length < LONG_SOURCE) return read();
    return (await import("./time-limit.ts")).withinTimeLimit(read);
  } catch (error) {
    throw error instanceof RangeError && /call stack/.test(error.message) ? new UnparsableError("too-deep") : error;
  }
}

interface Extent extends Span {
  symbol: string;
  enclosing: Extent | undefined;
}

/** A source file's facts, with the positions that are needed to test whether a change is only a rename. */
export class ParsedFile {
  readonly facts: FileFacts;
  private readonly overloads = new Map<string, Definition[]>();
  private readonly prints: Fingerprints;
  private readonly sites: ReferenceSite[];
  private readonly siteStarts: number[];
  private readonly extents: Extent[];
  private readonly extentStarts: number[];
  private readonly lineAt: (offset: number) => number;
  private readonly comments: Comments;
  private readonly errors: Span[];

  constructor(
    language: Language,
    readonly tree: SyntaxTree,
  ) {
    language.refine?.(tree.root);
    const definitions = language
      .definitions(tree.root)
      .filter((definition) => definition.name !== "")
      .map(uniform);
    const imports = language.imports(tree.root);
    const skipped = new Set<SyntaxNode>();
    for (const { node } of imports) skipped.add(node);
    for (const definition of definitions) {
      const name = qualify(definition.owner, definition.name);
      const earlier = this.overloads.get(name);
      if (earlier) earlier.push(definition);
      else this.overloads.set(name, [definition]);
      if (definition.nameNode) skipped.add(definition.nameNode);
    }
    this.lineAt = lineFinder(tree.root.source);
    this.comments = { spans: tree.comments, starts: tree.comments.map(startOf) };
    this.errors = [...tree.errors, ...(language.syntaxErrors?.(tree) ?? []), ...conflictMarkers(tree.root.source)].sort(
      (a, b) => a.start - b.start,
    );
    this.prints = new Fingerprints(tree.root, definitions, language);
    this.sites = findReferences(tree.root, language.references, skipped);
    this.siteStarts = this.sites.map(startOf);
    this.extents = nestedExtents(definitions);
    this.extentStarts = this.extents.map(startOf);

    const references = this.referencesBySymbol();
    this.facts = {
      hash: this.prints.ofFile(),
      symbols: [...this.overloads].map(([name, overloads]) => this.describe(name, overloads, references.get(name))),
      imports: imports.map(({ node, ...rest }) =>
        Object.assign(rest, { line: this.lineAt(node.start), scope: this.symbolAt(node.start) }),
      ),
      references: [...(references.get("") ?? [])],
      errorLines: this.errors.map((error) => this.lineAt(error.start)),
    };
    const rebound = reboundSymbols(tree.root, language, this.overloads);
    for (const symbol of rebound.size > 0 ? this.facts.symbols : []) {
      const found = rebound.get(symbol.name);
      if (found) symbol.rebound = { line: this.lineAt(found.start), hash: found.hash };
    }
  }

  /** The declarations of a symbol. */
  definitionsOf(symbol: string): readonly Definition[] {
    return this.overloads.get(symbol) ?? [];
  }

  /** Every reference that is part of a symbol's fingerprint, with the symbol in whose scope it is resolved. */
  sitesIn(symbol: string): { site: ReferenceSite; scope: string }[] {
    const found: { site: ReferenceSite; scope: string }[] = [];
    for (const definition of this.definitionsOf(symbol)) {
      for (const node of partsOf(definition)) {
        const isContext = definition.context?.includes(node);
        for (const site of this.sitesWithin(node))
          found.push({ site, scope: isContext ? symbol : this.symbolAt(site.start) });
      }
    }
    return found;
  }

  /** Where a type's constructors and destructors spell its name. */
  constructorNameOffsets(type: string): number[] {
    const name = lastName(type);
    return [name, `~${name}`].flatMap((member) =>
      this.definitionsOf(qualify(type, member)).flatMap(({ nameNode }) =>
        nameNode ? [nameNode.end - name.length] : [],
      ),
    );
  }

  /** The fingerprint that a symbol would have with other names at these source offsets. */
  hashWithNames(symbol: string, names: ReadonlyMap<number, string>): string {
    return this.prints.withNames(this.definitionsOf(symbol), names);
  }

  private sitesWithin({ start, end }: Span): ReferenceSite[] {
    return this.sites.slice(lastUpTo(this.siteStarts, start - 1) + 1, lastUpTo(this.siteStarts, end - 1) + 1);
  }

  private symbolAt(offset: number): string {
    const index = lastUpTo(this.extentStarts, offset);
    let extent = index < 0 ? undefined : this.extents[index];
    while (extent && extent.end <= offset) extent = extent.enclosing;
    return extent?.symbol ?? "";
  }

  private referencesBySymbol(): Map<string, Set<string>> {
    const references = new Map<string, Set<string>>();
    const add = (symbol: string, site: ReferenceSite): void => {
      const reference = encodeReference(site.path, site.isCall);
      if (!references.get(symbol)?.add(reference)) references.set(symbol, new Set<string>().add(reference));
    };
    for (const site of this.sites) add(this.symbolAt(site.start), site);
    for (const [symbol, overloads] of this.overloads) {
      const sharesCode = overloads.some(({ context, node }) => context?.length || this.symbolAt(node.start) !== symbol);
      if (!sharesCode) continue;
      for (const definition of overloads)
        for (const node of partsOf(definition)) for (const site of this.sitesWithin(node)) add(symbol, site);
    }
    return references;
  }

  private describe(name: string, overloads: Definition[], references: Set<string> | undefined): SymbolFacts {
    const first = overloads[0] as Definition;
    const main = overloads.find((definition) => definition.body) ?? first;
    const { hash, shape, twinKey, size } = this.prints.ofSymbol(overloads);
    const facts: SymbolFacts = {
      name,
      owner: first.owner,
      kind: main.kind,
      line: this.lineAt((first.nameNode ?? first.node).start),
      spans: [],
      signature: signatureOf(main, this.comments),
      doc: undefined,
      hash,
      shape,
      twinKey,
      size,
      exposure: exposureOf(overloads),
      references: references ? [...references] : [],
      bases: undefined,
      valueType: undefined,
      fields: undefined,
    };
    for (const definition of overloads) {
      const { start, end } = extentOf(definition);
      facts.spans.push([this.lineAt(start), this.lineAt(end - 1)]);
      facts.doc ??= docOf(definition, start, this.comments);
      facts.valueType ??= definition.valueType;
      if (definition.bases?.length) facts.bases = facts.bases?.concat(definition.bases) ?? definition.bases;
      if (definition.fields?.length) facts.fields = facts.fields?.concat(definition.fields) ?? definition.fields;
    }
    return facts;
  }
}

/** V8 is slow to read objects of many layouts, and each language spreads its definitions together in its own ways. */
function uniform(definition: Definition): Definition {
  const { name, owner, kind, node, nameNode, leading, context, extra, header, body, doc, exposure } = definition;
  const { bases, valueType, fields } = definition;
  return {
    name,
    owner,
    kind,
    node,
    nameNode,
    leading,
    context,
    extra,
    header,
    body,
    doc,
    exposure,
    bases,
    valueType,
    fields,
  } satisfies Record<keyof Definition, unknown>;
}

function exposureOf(overloads: readonly Definition[]): string | undefined {
  let words: Set<string> | undefined;
  for (const { exposure } of overloads)
    if (exposure) for (const node of exposure) words = (words ?? new Set<string>()).add(node.text.replace(/\s+/g, ""));
  return words && [...words].join(" ");
}

function startOf({ start }: { start: number }): number {
  return start;
}

function nestedExtents(definitions: readonly Definition[]): Extent[] {
  const extents: Extent[] = definitions
    .map((definition): Extent => {
      const { start, end } = extentOf(definition);
      return { start, end, symbol: qualify(definition.owner, definition.name), enclosing: undefined };
    })
    .sort((a, b) => a.start - b.start || b.end - a.end);
  extents.forEach((extent, index) => {
    let enclosing = index > 0 ? extents[index - 1] : undefined;
    while (enclosing && enclosing.end <= extent.start) enclosing = enclosing.enclosing;
    extent.enclosing = enclosing;
  });
  return extents;
}

/** Some grammars read these as operators. A file that quotes a whole conflict has that many errors from the day it is linked. */
function conflictMarkers(source: string): Span[] {
  if (!source.includes("<<<<<<< ") || !source.includes("\n>>>>>>> ")) return [];
  return [...source.matchAll(/^<{7} /gm)].map(({ index }) => ({ start: index, end: index }));
}
