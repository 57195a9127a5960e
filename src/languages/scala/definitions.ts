import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, type SyntaxNode } from "../syntax.ts";
import { declaredType, typePath, valueNames } from "./references.ts";

const TYPE_KINDS = new Map<string, SymbolKind>([
  ["class_definition", "class"],
  ["object_definition", "class"],
  ["trait_definition", "trait"],
  ["enum_definition", "enum"],
  ["package_object", "module"],
]);
/** Tells a member of an object from one of its companion class, which has the same owner. */
const IN_OBJECT = "object";

type Position = Pick<Definition, "owner" | "context" | "extra">;
type Common = Omit<Definition, "name" | "kind">;

export function definitions(root: SyntaxNode): Definition[] {
  return declaredIn(root, { owner: "" });
}

function declaredIn(container: SyntaxNode | undefined, position: Position): Definition[] {
  return container?.namedChildren.flatMap((node) => declaredBy(node, position)) ?? [];
}

function named(nameNode: SyntaxNode | undefined, kind: SymbolKind, rest: Common): Definition[] {
  return nameNode ? [{ ...rest, name: nameNode.text.replaceAll("`", "").replace(/\s+/g, "_"), kind, nameNode }] : [];
}

function declaredBy(node: SyntaxNode, position: Position): Definition[] {
  const header = node.children.find((child) => child.type !== "annotation");
  const common = { ...position, node, header, body: node.child("body") };
  const typeKind = TYPE_KINDS.get(node.type);
  if (typeKind) return typeAndMembers(typeKind, common);
  switch (node.type) {
    case ERROR:
      return declaredIn(node, position);
    case "package_clause":
      return declaredIn(common.body, { ...position, owner: qualify(position.owner, node.child("name")?.text ?? "") });
    case "function_definition":
    case "function_declaration":
      return named(node.child("name"), position.owner ? "method" : "function", common);
    case "type_definition":
      return named(node.child("name"), "type", common);
    case "given_definition":
      return given(common);
    case "extension_definition":
      return extensionMethods(node, position);
    case "val_definition":
    case "var_definition": {
      if (position.owner !== "" && position.extra !== IN_OBJECT) return [];
      const kind = node.ofType("val") ? "constant" : "variable";
      return valueNames(node).flatMap((name) => named(name, kind, { ...common, valueType: declaredType(node) }));
    }
    default:
      return [];
  }
}

function typeAndMembers(kind: SymbolKind, common: Common): Definition[] {
  const { node, body } = common;
  const parents = node.child("extend")?.namedChildren ?? [];
  const bases = parents
    .flatMap((parent) => (parent.type === "compound_type" ? parent.namedChildren : [parent]))
    .map(typePath)
    .filter((base) => base !== undefined);
  const [type] = named(node.child("name"), kind, { ...common, bases, fields: fieldsOf(node) });
  if (!type) return [];
  const extra = node.ofType("object") ? IN_OBJECT : undefined;
  return [type, ...declaredIn(body, { owner: qualify(type.owner, type.name), extra })];
}

/** An anonymous instance gets a name like the compiler's: `given_Ord_Int`. */
function given(common: Common): Definition[] {
  const { node, body } = common;
  const type = node.child("return_type");
  const nameNode = node.child("name");
  const name = nameNode?.text.replace(/[\s`]/g, "") ?? ["given", ...(type?.text.match(/\w+/g) ?? [])].join("_");
  const members = body?.type === "with_template_body" ? declaredIn(body, { owner: qualify(common.owner, name) }) : [];
  return [{ ...common, name, kind: "constant", nameNode, valueType: typePath(type) }, ...members];
}

function extensionMethods(node: SyntaxNode, position: Position): Definition[] {
  const context = node.namedChildren.filter((child) => child.field !== "body");
  const receiver = node.ofType("parameters")?.ofType("parameter");
  const type = (receiver && declaredType(receiver)?.join(".")) ?? "";
  const isParameter = node.ofType("type_parameters")?.children.some((parameter) => parameter.text === type);
  const owner = position.owner || (isParameter ? "" : type);
  return node.childrenIn("body").flatMap((member) => declaredBy(member, { ...position, owner, context }));
}

function fieldsOf(type: SyntaxNode): [string, NamePath][] {
  const parameters = type.allOfType("class_parameters").flatMap((list) => list.namedChildren);
  const values = type.child("body")?.children.filter((member) => /^va[lr]_/.test(member.type)) ?? [];
  return [...parameters, ...values].flatMap((field) => {
    const fieldType = declaredType(field);
    return fieldType ? valueNames(field).map((name): [string, NamePath] => [name.text, fieldType]) : [];
  });
}
