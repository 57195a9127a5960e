import { forTypes, lowerCased, normalNumber, number, unwrapped } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { sortedRuns } from "../shared/unordered.ts";
import type { SyntaxNode } from "../syntax.ts";
import { statements } from "./statements.ts";
import { writeHeredoc, writeQuoted } from "./strings.ts";

const KEYWORDS = `abstract and array as boolean break case catch class clone const continue declare default do echo else
  enddeclare enum extends final finally fn for foreach from function global goto implements include include_once instanceof
  insteadof interface match namespace new null or parent primitive_type print private protected public readonly require
  require_once return self static switch throw trait try unset use xor yield bottom_type`.split(/\s+/);
/** Words that the grammar reads as names, but whose case PHP ignores. */
const BUILT_IN_NAME =
  /^(?:__(?:class|dir|file|function|line|method|namespace|trait)__|self|static|parent|isset|empty|die|exit|eval)$/i;
const CASTS: Record<string, string> = {
  integer: "int",
  boolean: "bool",
  double: "float",
  real: "float",
  binary: "string",
};

function isMemberName({ parent, previous }: SyntaxNode): boolean {
  return (
    parent?.type === "variable_name" ||
    parent?.type === "const_element" ||
    parent?.type === "enum_case" ||
    /^(?:\??->|::)$/.test(previous?.type ?? "")
  );
}

/** `array(…)` and `list(…)` are `[…]`. Commas stay, since `[, $b]` skips an item. */
const items: FormatRule = (node, out) => {
  const opening = node.children.findIndex(({ type }) => type === "(" || type === "[");
  out.group(node.type, node.children.slice(opening + 1, -1));
};

/** `new Cart()` is `new Cart`. */
const optionalArguments: FormatRule = (node, out) =>
  out.group(
    node.type,
    node.children.filter((child) => child.type !== "arguments" || child.children.length > 2),
  );

function isModifier({ type }: SyntaxNode): boolean {
  return type.endsWith("_modifier") && type !== "reference_modifier";
}

/** Modifiers have no order, and a member is public unless it says otherwise. */
const member: FormatRule = (node, out) => {
  const parts = node.children.filter((child) => !isModifier(child) || !/^(?:public|var)$/i.test(child.text));
  out.group(
    node.type,
    sortedRuns(parts, isModifier, ({ text }) => text.toLowerCase()),
  );
};

/** The grammar reads `-$a ** 2` as `(-$a) ** 2`, and `print $a and $b` as `print ($a and $b)`. PHP does not. */
function isMisgrouped(group: SyntaxNode): boolean {
  const inner = group.children[1];
  if (group.next?.type === "**")
    return /^(?:unary_op|cast|error_suppression|clone)_expression$/.test(inner?.type ?? "");
  const isLoose = /^(?:and|or|xor)$/.test(inner?.child("operator")?.type ?? "");
  return isLoose && /^(?:print|yield.*|=>)$/.test(group.previous?.type ?? group.parent?.previous?.type ?? "");
}

/** `(NAME)()` calls what a constant holds, and `NAME()` calls a function. */
const parentheses: FormatRule = (node, out) => {
  const isName = /^(?:qualified_)?name$/.test(node.children[1]?.type ?? "");
  const takesName =
    /^(?:new|instanceof)$/.test(node.previous?.type ?? "") || /^(?:::|arguments)$/.test(node.next?.type ?? "");
  if ((isName && takesName) || isMisgrouped(node)) out.plain(node);
  else unwrapped(node, out);
};

export const format: Record<string, FormatRule> = {
  ...forTypes(KEYWORDS, lowerCased),
  ...statements,
  ...forTypes(["string", "encapsed_string", "shell_command_expression"], writeQuoted),
  ...forTypes(["heredoc", "nowdoc"], writeHeredoc),
  ...forTypes(["array_creation_expression", "list_literal"], items),
  ...forTypes(["object_creation_expression", "anonymous_class", "attribute"], optionalArguments),
  ...forTypes(["method_declaration", "property_declaration", "const_declaration", "class_declaration"], member),
  parenthesized_expression: parentheses,
  float: number,
  integer: (node, out) => out.token(normalNumber(node.text).replace(/^0o/, "0")),
  cast_type: (node, out) => out.token(CASTS[node.text.toLowerCase()] ?? node.text.toLowerCase()),
  "<>": (_, out) => out.token("!="),
  "yield from": (node, out) => out.token(node.type),
  name: (node, out) => {
    if (BUILT_IN_NAME.test(node.text) && !isMemberName(node)) lowerCased(node, out);
    else out.name(node);
  },
};
