import type { SyntaxNode } from "../syntax.ts";

const SIMPLE_ESCAPES: Record<string, string> = { "\n": "", b: "\b", f: "\f", n: "\n", r: "\r", s: " ", t: "\t" };
const ESCAPE = /\\(?:([0-3][0-7]{2}|[0-7]{1,2})|u+(\p{AHex}{4})|([\s\S]))/gu;

function decoded(text: string): string {
  return text.replace(ESCAPE, (whole, octal?: string, unicode?: string, other?: string) => {
    if (other !== undefined) return SIMPLE_ESCAPES[other] ?? (/["'\\]/.test(other) ? other : whole);
    const character = String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(unicode as string, 16));
    // The compiler reads `\u005c` as a backslash that starts an escape, so it is not the same as `\\`.
    return unicode && character === "\\" ? `\uffff${character}` : character;
  });
}

/** The compiler strips the indentation that all lines share with the closing quote, and white space at their ends. */
function withoutMargins(block: string): string {
  const lines = block.split("\n").slice(1);
  const margin = lines.reduce((least, line, index) => {
    const indent = index === lines.length - 1 ? line.search(/[^ \t\f]|$/) : line.search(/[^ \t\f]/);
    return indent === -1 ? least : Math.min(least, indent);
  }, Number.POSITIVE_INFINITY);
  return lines.map((line) => line.slice(margin).replace(/[ \t\f]+$/, "")).join("\n");
}

/** The value of a string, a text block or a character. */
export function literalValue({ text }: SyntaxNode): string {
  return decoded(text.startsWith('"""') ? withoutMargins(text.slice(3, -3)) : text.slice(1, -1));
}
