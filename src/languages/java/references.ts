import { forTypes } from "../format-rules.ts";
import type { Local, MemberAccess, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

const LABELLED = new Set(["labeled_statement", "break_statement", "continue_statement"]);

export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  return namePathOf(type, references);
}

function typeOf(expression: SyntaxNode | undefined): NamePath | undefined {
  const hasType = expression?.type === "object_creation_expression" || expression?.type === "cast_expression";
  return hasType ? typePath(expression.child("type")) : undefined;
}

/** The variable of a parameter, a resource, a loop or a declarator. */
function variable(node: SyntaxNode): Local[] {
  const name = node.child("name");
  const declared = node.child("type") ?? node.child("right") ?? node.parent?.child("type");
  const type = declared?.text === "var" ? typeOf(node.child("value")) : typePath(declared);
  return name ? [{ name, type, from: name.start }] : [];
}

function patternVariable(node: SyntaxNode): Local[] {
  const name = node.children.at(-1);
  return name?.type === "identifier" ? [{ name, type: typePath(name.previous), from: name.start }] : [];
}

function lambdaParameters(lambda: SyntaxNode): SyntaxNode[] {
  const parameters = lambda.child("parameters");
  return parameters?.type === "identifier" ? [parameters] : (parameters?.allOfType("identifier") ?? []);
}

function firstAndLast(node: SyntaxNode): MemberAccess {
  const name = node.children.at(-1);
  return { object: node.children[0], name: name?.named ? name : undefined };
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["identifier", "type_identifier"]),
  members: {
    ...forTypes(["field_access", "scoped_identifier", "scoped_type_identifier", "method_reference"], firstAndLast),
    method_invocation: (node) => ({ object: node.child("object"), name: node.child("name") }),
  },
  calls: { method_invocation: (node) => node, object_creation_expression: (node) => node.child("type") },
  transparent: {
    parenthesized_expression: (node) => node.children[1],
    generic_type: (node) => node.children[0],
    annotated_type: (node) => node.children.at(-1),
  },
  typeOf,
  scopes: new Set([
    "method_declaration",
    "constructor_declaration",
    "block",
    "for_statement",
    "catch_clause",
    "try_with_resources_statement",
  ]),
  declares: {
    ...forTypes(
      [
        "formal_parameter",
        "catch_formal_parameter",
        "resource",
        "variable_declarator",
        "enhanced_for_statement",
        "instanceof_expression",
      ],
      variable,
    ),
    ...forTypes(["type_pattern", "record_pattern_component"], patternVariable),
    lambda_expression: (node) => lambdaParameters(node).map((name) => ({ name, from: node.start })),
  },
  isLabel: ({ field, parent, text }) =>
    text === "var" ||
    LABELLED.has(parent?.type ?? "") ||
    (field === "name" && parent?.type === "variable_declarator") ||
    parent?.type === "package_declaration",
  self: ["this"],
  super: ["super"],
  implicitSelf: true,
  builtinMethods: new Set(
    `add addAll append apply build charAt clear close collect compareTo contains containsKey equals filter forEach format
    get getClass getKey getMessage getName getValue hashCode hasNext indexOf isEmpty iterator length map next of println
    put read remove replace run set size split stream substring toString trim valueOf values write`.split(/\s+/),
  ),
};
