import { dropped, forTypes, normalNumber, number, verbatim } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { HOLE, hiddenCode, isFollowedBy, templateOf, writeFlat } from "../shared/flat-format.ts";
import { sortedRuns } from "../shared/unordered.ts";
import { HIDDEN_TEXT, type SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

/** Where an expression stands alone, so that parentheses around it group nothing. */
const WHOLE_EXPRESSION = new Set(
  `statements value_argument property_declaration function_body control_structure_body if_expression while_statement
  when_subject when_condition jump_expression assignment parenthesized_expression interpolated_expression
  indexing_suffix function_value_parameters class_parameter for_statement`.split(/\s+/),
);
const DECLARATIONS = `class_declaration object_declaration companion_object property_declaration secondary_constructor
  type_alias getter setter prefix_expression`.split(/\s+/);
const MODIFIER = /^(public|private|internal|annotation|open|abstract|sealed|data|inline|value|suspend|actual|expect)$/;

function flat(nodes: readonly SyntaxNode[], out: TokenWriter): void {
  writeFlat(nodes, out, format);
}

/** The grammar can take annotations, with the modifiers after them, for an expression before the declaration. */
export function isAnnotation(node: SyntaxNode): boolean {
  const last = node.children.at(-1);
  if (node.type === "annotation" || !last) return node.type === "annotation";
  return (
    node.source[node.start] === "@" &&
    /^(prefix|infix)_expression$/.test(node.type) &&
    (isAnnotation(last) || MODIFIER.test(last.text))
  );
}

const statements: FormatRule = (node, out) => {
  let isComplete = false;
  for (const child of node.children) {
    if (isComplete && child.named && child.type !== "getter" && child.type !== "setter") out.token(";");
    flat([child], out);
    if (child.named) isComplete = child.type !== "label" && !isAnnotation(child);
  }
};

/** The grammar reads across a line break before `-`, `+`, `(` or `[`. Outside brackets Kotlin does not. */
function breaksStatement(token: SyntaxNode): boolean {
  if (!token.source.slice(token.previous?.end ?? token.start, token.start).includes("\n")) return false;
  for (let above = token.parent; above && above.type !== "statements"; above = above.parent) {
    const isBracketed = above.children.some((child) => /^[([]$/.test(child.type) && child.start < token.start);
    if (isBracketed && above.children.some((child) => /^[)\]]$/.test(child.type) && child.start > token.start))
      return false;
  }
  return true;
}

const suffix: FormatRule = (node, out) => {
  if (/^[([]/.test(node.source[node.start] ?? "") && breaksStatement(node)) out.token(";");
  const isIdle = (child: SyntaxNode): boolean =>
    child.type === "value_arguments" && child.children.length === 2 && child.next?.type === "annotated_lambda";
  // `f()() {}` calls what `f()` returns, and `f() {}` does not.
  const followsCall = node.previous?.type === "call_expression";
  flat(followsCall ? node.children : node.children.filter((child) => !isIdle(child)), out);
};

const string: FormatRule = (node, out) => {
  const { text, holes } = templateOf(node, ["interpolated_identifier", "interpolated_expression"]);
  out.string(withoutMargin(text.replace(new RegExp(`\\$\\{\\s*${HOLE}\\s*\\}|\\$${HOLE}`, "g"), HOLE), node));
  for (const hole of holes) {
    flat([hole], out);
    out.close();
  }
};

/** Formatters move the indentation that `trimIndent` and `trimMargin` take off. */
function withoutMargin(text: string, node: SyntaxNode): string {
  if (!text.startsWith('"""')) return text;
  const lines = text.slice(3, -3).replace(/\n[ \t]*$/, "\n");
  if (isFollowedBy(node, /\s*\.trimMargin\(\)/y)) return `"""${lines.replace(/^[ \t]*\|/gm, "|")}`;
  if (!isFollowedBy(node, /\s*\.trimIndent\(\)/y)) return text;
  const indent = (lines.match(/^[ \t]*(?=\S)/gm) ?? []).reduce(
    (least, { length }) => Math.min(least, length),
    lines.length,
  );
  return `"""${lines.replace(/^.*/gm, (line) => line.slice(indent))}`;
}

const functionDeclaration: FormatRule = (node, out) => {
  const colon = node.ofType(":");
  const body = node.ofType("function_body");
  const only = body?.ofType("statements")?.namedChildren;
  const returned =
    colon && only?.length === 1 && only[0]?.children[0]?.type === "return" ? only[0].children[1] : undefined;
  const isUnit = colon?.next?.text === "Unit" && body?.children[0]?.type !== "=" && !returned;
  const skipped = isUnit ? [colon, colon.next] : returned ? [body] : [];
  flat(
    node.children.filter((child) => !skipped.includes(child)),
    out,
  );
  if (!returned) return;
  out.token("=");
  flat([returned], out);
};

export const format: Record<string, FormatRule> = {
  ...forTypes<FormatRule>(DECLARATIONS, (node, out) => flat(node.children, out)),
  ...forTypes(["source_file", "statements"], statements),
  ...forTypes(["call_suffix", "indexing_suffix"], suffix),
  ...forTypes(["integer_literal", "hex_literal", "bin_literal", "real_literal"], number),
  ...forTypes<FormatRule>(["long_literal", "unsigned_literal"], (node, out) => out.token(normalNumber(node.text))),
  ...forTypes<FormatRule>(["+", "-"], (node, out) => {
    if (node.parent?.type === "additive_expression" && breaksStatement(node)) out.token(";");
    out.token(node.type);
  }),
  ...forTypes<FormatRule>(["class_body", "primary_constructor"], (node, out) => {
    const isEmpty = node.children.length === 2 && node.parent?.type !== "object_literal";
    // With no primary constructor, the secondary ones need not call it.
    const isNeeded =
      node.type === "primary_constructor" && node.parent?.ofType("class_body")?.ofType("secondary_constructor");
    if (!isEmpty || isNeeded) flat(node.children, out);
  }),
  [HIDDEN_TEXT]: hiddenCode,
  ";": dropped,
  // `prepare` moves the bracket that closes an annotation.
  ")": (_, out) => out.token(")"),
  // Their end is marked, since in `while (a);` the body is empty.
  ...forTypes<FormatRule>(["while_statement", "for_statement", "if_expression"], (node, out) => {
    flat(node.children, out);
    out.close();
  }),
  // The keyword in `annotation class` has this type too.
  annotation: (node, out) => (node.named ? flat(node.children, out) : out.token(node.type)),
  string_literal: string,
  character_literal: verbatim,
  function_declaration: functionDeclaration,
  modifiers: (node, out) =>
    flat(
      sortedRuns(node.children, (child) => child.type !== "annotation"),
      out,
    ),
  import_list: (node, out) =>
    flat(
      sortedRuns(node.namedChildren, () => true),
      out,
    ),
  control_structure_body: (node, out) => {
    out.token("{");
    flat(
      node.children.filter((child) => child.type !== "{" && child.type !== "}"),
      out,
    );
    out.token("}");
  },
  parenthesized_expression: (node, out) => {
    const inner = node.namedChildren;
    const isAtom = inner[0]?.children.length === 0;
    flat(inner.length === 1 && (isAtom || WHOLE_EXPRESSION.has(node.parent?.type ?? "")) ? inner : node.children, out);
  },
};
