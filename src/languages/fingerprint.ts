import { digest } from "../model/digest.ts";
import { lastName } from "./file-facts.ts";
import type { Definition, FormatRule, Language } from "./language.ts";
import type { SyntaxNode } from "./syntax.ts";
import { NOT_A_NAME, TokenWriter } from "./tokens.ts";

const SEPARATOR = "\u001f";
const MASK = "\u0001";

export interface SymbolPrints {
  hash: string;
  shape: string;
  twinKey: string | undefined;
  size: number;
}

/** Tokens as [from, to). */
type Range = [number, number];
/** A run of the file's tokens, or one token that is not among them. */
type Piece = Range | string;

const ruleMaps = new WeakMap<Language, Map<string, FormatRule>>();

/** The fingerprints of one file and of its symbols. The file is tokenised once, and each symbol is a slice of it. */
export class Fingerprints {
  private readonly tokens: TokenWriter;
  private readonly fileLength: number;
  private readonly exact: JoinedTokens;
  private readonly nameless: JoinedTokens;

  constructor(root: SyntaxNode, definitions: readonly Definition[], language: Language) {
    const watched = new Set<SyntaxNode>();
    for (const definition of definitions) {
      for (const node of partsOf(definition)) watched.add(node);
      for (const node of definition.exposure ?? []) watched.add(node);
      if (definition.nameNode) watched.add(definition.nameNode);
    }
    const rules = ruleMaps.get(language) ?? new Map(Object.entries(language.format));
    ruleMaps.set(language, rules);
    this.tokens = new TokenWriter(rules, language.references.identifiers, watched);
    // A file of nothing but comments has no children, and must not be written as a leaf.
    if (root.children.length > 0) this.tokens.write(root);
    this.fileLength = this.tokens.texts.length;
    for (const definition of definitions) for (const node of partsOf(definition)) this.tokens.rangeOf(node);
    const { texts, offsets } = this.tokens;
    this.exact = new JoinedTokens(texts);
    this.nameless = new JoinedTokens(texts.map((text, index) => (offsets[index] === NOT_A_NAME ? text : MASK)));
  }

  ofFile(): string {
    return digest(this.exact.text([[0, this.fileLength]]));
  }

  /** `overloads` are the declarations of one symbol. */
  ofSymbol(overloads: readonly Definition[]): SymbolPrints {
    const pieces = overloads.flatMap((definition) => this.piecesOf(definition));
    const { name, owner } = overloads[0] as Definition;
    const ownerName = lastName(owner);
    let size = 0;
    const anonymous = this.replacing(pieces, (text) => {
      size++;
      return text === name || text === ownerName ? MASK : undefined;
    });
    return {
      hash: digest(this.exact.text(pieces)),
      shape: digest(this.nameless.text(pieces)),
      twinKey: anonymous.length > pieces.length ? digest(this.exact.text(anonymous)) : undefined,
      size,
    };
  }

  /** The fingerprint that the symbol would have with other names at these source offsets. */
  withNames(overloads: readonly Definition[], names: ReadonlyMap<number, string>): string {
    const pieces = overloads.flatMap((definition) => this.piecesOf(definition));
    return digest(this.exact.text(this.replacing(pieces, (_, offset) => names.get(offset))));
  }

  /** A declaration's tokens, less its exposure, and with its name masked. */
  private piecesOf(definition: Definition): Piece[] {
    const { nameNode, exposure = [], extra } = definition;
    let pieces: Piece[] = partsOf(definition).map((node) => this.tokens.rangeOf(node));
    for (const node of exposure) pieces = cut(pieces, this.tokens.writtenRangeOf(node), []);
    const nameRange = nameNode && this.tokens.writtenRangeOf(nameNode);
    if (nameRange) pieces = cut(pieces, nameRange, [MASK]);
    // A rule may write the name without visiting its node.
    else if (nameNode) pieces = this.replacing(pieces, (_, offset) => (offset === nameNode.start ? MASK : undefined));
    return extra ? [...pieces, extra] : pieces;
  }

  /** Puts other text in the place of those names for which `replacement` gives any. */
  private replacing(
    pieces: readonly Piece[],
    replacement: (name: string, offset: number) => string | undefined,
  ): Piece[] {
    const { texts, offsets } = this.tokens;
    const result: Piece[] = [];
    for (const piece of pieces) {
      if (typeof piece === "string") {
        result.push(piece);
        continue;
      }
      let [from, to] = piece;
      for (let index = from; index < to; index++) {
        const offset = offsets[index] as number;
        const text = offset === NOT_A_NAME ? undefined : replacement(texts[index] as string, offset);
        if (text === undefined) continue;
        result.push([from, index], text);
        from = index + 1;
      }
      result.push([from, to]);
    }
    return result;
  }
}

function cut(pieces: Piece[], hole: Range | undefined, filling: Piece[]): Piece[] {
  if (!hole) return pieces;
  const [from, to] = hole;
  return pieces.flatMap((piece): Piece[] =>
    typeof piece === "string" || from < piece[0] || to > piece[1]
      ? [piece]
      : [[piece[0], from], ...filling, [to, piece[1]]],
  );
}

/** All of a file's tokens in one string, so that a run of them is a slice and not another join. */
class JoinedTokens {
  private readonly joined: string;
  private readonly starts: Uint32Array;

  constructor(texts: readonly string[]) {
    this.joined = texts.join(SEPARATOR);
    this.starts = new Uint32Array(texts.length + 1);
    for (let index = 0, at = 0; index < texts.length; index++) {
      at += (texts[index] as string).length + SEPARATOR.length;
      this.starts[index + 1] = at;
    }
  }

  text(pieces: readonly Piece[]): string {
    const parts: string[] = [];
    for (const piece of pieces) {
      if (typeof piece === "string") parts.push(piece);
      else if (piece[0] < piece[1])
        parts.push(this.joined.slice(this.starts[piece[0]], (this.starts[piece[1]] as number) - SEPARATOR.length));
    }
    return parts.join(SEPARATOR);
  }
}

/** The nodes whose tokens make up a declaration's fingerprint. */
export function partsOf(definition: Definition): SyntaxNode[] {
  return [...(definition.context ?? []), ...(definition.leading ?? []), definition.node];
}
