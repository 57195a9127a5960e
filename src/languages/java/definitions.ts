import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, type SyntaxNode } from "../syntax.ts";
import { typePath } from "./references.ts";

const TYPE_KINDS = new Map<string, SymbolKind>([
  ["class_declaration", "class"],
  ["record_declaration", "class"],
  ["interface_declaration", "interface"],
  ["annotation_type_declaration", "interface"],
  ["enum_declaration", "enum"],
]);
const METHODS = new Set([
  "method_declaration",
  "constructor_declaration",
  "compact_constructor_declaration",
  "annotation_type_element_declaration",
]);

export function definitions(root: SyntaxNode): Definition[] {
  return membersOf(root, "");
}

function declarationsIn(body: SyntaxNode | undefined): SyntaxNode[] {
  return (body?.children ?? []).flatMap((node) =>
    node.type === "enum_body_declarations" || node.type === ERROR ? declarationsIn(node) : [node],
  );
}

function membersOf(body: SyntaxNode | undefined, owner: string): Definition[] {
  let ordinal = 0;
  return declarationsIn(body).flatMap((node): Definition[] => {
    if (node.type === "field_declaration" || node.type === "constant_declaration") return constants(node, owner);
    const nameNode = node.child("name");
    if (!nameNode) return [];
    const common = {
      name: nameNode.text,
      owner,
      node,
      nameNode,
      header: afterAnnotations(node),
      body: node.child("body"),
    };
    if (METHODS.has(node.type)) return [{ ...common, kind: owner === "" ? "function" : "method" }];
    const members = (): Definition[] => membersOf(common.body, qualify(owner, common.name));
    if (node.type === "enum_constant") return [{ ...common, kind: "constant", extra: `${ordinal++}` }, ...members()];
    const kind = TYPE_KINDS.get(node.type);
    return kind ? [{ ...common, kind, bases: basesOf(node), fields: fieldsOf(node) }, ...members()] : [];
  });
}

function afterAnnotations(declaration: SyntaxNode): SyntaxNode | undefined {
  const modifiers = declaration.ofType("modifiers");
  return modifiers && (modifiers.children.find((child) => !child.named) ?? modifiers.next);
}

function constants(node: SyntaxNode, owner: string): Definition[] {
  const modifiers = node.ofType("modifiers");
  if (node.type === "field_declaration" && !(modifiers?.ofType("static") && modifiers.ofType("final"))) return [];
  const valueType = typePath(node.child("type"));
  return node.childrenIn("declarator").map((declarator) => {
    const nameNode = declarator.child("name");
    // A constant with no value gets it in a `static` block.
    const context = declarator.child("value") ? [] : node.parent?.allOfType("static_initializer");
    const header = afterAnnotations(node);
    return { name: nameNode?.text ?? "", owner, kind: "constant", node, nameNode, header, context, valueType };
  });
}

function basesOf(type: SyntaxNode): NamePath[] {
  return type
    .allOfType("superclass", "super_interfaces", "extends_interfaces")
    .flatMap((clause) => (clause.ofType("type_list") ?? clause).namedChildren)
    .map(typePath)
    .filter((path) => path !== undefined);
}

/** Fields, and the components of a record. */
function fieldsOf(type: SyntaxNode): [string, NamePath][] {
  const fields = declarationsIn(type.child("body")).filter((node) => node.type === "field_declaration");
  return [...(type.child("parameters")?.namedChildren ?? []), ...fields].flatMap((field) => {
    const path = typePath(field.child("type"));
    const names = [field, ...field.childrenIn("declarator")].flatMap((node) => node.childrenIn("name"));
    return path ? names.map((name): [string, NamePath] => [name.text, path]) : [];
  });
}
