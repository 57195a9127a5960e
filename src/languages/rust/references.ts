import { forTypes } from "../format-rules.ts";
import type { Local, MemberAccess, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf, SELF } from "../references.ts";
import { SyntaxNode } from "../syntax.ts";
import { attributeName } from "./attributes.ts";

/** Their methods are those of what they hold. */
const POINTERS = new Set(["Box", "Rc", "Arc", "Pin", "Cow"]);
const CONSTRUCTOR = /^(new|default|from|with)(_|$)/;
const WRAPPED_TYPES: Record<string, string> = {
  reference_type: "type",
  higher_ranked_trait_bound: "type",
  dynamic_type: "trait",
  abstract_type: "trait",
  function_type: "trait",
};

/** The type as it is named, less references and arguments. */
export function writtenType(type: SyntaxNode | undefined): NamePath | undefined {
  if (!type) return undefined;
  const field = WRAPPED_TYPES[type.type];
  if (field) return writtenType(type.child(field));
  const isParenthesized = type.type === "tuple_type" && !type.ofType(",");
  if (isParenthesized || type.type === "trait_bounds" || type.type === "bounded_type")
    return writtenType(type.namedChildren[0]);
  return namePathOf(type, references);
}

/** The type whose methods a value has: `Cart` for `&mut Box<Cart>`. */
export function valueTypeOf(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type === "reference_type") return valueTypeOf(type.child("type"));
  const path = writtenType(type);
  if (path?.join() === "Self") return [SELF];
  return POINTERS.has(path?.at(-1) ?? "") ? valueTypeOf(type?.child("type_arguments")?.namedChildren.at(-1)) : path;
}

function isAncestor(node: SyntaxNode | undefined): boolean {
  return node?.type === "scoped_identifier" && node.child("name")?.text === "super";
}

function ancestorName({ source, start, end, parent }: SyntaxNode): SyntaxNode {
  return new SyntaxNode(source, "ancestor", true, "", start, end, parent);
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  switch (expression?.type) {
    case "ancestor":
      return [expression.text.replace(/\s|^self\s*::/g, "")];
    case "struct_expression":
      return valueTypeOf(expression.child("name"));
    case "try_expression":
    case "unary_expression":
    case "reference_expression":
      return constructedType(expression.namedChildren.at(-1));
    case "call_expression": {
      const callee = expression.child("function");
      const isConstructor = callee?.type === "scoped_identifier" && CONSTRUCTOR.test(callee.child("name")?.text ?? "");
      const type = isConstructor ? callee.child("path") : undefined;
      if (POINTERS.has(type?.text ?? "")) return constructedType(expression.child("arguments")?.namedChildren[0]);
      const path = valueTypeOf(type);
      return /^[<\p{Lu}]/u.test(path?.at(-1) ?? "") ? path : undefined;
    }
    default:
      return undefined;
  }
}

/** By convention a capitalised name in a pattern is a constant or a variant, and binds nothing. */
function boundNames(pattern: SyntaxNode | undefined): SyntaxNode[] {
  if (!pattern || pattern.field === "type" || pattern.field === "condition") return [];
  if (/^(shorthand_field_)?identifier$/.test(pattern.type)) return /^\p{Lu}/u.test(pattern.text) ? [] : [pattern];
  if (pattern.type === "call_expression") return boundNames(pattern.child("arguments"));
  return /_pattern$|^token_tree$/.test(pattern.type) ? pattern.children.flatMap(boundNames) : [];
}

function patternLocals(node: SyntaxNode): Local[] {
  const pattern = node.child("pattern");
  const isPlain = /^(identifier|(mut|ref)_pattern)$/.test(pattern?.type ?? "");
  const type = isPlain ? (valueTypeOf(node.child("type")) ?? constructedType(node.child("value"))) : undefined;
  // A parameter does not hide a module in the rest of the signature: `fn f(fmt: &mut Formatter) -> fmt::Result`.
  const body = node.type === "parameter" ? node.parent?.parent?.child("body") : undefined;
  return boundNames(pattern).map((name) => ({ name, type, from: body?.start ?? node.end }));
}

/** They are visible in the loop's body, and not in what it iterates over. */
function loopVariables(pattern: SyntaxNode | undefined, body: SyntaxNode): Local[] {
  return boundNames(pattern).map((name) => ({ name, from: body.start }));
}

