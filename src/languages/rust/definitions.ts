import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import { attributeName, isInner, withAttributes } from "./attributes.ts";
import { valueTypeOf, writtenType } from "./references.ts";

const KINDS: Record<string, SymbolKind> = {
  function_item: "function",
  struct_item: "struct",
  enum_item: "enum",
  trait_item: "trait",
  type_item: "type",
  const_item: "constant",
  static_item: "variable",
  mod_item: "module",
  macro_item: "macro",
};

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
  let position = within(outer, conditionsIn(parent.allOfType("attribute").filter(isInner)));
  return withAttributes(parent.children).flatMap(([node, attributes]) => {
    if (node.type === "impl_item") return implemented(node, attributes, position);
    if (node.type === "macro_call")
      return inside(node.ofType("token_tree"), within(position, [...attributes, ...node.childrenIn("function")]));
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
  const body = node.child("body");
  const kind = KINDS[node.type] as SymbolKind;
  // `mod a;` is an import, and `$name` is not known until the macro runs.
  if (!nameNode || nameNode.text.startsWith("$") || (kind === "module" && !body)) return [];
  const own: Definition = {
    name: nameNode.text,
    owner,
    kind: kind === "function" && isMember ? "method" : kind,
    node,
    nameNode,
    leading,
    context,
    body,
    exposure: isMember ? undefined : node.allOfType("visibility"),
    bases: basesOf(node),
    valueType: kind === "constant" || kind === "variable" ? valueTypeOf(node.child("type")) : undefined,
    fields: kind === "struct" ? fieldsOf(node) : undefined,
  };
  if (kind !== "module" && kind !== "trait") return [own];
  const shared = kind === "trait" ? [...node.childrenIn("generics"), ...node.allOfType("where_clause")] : [];
  const inner = within(position, [...conditionsIn(leading), ...shared]);
  return [own, ...inside(body, { ...inner, owner: qualify(owner, own.name), isMember: kind === "trait" })];
}

/** A trait's supertraits, and the type that an alias names. */
function basesOf(node: SyntaxNode): NamePath[] {
  const types = node.type === "type_item" ? node.childrenIn("type") : (node.child("bounds")?.namedChildren ?? []);
  return types.map(writtenType).filter((path) => path !== undefined);
}

function fieldsOf(struct: SyntaxNode): [string, NamePath][] {
  return (struct.ofType("fields")?.allOfType("field") ?? []).flatMap((field, index): [string, NamePath][] => {
    const type = valueTypeOf(field.child("type"));
    return type ? [[field.child("label")?.text ?? `${index}`, type]] : [];
  });
}

/** The items of an `impl`, or of an `extern` block, whose header names no type. */
function implemented(node: SyntaxNode, attributes: SyntaxNode[], outer: Position): Definition[] {
  const header = node.child("header") as SyntaxNode;
  const position = within(outer, [...attributes, header]);
  const type = header.child("type");
  if (!type) return inside(node.child("body"), position);
  const owner = qualify(outer.owner, ownerName(type));
  const trait = header.ofType("!") ? undefined : writtenType(header.child("trait"));
  if (trait) outer.traits.set(owner, [...(outer.traits.get(owner) ?? []), trait]);
  return inside(node.child("body"), { ...position, owner, isMember: true });
}

/** A type without a name goes by its kind: `slice`, `array`, `tuple`, `pointer` or `function`. */
function ownerName(type: SyntaxNode): string {
  const referent = type.type === "reference_type" ? type.child("type") : undefined;
  if (referent) return ownerName(referent);
  return writtenType(type)?.at(-1) ?? (type.named ? type.type.replace(/_type$/, "") : "never");
}
