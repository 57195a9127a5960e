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

const ruleMaps = new WeakMap<Language, Map<string, FormatRule>>();

/** The fingerprints of one file and of its symbols. The file is tokenised once, and each symbol is a slice of it. */
export class Fingerprints {
  private readonly tokens: TokenWriter;
  private readonly fileLength: number;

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
  }

  ofFile(): string {
    return digest(this.tokens.texts.slice(0, this.fileLength).join(SEPARATOR));
  }

  /** `overloads` are the declarations of one symbol. */
  ofSymbol(overloads: readonly Definition[]): SymbolPrints {
    const { texts, offsets } = this.select(overloads);
    const { name, owner } = overloads[0] as Definition;
    const ownerName = lastName(owner);
    const hash = digest(texts.join(SEPARATOR));
    let mentionsItself = false;
    let size = 0;
    for (let index = 0; index < texts.length; index++) {
      if (offsets[index] === NOT_A_NAME) continue;
      size++;
      if (texts[index] !== name && texts[index] !== ownerName) continue;
      texts[index] = MASK;
      mentionsItself = true;
    }
    const twinKey = mentionsItself ? digest(texts.join(SEPARATOR)) : undefined;
    for (let index = 0; index < texts.length; index++) if (offsets[index] !== NOT_A_NAME) texts[index] = MASK;
    return { hash, shape: digest(texts.join(SEPARATOR)), twinKey, size };
  }

  /** The fingerprint that the symbol would have with other names at these source offsets. */
  withNames(overloads: readonly Definition[], names: ReadonlyMap<number, string>): string {
    const { texts, offsets } = this.select(overloads);
    return digest(texts.map((text, index) => names.get(offsets[index] as number) ?? text).join(SEPARATOR));
  }

  private select(overloads: readonly Definition[]): { texts: string[]; offsets: number[] } {
    const texts: string[] = [];
    const offsets: number[] = [];
    const push = (text: string, offset: number): void => {
      texts.push(text);
      offsets.push(offset);
    };
    for (const definition of overloads) {
      const ranges = partsOf(definition).map((node) => this.tokens.rangeOf(node));
      const exposure = (definition.exposure ?? []).map((node) => this.tokens.writtenRangeOf(node) ?? [0, 0]);
      const [nameFrom, nameTo] = (definition.nameNode && this.tokens.writtenRangeOf(definition.nameNode)) ?? [-1, -1];
      const nameOffset = definition.nameNode?.start;
      for (const [from, to] of ranges) {
        for (let index = from; index < to; index++) {
          if (exposure.length > 0 && exposure.some(([start = 0, end = 0]) => index >= start && index < end)) continue;
          const offset = this.tokens.offsets[index] as number;
          if (index === nameFrom || offset === nameOffset) push(MASK, NOT_A_NAME);
          else if (index < nameFrom || index >= nameTo) push(this.tokens.texts[index] as string, offset);
        }
      }
      if (definition.extra) push(definition.extra, NOT_A_NAME);
    }
    return { texts, offsets };
  }
}

/** The nodes whose tokens make up a declaration's fingerprint. */
export function partsOf(definition: Definition): SyntaxNode[] {
  return [...(definition.context ?? []), ...(definition.leading ?? []), definition.node];
}
