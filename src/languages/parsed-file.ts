import { exercised } from "../system/exercised.ts";
import { docOf, extentOf, lastStartingBy, lineFinder, signatureOf } from "./describe.ts";
import { encodeReference, type FileFacts, lastName, qualify, type SymbolFacts } from "./file-facts.ts";
import { Fingerprints, partsOf } from "./fingerprint.ts";
import type { Definition, Language } from "./language.ts";
import { findReferences, type ReferenceSite } from "./references.ts";
import { type Span, type SyntaxNode, type SyntaxTree, UnparsableError } from "./syntax.ts";

/** `source` has no byte order mark, and its lines end in LF. Throws `UnparsableError` past the limits. */
export async function parseFile(language: Language, source: string): Promise<ParsedFile> {
  exercised.add(language.id);
  const parse =
    "grammar" in language ? await (await import("./tree-sitter.ts")).parserFor(language.grammar) : language.parse;
  try {
    return new ParsedFile(language, parse(source));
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
  private readonly extents: Extent[];
  private readonly lineAt: (offset: number) => number;
  private readonly errors: Span[];

  constructor(
    language: Language,
    readonly tree: SyntaxTree,
  ) {
    language.refine?.(tree.root);
    const definitions = language.definitions(tree.root).filter((definition) => definition.name !== "");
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
    this.errors = [...tree.errors, ...(language.syntaxErrors?.(tree) ?? []), ...conflictMarkers(tree.root.source)].sort(
      (a, b) => a.start - b.start,
    );
    this.prints = new Fingerprints(tree.root, definitions, language);
    this.sites = findReferences(tree.root, language.references, skipped);
    this.extents = nestedExtents(definitions);

    const references = this.referencesBySymbol();
    this.facts = {
      hash: this.prints.ofFile(),
      symbols: [...this.overloads].map(([name, overloads]) => this.describe(name, overloads, references.get(name))),
      imports: imports.map(({ node, ...rest }) => ({
        ...rest,
        line: this.lineAt(node.start),
        scope: this.symbolAt(node.start),
      })),
      references: [...(references.get("") ?? [])],
      errorLines: this.errors.map((error) => this.lineAt(error.start)),
    };
  }

  /** The declarations of a symbol. */
  definitionsOf(symbol: string): readonly Definition[] {
    return this.overloads.get(symbol) ?? [];
  }

  /** Every reference that is part of a symbol's fingerprint, with the symbol in whose scope it is resolved. */
  sitesIn(symbol: string): { site: ReferenceSite; scope: string }[] {
    return this.definitionsOf(symbol).flatMap((definition) =>
      partsOf(definition).flatMap((node) => {
        const from = lastStartingBy(this.sites, node.start - 1, (site) => site.start) + 1;
        const to = lastStartingBy(this.sites, node.end - 1, (site) => site.start) + 1;
        const isContext = definition.context?.includes(node);
        return this.sites
          .slice(from, to)
          .map((site) => ({ site, scope: isContext ? symbol : this.symbolAt(site.start) }));
      }),
    );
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

  private symbolAt(offset: number): string {
    let extent = this.extents[lastStartingBy(this.extents, offset, (candidate) => candidate.start)];
    while (extent && extent.end <= offset) extent = extent.enclosing;
    return extent?.symbol ?? "";
  }

  private referencesBySymbol(): Map<string, Set<string>> {
    const references = new Map<string, Set<string>>();
    const add = (symbol: string, site: ReferenceSite): void => {
      const set = references.get(symbol) ?? new Set();
      references.set(symbol, set.add(encodeReference(site.path, site.isCall)));
    };
    for (const site of this.sites) add(this.symbolAt(site.start), site);
    for (const [symbol, overloads] of this.overloads) {
      const sharesCode = overloads.some(({ context, node }) => context?.length || this.symbolAt(node.start) !== symbol);
      if (sharesCode) for (const { site } of this.sitesIn(symbol)) add(symbol, site);
    }
    return references;
  }

  private describe(name: string, overloads: Definition[], references: Set<string> | undefined): SymbolFacts {
    const first = overloads[0] as Definition;
    const main = overloads.find((definition) => definition.body) ?? first;
    const extents = overloads.map(extentOf);
    const docs = overloads.map((definition, index) =>
      docOf(definition, extents[index]?.start ?? 0, this.tree.comments),
    );
    const exposure = overloads
      .flatMap((definition) => definition.exposure ?? [])
      .map((node) => node.text.replace(/\s+/g, ""));
    const bases = overloads.flatMap((definition) => definition.bases ?? []);
    const fields = overloads.flatMap((definition) => definition.fields ?? []);
    return {
      name,
      owner: first.owner,
      kind: main.kind,
      line: this.lineAt((first.nameNode ?? first.node).start),
      spans: extents.map(({ start, end }) => [this.lineAt(start), this.lineAt(end - 1)]),
      signature: signatureOf(main, this.tree.comments),
      doc: docs.find((doc) => doc !== undefined),
      ...this.prints.ofSymbol(overloads),
      exposure: exposure.length > 0 ? [...new Set(exposure)].join(" ") : undefined,
      references: [...(references ?? [])],
      bases: bases.length > 0 ? bases : undefined,
      valueType: overloads.find((definition) => definition.valueType)?.valueType,
      fields: fields.length > 0 ? fields : undefined,
    };
  }
}

function nestedExtents(definitions: readonly Definition[]): Extent[] {
  const extents: Extent[] = definitions
    .map((definition) => ({
      ...extentOf(definition),
      symbol: qualify(definition.owner, definition.name),
      enclosing: undefined,
    }))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  extents.forEach((extent, index) => {
    let enclosing = extents[index - 1];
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
