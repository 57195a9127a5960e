import { PatternReader } from "../../model/pattern-reader.ts";
import { checkDepth, type Draft } from "../shared/drafts.ts";
import { ERROR, type Span, UnparsableError } from "../syntax.ts";

const MAX_COPIED_CHARACTERS = 2 ** 27;

/** A position in a script, shared by the readers of commands and of words, which call each other. */
export class Scanner {
  at = 0;
  readonly comments: Span[] = [];
  readonly errors: Span[] = [];
  /** Readers of the here-documents that start after the next line break. */
  pendingDocuments: (() => void)[] = [];
  private depth = 0;
  private copied = 0;
  private reader: PatternReader;
  /** For each `(` that has been passed in a search, where its `)` is, or -1. */
  private partners = new Map<number, number>();

  constructor(public source: string) {
    this.reader = new PatternReader(source);
  }

  get done(): boolean {
    return this.at >= this.source.length;
  }

  peek(pattern: RegExp): string | undefined {
    return this.reader.at(this.at, pattern);
  }

  /** Where the `(` at this offset is closed, or -1. Quotes are not minded. */
  partnerOf(opening: number): number {
    const { source, partners } = this;
    const open = partners.has(opening) ? [] : [opening];
    for (let index = opening + 1; index < source.length && open.length > 0; index++) {
      if (source[index] === "(") open.push(index);
      else if (source[index] === ")") partners.set(open.pop() as number, index);
    }
    for (const unclosed of open) partners.set(unclosed, -1);
    return partners.get(opening) as number;
  }

  /** A leaf for what the pattern matches here, if it does. */
  take(type: string, pattern: RegExp): Draft | undefined {
    const start = this.at;
    this.at += this.peek(pattern)?.length ?? 0;
    return this.at > start ? { type, start, end: this.at } : undefined;
  }

  expect(type: string, pattern: RegExp): Draft {
    return this.take(type, pattern) ?? this.fail();
  }

  /** Reports an error here, and steps over what the pattern matches. */
  fail(skipped?: RegExp): Draft {
    const error = (skipped && this.take(ERROR, skipped)) ?? { type: ERROR, start: this.at, end: this.at };
    this.errors.push(error);
    return error;
  }

  skipBlanks(): void {
    this.take("", /(?:[ \t]|\\\n)+/y);
    const comment = this.take("comment", /#.*/y);
    if (comment) this.comments.push(comment);
  }

  skipLines(): void {
    for (this.skipBlanks(); this.take("", /\n/y); this.skipBlanks()) {
      for (const read of this.pendingDocuments.splice(0)) read();
    }
  }

  /** Reads as if the script ended at `end`, and then moves there. */
  upTo<Result>(end: number, read: () => Result): Result {
    const { source, reader, partners, pendingDocuments } = this;
    this.readFrom(source.slice(0, end));
    this.pendingDocuments = [];
    const result = read();
    Object.assign(this, { source, reader, partners, pendingDocuments, at: end });
    return result;
  }

  /** Goes on with another text in place of the rest. The nodes in it keep a copy of all that came before. */
  respell(rest: string): void {
    this.copied += this.at;
    if (this.copied > MAX_COPIED_CHARACTERS) throw new UnparsableError("too-slow");
    this.readFrom(this.source.slice(0, this.at) + rest);
  }

  private readFrom(source: string): void {
    this.source = source;
    this.reader = new PatternReader(source);
    this.partners = new Map();
  }

  nested<Result>(read: () => Result): Result {
    checkDepth(++this.depth);
    const result = read();
    this.depth--;
    return result;
  }
}
