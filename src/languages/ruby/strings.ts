import { templateOf } from "../shared/flat-format.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const SIMPLE_ESCAPES: Record<string, string> = {
  "\n": "",
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  s: " ",
  t: "\t",
  v: "\v",
};
const ESCAPE = /\\(?:([0-7]{1,3})|x(\p{AHex}{1,2})|u(\p{AHex}{4})|u\{(\p{AHex}{1,5})\}|([\s\S]))/gu;
/** Marks an escape that is not decoded. No text holds this code point. */
const UNDECODED = "\uffff";

/** A literal's value. A `HOLE` stands for each interpolation. */
interface Value {
  text: string;
  holes: SyntaxNode[];
}

function decoded(text: string): string {
  return text.replace(ESCAPE, (_, octal?: string, byte?: string, short?: string, long?: string, other?: string) => {
    if (other !== undefined) return /[cCMux]/.test(other) ? UNDECODED + other : (SIMPLE_ESCAPES[other] ?? other);
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? short ?? long ?? "", 16);
    // A byte past ASCII is not the character with that number.
    return code === 0 || (code > 127 && (octal ?? byte)) ? `${UNDECODED}${code};` : String.fromCodePoint(code);
  });
}

/** In a literal without interpolation, a backslash escapes only itself and the delimiters. */
function decodedPlain(text: string, escapable: string): string {
  return text.replace(/\\([\s\S])/g, (whole, next: string) =>
    next === "\\" || escapable.includes(next) ? next : whole,
  );
}

function contentOf(literal: SyntaxNode): Value & { opening: string; closing: string } {
  const { text, holes } = templateOf(literal, ["interpolation"]);
  const opening = /^(?:%[a-zA-Z]?[\s\S]|:?[\s\S])/.exec(text)?.[0] ?? "";
  const closing = literal.type === "regex" ? (/[^a-z][a-z]*$/.exec(text)?.[0] ?? "") : text.slice(-1);
  return { text: text.slice(opening.length, -closing.length), holes, opening, closing };
}

function literalValue(node: SyntaxNode): Value {
  switch (node.type) {
    case "chained_string": {
      const parts = node.allOfType("string").map(literalValue);
      return { text: parts.map(({ text }) => text).join(""), holes: parts.flatMap(({ holes }) => holes) };
    }
    case "simple_symbol":
    case "hash_key_symbol":
      return { text: node.text.replace(/^:/, ""), holes: [] };
    case "character":
      return { text: decoded(node.text.slice(1)), holes: [] };
    case "heredoc_beginning":
      return heredocValue(node);
    case "bare_string":
    case "bare_symbol": {
      const { text, holes } = templateOf(node, ["interpolation"]);
      const list = node.parent?.text ?? "";
      if (/^%[WI]/.test(list)) return { text: decoded(text.replaceAll("\\\n", "\\n")), holes };
      return { text: decodedPlain(text, ` \t\n${list[2]}${list.at(-1)}`), holes };
    }
    default: {
      const { text, holes, opening, closing } = contentOf(node);
      return {
        text: /^(:?'|%[qs])/.test(opening) ? decodedPlain(text, opening.slice(-1) + closing) : decoded(text),
        holes,
      };
    }
  }
}

function writeValue(label: string, { text, holes }: Value, out: TokenWriter): void {
  out.open(label);
  out.string(text);
  out.all(holes);
  out.close();
}

export function writeLiteral(label: "string" | "symbol" | "command", node: SyntaxNode, out: TokenWriter): void {
  const isCommand = node.type === "heredoc_beginning" && node.text.endsWith("`");
  writeValue(isCommand ? "command" : label, literalValue(node), out);
}

export function writeRegex(node: SyntaxNode, out: TokenWriter): void {
  const { text, holes, closing } = contentOf(node);
  const flags = [...closing.slice(1)].sort().join("");
  writeValue(
    `regex ${flags}`,
    { text: text.replace(/\\[\s\S]/g, (pair) => (pair === "\\/" ? "/" : pair)), holes },
    out,
  );
}

const heredocBodies = new WeakMap<SyntaxNode, Map<SyntaxNode, SyntaxNode>>();

/** The grammar puts a heredoc's lines wherever its first line ends, which can be outside its statement. */
export function heredocBody(beginning: SyntaxNode): SyntaxNode | undefined {
  let root = beginning;
  while (root.parent) root = root.parent;
  const bodies = heredocBodies.get(root) ?? pairHeredocs(root);
  heredocBodies.set(root, bodies);
  return bodies.get(beginning);
}

function pairHeredocs(scope: SyntaxNode, bodies = new Map<SyntaxNode, SyntaxNode>()): Map<SyntaxNode, SyntaxNode> {
  const waiting: SyntaxNode[] = [];
  walk(scope, (node) => {
    if (node.type === "heredoc_beginning") waiting.push(node);
    if (node.type !== "heredoc_body" || node === scope) return true;
    const beginning = waiting.shift();
    if (beginning) bodies.set(beginning, node);
    pairHeredocs(node, bodies);
    return false;
  });
  return bodies;
}

function heredocValue(beginning: SyntaxNode): Value {
  const body = heredocBody(beginning);
  if (!body) return { text: UNDECODED + beginning.text, holes: [] };
  const { text, holes } = templateOf(body, ["interpolation"]);
  // The node runs from the end of the line above to the end of the terminator.
  const from = body.source[body.start - 1] === "\n" && !text.startsWith("\n") ? 0 : text.indexOf("\n") + 1;
  let lines = text.slice(from, text.lastIndexOf("\n") + 1);
  if (beginning.text.startsWith("<<~")) {
    const indent = (lines.match(/^[ \t]*(?=\S)/gm) ?? []).reduce(
      (least, { length }) => Math.min(least, length),
      lines.length,
    );
    lines = lines.replace(/^[ \t]+/gm, (spaces) => spaces.slice(indent));
  }
  return { text: beginning.text.endsWith("'") ? lines : decoded(lines), holes };
}
