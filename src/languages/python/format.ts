import { dropped, forTypes, number, unwrapped } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { annotations, union } from "./annotations.ts";
import { plainValue, writeFormatSpecifier, writeStrings } from "./strings.ts";

const DOCUMENTED = new Set(["function_definition", "class_definition"]);

function withoutParentheses(node: SyntaxNode): SyntaxNode {
  const inner = node.type === "parenthesized_expression" ? node.children[1] : undefined;
  return inner ? withoutParentheses(inner) : node;
}

function docStringText(body: SyntaxNode): string | undefined {
  const [first] = body.children;
  if (!first || (body.parent && !DOCUMENTED.has(body.parent.type))) return undefined;
  const only = first.type === "expression_statement" && first.children.length === 1 ? first.children[0] : first;
  const expression = withoutParentheses(only as SyntaxNode);
  if (expression.type !== "concatenated_string") return plainValue(expression);
  const values = expression.children.map(plainValue);
  return values.includes(undefined) ? undefined : values.join("");
}

export function docString(body: SyntaxNode): string | undefined {
  return docStringText(body)?.replace(/^[ \t]+/gm, "");
}

const statements: FormatRule = (node, out) => {
  out.group(node.type, docStringText(node) === undefined ? node.children : node.children.slice(1));
};

/** `a, b` and `(a, b)` are one tuple, and `(a)` is none. */
const tuple: FormatRule = (node, out) => {
  const items = node.namedChildren;
  if (items.length === 1 && !node.ofType(",")) out.write(items[0]);
  else out.group("tuple", items);
};

const onlyChild: FormatRule = (node, out) =>
  node.children.length === 1 ? out.write(node.children[0]) : out.plain(node);

const namesOnly: FormatRule = (node, out) => out.group(node.type, node.namedChildren);

function itemsOf(node: SyntaxNode): SyntaxNode[] {
  const inner = withoutParentheses(node);
  return inner.type === "tuple" || inner.type === "expression_list" ? inner.namedChildren : [inner];
}

/** `prepare` has the commas of `except A, B:` parsed as operators. */
function bareExceptions(node: SyntaxNode): SyntaxNode[] {
  const isList = node.type === "binary_operator" && node.children[1]?.text === ",";
  return isList ? node.namedChildren.flatMap(bareExceptions) : [node];
}

const exceptClause: FormatRule = (node, out) => {
  out.open(node.type);
  for (const child of node.children) {
    const exceptions = bareExceptions(child);
    if (exceptions.length > 1) out.group("tuple", exceptions);
    else out.write(child);
  }
  out.close();
};

/** `case a, b:` is `case (a, b):`. */
const caseClause: FormatRule = (node, out) => {
  const patterns = node.allOfType("case_pattern");
  out.open(node.type);
  if (node.ofType(",")) out.group("tuple", patterns);
  else out.all(patterns);
  out.all(node.namedChildren.filter((child) => child.type !== "case_pattern"));
  out.close();
};

function isAndOrXor(node: SyntaxNode): boolean {
  return node.type === "binary_operator" && (node.children[1]?.type === "&" || node.children[1]?.type === "^");
}

function chainOf(node: SyntaxNode): SyntaxNode[] {
  return isAndOrXor(node) ? node.children.flatMap(chainOf) : [node];
}

/** Writes operands and operators with `^` outermost and each grouped to the left, as Python reads them. */
function writeChain(chain: readonly SyntaxNode[], out: TokenWriter): void {
  const at = ["^", "&"]
    .map((operator) => chain.findLastIndex(({ type }) => type === operator))
    .find((index) => index > 0);
  if (at === undefined) {
    out.all(chain);
    return;
  }
  out.open("binary_operator");
  writeChain(chain.slice(0, at), out);
  out.write(chain[at]);
  writeChain(chain.slice(at + 1), out);
  out.close();
}

/** The grammar binds `^` tighter than `&`, so its tree for `a ^ b & m` is that of `(a ^ b) & m`. */
const binaryOperator: FormatRule = (node, out) =>
  isAndOrXor(node) ? writeChain(chainOf(node), out) : union(node, out);

export const format: Record<string, FormatRule> = {
  ...forTypes(["module", "block"], statements),
  ...forTypes(["tuple", "expression_list", "pattern_list", "tuple_pattern", "expression_statement"], tuple),
  ...forTypes(["integer", "float"], number),
  ...forTypes(["type", "case_pattern"], onlyChild),
  parenthesized_expression: unwrapped,
  ";": dropped,
  string: (node, out) => writeStrings([node], out),
  concatenated_string: (node, out) => writeStrings(node.children, out),
  format_specifier: writeFormatSpecifier,
  ...annotations,
  ...forTypes(["except_clause", "except_group_clause"], exceptClause),
  case_clause: caseClause,
  binary_operator: binaryOperator,
  call: (node, out) => {
    const list = node.child("arguments");
    out.open(node.type);
    out.write(node.child("function"));
    out.group("arguments", list?.type === "argument_list" ? list.namedChildren : list ? [list] : []);
    out.close();
  },
  class_definition: (node, out) =>
    out.group(
      node.type,
      node.children.filter((child) => child.field !== "superclasses" || child.namedChildren.length > 0),
    ),
  delete_statement: (node, out) => out.group(node.type, node.namedChildren.flatMap(itemsOf)),
  with_clause: (node, out) =>
    out.group(
      node.type,
      node.namedChildren.flatMap((item) => item.namedChildren.flatMap(itemsOf)),
    ),
  ...forTypes(["import_from_statement", "future_import_statement"], namesOnly),
};
