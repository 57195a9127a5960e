import type { FormatRule } from "./language.ts";
import { ERROR, MISSING, type SyntaxNode, walk } from "./syntax.ts";

/** The `offsets` entry of a token that is not a name. */
export const NOT_A_NAME = -1;
const GROUP_END = "\u0002";
const CLOSING_BRACKETS = new Set([")", "]", "}", ">"]);

/**
 * Turns syntax into the tokens that fingerprints are made of. Every inner node is written as a labelled group, so
 * the tree's shape counts: parentheses and indentation can be dropped without losing what they mean.
 */
export class TokenWriter {
  readonly texts: string[] = [];
  /** For each token, where the name that it spells starts in the source. */
  readonly offsets: number[] = [];
  private readonly ranges = new Map<SyntaxNode, [number, number]>();

  constructor(
    private readonly rules: ReadonlyMap<string, FormatRule>,
    private readonly identifiers: ReadonlySet<string>,
    private readonly watched: ReadonlySet<SyntaxNode>,
  ) {}

  /** Writes a node by its type's rule. */
  write(node: SyntaxNode | undefined): void {
    if (!node) return;
    const from = this.texts.length;
    const rule = this.rules.get(node.type);
    if (node.type === ERROR) this.unformatted(node);
    else if (!rule) this.plain(node);
    // A rule reads the children that it expects, and would pass over the text of an error beside them.
    else if (node.children.some(isBroken)) this.plain(node);
    else rule(node, this);
    if (this.watched.has(node)) this.ranges.set(node, [from, this.texts.length]);
  }

  /** A leaf's text, or a group of the node's children less a trailing comma. */
  plain(node: SyntaxNode): void {
    if (node.children.length === 0) {
      this.leaf(node);
      return;
    }
    this.open(node.type);
    this.list(node.children);
    this.close();
  }

  /** Writes siblings, less a comma that comes last or just before a closing bracket. */
  list(nodes: readonly SyntaxNode[]): void {
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index] as SyntaxNode;
      if (node.type === ",") {
        const next = nodes[index + 1];
        if (!next || CLOSING_BRACKETS.has(next.type)) continue;
      }
      this.write(node);
    }
  }

  /** Writes every one of these, commas too. */
  all(nodes: readonly SyntaxNode[]): void {
    for (const node of nodes) this.write(node);
  }

  open(label: string): void {
    this.token(label);
  }

  close(): void {
    this.token(GROUP_END);
  }

  group(label: string, nodes: readonly SyntaxNode[]): void {
    this.open(label);
    this.list(nodes);
    this.close();
  }

  token(text: string): void {
    this.texts.push(text);
    this.offsets.push(NOT_A_NAME);
  }

  /** A name that a rename may change. `text` is its normal spelling, if the language has several. */
  name(node: SyntaxNode, text: string = node.text): void {
    this.texts.push(text);
    this.offsets.push(node.start);
  }

  /** The value of a string. Quoted, so that it can be mistaken for no other token and keeps lone surrogates. */
  string(value: string): void {
    this.token(JSON.stringify(value));
  }

  /** The tokens of a watched node, as [from, to). One that a rule passed over is written now. */
  rangeOf(node: SyntaxNode): [number, number] {
    let range = this.ranges.get(node);
    if (!range) {
      const from = this.texts.length;
      this.write(node);
      range = [from, this.texts.length];
      this.ranges.set(node, range);
    }
    return range;
  }

  /** The tokens of a watched node, if it has been written. */
  writtenRangeOf(node: SyntaxNode): [number, number] | undefined {
    return this.ranges.get(node);
  }

  private leaf(node: SyntaxNode): void {
    if (node.type === MISSING) this.token(MISSING);
    else if (node.named && this.identifiers.has(node.type)) this.name(node);
    else this.token(node.text);
  }

  /** Inside a syntax error nothing is known about what is layout, so every leaf counts. */
  private unformatted(error: SyntaxNode): void {
    this.open(ERROR);
    walk(error, (node) => {
      if (node.children.length === 0) this.leaf(node);
      else if (node !== error && node.type !== ERROR) {
        this.write(node);
        return false;
      }
      return true;
    });
    this.close();
  }
}

function isBroken(node: SyntaxNode): boolean {
  return node.type === ERROR;
}
