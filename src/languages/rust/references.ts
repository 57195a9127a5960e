import { forTypes } from "../format-rules.ts";
import type { Local, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf, SELF } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";
import { attributeName } from "./attributes.ts";

/** Their methods are those of what they hold. */
const POINTERS = new Set(["Box", "Rc", "Arc", "Pin", "Cow"]);
const CONSTRUCTOR = /^(new|default|from|with)(_|$)/;
const HOLDS_PATTERNS = /^(tuple|parenthesized|(or|slice|reference|binding|variant|struct|field)_pattern)$/;

/** The type as it is named, less references and arguments. */
export function writtenType(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type === "bounds") return writtenType(type.namedChildren[0]);
  if (type?.type === "reference_type" || type?.type === "higher_ranked_type") return writtenType(type.child("type"));
  if (type?.type === "parenthesized") return writtenType(type.children[1]);
  return namePathOf(type, references);
}

/** The type whose methods a value has: `Cart` for `&mut Box<Cart>`. */
export function valueTypeOf(type: SyntaxNode | undefined): NamePath | undefined {
  if (type?.type === "reference_type") return valueTypeOf(type.child("type"));
  const path = writtenType(type);
  if (path?.join() === "Self") return [SELF];
  return POINTERS.has(path?.at(-1) ?? "") ? valueTypeOf(type?.child("arguments")?.namedChildren.at(-1)) : path;
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  switch (expression?.type) {
    case "ancestor":
      return [expression.text.replace(/\s|^self\s*::/g, "")];
    case "struct_literal":
      return valueTypeOf(expression.child("type"));
    case "try":
    case "unary":
      return constructedType(expression.namedChildren.at(-1));
    case "call": {
      const callee = expression.child("function");
      const isConstructor = callee?.type === "path" && CONSTRUCTOR.test(callee.child("name")?.text ?? "");
      const type = isConstructor ? callee.child("path") : undefined;
      if (POINTERS.has(type?.text ?? "")) return constructedType(expression.namedChildren[1]);
      const path = valueTypeOf(type);
      return /^[<\p{Lu}]/u.test(path?.at(-1) ?? "") ? path : undefined;
    }
    default:
      return undefined;
  }
}

/** By convention a capitalised name in a pattern is a constant or a variant, and binds nothing. */
function boundNames(pattern: SyntaxNode | undefined): SyntaxNode[] {
  if (!pattern || pattern.field === "type" || pattern.field === "label") return [];
  if (pattern.type === "identifier") return /^\p{Lu}/u.test(pattern.text) ? [] : [pattern];
  return HOLDS_PATTERNS.test(pattern.type) ? pattern.children.flatMap(boundNames) : [];
}

function patternLocals(node: SyntaxNode): Local[] {
  const pattern = node.child("pattern");
  const isPlain = pattern?.type === "identifier" || pattern?.type === "binding_pattern";
  const type = isPlain ? (valueTypeOf(node.child("type")) ?? constructedType(node.child("value"))) : undefined;
  // A parameter does not hide a module in the rest of the signature: `fn f(fmt: &mut Formatter) -> fmt::Result`.
  const body = node.type === "parameter" ? node.parent?.parent?.child("body") : undefined;
  return boundNames(pattern).map((name) => ({ name, type, from: body?.start ?? node.end }));
}

/** In attributes, only derived traits and values such as `parser = parse_port` name code. */
function isAttributeWord(name: SyntaxNode): boolean {
  for (let node = name; node.parent; node = node.parent) {
    const { type } = node.parent;
    if (type === "attribute") return attributeName(node.parent) !== "derive" || name.text === "derive";
    if (type !== "call" && type !== "token_tree" && !(type === "assignment" && !node.previous)) break;
  }
  return false;
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["identifier"]),
  members: {
    member: (node) => ({ object: node.child("value") ?? node.children[0], name: node.child("name") }),
    path: (node) => {
      const object = node.child("path");
      // `self::f` is the module's own `f`, and no member of the value `self`.
      return { object: object?.text === "self" ? undefined : object, name: node.child("name") };
    },
  },
  calls: {
    ...forTypes(["call", "macro_call"], (node: SyntaxNode) => node.child("function")),
    struct_literal: (node) => node.child("type"),
  },
  transparent: {
    parenthesized: (node) => node.children[1],
    generic: (node) => node.child("path"),
    qualified_type: (node) => node.child("trait") ?? node.child("type"),
  },
  typeOf: constructedType,
  scopes: new Set(
    `function_item impl_item trait_item struct_item enum_item type_item closure block match_arm if_expression
    while_expression for_expression function_type`.split(/\s+/),
  ),
  declares: {
    ...forTypes(["parameter", "let_statement", "let_condition", "for_clause"], patternLocals),
    // An arm is a scope itself, so its names are declared from inside it.
    arm_pattern: patternLocals,
    type_parameter: (node) =>
      node.childrenIn("name").map((name) => ({ name, type: writtenType(node.child("bounds")) })),
  },
  isLabel: (name) => name.field === "label" || isAttributeWord(name),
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
