import { dropped, forTypes, number, verbatim } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { HOLE, hiddenCode, templateOf, writeFlat } from "../shared/flat-format.ts";
import { sortedRuns } from "../shared/unordered.ts";
import { HIDDEN_TEXT, type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

/** Where an expression stands alone, so that parentheses around it group nothing. */
const WHOLE_EXPRESSION = new Set(
  `statements value_argument property_declaration if_statement guard_statement while_statement repeat_while_statement
  switch_statement control_transfer_statement assignment tuple_expression interpolated_expression array_literal
  for_statement`.split(/\s+/),
);
const DECLARATIONS = `class_declaration protocol_declaration function_declaration protocol_function_declaration
  init_declaration deinit_declaration subscript_declaration property_declaration protocol_property_declaration
  typealias_declaration macro_declaration`.split(/\s+/);
/** Bodies whose only expression is their result. */
const RETURNS_IMPLICITLY = /^(function_body|computed_property|computed_getter|lambda_literal)$/;
const MEMBER_LIST = /^(class_body|enum_class_body|source_file)$/;

function flat(nodes: readonly SyntaxNode[], out: TokenWriter): void {
  writeFlat(nodes, out, format);
}

function accessOf(declaration: SyntaxNode | undefined): SyntaxNode | undefined {
  return declaration
    ?.ofType("modifiers")
    ?.children.find((child) => child.type === "visibility_modifier" && child.children.length === 1);
}

/** Formatters move an access level between an extension and its members, so it is always written on the members. */
const declaration: FormatRule = (node, out) => {
  const modifiers = node.ofType("modifiers");
  const access = accessOf(node);
  const outer = node.parent?.parent;
  const inherited = outer?.ofType("extension") ? accessOf(outer)?.text.replace(/^private/, "fileprivate") : undefined;
  const level = access?.text ?? inherited ?? "internal";
  const others = modifiers?.children.filter((child) => child !== access) ?? [];
  flat(
    others.filter((child) => child.type === "attribute"),
    out,
  );
  if (level !== "internal" && !node.ofType("extension")) out.token(level);
  flat(
    sortedRuns(
      others.filter((child) => child.type !== "attribute"),
      () => true,
    ),
    out,
  );
  const arrow = node.type === "function_declaration" ? node.ofType("->") : undefined;
  const idle = /^(Void|\(\))$/.test(arrow?.next?.text ?? "") ? [modifiers, arrow, arrow?.next] : [modifiers];
  flat(
    node.children.filter((child) => !idle.includes(child)),
    out,
  );
};

const statements: FormatRule = (node, out) => {
  const [only, second] = node.namedChildren;
  if (
    !second &&
    only?.children[0]?.type === "return" &&
    only.children.length > 1 &&
    RETURNS_IMPLICITLY.test(node.parent?.type ?? "")
  ) {
    flat(only.children.slice(1), out);
    return;
  }
  let isFirst = true;
  for (const child of sortedRuns(node.children, ({ type }) => type === "import_declaration")) {
    const isStatement = child.named && child.type !== "comment";
    if (isStatement && !isFirst) out.token(";");
    isFirst &&= !isStatement;
    flat([child], out);
  }
};

const localNames = new WeakMap<SyntaxNode, Set<string>>();

/** Every name that may be a local somewhere in the member around a node. */
function localsAround(node: SyntaxNode): Set<string> {
  let member = node;
  for (let above = node; above.parent; above = above.parent) {
    if (MEMBER_LIST.test(above.parent.type) && above.type !== "class_declaration") member = above;
  }
  const known = localNames.get(member);
  if (known) return known;
  const names = new Set(["init", "self", "error", "newValue", "oldValue"]);
  walk(member, ({ type, field, parent, text }) => {
    if (type !== "simple_identifier") return;
    if (
      field === "bound_identifier" ||
      /parameter$|pattern$|_declaration$|capture|setter$|set_clause$|^(if|guard|while)_statement$/.test(
        parent?.type ?? "",
      )
    )
      names.add(text);
  });
  localNames.set(member, names);
  return names;
}

/** `self.a` is `a` unless a local hides it. */
const navigationSuffix: FormatRule = (node, out) => flat(node.children.slice(hasIdleSelf(node) ? 1 : 0), out);

function hasIdleSelf(suffix: SyntaxNode): boolean {
  const name = suffix.ofType("simple_identifier");
  return (
    name !== undefined &&
    lastLeafOwner(suffix.previous)?.type === "self_expression" &&
    !localsAround(suffix).has(name.text)
  );
}

/** The grammar reads `a + self.b` as `(a + self).b`, so `self` may be at the far end of the object. */
function lastLeafOwner(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const last = node?.children.at(-1);
  return last?.children.length ? lastLeafOwner(last) : node;
}

const selfExpression: FormatRule = (node, out) => {
  let object = node;
  while (object.parent && !object.next) object = object.parent;
  if (object.next?.type !== "navigation_suffix" || !hasIdleSelf(object.next)) out.token("self");
};

const string: FormatRule = (node, out) => {
  const { text, holes } = templateOf(node, ["interpolated_expression"]);
  const tight = text.replace(new RegExp(`\\s*${HOLE}\\s*`, "g"), HOLE);
  // The indentation of the closing quotes is taken off every line.
  const indent = /\n([ \t]*)"""#*$/.exec(tight)?.[1] ?? "";
  out.string(tight.replaceAll(`\n${indent}`, "\n"));
  for (const hole of holes) {
    flat([hole], out);
    out.close();
  }
};

export const format: Record<string, FormatRule> = {
  ...forTypes(DECLARATIONS, declaration),
  ...forTypes(["source_file", "statements"], statements),
  ...forTypes(["integer_literal", "hex_literal", "oct_literal", "bin_literal", "real_literal"], number),
  ...forTypes(["line_string_literal", "multi_line_string_literal", "raw_string_literal"], string),
  ...forTypes<FormatRule>(["attribute", "type_constraints"], (node, out) => flat(node.children, out)),
  [HIDDEN_TEXT]: hiddenCode,
  ";": dropped,
  regex_literal: verbatim,
  comment: hiddenCode,
  navigation_suffix: navigationSuffix,
  self_expression: selfExpression,
  computed_property: (node, out) => {
    const [only, second] = node.namedChildren;
    const isPlainGetter = !second && only?.type === "computed_getter" && only.children[0]?.text === "get";
    flat(isPlainGetter ? only.children.slice(1) : node.children, out);
  },
  tuple_expression: (node, out) => {
    const inner = node.children.slice(1, -1);
    const isIdle = inner[0]?.children.length === 0 || WHOLE_EXPRESSION.has(node.parent?.type ?? "");
    flat(inner.length === 1 && isIdle ? inner : node.children, out);
  },
};
