import { forTypes } from "../format-rules.ts";
import type { Local, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

const OPERATIONS =
  `additive multiplicative comparison equality conjunction disjunction nil_coalescing range infix prefix
  try await ternary`
    .split(/\s+/)
    .map((name) => `${name}_expression`);

/** `A.Cart` for `A.Cart<T>?`. */
export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type === "user_type") return type.allOfType("type_identifier").map((name) => name.text);
  const inner = type?.ofType("user_type", "optional_type", "existential_type", "opaque_type");
  return inner && typePath(inner);
}

/** The grammar reads `a + f(x)` as `(a + f)(x)`. What is called, or has the member, is the last operand. */
function lastOperand(node: SyntaxNode): SyntaxNode | undefined {
  return node.ofType(".") ? undefined : node.children.at(-1);
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  if (expression?.type === "constructor_expression") return typePath(expression);
  const callee = expression?.type === "call_expression" ? expression.children[0] : undefined;
  const path = callee && !OPERATIONS.includes(callee.type) ? namePathOf(callee, references) : undefined;
  return /^\p{Lu}/u.test(path?.at(-1) ?? "") ? path : undefined;
}

/** The type of a name that `let` or `var` binds, as declared or as constructed. */
export function boundType(pattern: SyntaxNode): NamePath | undefined {
  const { next } = pattern;
  return next?.type === "type_annotation"
    ? typePath(next)
    : constructedType(next?.type === "=" ? next.next : undefined);
}

function parameter(node: SyntaxNode): Local[] {
  const name = node.allOfType("simple_identifier").at(-1);
  return name ? [{ name, type: typePath(node) }] : [];
}

function bindings(node: SyntaxNode): Local[] {
  const property = node.parent?.type === "property_declaration" ? node.parent : undefined;
  // `if let a` and `if let a = a` read the name that they hide.
  const names = node
    .childrenIn("bound_identifier")
    .filter((name) => node.type === "pattern" || name.next?.type === "=");
  return names.map((name) => ({
    name,
    type: property && boundType(node),
    from: (property ?? name.next?.next ?? name).end,
  }));
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["simple_identifier", "type_identifier"]),
  members: {
    navigation_expression: (node) => ({
      object: node.children[0],
      name: node.child("suffix")?.ofType("simple_identifier"),
    }),
    user_type: (node) => {
      const names = node.allOfType("type_identifier");
      return { object: names.at(-2), name: names.at(-1) };
    },
  },
  calls: forTypes(["call_expression", "constructor_expression"], (node: SyntaxNode) =>
    node.source[node.children.at(-1)?.start ?? 0] === "[" ? undefined : node.children[0],
  ),
  transparent: {
    ...forTypes(OPERATIONS, lastOperand),
    postfix_expression: (node) => node.children[0],
    tuple_expression: (node) => (node.children.length === 3 ? node.children[1] : undefined),
  },
  typeOf: constructedType,
  scopes: new Set(
    `function_declaration init_declaration subscript_declaration protocol_function_declaration lambda_literal statements
    for_statement switch_entry catch_block`.split(/\s+/),
  ),
  declares: {
    ...forTypes(["parameter", "lambda_parameter"], parameter),
    ...forTypes(["pattern", "guard_statement"], bindings),
  },
  isLabel: ({ field, parent }) =>
    field === "external_name" ||
    parent?.type === "value_argument_label" ||
    (parent?.type === "pattern" && field === "bound_identifier") ||
    (field === "name" && /^(enum_entry|tuple_expression)$/.test(parent?.type ?? "")),
  self: ["self", "Self"],
  super: ["super"],
  implicitSelf: true,
  detachedMethods: true,
  builtinMethods: new Set(
    `append async compactMap contains decode encode filter first flatMap forEach hash init insert joined map max min print
    reduce remove removeAll sorted split sync`.split(/\s+/),
  ),
};
