import { nestBrackets } from "../shared/curly/brackets.ts";
import type { Lexer } from "../shared/curly/lexer.ts";
import { inside, type Piece, wrap } from "../shared/curly/pieces.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const OPENING = /\$*"{3,}|(?:\$?@|@\$|\$)?"/y;
const CHARACTER = /'(?:[^'\\\n]|\\.)+(?:'|(?<unclosed>))/y;

/** A `string` piece holds its opening quote, its interpolations and its closing quote. */
export function readLiteral(lexer: Lexer): Piece | undefined {
  const opening = lexer.match(OPENING, "quote");
  if (!opening) return lexer.match(CHARACTER, "character");
  const { source } = lexer;
  const quote = opening.text.replace(/[$@]/g, "");
  const braces = "{".repeat(opening.text.split("$").length - 1);
  const isRaw = quote.length > 1;
  const isVerbatim = opening.text.includes("@");
  const parts = [opening];
  while (lexer.position < source.length && (isRaw || isVerbatim || source[lexer.position] !== "\n")) {
    const at = lexer.position;
    const isEscape = isVerbatim ? source.startsWith('""', at) : source[at] === "\\";
    if (!isRaw && (isEscape || (braces && source.startsWith("{{", at)))) lexer.position += 2;
    else if (source.startsWith(quote, at))
      return wrap("string_literal", [...parts, lexer.takeUntil(at + quote.length, "quote")]);
    else if (braces && source.startsWith(braces, at) && source[at + braces.length] !== "{") {
      parts.push(readInterpolation(lexer, braces.length));
    } else lexer.position++;
  }
  return wrap("unclosed", [
    ...parts,
    { ...lexer.takeUntil(lexer.position, "text"), start: (parts.at(-1) as Piece).end },
  ]);
}

/** Ends before the `}`, or before the `:` of a format, which is text. */
function readInterpolation(lexer: Lexer, braceCount: number): Piece {
  const opening = lexer.takeUntil(lexer.position + braceCount, "{");
  const tokens: Piece[] = [];
  let depth = 0;
  let token = lexer.next();
  for (; token && (depth > 0 || (token.type !== "}" && token.type !== ":")); token = lexer.next()) {
    if (/^[([{]$/.test(token.type)) depth++;
    else if (/^[)\]}]$/.test(token.type)) depth--;
    tokens.push(token);
  }
  return wrap("interpolation", [opening, ...nestBrackets(tokens, []), token ?? lexer.takeUntil(lexer.position, "}")]);
}

/** The text around a string's interpolations. A raw string loses the indentation of its closing quote. */
function textsOf(literal: SyntaxNode): string[] {
  const parts = literal.children;
  const texts = parts.slice(1).map((part, index) => literal.source.slice(parts[index]?.end, part.start));
  const indent = parts[0]?.text.endsWith('"""') ? /\n([ \t]*)$/.exec(texts.at(-1) as string)?.[1] : undefined;
  if (indent === undefined) return texts;
  const margin = new RegExp(`\\n[ \\t]{0,${indent.length}}`, "g");
  return texts.map((text, index) => (index === 0 ? text.replace(/^[ \t]+/, "") : text).replace(margin, "\n"));
}

function isPlain(node: SyntaxNode | undefined): boolean {
  return node?.type === "string_literal" && node.children[0]?.text === '"';
}

/** `"a" + "b"` is written as `"ab"`, since clang-format splits long strings that way. */
export function writeString(nodes: readonly SyntaxNode[], index: number, out: TokenWriter): number | undefined {
  const literal = nodes[index] as SyntaxNode;
  if (literal.type !== "string_literal") return undefined;
  out.token(literal.children[0]?.text.replace("@$", "$@") ?? "");
  if (!isPlain(literal)) {
    const interpolations = inside(literal);
    textsOf(literal).forEach((text, at) => {
      out.string(text);
      out.write(interpolations[at]);
    });
    return index;
  }
  let last = index;
  const isCast = nodes[index - 1]?.type === "parentheses";
  while (!isCast && nodes[last + 1]?.type === "+" && isPlain(nodes[last + 2]) && nodes[last + 3]?.type !== "brackets")
    last += 2;
  // `\x` takes up to four digits, so it is padded before it can meet those of the next literal.
  const padded = (text: string): string =>
    text.replace(/\\(?:x(\p{AHex}{1,4})|.)/gu, (whole, code?: string) =>
      code ? `\\u${code.padStart(4, "0")}` : whole,
    );
  out.string(
    nodes
      .slice(index, last + 1)
      .filter(isPlain)
      .flatMap(textsOf)
      .map(padded)
      .join(""),
  );
  return last;
}
