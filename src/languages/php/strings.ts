import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const SIMPLE_ESCAPES: Record<string, string> = {
  "\\": "\\",
  $: "$",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const ESCAPE = /\\(?:([0-7]{1,3})|x(\p{AHex}{1,2})|u\{(\p{AHex}+)\}|([\s\S]))/gu;
const TEXT = new Set(["string_content", "escape_sequence", "nowdoc_string"]);
const LONE_SURROGATES = 0xdc00;

function decoded(text: string, quote: string): string {
  return text.replace(ESCAPE, (whole, octal?: string, hex?: string, unicode?: string, other?: string) => {
    if (other !== undefined) return other === quote ? other : (SIMPLE_ESCAPES[other] ?? whole);
    const code = octal ? Number.parseInt(octal, 8) & 0xff : Number.parseInt((hex ?? unicode) as string, 16);
    if (unicode) return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    // The byte `\xE9` is not the character `é`, which is two.
    return String.fromCharCode(code < 0x80 ? code : LONE_SURROGATES + code);
  });
}

/** The value of a string with no interpolation. */
export function plainValue(node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== "string" && node?.type !== "encapsed_string") return undefined;
  if (interpolationsOf(node).length > 0) return undefined;
  const content = node.text.slice(/^b/i.test(node.text) ? 2 : 1, -1);
  return node.type === "string" ? content.replace(/\\(['\\])/g, "$1") : decoded(content, '"');
}

function interpolationsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.namedChildren.filter((child) => !TEXT.has(child.type)) ?? [];
}

/** `"$a"`, `"{$a}"` and `"${a}"` are written alike, as are `"$a[k]"` and `"{$a['k']}"`. */
function writeInterpolation(node: SyntaxNode, out: TokenWriter): void {
  const [first, second, third] = node.children;
  if (node.type === "dynamic_variable_name" && node.previous?.type !== "{" && third?.type === "name") {
    out.group("variable_name", [first as SyntaxNode, third]);
  } else if (node.type === "subscript_expression" && node.previous?.type !== "{" && third?.type === "name") {
    out.open(node.type);
    out.all([first as SyntaxNode, second as SyntaxNode]);
    out.string(third.text);
    out.token("]");
    out.close();
  } else out.write(node);
}

/** Text and interpolations in turn. An undefined offset stands for the start or the end of the string. */
function writeParts(
  content: SyntaxNode | undefined,
  textBetween: (from: number | undefined, to: number | undefined) => string,
  out: TokenWriter,
): void {
  let from: number | undefined;
  for (const node of interpolationsOf(content)) {
    const [first, last] = node.previous?.type === "{" ? [node.previous, node.next ?? node] : [node, node];
    out.open("interpolation");
    out.string(textBetween(from, first.start));
    writeInterpolation(node, out);
    out.close();
    from = last.end;
  }
  out.string(textBetween(from, undefined));
}

export function writeQuoted(node: SyntaxNode, out: TokenWriter): void {
  const value = plainValue(node);
  if (value !== undefined) {
    out.string(value);
    return;
  }
  const quote = node.text.at(-1) as string;
  const start = node.start + node.text.indexOf(quote) + 1;
  out.open(quote);
  writeParts(node, (from = start, to = node.end - 1) => decoded(node.source.slice(from, to), quote), out);
  out.close();
}

/** Every line loses the indentation of the closing marker. */
export function writeHeredoc(node: SyntaxNode, out: TokenWriter): void {
  const { source } = node;
  const start = source.indexOf("\n", node.start);
  const end = source.lastIndexOf("\n", node.end - 1);
  const indent = source.slice(end + 1, node.end).search(/[^ \t]/);
  const margin = new RegExp(`\\n[ \\t]{0,${Math.max(indent, 0)}}`, "g");
  const textBetween = (from = start, to = end): string => {
    const text = source
      .slice(from, to)
      .replace(margin, "\n")
      .slice(from === start ? 1 : 0);
    return node.type === "nowdoc" ? text : decoded(text, "");
  };
  const isInterpolated = interpolationsOf(node.child("value")).length > 0;
  if (isInterpolated) out.open('"');
  writeParts(node.child("value"), textBetween, out);
  if (isInterpolated) out.close();
}
