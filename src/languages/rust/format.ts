import { forTypes, normalNumber, verbatim } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { HIDDEN_TEXT, type SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { attributeName, isStandardMacro } from "./attributes.ts";
import { compactText, statementsOf, writeStatements } from "./statements.ts";

const statements: FormatRule = (node, out) => {
  out.open(node.type);
  writeStatements(statementsOf(node), out);
  out.close();
};

function withoutBraces(body: SyntaxNode): SyntaxNode {
  const [only, ...others] = body.type === "block" ? statementsOf(body) : [];
  return only && others.length === 0 && !/_(item|declaration|definition)$|^label$/.test(only.type)
    ? withoutBraces(only)
    : body;
}

/** rustfmt adds and removes the braces of a body that is one expression. */
const closureOrArm: FormatRule = (node, out) =>
  out.group(
    node.type,
    node.children.map((child) => (child.field === "body" || child.field === "value" ? withoutBraces(child) : child)),
  );

const parenthesized: FormatRule = (node, out) => {
  let inner = node;
  while (inner.type === node.type && inner.children.length === 3) inner = inner.children[1] as SyntaxNode;
  // `(a.f)()` calls a field and `a.f()` a method.
  if (inner === node) out.plain(node);
  else if (node.field === "function" && inner.type === "field_expression") out.group(node.type, [inner]);
  else out.write(inner);
};

/** The grammar gives `(a)` and `(a,)` one type in types and patterns. */
const tuple: FormatRule = (node, out) => {
  const isOneTuple = node.allOfType(",").length === 1 && node.children.at(-2)?.type === ",";
  out.group(isOneTuple ? "one_tuple" : node.type, node.children);
};

function alternatives(pattern: SyntaxNode): SyntaxNode[] {
  if (pattern.type !== "or_pattern") return [pattern];
  return pattern.children.filter((child) => child.type !== "|").flatMap(alternatives);
}

const orPattern: FormatRule = (node, out) => {
  const all = alternatives(node);
  if (all.length === 1) out.write(all[0]);
  else out.group(node.type, all);
};

/** True if the tokens go to the compiler or a standard macro, and not to one that may match on any of them. */
function hasKnownReader({ parent }: SyntaxNode): boolean {
  return parent?.type === "attribute" || (parent?.type === "macro_invocation" && isStandardMacro(parent));
}

const tokenTree: FormatRule = (node, out) => {
  const inner = node.children.slice(1, -1);
  // Only a nested group's brackets can be matched on, and rustfmt changes those of `vec!` and of a rule's body.
  const isOutermost = node.parent?.type === "macro_invocation" || node.parent?.type === "macro_rule";
  out.open(isOutermost ? node.type : `${node.type}${node.children[0]?.type}`);
  if (hasKnownReader(node) && inner.at(-1)?.type === ",") inner.pop();
  writeStatements(inner, out);
  out.close();
};

/** One entry for each trait, since rustfmt merges neighbouring derives. */
const attribute: FormatRule = (node, out) => {
  const content = node.ofType("attribute");
  const name = attributeName(node);
  if (name === "doc" && content?.ofType("=")) return;
  const list = (content?.ofType("call_expression") ?? content)?.child("arguments");
  if (name === "derive" && list && node.type === "attribute_item") {
    for (const part of list.children.slice(1, -1)) if (part.type !== ",") out.group("derive", [part]);
  } else out.plain(node);
};

/** `Cart { items }` is `Cart { items: items }`. */
const fieldValue: FormatRule = (node, out) => {
  const value = node.child("value");
  const isRepeated = node.child("field")?.text === value?.text && value?.type === "identifier";
  out.group("field_initializer", isRepeated ? [...node.allOfType("attribute_item"), value] : node.children);
};

/** `try!(a)` is `a?`, which `prepare` has the grammar read as a call. */
const call: FormatRule = (node, out) => {
  const argument = node.child("arguments")?.namedChildren ?? [];
  if (!/^(r#)?try!$/.test(node.child("function")?.text ?? "") || argument.length !== 1) out.plain(node);
  else {
    out.open("try_expression");
    out.all(argument);
    out.token("?");
    out.close();
  }
};

/** What `prepare` hid. Empty generics and bounds, and the `::` in a type's `A::<B>`, say nothing. */
const hidden: FormatRule = (node, out) => {
  if (!/^(<>|::?)$/.test(node.text)) out.token(compactText(node));
};

/** A backslash at the end of a line skips the line break and the indentation after it. */
function writeString(node: SyntaxNode, out: TokenWriter): void {
  const { text } = node.type === "string_part" ? (node.parent ?? node) : node;
  out.string(/^[bc]?r/.test(text) ? node.text : node.text.replace(/(\\[^\n])|\\\n[ \t\r\n]*/g, "$1"));
}

/** `1f32` is `1.0f32`. */
function numberText(text: string): string {
  if (/^0[xob]/.test(text)) return text.toLowerCase().replaceAll("_", "");
  return normalNumber(text.replaceAll("_", "").replace(/^(\d+)(?=f\d)/, "$1."));
}

export const format: Record<string, FormatRule> = {
  ...forTypes(["source_file", "declaration_list", "block"], statements),
  ...forTypes(["closure_expression", "match_arm"], closureOrArm),
  ...forTypes(["tuple_type", "tuple_pattern"], tuple),
  ...forTypes(["attribute_item", "inner_attribute_item"], attribute),
  ...forTypes(["field_initializer", "shorthand_field_initializer"], fieldValue),
  ...forTypes(["string_literal", "raw_string_literal", "string_part"], writeString),
  ...forTypes(["char_literal", "matcher_token"], verbatim),
  ...forTypes<FormatRule>(["integer_literal", "float_literal"], (node, out) => out.token(numberText(node.text))),
  [HIDDEN_TEXT]: hidden,
  parenthesized_expression: parenthesized,
  or_pattern: orPattern,
  call_expression: call,
  token_tree: tokenTree,
  macro_definition: (node, out) =>
    out.group(
      node.type,
      node.children.filter((child) => !/^[{}()[\];]$/.test(child.type)),
    ),
  // Among a macro's tokens, this also stands for the end of `try!(…)`.
  "?": (_, out) => out.token("?"),
  where_clause: (node, out) => {
    if (node.children.length > 1) out.plain(node);
  },
  // Every token of a matcher counts, a last comma too. Its outermost brackets match any kind.
  token_tree_pattern: (node, out) => {
    out.open(node.type);
    out.all(node.children.slice(1, -1));
    out.close();
  },
  extern_modifier: (node, out) => out.token(`extern ${node.ofType("string_literal")?.text ?? '"C"'}`),
  visibility_modifier: (node, out) => out.token(node.text.replace(/\bin\s|\s/g, "")),
};
