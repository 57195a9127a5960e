import { forTypes } from "../format-rules.ts";
import type { MemberAccess, NamePath, ReferenceSyntax } from "../language.ts";
import { SELF } from "../references.ts";
import { type SyntaxNode, walk } from "../syntax.ts";

const FUNCTIONS = new Set(["function_definition", "method_declaration", "program"]);
const METHOD_CALLS = ["member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression"];
const ACCESSES = [
  "member_access_expression",
  "nullsafe_member_access_expression",
  "scoped_property_access_expression",
  "class_constant_access_expression",
];

/** `Cart`, for `\Shop\Cart`, `?Cart` and `Cart|null`. Namespaces are not part of symbols' names. */
export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type === "name") return [/^(?:self|static)$/.test(type.text) ? SELF : type.text];
  if (type?.type === "qualified_name") return typePath(type.children.at(-1));
  const named = type?.namedChildren.filter((child) => child.type !== "primitive_type");
  return named?.length === 1 && /_type$|^type_list$/.test(type?.type ?? "") ? typePath(named[0]) : undefined;
}

export function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  return expression?.type === "object_creation_expression" ? typePath(expression.children[1]) : undefined;
}

const variableTypes = new WeakMap<SyntaxNode, Map<string, NamePath>>();

function typesDeclaredIn(scope: SyntaxNode): Map<string, NamePath> {
  const types = new Map<string, NamePath>();
  walk(scope, (node) => {
    const isAssignment = node.type === "assignment_expression";
    const variable = node.child(isAssignment ? "left" : "name");
    const type = isAssignment ? constructedType(node.child("right")) : typePath(node.child("type"));
    if (variable?.type === "variable_name" && type) types.set(variable.text, type);
    return node === scope || !FUNCTIONS.has(node.type);
  });
  return types;
}

/** Variables are typed here and not declared as locals, because `$fee` does not hide the function `fee`. */
function typeOf(expression: SyntaxNode): NamePath | undefined {
  if (expression.type !== "variable_name") return constructedType(expression);
  let scope = expression;
  while (scope.parent && !FUNCTIONS.has(scope.type)) scope = scope.parent;
  const types = variableTypes.get(scope) ?? typesDeclaredIn(scope);
  variableTypes.set(scope, types);
  return types.get(expression.text);
}

function memberAccess(node: SyntaxNode): MemberAccess {
  const name = node.child("name") ?? node.children.at(-1);
  const spelled = node.type === "scoped_property_access_expression" ? name?.children[1] : name;
  return { object: node.children[0], name: spelled?.type === "name" && spelled.text !== "class" ? spelled : undefined };
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["name"]),
  members: {
    ...forTypes([...METHOD_CALLS, ...ACCESSES], memberAccess),
    qualified_name: (node) => ({ object: undefined, name: node.children.at(-1) }),
  },
  calls: {
    ...forTypes(METHOD_CALLS, (node: SyntaxNode) => (memberAccess(node).name ? node : undefined)),
    function_call_expression: (node) => node.child("function"),
    object_creation_expression: (node) => node.children[1],
  },
  transparent: { parenthesized_expression: (node) => node.children[1] },
  typeOf,
  scopes: new Set(),
  declares: {},
  isLabel: ({ field, parent }) =>
    /^(?:variable_name|namespace_name|named_label_statement|goto_statement)$/.test(parent?.type ?? "") ||
    (field === "name" && parent?.type === "argument"),
  self: ["$this", "self", "static"],
  super: ["parent"],
  builtinMethods: new Set(
    `bindValue count current execute fetch fetchAll format get getCode getFile getLine getMessage getName getPrevious
    getType getValue key modify next prepare query rewind valid`.split(/\s+/),
  ),
};
