import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, SyntaxNode } from "../syntax.ts";
import { attributeName, withAttributes } from "./attributes.ts";
import { typedNames, valueTypeOf, writtenType } from "./references.ts";

const KINDS: Record<string, SymbolKind> = {
  function_item: "function",
  function_signature_item: "function",
  struct_item: "struct",
  union_item: "struct",
  enum_item: "enum",
  trait_item: "trait",
  type_item: "type",
  associated_type: "type",
  const_item: "constant",
  static_item: "variable",
  mod_item: "module",
  macro_definition: "macro",
};

const UNNAMED_TYPES: Record<string, string> = { "(": "tuple", "*": "pointer", "!": "never" };

interface Position {
  owner: string;
  context: SyntaxNode[];
  /** Inside an `impl` or a trait. */
  isMember: boolean;
  /** Collects, by type, the traits that the file implements for it. */
  traits: Map<string, NamePath[]>;
}

export function definitions(root: SyntaxNode): Definition[] {
  const traits = new Map<string, NamePath[]>();
  return inside(root, { owner: "", context: [], isMember: false, traits }).map((definition) => {
    const implemented = definition.kind === "function" ? [] : traits.get(qualify(definition.owner, definition.name));
    return { ...definition, bases: [...(definition.bases ?? []), ...(implemented ?? [])] };
  });
}

function conditionsIn(attributes: SyntaxNode[]): SyntaxNode[] {
  return attributes.filter((attribute) => attributeName(attribute) === "cfg");
}

function within(position: Position, context: SyntaxNode[]): Position {
  return { ...position, context: [...position.context, ...context] };
}

function inside(parent: SyntaxNode | undefined, outer: Position): Definition[] {
  if (!parent) return [];
  let position = within(outer, conditionsIn(parent.allOfType("inner_attribute_item")));
  return withAttributes(parent.children).flatMap(([node, attributes]) => {
    if (node.type === "impl_item" || node.type === "foreign_mod_item") return implemented(node, attributes, position);
    if (node.type === ERROR || node.type === "expression_statement") return inside(node, within(position, attributes));
    if (node.type === "macro_invocation")
      return inside(node.ofType("token_tree"), within(position, [...attributes, ...node.childrenIn("macro")]));
    if (KINDS[node.type]) return declared(node, attributes, position);
    if (parent.type !== "token_tree") return [];
    // In `cfg_if! { if #[cfg(unix)] { … } else { … } }` the tokens before a group are the condition of its items.
    position = within(position, attributes);
    if (node.type === "token_tree" && node.text.startsWith("{")) return inside(node, position);
    if (!/^[{}()[\];,]$/.test(node.type)) position = within(position, [node]);
    return [];
  });
}

function declared(node: SyntaxNode, leading: SyntaxNode[], position: Position): Definition[] {
  const { owner, context, isMember } = position;
  const nameNode = node.child("name");
  const body = node.type === "macro_definition" ? node.ofType("{", "(", "[", "token_tree") : bodyOf(node);
  const kind = KINDS[node.type] as SymbolKind;
  // `mod a;` is an import, and `$name` is not known until the macro runs.
  if (!nameNode || /^(\$|_$)/.test(nameNode.text) || (kind === "module" && !body)) return [];
  const own: Definition = {
    name: nameNode.text,
    owner,
    kind: kind === "function" && isMember ? "method" : kind,
    node,
    nameNode,
    leading,
    context,
    body,
    exposure: isMember ? undefined : node.allOfType("visibility_modifier"),
    bases: basesOf(node),
    valueType: kind === "constant" || kind === "variable" ? valueTypeOf(node.child("type")) : undefined,
    fields: kind === "struct" ? fieldsOf(node) : undefined,
  };
  if (kind !== "module" && kind !== "trait") return [own];
  const shared = kind === "trait" ? node.allOfType("type_parameters", "type_arguments", "where_clause") : [];
  const inner = within(position, [...conditionsIn(leading), ...shared]);
  return [own, ...inside(body, { ...inner, owner: qualify(owner, own.name), isMember: kind === "trait" })];
}

/** The fields of a tuple struct are part of its signature. */
function bodyOf(item: SyntaxNode): SyntaxNode | undefined {
  const body = item.child("body");
  return body?.type === "ordered_field_declaration_list" ? undefined : body;
}

/** A trait's supertraits, and the type that an alias names. */
function basesOf(node: SyntaxNode): NamePath[] {
  const types = node
    .childrenIn(node.type === "type_item" ? "type" : "bounds")
    .flatMap((type) => (type.type === "trait_bounds" ? type.namedChildren : type));
  return types.map(writtenType).filter((path) => path !== undefined);
}

function fieldsOf(struct: SyntaxNode): [string, NamePath][] {
  const body = struct.child("body");
  const fields =
    body?.type === "token_tree"
      ? typedNames(body)
      : (body?.allOfType("field_declaration") ?? []).map((field) => [field.child("name"), field.child("type")]);
  const positional = (body?.childrenIn("type") ?? []).map((type) => [undefined, type]);
  return [...fields, ...positional].flatMap(([name, written], index): [string, NamePath][] => {
    const type = valueTypeOf(written);
    return type ? [[name?.text ?? `${index}`, type]] : [];
  });
}

/** The items of an `impl`, or of an `extern` block, whose header names no type. */
function implemented(node: SyntaxNode, attributes: SyntaxNode[], outer: Position): Definition[] {
  const header = headerOf(node);
  const position = within(outer, [...attributes, header]);
  const type = node.child("type");
  if (!type) return inside(node.child("body"), position);
  const owner = qualify(outer.owner, ownerName(type));
  const trait = node.ofType("!") ? undefined : writtenType(node.child("trait"));
  if (trait) outer.traits.set(owner, [...(outer.traits.get(owner) ?? []), trait]);
  return inside(node.child("body"), { ...position, owner, isMember: true });
}

/** The grammar has no node for what comes before the braces. */
function headerOf(block: SyntaxNode): SyntaxNode {
  const parts = block.children.filter((child) => child.field !== "body");
  const header = new SyntaxNode(block.source, "header", true, "", block.start, parts.at(-1)?.end ?? block.end, block);
  header.children = parts;
  return header;
}

/** A type without a name goes by its kind: `slice`, `array`, `tuple`, `pointer` or `function`. */
function ownerName(type: SyntaxNode): string {
  const referent = type.type === "reference_type" ? type.child("type") : undefined;
  if (referent) return ownerName(referent);
  const name = writtenType(type)?.at(-1);
  if (name) return name;
  if (type.text.startsWith("[")) return type.ofType(";") ? "array" : "slice";
  return UNNAMED_TYPES[type.text.charAt(0)] ?? "function";
}
