import { forTypes } from "../format-rules.ts";
import type { Local, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  return namePathOf(type, references);
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  if (expression?.type === "instance_expression") return typePath(expression.children[1]);
  const callee = expression?.type === "call_expression" ? typePath(expression.child("function")) : undefined;
  return /^\p{Lu}/u.test(callee?.at(-1) ?? "") ? callee : undefined;
}

/** The type of a parameter or a value, as declared or as constructed. */
export function declaredType(declaration: SyntaxNode): NamePath | undefined {
  return typePath(declaration.child("type")) ?? constructedType(declaration.child("value"));
}

/** The names that a pattern binds. One that starts with a capital is matched against instead. */
function patternNames(pattern: SyntaxNode | undefined): SyntaxNode[] {
  if (pattern?.type === "identifier") return /^[\p{Ll}_]/u.test(pattern.text) ? [pattern] : [];
  if (!pattern?.type.endsWith("_pattern")) return [];
  return pattern.children.filter(({ field }) => field !== "type" && field !== "operator").flatMap(patternNames);
}

/** The names that a `val` or a `var` declares. */
export function valueNames(declaration: SyntaxNode): SyntaxNode[] {
  const pattern = declaration.child("pattern");
  if (!pattern) return declaration.childrenIn("name").filter((name) => name.named);
  if (pattern.type === "identifiers") return pattern.namedChildren;
  return pattern.type === "identifier" ? [pattern] : patternNames(pattern);
}

function values(declaration: SyntaxNode): Local[] {
  return valueNames(declaration).map((name) => ({
    name,
    type: name.parent === declaration ? declaredType(declaration) : undefined,
  }));
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["identifier", "type_identifier", "operator_identifier"]),
  members: {
    field_expression: (node) => ({ object: node.child("value"), name: node.child("field") }),
    ...forTypes(["stable_type_identifier", "stable_identifier"], (node: SyntaxNode) => ({
      object: node.children[0],
      name: node.children.at(-1),
    })),
  },
  calls: {
    call_expression: (node) => node.child("function"),
    instance_expression: (node) => node.children[1],
    infix_expression: (node) => node.child("operator"),
  },
  transparent: {
    ...forTypes(["generic_function", "generic_type"], (node: SyntaxNode) => node.children[0]),
    parenthesized_expression: (node) => node.children[1],
  },
  typeOf: constructedType,
  scopes: new Set(
    `function_definition function_declaration lambda_expression block indented_block case_block indented_cases
    for_expression colon_argument extension_definition`.split(/\s+/),
  ),
  declares: {
    ...forTypes(["parameter", "binding", "val_definition", "var_definition"], values),
    case_clause: (node) => patternNames(node.child("pattern")).map((name) => ({ name, from: node.start })),
    enumerator: (node) => patternNames(node.children[0]).map((name) => ({ name })),
    lambda_expression: (node) => patternNames(node.child("parameters")).map((name) => ({ name, from: node.start })),
  },
  isLabel: ({ field, parent, text }) =>
    parent?.type === "package_identifier" ||
    // The language's own operators would be guessed to be any method that the project names after them.
    /^([-+*/%<>]|[=!<>]=|&&|\|\||::|\+\+|->)$/.test(text) ||
    (field === "name" && /^(class_parameter|type_parameters|\w+_enum_case)$/.test(parent?.type ?? "")) ||
    (field === "pattern" && /^va[lr]_definition$/.test(parent?.type ?? "")) ||
    (field === "left" && parent?.type === "assignment_expression" && parent.parent?.type === "arguments"),
  self: ["this"],
  super: ["super"],
  implicitSelf: true,
  detachedMethods: true,
  builtinMethods: new Set(
    `apply collect contains copy drop equals exists filter find flatMap fold foldLeft forall foreach get getOrElse map max min
    mkString orElse take to toString until update zip`.split(/\s+/),
  ),
};
