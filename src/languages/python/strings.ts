import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const SIMPLE_ESCAPES: Record<string, string> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const ESCAPE = /\\(?:([0-7]{1,3})|x(\p{AHex}{2})|u(\p{AHex}{4})|U(\p{AHex}{8})|N\{([^}]*)\}|([\s\S]))/gu;

function prefixOf(string: SyntaxNode): string {
  const opening = string.children[0]?.text ?? "";
  return opening === '"' || opening === '"""' ? "" : opening.replace(/['"]/g, "").toLowerCase();
}

function decoded(text: string, prefix: string): string {
  const braced = prefix !== "" && /[ft]/.test(prefix) ? text.replaceAll("{{", "{").replaceAll("}}", "}") : text;
  if (prefix.includes("r") || !braced.includes("\\")) return braced;
  const isBytes = prefix.includes("b");
  return braced.replace(
    ESCAPE,
    (whole, octal?: string, byte?: string, short?: string, long?: string, name?: string, other?: string) => {
      if (other !== undefined) return SIMPLE_ESCAPES[other] ?? whole;
      if (octal ?? byte)
        return String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(byte as string, 16));
      if (isBytes) return whole;
      // Without Unicode's name table a named character stays a name, behind a code point that no text holds.
      if (name !== undefined) return `\uffff{${name.toUpperCase()}}`;
      const code = Number.parseInt((short ?? long) as string, 16);
      return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
    },
  );
}

/** The text of a string that is neither bytes nor interpolated. */
export function plainValue(string: SyntaxNode): string | undefined {
  if (string.type !== "string") return undefined;
  const prefix = prefixOf(string);
  if (/[bft]/.test(prefix)) return undefined;
  return decoded(string.source.slice(string.children[0]?.end, string.children.at(-1)?.start), prefix);
}

/** Adjacent literals are written as the one value that they make, since formatters join them. */
export function writeStrings(strings: readonly SyntaxNode[], out: TokenWriter): void {
  let prefixes = "";
  for (const string of strings) prefixes += prefixOf(string);
  out.open(prefixes.includes("b") ? "bytes" : prefixes.includes("t") ? "template" : "string");
  let pending = "";
  for (const string of strings) {
    const prefix = prefixOf(string);
    let from = string.children[0]?.end;
    for (const interpolation of string.children) {
      if (interpolation.type !== "interpolation") continue;
      out.string(pending + decoded(string.source.slice(from, interpolation.start), prefix));
      pending = "";
      // `{a = }` prints its own source, spaces included.
      if (interpolation.ofType("=")) out.string(interpolation.text);
      else out.plain(interpolation);
      from = interpolation.end;
    }
    // The grammar can count trailing backslashes of a raw string as part of its closing quote.
    const quoteLength = (string.children[0]?.text.length ?? 0) - prefix.length;
    pending += decoded(string.source.slice(from, string.end - quoteLength), prefix);
  }
  out.string(pending);
  out.close();
}

/** The part after the colon in `{a:>10}`, where a space is a character of the format. */
export function writeFormatSpecifier(node: SyntaxNode, out: TokenWriter): void {
  let from = node.start;
  for (const inner of node.namedChildren) {
    out.string(node.source.slice(from, inner.start));
    out.write(inner);
    from = inner.end;
  }
  out.string(node.source.slice(from, (node.parent?.end ?? node.end + 1) - 1));
}
