import { dropped, forTypes, normalNumber, unwrapped, verbatim } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { HIDDEN_TEXT, type SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { cgoPreamble, importPath, importSpecs } from "./cgo.ts";
import { compositeLiteral } from "./literals.ts";
import { declaredNames } from "./references.ts";

function importKey(spec: SyntaxNode): string {
  return `${importPath(spec)} ${spec.child("name")?.text ?? ""}`;
}

const sourceFile: FormatRule = (node, out) => {
  const specs = importSpecs(node);
  const unique = new Map(specs.map((spec) => [importKey(spec), spec]));
  for (const key of [...unique.keys()].sort()) if (key !== "C ") out.write(unique.get(key));
  // Each `import "C"` has a preamble of its own, and their order counts.
  out.all(specs.filter((spec) => importKey(spec) === "C "));
  out.all(node.children.filter((child) => child.type !== "import_declaration"));
};

/** `var x = 1` and `x := 1` are one statement. */
function writeDefinition(names: SyntaxNode[], values: SyntaxNode | undefined, out: TokenWriter): void {
  out.open("define");
  out.all(names);
  out.write(values);
  out.close();
}

/** `a, b int` is `a int, b int`. */
const parameterDeclaration: FormatRule = (node, out) => {
  const names = declaredNames(node);
  const rest = node.children.filter((child) => child.field !== "name" && child.type !== ",");
  if (names.length === 0) out.all(rest);
  for (const name of names) out.group(node.type, [name, ...rest]);
};

/** A result may be in parentheses or not, and `()` is none. */
const parameterList: FormatRule = (node, out) => {
  const items = node.namedChildren;
  const isBare = items.length <= 1 && !items[0]?.child("name");
  if (node.field === "result" && isBare) out.all(items);
  else out.group(node.type, items);
};

/** `for ; ok; {}` is `for ok {}`, and `for ;; {}` is `for {}`. */
const forClause: FormatRule = (node, out) => {
  const parts = node.namedChildren;
  if (parts.every((part) => part.field === "condition")) out.all(parts);
  else for (const part of parts) out.group(part.field, [part]);
};

/** Blanks at the end of a range's variables say nothing. */
const rangeClause: FormatRule = (node, out) => {
  const variables = node.child("left")?.namedChildren ?? [];
  while (variables.at(-1)?.text === "_") variables.pop();
  const operator = variables.length > 0 ? node.allOfType("=", ":=") : [];
  out.group(node.type, [...variables, ...operator, ...node.childrenIn("right")]);
};

/** `s[a:len(s)]` is `s[a:]`. */
const sliceExpression: FormatRule = (node, out) => {
  const operand = node.child("operand");
  const end = node.child("end");
  const isToTheEnd =
    operand?.type === "identifier" &&
    !node.child("capacity") &&
    end?.text.replace(/\s/g, "") === `len(${operand.text})`;
  out.group(node.type, isToTheEnd ? node.children.filter((child) => child !== end) : node.children);
};

/** A bare `return` returns the named results, which gofumpt spells out. */
const returnStatement: FormatRule = (node, out) => {
  let enclosing = node.parent;
  while (enclosing && !enclosing.child("parameters")) enclosing = enclosing.parent;
  const results = enclosing?.child("result")?.allOfType("parameter_declaration").flatMap(declaredNames) ?? [];
  const values = node.ofType("expression_list")?.namedChildren;
  out.open(node.type);
  if (values) out.all(values);
  else for (const result of results) out.name(node, result.text);
  out.close();
};

export const format: Record<string, FormatRule> = {
  source_file: sourceFile,
  ...forTypes(["\n", ";", "\0", "empty_statement"], dropped),
  ...forTypes(["parenthesized_expression", "parenthesized_type"], unwrapped),
  ...forTypes(["interpreted_string_literal", "raw_string_literal"], verbatim),
  [HIDDEN_TEXT]: (node, out) => {
    if (node.text !== ";") out.token(node.text);
  },
  int_literal: (node, out) => out.token(normalNumber(node.text).replace(/^0(?=\d)/, "0o")),
  float_literal: (node, out) => out.token(normalNumber(node.text)),
  imaginary_literal: (node, out) => out.token(normalNumber(node.text).replace(/^0+(?=\d)/, "")),
  comment: (node, out) => out.string(node.text.trim().replace(/\s*(&&|\|\|)\s*/g, " $1 ")),
  import_spec: (node, out) => out.string(importKey(node) + (importPath(node) === "C" ? cgoPreamble(node) : "")),
  ...forTypes(["var_declaration", "type_declaration"], ((node, out) => out.all(node.namedChildren)) as FormatRule),
  // Constants keep their group, since `iota` counts within it.
  const_declaration: (node, out) => {
    if (node.namedChildren.length > 0) out.group(node.type, node.namedChildren);
  },
  var_spec: (node, out) =>
    node.child("type") ? out.plain(node) : writeDefinition(node.allOfType("identifier"), node.child("value"), out),
  short_var_declaration: (node, out) =>
    writeDefinition(node.child("left")?.namedChildren ?? [], node.child("right"), out),
  parameter_declaration: parameterDeclaration,
  ...forTypes(["parameter_list", "type_parameter_list"], parameterList),
  return_statement: returnStatement,
  for_clause: forClause,
  range_clause: rangeClause,
  slice_expression: sliceExpression,
  composite_literal: compositeLiteral,
};
