import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

/** `a[1,]` indexes by a tuple, and `a[1]` does not. */
function writeSubscript(value: SyntaxNode | undefined, brackets: SyntaxNode, out: TokenWriter): void {
  const indexes = brackets.namedChildren.filter((child) => child !== value);
  out.open("subscript");
  out.write(value);
  if (brackets.ofType(",")) out.group("tuple", indexes);
  else out.all(indexes);
  out.close();
}

function isUnion(node: SyntaxNode): boolean {
  return node.type === "union_type" || (node.type === "binary_operator" && node.children[1]?.text === "|");
}

/** The operands of `a | b | c`, which the grammar nests to the right in an annotation and to the left elsewhere. */
function alternatives(node: SyntaxNode, isFirst: boolean): SyntaxNode[] {
  const isWrapper = node.type === "type" || (isFirst && node.type === "parenthesized_expression");
  if (!isWrapper && !isUnion(node)) return [node];
  return node.namedChildren.flatMap((child, index) => alternatives(child, isFirst && index === 0));
}

export const union: FormatRule = (node, out) =>
  isUnion(node) ? out.group("union", alternatives(node, true)) : out.plain(node);

function labelled(label: string): FormatRule {
  return (node, out) => out.group(label, node.children);
}

/**
 * An annotation has node types of its own, but only until a formatter wraps it in parentheses. These rules write both
 * forms alike.
 */
export const annotations: Record<string, FormatRule> = {
  subscript: (node, out) => writeSubscript(node.child("value"), node, out),
  generic_type: (node, out) => {
    const [name, brackets] = node.children;
    const declaresParameters = node.parent?.previous?.text === "type";
    if (brackets && !declaresParameters) writeSubscript(name, brackets, out);
    else out.plain(node);
  },
  union_type: union,
  member_type: labelled("attribute"),
  splat_type: labelled("list_splat"),
  constrained_type: labelled("slice"),
};
