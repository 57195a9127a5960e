import { forTypes } from "../format-rules.ts";
import type { Local, MemberAccess, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

/** `a.Cart` for `a.Cart<T>?`. */
export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type === "user_type") return type.allOfType("type_identifier").map((name) => name.text);
  const inner = type?.ofType("user_type", "nullable_type", "constructor_invocation", "explicit_delegation");
  return inner && typePath(inner);
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  const callee = expression?.type === "call_expression" ? namePathOf(expression.children[0], references) : undefined;
  return /^\p{Lu}/u.test(callee?.at(-1) ?? "") ? callee : undefined;
}

/** The type of a parameter or a variable, as declared or as constructed. */
export function declaredType(declaration: SyntaxNode): NamePath | undefined {
  const value = declaration.type === "variable_declaration" ? declaration.parent?.ofType("=")?.next : undefined;
  return typePath(declaration) ?? constructedType(value);
}

function local(declaration: SyntaxNode): Local[] {
  const name = declaration.ofType("simple_identifier");
  const property = declaration.parent?.type === "property_declaration" ? declaration.parent : undefined;
  return name ? [{ name, type: declaredType(declaration), from: property?.end }] : [];
}

function navigation(node: SyntaxNode): MemberAccess {
  const [object, suffix] = node.children;
  if (!suffix) return { object: undefined, name: object?.children.length === 0 ? object : undefined };
  return { object, name: suffix.type === "navigation_suffix" ? suffix.ofType("simple_identifier") : undefined };
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["simple_identifier", "type_identifier", "interpolated_identifier"]),
  members: {
    navigation_expression: navigation,
    directly_assignable_expression: navigation,
    callable_reference: (node) => ({ object: node.ofType("type_identifier"), name: node.ofType("simple_identifier") }),
    user_type: (node) => {
      const names = node.allOfType("type_identifier");
      return { object: names.at(-2), name: names.at(-1) };
    },
  },
  calls: {
    ...forTypes(["call_expression", "constructor_invocation"], (node: SyntaxNode) => node.children[0]),
    infix_expression: (node) => node.children[1],
  },
  transparent: {
    parenthesized_expression: (node) => node.children[1],
    postfix_expression: (node) => (node.ofType("!!") ? node.children[0] : undefined),
  },
  typeOf: constructedType,
  scopes: new Set(
    `function_declaration secondary_constructor anonymous_function lambda_literal setter statements for_statement
    when_expression catch_block`.split(/\s+/),
  ),
  declares: {
    ...forTypes(["parameter", "parameter_with_optional_type", "variable_declaration", "catch_block"], local),
  },
  isLabel: (name) => {
    const type = name.parent?.type ?? "";
    if (type === "value_argument") return name.next?.type === "=";
    return (
      /^(class_parameter|variable_declaration|enum_entry)$/.test(type) || name.parent?.parent?.type === "package_header"
    );
  },
  self: ["this"],
  super: ["super"],
  implicitSelf: true,
  detachedMethods: true,
  builtinMethods: new Set(
    `add addAll all also any append apply clear close contains copy count equals filter find first flatMap fold forEach get
    hashCode invoke isEmpty joinToString last let map put remove replace run set split take to toList toString trim use
    with`.split(/\s+/),
  ),
};