/** The `name: Type` pairs among a macro's tokens. */
export function typedNames({ children }: SyntaxNode): [name: SyntaxNode, type: SyntaxNode | undefined][] {
  return children.flatMap((name, at) => {
    if (name.type !== "identifier" || children[at + 1]?.type !== ":") return [];
    return [
      [name, children.slice(at + 2, at + 7).find((token) => !/^([&']|lifetime_name|mut|dyn|impl)$/.test(token.type))],
    ];
  });
}

/** Among a macro's tokens: the parameters of a function, and the pattern after `let` or `for`. */
function tokenLocals(tree: SyntaxNode): Local[] {
  const body = tree.parent?.type === "function_item" ? tree.parent.child("body") : undefined;
  if (body && body !== tree)
    return typedNames(tree).map(([name, type]) => ({ name, type: valueTypeOf(type), from: body.start }));
  const { children } = tree;
  return children.flatMap((keyword, at) => {
    if (keyword.type !== "let" && keyword.type !== "for") return [];
    const [pattern, mark, value] = children.slice(at + 1, at + 5).filter((token) => token.type !== "mut");
    const written = mark?.type === ":" ? valueTypeOf(value) : constructedType(value);
    const type = pattern?.type === "identifier" ? written : undefined;
    const from = value?.end ?? tree.end;
    return boundNames(pattern).map((name) => ({ name, type, from }));
  });
}

/** In attributes, only derived traits and values such as `parser = parse_port` name code. */
function isAttributeWord(name: SyntaxNode): boolean {
  for (let node = name; node.parent && node.previous?.type !== "="; node = node.parent) {
    const { type, parent } = node.parent;
    if (type === "attribute") return !parent || attributeName(parent) !== "derive" || name.text === "derive";
    if (type !== "call_expression" && type !== "token_tree") break;
  }
  return false;
}

function isLoopVariable(name: SyntaxNode): boolean {
  let pattern = name;
  while (pattern.parent?.type.endsWith("_pattern")) pattern = pattern.parent;
  return pattern.field === "pattern" && pattern.parent?.type === "for_expression" && boundNames(pattern).includes(name);
}

function isLabel(name: SyntaxNode): boolean {
  const parent = name.parent?.type ?? "";
  if (name.type === "field_identifier" || name.type === "primitive_type" || name.field === "alias") return true;
  if (
    /^(lifetime|label|visibility_modifier)$/.test(parent) ||
    (name.field === "name" && /^(enum_variant|type_binding)$/.test(parent))
  )
    return true;
  if (isLoopVariable(name)) return true;
  const isKey =
    parent === "token_tree" &&
    /^\P{Lu}/u.test(name.text) &&
    /^\s*:(?!:)/.test(name.source.slice(name.end, name.end + 3));
  return isKey || isAttributeWord(name);
}

function pathAccess(node: SyntaxNode): MemberAccess {
  const object = node.child("path");
  // The resolver takes `super::super` as one name.
  if (object && isAncestor(object)) return { object: ancestorName(object), name: node.child("name") };
  // `self::f` is the module's own `f`, and no member of the value `self`.
  return { object: object?.text === "self" ? undefined : object, name: node.child("name") };
}

export const references: ReferenceSyntax = {
  identifiers: new Set([
    "identifier",
    "type_identifier",
    "field_identifier",
    "shorthand_field_identifier",
    "primitive_type",
    "crate",
    "super",
  ]),
  members: {
    field_expression: (node) => ({ object: node.child("value"), name: node.child("field") }),
    ...forTypes(["scoped_identifier", "scoped_type_identifier"], pathAccess),
  },
  calls: {
    call_expression: (node) => node.child("function"),
    macro_invocation: (node) => node.child("macro"),
    struct_expression: (node) => node.child("name"),
  },
  transparent: {
    ...forTypes(["parenthesized_expression", "bracketed_type"], (node: SyntaxNode) => node.namedChildren[0]),
    ...forTypes(["generic_type", "generic_type_with_turbofish"], (node: SyntaxNode) => node.child("type")),
    generic_function: (node) => node.child("function"),
    qualified_type: (node) => node.child("alias"),
  },
  typeOf: constructedType,
  scopes: new Set(
    `function_item function_signature_item impl_item trait_item struct_item union_item enum_item type_item associated_type
    closure_expression block match_arm if_expression while_expression for_expression function_type macro_invocation
    macro_rule`.split(/\s+/),
  ),
  declares: {
    ...forTypes(["parameter", "let_declaration", "let_condition"], patternLocals),
    match_pattern: (node) => boundNames(node).map((name) => ({ name })),
    closure_parameters: (node) =>
      node.children
        .flatMap((child) => (child.previous?.type === ":" ? [] : boundNames(child)))
        .map((name) => ({ name, from: node.start })),
    block: (node) => (node.parent?.type === "for_expression" ? loopVariables(node.parent.child("pattern"), node) : []),
    token_tree: tokenLocals,
    ...forTypes(["type_parameter", "const_parameter"], (node: SyntaxNode) =>
      node.childrenIn("name").map((name) => ({ name, type: writtenType(node.child("bounds")) })),
    ),
  },
  isLabel,
  self: ["self", "Self"],
  detachedMethods: true,
  builtinMethods: new Set(
    `all and_then any as_bytes as_mut as_ref as_slice as_str borrow borrow_mut chars clear clone cloned cmp collect
    contains contains_key count default deref drain entry enumerate eq expect extend filter find first flush fmt fold
    from get get_mut hash insert into into_iter is_empty is_err is_none is_ok is_some iter iter_mut join keys last len
    lock map map_err max min new next ok parse peek poll pop push push_str read recv remove replace rev send set skip
    sort split starts_with sum take to_owned to_string to_vec trim unwrap unwrap_or values write zip`.split(/\s+/),
  ),
};
