import { forTypes } from "../format-rules.ts";
import type { Local, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

const KEYED_BY_VALUE = new Set(["map_type", "slice_type", "array_type", "implicit_length_array_type"]);

export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  return namePathOf(type, references);
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  switch (expression?.type) {
    case "composite_literal":
    case "type_assertion_expression":
      return typePath(expression.child("type"));
    case "unary_expression":
      return constructedType(expression.child("operand"));
    case "call_expression": {
      const callee = typePath(expression.child("function")) ?? [];
      if (callee.join() === "new") return typePath(expression.child("arguments")?.namedChildren[0]);
      // By convention `NewCart` returns a `Cart`.
      const made = /^[Nn]ew(\p{Lu}.*)/u.exec(callee.at(-1) ?? "")?.[1];
      return made ? [...callee.slice(0, -1), made] : undefined;
    }
    default:
      return undefined;
  }
}

export function declaredNames(node: SyntaxNode): SyntaxNode[] {
  return node.childrenIn("name").filter((name) => name.named);
}

/** The type of the name at `index` in a `var` or `const` spec. */
export function specType(spec: SyntaxNode, index: number): NamePath | undefined {
  return typePath(spec.child("type")) ?? constructedType(spec.child("value")?.namedChildren[index]);
}

function parameters(list: SyntaxNode): Local[] {
  // In `func(url string) url.URL` the parameter hides the package only in the body.
  const from = list.parent?.child("body")?.start ?? list.parent?.end;
  return list.namedChildren.flatMap((parameter) => {
    const type = parameter.type === "parameter_declaration" ? typePath(parameter.child("type")) : undefined;
    const locals = declaredNames(parameter).map((name): Local => ({ name, type, from }));
    return list.field === "receiver" ? [...locals, ...receiverTypeParameters(parameter.child("type"))] : locals;
  });
}

function receiverTypeParameters(type: SyntaxNode | undefined): Local[] {
  const generic = type?.type === "pointer_type" ? type.children[1] : type;
  return (generic?.child("type_arguments")?.namedChildren ?? []).map((name) => ({ name }));
}

function shortDeclaration(node: SyntaxNode): Local[] {
  if (!node.ofType(":=")) return [];
  const values = node.type === "short_var_declaration" ? node.child("right")?.namedChildren : undefined;
  return (node.child("left")?.namedChildren ?? []).map((name, index) => ({
    name,
    type: constructedType(values?.[index]),
    from: node.end,
  }));
}

/** In `T{name: 1}` the key is a field, unless the type is seen to be a map, slice or array. */
function isFieldKey({ parent: key }: SyntaxNode): boolean {
  if (key?.parent?.type !== "keyed_element" || key.parent.children[0] !== key) return false;
  return !KEYED_BY_VALUE.has(key.parent.parent?.parent?.child("type")?.type ?? "");
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["identifier", "type_identifier", "field_identifier", "package_identifier"]),
  members: {
    selector_expression: (node) => ({ object: node.child("operand"), name: node.child("field") }),
    qualified_type: (node) => ({ object: node.child("package"), name: node.child("name") }),
  },
  calls: { call_expression: (node) => node.child("function"), composite_literal: (node) => node.child("type") },
  transparent: {
    ...forTypes(
      ["parenthesized_expression", "parenthesized_type", "pointer_type"],
      (node: SyntaxNode) => node.children[1],
    ),
    unary_expression: (node) => (node.ofType("*", "&") ? node.child("operand") : undefined),
    generic_type: (node) => node.child("type"),
  },
  typeOf: constructedType,
  scopes: new Set(
    `function_declaration method_declaration func_literal function_type method_spec type_spec block if_statement
    for_statement expression_switch_statement type_switch_statement expression_case type_case default_case
    communication_case`.split(/\s+/),
  ),
  declares: {
    parameter_list: parameters,
    type_parameter_list: (list) => list.namedChildren.flatMap(declaredNames).map((name) => ({ name })),
    ...forTypes(["short_var_declaration", "range_clause", "receive_statement"], shortDeclaration),
    ...forTypes(["var_spec", "const_spec"], (spec: SyntaxNode) =>
      declaredNames(spec).map((name, index) => ({ name, type: specType(spec, index), from: spec.end })),
    ),
    ...forTypes(["type_spec", "type_alias"], (spec: SyntaxNode) =>
      declaredNames(spec).map((name) => ({ name, from: spec.start })),
    ),
    expression_list: (list) =>
      list.field === "alias"
        ? list.namedChildren.map((name) => ({ name, from: list.parent?.child("value")?.end }))
        : [],
  },
  isLabel: (name) =>
    name.type === "field_identifier" || name.type === "package_identifier" || name.text === "_" || isFieldKey(name),
  detachedMethods: true,
  builtinMethods: new Set(
    `Add Bytes Close Done Err Error Get Len Load Lock Name Read Reset Set Store String Unlock Wait Write`.split(" "),
  ),
};
