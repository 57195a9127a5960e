import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const SIMPLE_ESCAPES: Record<string, string> = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\n": "",
  "\u2028": "",
  "\u2029": "",
};
const ESCAPE = /\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|x(\p{AHex}{2})|u(\p{AHex}{4})|u\{(\p{AHex}+)\}|([^xu]))/gu;
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const KEYED = /^(pair|pair_pattern|enum_body|enum_assignment)$|(method|field|property)_(definition|signature)$/;

export function stringValue(string: SyntaxNode): string {
  return string.text
    .slice(1, -1)
    .replace(ESCAPE, (whole, octal?: string, byte?: string, short?: string, long?: string, other?: string) => {
      if (other !== undefined) return SIMPLE_ESCAPES[other] ?? other;
      const code = octal ? Number.parseInt(octal, 8) : Number.parseInt((byte ?? short ?? long) as string, 16);
      return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    });
}

/** There is one number type, so `2.0`, `2` and `0x2` are one value. */
function numberValue(number: SyntaxNode): string {
  const text = number.text.toLowerCase().replaceAll("_", "");
  if (/^0[0-7]+$/.test(text)) return String(Number.parseInt(text, 8));
  if (/^(?:\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)n$/.test(text)) return `${BigInt(text.slice(0, -1))}n`;
  return Number.isFinite(Number(text)) ? String(Number(text)) : text;
}

/** The property that a key names, however it is quoted. */
export function keyValue(key: SyntaxNode): string {
  if (key.type === "string") return stringValue(key);
  return key.type === "number" ? numberValue(key) : key.text;
}

function isKey({ field, parent }: SyntaxNode): boolean {
  return (field === "key" || field === "name" || field === "property") && KEYED.test(parent?.type ?? "");
}

function writeKey(key: SyntaxNode, out: TokenWriter): void {
  const value = keyValue(key);
  if (IDENTIFIER.test(value)) out.name(key, value);
  else out.string(value);
}

export const literalRules: Record<string, FormatRule> = {
  string: (node, out) => {
    if (isKey(node)) writeKey(node, out);
    else if (node.parent?.type !== "jsx_attribute") out.string(stringValue(node));
    // An attribute has no backslash escapes. Formatters trade quotes for their entities.
    else out.string(node.text.slice(1, -1).replaceAll("&quot;", '"').replaceAll("&apos;", "'"));
  },
  number: (node, out) => (isKey(node) ? writeKey(node, out) : out.token(numberValue(node))),
  regex: (node, out) => {
    const end = node.text.lastIndexOf("/") + 1;
    out.open(node.type);
    out.string(node.text.slice(0, end) + [...node.text.slice(end)].sort().join(""));
    out.close();
  },
};
