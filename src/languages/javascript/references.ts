import { forTypes } from "../format-rules.ts";
import type { MemberAccess, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";
import { boundForBody, localDeclarations, scopes } from "./locals.ts";
import { exportedPath, unwrap } from "./nodes.ts";

const OPERATIONS = new Set(["await_expression", "unary_expression", "binary_expression"]);
const NAMES_A_POSITION = new Set(["index_signature", "required_parameter", "optional_parameter"]);

/** The grammar applies type arguments and `!` to a whole operation, as in `await f<T>()`, not to its last operand. */
function lastOperand(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node && OPERATIONS.has(node.type) ? lastOperand(node.children.at(-1)) : node;
}

/** `Cart` for the types `Cart`, `Cart<T>` and `Cart | undefined`. */
function annotatedType(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type !== "type_annotation" && type?.type !== "union_type") return namePathOf(type, references);
  const options = type.namedChildren.filter((option) => !/^(null|undefined)$/.test(option.text));
  return options.length === 1 ? annotatedType(options[0]) : undefined;
}

function expressionType(expression: SyntaxNode | undefined): NamePath | undefined {
  if (expression?.type === "parenthesized_expression") return expressionType(expression.children[1]);
  const asserted = expression?.type === "as_expression" ? annotatedType(expression.children[2]) : undefined;
  const value = unwrap(expression);
  return (
    asserted ?? (value?.type === "new_expression" ? namePathOf(value.child("constructor"), references) : undefined)
  );
}

/** The type of a variable, field or parameter, from its annotation or else its value. */
export function declaredType(declaration: SyntaxNode): NamePath | undefined {
  return (
    annotatedType(declaration.child("type")) ?? expressionType(declaration.child("value") ?? declaration.child("right"))
  );
}

function isLabel(identifier: SyntaxNode): boolean {
  const { type, field, parent } = identifier;
  if (type === "property_identifier" || type === "private_property_identifier") return true;
  if (!parent) return false;
  // A body that is one name has no node on which to declare the parameter.
  if (parent.type === "arrow_function") return boundForBody(parent)[0]?.text === identifier.text;
  if (field !== "name") return parent.type === "jsx_namespace_name";
  return parent.type.startsWith("jsx_") ? /^[a-z]/.test(identifier.text) : NAMES_A_POSITION.has(parent.type);
}

function property(node: SyntaxNode): MemberAccess {
  // `exports.a` is the file's own symbol `a`.
  const isExport = exportedPath(node)?.length === 1;
  return { object: isExport ? undefined : node.children[0], name: node.children.at(-1) };
}

export const references: ReferenceSyntax = {
  identifiers: new Set([
    "identifier",
    "type_identifier",
    "property_identifier",
    "private_property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
  ]),
  members: forTypes(["member_expression", "nested_identifier", "nested_type_identifier"], property),
  calls: {
    call_expression: (node) => lastOperand(node.child("function")),
    new_expression: (node) => node.child("constructor"),
    decorator: (node) => node.children[1],
    ...forTypes(["jsx_opening_element", "jsx_self_closing_element"], (node: SyntaxNode) => node.child("name")),
  },
  transparent: {
    parenthesized_expression: (node) => {
      const inner = node.children[1];
      // `(0, a.b)()` calls `a.b` without a receiver.
      return inner?.type === "sequence_expression" ? inner.children.at(-1) : inner;
    },
    ...forTypes(
      ["non_null_expression", "instantiation_expression", "satisfies_expression", "generic_type"],
      (node: SyntaxNode) => lastOperand(node.children[0]),
    ),
    // `A.prototype.b` is the symbol `A.b`.
    member_expression: (node) => (node.child("property")?.text === "prototype" ? node.child("object") : undefined),
  },
  typeOf: expressionType,
  scopes,
  declares: localDeclarations(declaredType),
  isLabel,
  self: ["this"],
  super: ["super"],
  builtinMethods: new Set(
    `abort add addEventListener all append apply assign at bind call catch charAt charCodeAt clear close concat create
    delete emit end endsWith entries error every exec fill filter finally find findIndex findLast flat flatMap forEach
    from get getTime has hasOwnProperty includes indexOf info join json keys lastIndexOf log map match matchAll next off
    on once padEnd padStart parse pipe pop push read reduce reject remove removeEventListener repeat replace replaceAll
    resolve reverse search send set shift slice some sort splice split startsWith stringify substring test text then
    toFixed toISOString toJSON toLowerCase toString toUpperCase trim trimEnd trimStart unshift valueOf values warn
    write`.split(/\s+/),
  ),
};
