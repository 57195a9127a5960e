import type { Span } from "../../syntax.ts";

export type TokenKind = "word" | "lifetime" | "number" | "string" | "character" | "punctuation" | "invalid" | "end";

export interface Token extends Span {
  kind: TokenKind;
  /**
   * Punctuation has one token for each character, so that `>>` can close two lists. Its text is the longest
   * operator that starts there.
   */
  text: string;
}

const SPACE = /\p{Pattern_White_Space}+/uy;
const LINE_COMMENT = /\/\/[^\n]*/y;
const SHEBANG = /^#!(?!\s*\[)[^\n]*/;
const STRING_START = /[bc]?(?:r(#*))?"/y;
const TUPLE_INDEX = /\d+/y;
const PATTERNS: [TokenKind, RegExp][] = [
  ["character", /b?'(?:[^'\\\n]|\\(?:u\{[^}\n]*\}|x..|.))'/uy],
  ["word", /(?:r#|\$)?[\p{XIDS}_]\p{XIDC}*/uy],
  ["punctuation", /\.\.[.=]?|::|[-=]>|&&|\|\||(?:<<|>>|[-+*/%^&|<>=!])=?|[()[\]{},;:.#$?@~]/y],
  ["number", /0[xob]\w+|\d[\d_]*(?:\.(?![._\p{XIDS}])[\d_]*)?(?:[eE][+-]?[\d_]+)?\w*/uy],
  ["lifetime", /'(?:r#)?[\p{XIDS}_]\p{XIDC}*/uy],
];

/** The tokens end with one of kind "end". */
export function tokenize(source: string): { tokens: Token[]; comments: Span[] } {
  const tokens: Token[] = [];
  const comments: Span[] = [];
  let start = SHEBANG.exec(source)?.[0].length ?? 0;
  while (true) {
    start += matchAt(SPACE, source, start)?.[0].length ?? 0;
    if (start >= source.length) break;
    const end = commentEnd(source, start);
    if (end === undefined) {
      const token = tokenAt(source, start, tokens);
      tokens.push(token);
      start = token.end;
    } else {
      comments.push({ start, end });
      start = end;
    }
  }
  tokens.push({ kind: "end", text: "", start: source.length, end: source.length });
  return { tokens, comments };
}

function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/** Undefined where no comment starts, and for one that is never closed. */
function commentEnd(source: string, start: number): number | undefined {
  if (source[start] !== "/") return undefined;
  const line = matchAt(LINE_COMMENT, source, start);
  if (line) return start + line[0].length;
  if (source[start + 1] !== "*") return undefined;
  const marker = /\/\*|\*\//g;
  marker.lastIndex = start;
  let depth = 0;
  for (let found = marker.exec(source); found; found = marker.exec(source)) {
    depth += found[0] === "/*" ? 1 : -1;
    if (depth === 0) return marker.lastIndex;
  }
  return undefined;
}

function tokenAt(source: string, start: number, before: readonly Token[]): Token {
  const spanning = (kind: TokenKind, end: number): Token => ({ kind, text: source.slice(start, end), start, end });
  if (source.startsWith("/*", start)) return spanning("invalid", source.length);
  const quote = matchAt(STRING_START, source, start);
  if (quote) {
    const end = stringEnd(source, start + quote[0].length, quote[1]);
    return end === undefined ? spanning("invalid", source.length) : spanning("string", end);
  }
  // `pair.0.1` holds no fraction.
  const isField = before.at(-1)?.text === "." && before.at(-2)?.text !== "..";
  const index = isField ? matchAt(TUPLE_INDEX, source, start) : null;
  if (index) return spanning("number", start + index[0].length);
  for (const [kind, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, start)?.[0];
    if (text) return { kind, text, start, end: start + (kind === "punctuation" ? 1 : text.length) };
  }
  return spanning("invalid", start + 1);
}

/** `hashes` is undefined unless the string is raw. */
function stringEnd(source: string, from: number, hashes: string | undefined): number | undefined {
  if (hashes !== undefined) {
    const close = source.indexOf(`"${hashes}`, from);
    return close === -1 ? undefined : close + 1 + hashes.length;
  }
  for (let at = from; at < source.length; at++) {
    if (source[at] === "\\") at++;
    else if (source[at] === '"') return at + 1;
  }
  return undefined;
}
