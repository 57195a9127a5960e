import { PatternReader } from "../../../model/pattern-reader.ts";
import type { Span } from "../../syntax.ts";
import { BLOCK_COMMENT } from "../block-comment.ts";
import type { Dialect } from "./dialect.ts";
import { type Piece, wrap } from "./pieces.ts";

const SPACE = /(?:\s|\\[ \t]*\n)+/y;
const SPACE_IN_LINE = /(?:[^\S\n]|\\[ \t]*\n)+/y;
const WORD = /@?[\p{ID_Start}_$][\p{ID_Continue}$]*/uy;
const HEADER_NAME = /<[^>\n]*>/y;
const FOLDING_MARK = /#[ \t]*(?:pragma[ \t]+)?(?:region|endregion)\b.*/y;
const MESSAGE = /(?:\\\n|(?!\/[/*]).)+/y;
const UNCLOSED = new Set(['"', "'", "/*"]);

/** Splits a source into tokens. A directive is one piece, with the tokens of its line inside. */
export class Lexer {
  position = 0;
  readonly comments: Span[] = [];
  private readonly reader: PatternReader;

  constructor(
    readonly source: string,
    private readonly dialect: Dialect,
  ) {
    this.reader = new PatternReader(source);
  }

  readAll(): Piece[] {
    const tokens: Piece[] = [];
    for (let token = this.next(); token; token = this.next()) {
      tokens.push(token.type === "#" ? this.directive(token) : token);
    }
    return tokens;
  }

  next(): Piece | undefined {
    this.skip(SPACE);
    while (this.skipComment(FOLDING_MARK)) this.skip(SPACE);
    return this.position < this.source.length ? this.token() : undefined;
  }

  /** Reads a token of this type, if the pattern matches here. */
  match(pattern: RegExp, type: string): Piece | undefined {
    const text = this.peek(pattern);
    return text === undefined ? undefined : this.takeUntil(this.position + text.length, type);
  }

  peek(pattern: RegExp): string | undefined {
    return this.reader.at(this.position, pattern);
  }

  takeUntil(end: number, type: string): Piece {
    const start = this.position;
    this.position = end;
    return { type, text: this.source.slice(start, end), start, end, children: [] };
  }

  private skip(space: RegExp): void {
    do this.match(space, "");
    while (this.skipComment(this.dialect.lineComment) || this.skipComment(BLOCK_COMMENT));
  }

  private skipComment(pattern: RegExp): boolean {
    const comment = this.match(pattern, "");
    if (comment) this.comments.push({ start: comment.start, end: comment.end });
    return comment !== undefined;
  }

  private token(): Piece {
    const { dialect } = this;
    const value = dialect.literal(this) ?? this.match(dialect.number, "number");
    if (value) return value;
    const word = this.match(WORD, "identifier");
    if (word && !dialect.keywords.has(word.text)) return word;
    const token = word ?? this.match(dialect.operator, "") ?? this.takeUntil(this.position + 1, "");
    token.type = UNCLOSED.has(token.text) ? "unclosed" : token.text;
    return token;
  }

  private directive(hash: Piece): Piece {
    const tokens = [hash];
    for (this.skip(SPACE_IN_LINE); (this.source[this.position] ?? "\n") !== "\n"; this.skip(SPACE_IN_LINE)) {
      const name = tokens.length === 2 ? (tokens[1] as Piece).text : "";
      const special =
        (/^(?:include|import)/.test(name) && this.match(HEADER_NAME, "header_name")) ||
        (/^(?:error|warning)$/.test(name) && this.match(MESSAGE, "message"));
      const token = special || this.token();
      if (tokens.length === 1) token.type = "directive_name";
      tokens.push(token);
    }
    return wrap("directive", tokens);
  }
}
