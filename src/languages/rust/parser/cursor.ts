import { ERROR, MISSING, type Span } from "../../syntax.ts";
import type { Token, TokenKind } from "./lexer.ts";

/** A node that has no parent yet. */
export interface Draft extends Span {
  type: string;
  named: boolean;
  field: string;
  children: readonly Draft[];
}

/** Parses one construct, and leaves its nodes on the cursor. */
export type Production = (cursor: Cursor) => void;

export const CLOSERS: ReadonlyMap<string, string> = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);
const RESERVED = new Set(
  `_ as break const continue else enum extern false fn for if impl in let loop match mod move mut pub ref return static
  struct trait true type unsafe use where while`.split(/\s+/),
);
const NO_CHILDREN: readonly Draft[] = [];
/** Made once: inside macros most attempts fail, and a stack trace for each would cost more than the parse. */
const MISMATCH = new Error("unexpected token");

/** Reads tokens and stacks up nodes. `finish` wraps the nodes made since `mark` in a parent. */
export class Cursor {
  readonly nodes: Draft[] = [];
  private readonly remembered = new Map<number, { node: Draft; next: number }>();
  private index = 0;
  private attempts = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  /** True inside `attempt`, where a mismatch is no error in the file. */
  get isTentative(): boolean {
    return this.attempts > 0;
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  at(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  atAny(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  atKind(kind: TokenKind, ahead = 0): boolean {
    return this.peek(ahead).kind === kind;
  }

  /** At an operator that starts with this character, as `&&` does with `&`. */
  atPart(character: string): boolean {
    return this.atKind("punctuation") && this.peek().text.startsWith(character);
  }

  atName(ahead = 0): boolean {
    return this.atKind("word", ahead) && !RESERVED.has(this.peek(ahead).text);
  }

  atCloser(): boolean {
    return this.atAny(")", "]", "}", "");
  }

  /** Takes the next token as a leaf: a named one if it is given a type. */
  take(type?: string): void {
    const { kind, text, start } = this.peek();
    if (kind === "end" || kind === "invalid") this.fail();
    this.leaf(type ?? text, type !== undefined, start, start + text.length);
    this.index += kind === "punctuation" ? text.length : 1;
  }

  eat(text: string): boolean {
    if (!this.at(text)) return false;
    this.take();
    return true;
  }

  expect(text: string): void {
    if (!this.eat(text)) this.fail();
  }

  expectPart(character: string): void {
    if (!this.atPart(character)) this.fail();
    this.leaf(character, false, this.peek().start, this.peek().end);
    this.index++;
  }

  name(field = "", type = "identifier"): void {
    if (!this.atName()) this.fail();
    this.take(type);
    this.label(field);
  }

  leaf(type: string, named: boolean, start: number, end: number): void {
    this.nodes.push({ type, named, field: "", start, end, children: NO_CHILDREN });
  }

  mark(): number {
    return this.nodes.length;
  }

  finish(mark: number, type: string, field = ""): void {
    const children = this.nodes.splice(mark);
    const start = children[0]?.start ?? this.peek().start;
    this.nodes.push({ type, named: true, field, start, end: children.at(-1)?.end ?? start, children });
  }

  /** Puts the last node in a field. */
  label(field: string): void {
    (this.nodes.at(-1) as Draft).field = field;
  }

  field(field: string, production: Production): void {
    production(this);
    this.label(field);
  }

  /** A bracketed list with commas. Returns whether it had any comma. */
  list(open: string, close: string, element: Production): boolean {
    let hasComma = false;
    this.expectPart(open);
    while (!this.atPart(close)) {
      element(this);
      if (!this.eat(",")) break;
      hasComma = true;
    }
    this.expectPart(close);
    return hasComma;
  }

  fail(): never {
    throw MISMATCH;
  }

  /** Runs a production, and undoes it if the tokens do not fit. */
  attempt(production: Production): boolean {
    this.attempts++;
    const fits = this.fits(production);
    this.attempts--;
    return fits;
  }

  /** Runs a production that makes one node, only once for each position, so that nested attempts stay cheap. */
  once(production: Production): void {
    const from = this.index;
    const known = this.remembered.get(from);
    if (known) {
      this.nodes.push({ ...known.node, field: "" });
      this.index = known.next;
      return;
    }
    production(this);
    this.remembered.set(from, { node: this.nodes.at(-1) as Draft, next: this.index });
  }

  /** Items or statements up to `close`. One that does not parse becomes an error node, and the rest are still read. */
  sequence(close: string, element: Production): void {
    while (!this.at(close) && !this.atKind("end")) {
      if (this.isTentative) element(this);
      else if (!this.fits(element)) this.skipStatement();
    }
    if (close === "" || this.eat(close)) return;
    if (this.isTentative) this.fail();
    this.leaf(MISSING, false, this.peek().start, this.peek().start);
  }

  private fits(production: Production): boolean {
    const { index } = this;
    const mark = this.mark();
    try {
      production(this);
      return true;
    } catch (error) {
      if (error !== MISMATCH) throw error;
      this.index = index;
      this.nodes.length = mark;
      return false;
    }
  }

  private skipStatement(): void {
    const mark = this.mark();
    let depth = 0;
    let isOver = false;
    while (!isOver) {
      const { text, start, end } = this.peek();
      this.leaf("skipped", false, start, end);
      this.index++;
      if (text === "{") depth++;
      if (text === "}") depth--;
      isOver = this.atKind("end") || (depth <= 0 && (text === ";" || text === "}" || this.at("}")));
    }
    this.finish(mark, ERROR);
  }
}
