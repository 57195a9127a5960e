import { dropped, forTypes, verbatim } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

/** Writes parts in order, with each run of text as one value. `textOf` is undefined for a part that is not text. */
function writeParts(
  parts: readonly SyntaxNode[],
  textOf: (part: SyntaxNode) => string | undefined,
  out: TokenWriter,
): void {
  let pending = "";
  for (const part of parts) {
    const text = part.type === "syntax" ? "" : textOf(part);
    pending += text ?? "";
    if (text !== undefined) continue;
    if (pending) out.string(pending);
    pending = "";
    out.write(part);
  }
  if (pending) out.string(pending);
}

const literalText = (part: SyntaxNode): string | undefined => (part.type === "literal" ? part.text : undefined);

function unescaped(text: string, escapes: RegExp): string {
  return text.replace(escapes, (_, character: string) => (character === "\n" ? "" : character));
}

const word: FormatRule = (node, out) => {
  out.open(node.type);
  writeParts(node.children.flatMap(withoutIdleQuotes), literalText, out);
  out.close();
};

/** Inside `[[ ]]` nothing is split into words, so quotes around a variable matter only in a pattern. */
function withoutIdleQuotes(part: SyntaxNode): SyntaxNode[] {
  const operand = part.parent;
  const inner = part.children[1];
  if (operand?.parent?.type !== "test" || part.type !== "double_quoted" || part.children.length !== 3) return [part];
  const isPlainVariable = inner?.type === "expansion" && !/['\\~]/.test(inner.text);
  return isPlainVariable && !/^(==?|!=|=~)$/.test(operand.previous?.text ?? "") ? [inner] : [part];
}

const document: FormatRule = (node, out) => {
  const isIndented = node.previous?.text.endsWith("-");
  const textOf = (part: SyntaxNode): string | undefined => {
    if (part.type !== "raw_text" && part.type !== "document_text") return undefined;
    const indents = part.source[part.start - 1] === "\n" ? /^\t+/gm : /(?<=\n)\t+/g;
    const text = isIndented ? part.text.replace(indents, "") : part.text;
    return part.type === "raw_text" ? text : unescaped(text, /\\([$`\\\n])/g);
  };
  out.open(node.type);
  writeParts(node.children, textOf, out);
  out.close();
};

export const format: Record<string, FormatRule> = {
  syntax: dropped,
  word,
  expansion: (node, out) => {
    // `${a/b}` and `${a/b/}` both delete the match.
    const rest = node.children
      .filter((part) => part.type === "literal")
      .map((part) => part.text)
      .join("\0");
    const last = node.children.at(-2);
    const deletes = /^\/\/?(?:[^/\\]|\\.)+\/$/.test(rest) && last?.type === "literal";
    out.open(node.type);
    writeParts(node.children, (part) => (deletes && part === last ? part.text.slice(0, -1) : literalText(part)), out);
    out.close();
  },
  ansi_quoted: verbatim,
  ...forTypes<FormatRule>(["interpreter", "keywords"], (node, out) =>
    out.token(
      node.text
        .replace(/^#!\s*/, "")
        .trim()
        .replace(/\s+/g, " "),
    ),
  ),
  document,
  list: (node, out) => out.group(node.type, node.children),
  single_quoted: (node, out) => {
    out.open("quoted");
    if (node.text.length > 2) out.string(node.text.slice(1, -1));
    out.close();
  },
  double_quoted: (node, out) => {
    out.open(node.text.startsWith("$") ? "translated" : "quoted");
    writeParts(
      node.children,
      (part) => (part.type === "quoted_text" ? unescaped(part.text, /\\([$`"\\\n])/g) : undefined),
      out,
    );
    out.close();
  },
  // Where a redirection stands among the words does not matter, but the order of redirections does.
  command: (node, out) =>
    out.group(node.type, [
      ...node.children.filter((part) => part.type !== "redirection"),
      ...node.allOfType("redirection"),
    ]),
};
