import { forTypes } from "../format-rules.ts";
import type { Local, NamePath } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import { boundNames, FUNCTIONS, loadedModule } from "./nodes.ts";

const HOISTS = new Set([...FUNCTIONS, "class_static_block"]);
const NAMED_DECLARATIONS = [
  "function_declaration",
  "generator_function_declaration",
  "function_signature",
  "class_declaration",
  "abstract_class_declaration",
  "interface_declaration",
  "type_alias_declaration",
  "enum_declaration",
];
/** Every inner node that can be the body of an arrow function, a loop, a `catch` or a named expression. */
const BODIES = [
  ...`assignment augmented_assignment as await binary call function instantiation member new non_null parenthesized
    satisfies subscript ternary unary update yield`
    .split(/\s+/)
    .map((kind) => `${kind}_expression`),
  ..."do expression for for_in if return switch throw try while".split(" ").map((kind) => `${kind}_statement`),
  ...`array arrow_function class class_body generator_function jsx_element jsx_self_closing_element statement_block
    template_string type_assertion`.split(/\s+/),
];

export const scopes: ReadonlySet<string> = new Set([
  ...HOISTS,
  ...NAMED_DECLARATIONS,
  ...`abstract_method_signature call_signature catch_clause class conditional_type construct_signature constructor_type
    for_in_statement for_statement function_type index_signature method_signature statement_block
    switch_body`.split(/\s+/),
]);

/** Namespaces and top-level conditions have blocks too, but what they declare is a symbol. */
function declaresSymbol(declaration: SyntaxNode, isHoisted: boolean): boolean {
  for (let node = declaration.parent; node; node = node.parent) {
    if (HOISTS.has(node.type)) return false;
    if (isHoisted || !scopes.has(node.type)) continue;
    return /^(internal_module|module|ambient_declaration)$/.test(node.parent?.type ?? "");
  }
  return true;
}

/** The names that a node binds for its body alone, with no parameter list to declare them. */
export function boundForBody(node: SyntaxNode | undefined): SyntaxNode[] {
  switch (node?.type) {
    case "arrow_function":
    case "catch_clause":
      return boundNames(node.child("parameter"));
    case "for_in_statement":
      return node.child("kind") ? boundNames(node.child("left")) : [];
    case "function_expression":
    case "generator_function":
    case "class":
      return node.childrenIn("name");
    default:
      return [];
  }
}

/** `typeOf` gives the type of a parameter or a declarator. */
export function localDeclarations(
  typeOf: (declaration: SyntaxNode) => NamePath | undefined,
): Record<string, (node: SyntaxNode) => Local[]> {
  const typed = (declaration: SyntaxNode, pattern: SyntaxNode | undefined): Local[] =>
    boundNames(pattern).map((name) => ({ name, type: name === pattern ? typeOf(declaration) : undefined }));
  const firstName = (node: SyntaxNode): Local[] => {
    const name = node.child("name") ?? node.ofType("type_identifier");
    return name ? [{ name }] : [];
  };
  return {
    ...forTypes(BODIES, (body: SyntaxNode) =>
      body.field === "body" ? boundForBody(body.parent).map((name) => ({ name })) : [],
    ),
    ...forTypes(NAMED_DECLARATIONS, (node: SyntaxNode) =>
      declaresSymbol(node, node.type.includes("function")) ? [] : firstName(node),
    ),
    ...forTypes(["type_parameter", "mapped_type_clause", "infer_type"], firstName),
    formal_parameters: (list) =>
      list.namedChildren.flatMap((parameter) => typed(parameter, parameter.child("pattern") ?? parameter)),
    variable_declarator: (node) => {
      const isVar = node.parent?.type === "variable_declaration";
      if (declaresSymbol(node, isVar) || loadedModule(node.child("value"))) return [];
      return typed(node, node.child("name")).map((local) => (isVar ? { ...local, hoistTo: HOISTS } : local));
    },
  };
}
