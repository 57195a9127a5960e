import type { FormatRule } from "../language.ts";
import { ERROR, type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const AFTER_TRAILING_COMMA = new Set([")", "]", "}", ">", "->", ";"]);

/** Stands for an interpolation in the text of a string. */
export const HOLE = "\0";

/**
 * Writes tokens without the tree's shape, for grammars that get precedence wrong or whose trees vary with line
 * breaks. Parentheses must then be kept wherever they may matter.
 */
export function writeFlat(nodes: readonly SyntaxNode[], out: TokenWriter, rules: Record<string, FormatRule>): void {
  nodes.forEach((node, index) => {
    const next = nodes[index + 1];
    if (node.type === "," && (!next || AFTER_TRAILING_COMMA.has(next.type))) return;
    if (node.children.length === 0 || node.type === ERROR || Object.hasOwn(rules, node.type)) out.write(node);
    else writeFlat(node.children, out, rules);
  });
}

/** Text that the grammar has no node for, or that `prepare` hid from it, less its layout and separators. */
export const hiddenCode: FormatRule = (node, out) => {
  for (const token of node.text.match(/"(?:[^"\\]|\\.)*"|\/\/.*|\w+|\S/g) ?? []) {
    if (token !== ";" && node.text !== "," && !token.startsWith("//")) out.token(token);
  }
};

/** A string's source text with a `HOLE` for each interpolation, and those interpolations. */
export function templateOf(string: SyntaxNode, holeTypes: readonly string[]): { text: string; holes: SyntaxNode[] } {
  const holes: SyntaxNode[] = [];
  let text = "";
  let from = string.start;
  walk(string, (node) => {
    if (!holeTypes.includes(node.type)) return true;
    holes.push(node);
    text += string.source.slice(from, node.start) + HOLE;
    from = node.end;
    return false;
  });
  return { text: text + string.source.slice(from, string.end), holes };
}

/** Whether the code right after a node matches a sticky pattern. */
export function isFollowedBy(node: SyntaxNode, pattern: RegExp): boolean {
  pattern.lastIndex = node.end;
  return pattern.test(node.source);
}
