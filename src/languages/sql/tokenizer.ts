import { PatternReader } from "../../model/pattern-reader.ts";
import { BLOCK_COMMENT } from "../shared/block-comment.ts";
import type { Draft } from "../shared/drafts.ts";
import { ERROR, type Span } from "../syntax.ts";

export interface SqlText {
  source: string;
  /** `source` in lower case. Unquoted words are read from it, so that their case counts nowhere. */
  folded: string;
  /** Whether a backslash escapes a quote, and `#` starts a comment wherever it stands. */
  isMySql: boolean;
  comments: Span[];
  errors: Span[];
}

const SPACE = /\s+/y;
const LINE = /.*/y;
/** What follows a `$$` is no part of the word, and is read only as far as a delimiter may reach. */
const WORD = /[\p{L}_](?:[\p{L}\p{M}\d_]+|\$(?!\$))*[\p{L}\p{M}\d_$]{0,64}|##?[\p{L}_][\p{L}\d_]*/uy;
const STRING = /(?:[nbx]|u&|_\w+)?'[^']*(?:''[^']*)*'/iy;
const ESCAPED_STRING = /(?:[enbx]|_\w+)?'[^'\\]*(?:(?:''|\\[\s\S])[^'\\]*)*'/iy;
const QUOTED = /"[^"]*(?:""[^"]*)*"|`[^`]*(?:``[^`]*)*`/y;
const ESCAPED_QUOTED = /"(?:[^"\\]*(?:(?:""|\\[\s\S])[^"\\]*)*"|(?<unclosed>[\s\S]*))/y;
/** `[Order Lines]`, but not the subscript in `a[i]` or the list in `ARRAY [a]`. */
const BRACKETED = /(?<![\w)\]"]|\barray\s{1,9})\[[\p{L}_#@][^[\]\n',]*\]/iuy;
const DOLLAR_TAG = /\$(?:[\p{L}_][\p{L}\d_]*)?\$/uy;
const BATCH_END = /go(?:[ \t]+\d+)?(?=[ \t]*;?[ \t]*(?:--.*)?$)|\/(?=[ \t]*$)(?<=;\s*\/)/imy;
const DELIMITER = /delimiter[ \t]+[^\s'"]+(?=[ \t]*(?:--.*)?$)/imy;
const CLIENT_COMMAND = /(?:\\[a-z!]|\.(?:read|mode|import|headers?|open)\s|:(?:r|setvar)\s|source\s+\S+\.sql).*/iy;
const COPY_DATA = /(?<=\bfrom\s+stdin\b[^;]{0,200});[ \t]*\n(?:(?:.*\n)*?\\\.$|(?<unclosed>(?:.*\n)*))/imy;
const TEMPLATE_COMMENT = /\{#(?:[\s\S]*?#\}|(?<unclosed>[\s\S]*))/y;

const SIMPLE_TOKENS: [type: string, pattern: RegExp][] = [
  ["number", /0x[\da-f]+\b|(?:\d+(?:\.(?!\.)\d*)?|(?<![\w.\])"`])\.\d+)(?:e[+-]?\d+)?\w*/iy],
  ["variable", /@@?[\p{L}\d_$#]+/uy],
  // A client or a template engine fills these in, and minds their case.
  ["exact", /\{\{(?:[\s\S]*?\}\}|(?<unclosed>[\s\S]*))/y],
  ["exact", /\{%(?:[\s\S]*?%\}|(?<unclosed>[\s\S]*))/y],
  ["exact", /\$\{[^}\n]*(?:\}|(?<unclosed>))/y],
  ["exact", /\$\(\w+\)|%\(\w+\)s|[$?]\d+|(?<![\w:]):[a-z_]\w*/iy],
  [
    "symbol",
    /<=>|<->|->>|#>>|!~\*|-\|-|<<=|>>=|[<>!:+*/|&^%-]=|<>|=>|->|#>|::|\|\||&&|<<|>>|@>|<@(?!\w)|@@|~\*|!~|\?[|&]|\.\./y,
  ],
];

/** Splits a stretch of SQL into tokens. What ends a statement has the type `terminator`, or `batch_end`. */
export class Tokenizer {
  private readonly tokens: Draft[] = [];
  private delimiter = ";";
  private inExecutableComment = false;
  /** Where comments open that have more openers than closers after them. */
  private readonly unbalancedComments = new Set<number>();
  private readonly source: string;
  private readonly reader: PatternReader;

  constructor(
    private readonly text: SqlText,
    private at: number,
    end: number,
  ) {
    this.source = text.source.slice(0, end);
    this.reader = new PatternReader(this.source);
  }

  run(): Draft[] {
    while (this.at < this.source.length) {
      const space = this.match(SPACE);
      if (space) this.at += space.length;
      else if (!this.comment() && !this.separator() && !this.quoted()) this.plainToken();
    }
    return this.tokens;
  }

  private match(pattern: RegExp): string | undefined {
    return this.reader.at(this.at, pattern);
  }

  private take(type: string, spelling: string | undefined, source = this.text.source): boolean {
    if (!spelling) return false;
    const token = { type, start: this.at, end: this.at + spelling.length, source };
    this.at = token.end;
    if (type === "comment") this.text.comments.push({ start: token.start, end: token.end });
    else this.tokens.push(token);
    if (type === ERROR) this.text.errors.push(token);
    return true;
  }

  private unterminated(): boolean {
    return this.take(ERROR, this.source.slice(this.at));
  }

  private startsLine(): boolean {
    let before = this.at - 1;
    while (this.source[before] === " " || this.source[before] === "\t") before--;
    return before < 0 || this.source[before] === "\n";
  }

  private comment(): boolean {
    const pair = this.source.slice(this.at, this.at + 2);
    const isHash =
      pair[0] === "#" && (this.text.isMySql || (this.startsLine() && !/[\w>-]/.test(pair) && !this.match(WORD)));
    // MySQL reads `a--1` as a subtraction.
    const isDashes = pair === "--" && !(this.text.isMySql && this.match(/(?<=[\w)] ?)--[\w(]/y));
    if (isDashes || isHash) return this.take("comment", this.match(LINE));
    if (pair === "{#") return this.take("comment", this.match(TEMPLATE_COMMENT));
    if (pair === "*/" && this.inExecutableComment) {
      this.inExecutableComment = false;
      return this.take("marker", pair);
    }
    if (pair !== "/*") return false;
    // MySQL runs what is inside `/*!50003 … */`, and planners read `/*+ … */`.
    if (this.take("marker", this.match(/\/\*(?:M?!\d+|\+(?=\s*\w+\s*\()|!(?= *[A-Z_]{2,}\b))/y))) {
      this.inExecutableComment = true;
      return true;
    }
    return this.take("comment", this.nestedComment() ?? this.match(BLOCK_COMMENT)) || this.unterminated();
  }

  private nestedComment(): string | undefined {
    if (this.text.isMySql || this.unbalancedComments.has(this.at)) return undefined;
    const marks = /\/\*|\*\//g;
    marks.lastIndex = this.at;
    const open: number[] = [];
    for (let mark = marks.exec(this.source); mark; mark = marks.exec(this.source)) {
      if (mark[0] === "/*") open.push(mark.index);
      else open.pop();
      if (open.length === 0) return this.source.slice(this.at, marks.lastIndex);
    }
    for (const start of open) this.unbalancedComments.add(start);
    return undefined;
  }

  private separator(): boolean {
    if (this.startsLine()) {
      const change = this.match(DELIMITER);
      if (change) this.delimiter = change.split(/\s+/)[1] as string;
      if (this.take("batch_end", change ?? this.match(BATCH_END))) return true;
      if (this.take("client_command", this.match(CLIENT_COMMAND)?.trimEnd())) return true;
    }
    if (!this.source.startsWith(this.delimiter, this.at)) return false;
    if (this.delimiter !== ";") return this.take("batch_end", this.delimiter);
    return this.take("copy_data", this.match(COPY_DATA)) || this.take("terminator", ";");
  }

  private quoted(): boolean {
    const escapes = this.text.isMySql || this.match(/e'/iy) !== undefined;
    if (this.take("string", this.match(escapes ? ESCAPED_STRING : STRING))) return true;
    if (this.take("quoted", (this.text.isMySql ? this.match(ESCAPED_QUOTED) : undefined) ?? this.match(QUOTED)))
      return true;
    if (this.take("quoted", this.match(BRACKETED), this.text.folded)) return true;
    const tag = this.match(DOLLAR_TAG);
    if (!tag) return this.match(/['"`]/y) !== undefined && this.unterminated();
    const close = this.source.indexOf(tag, this.at + tag.length);
    return close < 0 ? this.unterminated() : this.take("dollar_string", this.source.slice(this.at, close + tag.length));
  }

  private plainToken(): void {
    const { folded, source } = this.text;
    // A word may hold `$`, but not the `$$` that ends `END$$` or opens `AS$$`.
    if (this.take("word", this.match(WORD)?.split(this.delimiter)[0]?.split("$$")[0], folded)) return;
    for (const [type, pattern] of SIMPLE_TOKENS) {
      if (this.take(type, this.match(pattern), type === "exact" ? source : folded)) return;
    }
    this.take("symbol", this.source[this.at]);
  }
}

/** The text of a word or symbol, in lower case, and "" for anything else. */
export function spelling(token: Draft | undefined): string {
  return token?.type === "word" || token?.type === "symbol" ? (token.source?.slice(token.start, token.end) ?? "") : "";
}
