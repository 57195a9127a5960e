import { forTypes, number, unwrapped, without } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { sortedRuns } from "../shared/unordered.ts";
import type { SyntaxNode } from "../syntax.ts";
import { literalValue } from "./strings.ts";

const BRANCHES = new Set(["body", "consequence", "alternative"]);

/** `if (a) b();` is written as `if (a) { b(); }`. */
const braced: FormatRule = (node, out) => {
  out.open(node.type);
  for (const child of node.children) {
    if (!BRANCHES.has(child.field) || child.type === "block") out.write(child);
    else out.group("block", child.type === ";" ? [] : [child]);
  }
  out.close();
};

function withoutParentheses(node: SyntaxNode): SyntaxNode {
  const inner = node.type === "parenthesized_expression" && node.children.length === 3 ? node.children[1] : undefined;
  return inner ? withoutParentheses(inner) : node;
}

function isSum(node: SyntaxNode): boolean {
  return node.type === "binary_expression" && node.children.length === 3 && node.children[1]?.type === "+";
}

/** The operands of `a + b + c`, with neighbouring strings joined, since formatters split long ones. */
function operandsOf(sum: SyntaxNode): (SyntaxNode | string)[] {
  const reversed: SyntaxNode[] = [];
  let left = sum;
  for (; isSum(left); left = withoutParentheses(left.children[0] as SyntaxNode)) {
    reversed.push(withoutParentheses(left.children[2] as SyntaxNode));
  }
  const operands: (SyntaxNode | string)[] = [];
  for (const node of [left, ...reversed.reverse()]) {
    const inner = isSum(node) ? operandsOf(node) : [node.type === "string_literal" ? literalValue(node) : node];
    const operand = inner.length === 1 ? (inner[0] as SyntaxNode | string) : node;
    const last = operands.at(-1);
    if (typeof last === "string" && typeof operand === "string") operands[operands.length - 1] = last + operand;
    else operands.push(operand);
  }
  return operands;
}

const binary: FormatRule = (node, out) => {
  if (!isSum(node)) {
    out.plain(node);
    return;
  }
  const operands = operandsOf(node);
  if (operands.length > 1) out.open("sum");
  for (const operand of operands) {
    if (typeof operand === "string") out.string(operand);
    else out.write(operand);
  }
  if (operands.length > 1) out.close();
};

export const format: Record<string, FormatRule> = {
  ...forTypes(["if_statement", "for_statement", "enhanced_for_statement", "while_statement", "do_statement"], braced),
  ...forTypes(["block", "constructor_body"], without("{", "}", ";")),
  ...forTypes(["class_body", "interface_body", "annotation_type_body", "resource_specification"], without(";")),
  switch_block_statement_group: without(";"),
  ...forTypes(
    ["decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal"],
    number,
  ),
  ...forTypes(["decimal_floating_point_literal", "hex_floating_point_literal"], number),
  program: (node, out) => {
    const parts = node.children.filter(({ type }) => type !== ";");
    out.group(
      node.type,
      sortedRuns(parts, ({ type }) => type === "import_declaration"),
    );
  },
  parenthesized_expression: unwrapped,
  binary_expression: binary,
  string_literal: (node, out) => out.string(literalValue(node)),
  character_literal: (node, out) => out.token(`'${JSON.stringify(literalValue(node))}`),
  modifiers: (node, out) => {
    const keywords = node.children.filter((child) => !child.named);
    out.group(node.type, [...node.namedChildren, ...sortedRuns(keywords, () => true)]);
  },
  inferred_parameters: unwrapped,
  enum_body: without(","),
  enum_body_declarations: (node, out) => out.all(node.children.filter(({ type }) => type !== ";")),
};
