import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, type SyntaxNode } from "../syntax.ts";
import { isAnnotation } from "./format.ts";
import { declaredType, typePath } from "./references.ts";

interface Position {
  owner: string;
  /** In an `object` or a companion, where properties belong to no instance. */
  isStatic: boolean;
  /** Set in a companion, whose members go by the name of the class. */
  extra?: string;
}

export function definitions(root: SyntaxNode): Definition[] {
  return declaredIn(root, { owner: "", isStatic: true });
}

function declaredIn(container: SyntaxNode | undefined, position: Position): Definition[] {
  const siblings = container?.namedChildren ?? [];
  return siblings.flatMap((node, index) => {
    if (node.type === ERROR) return declaredIn(node, position);
    if (node.type === "companion_object")
      return declaredIn(node.ofType("class_body"), { ...position, isStatic: true, extra: "companion" });
    // The grammar leaves some annotations before a declaration, and accessors after it.
    let [first, last] = [index, index];
    while (first > 0 && isAnnotation(siblings[first - 1] as SyntaxNode)) first--;
    while (/^[gs]etter$/.test(siblings[last + 1]?.type ?? "")) last++;
    const common = { owner: position.owner, extra: position.extra, node, header: headerOf(node) };
    return declaredBy(
      { ...common, leading: siblings.slice(first, index) },
      siblings.slice(index + 1, last + 1),
      position,
    );
  });
}

type Common = Omit<Definition, "name" | "kind">;

function headerOf(node: SyntaxNode): SyntaxNode | undefined {
  const modifiers = node.ofType("modifiers");
  return modifiers && (modifiers.children.find((child) => child.type !== "annotation") ?? modifiers.next);
}

function declaredBy(common: Common, accessors: SyntaxNode[], position: Position): Definition[] {
  const { node } = common;
  switch (node.type) {
    case "class_declaration":
    case "object_declaration":
      return typeAndMembers(common);
    case "function_declaration": {
      const nameNode = node.ofType("simple_identifier");
      const owner = position.owner || receiverOf(node);
      return named(nameNode, owner ? "method" : "function", { ...common, owner, body: node.ofType("function_body") });
    }
    case "secondary_constructor":
      return [{ ...common, name: "constructor", kind: "method", body: node.ofType("{") }];
    case "type_alias":
      return named(node.ofType("type_identifier"), "type", common);
    case "property_declaration":
      return property(common, accessors, position);
    default:
      return [];
  }
}

function named(nameNode: SyntaxNode | undefined, kind: SymbolKind, rest: Common): Definition[] {
  if (!nameNode) return [];
  return [{ ...rest, name: nameNode.text.replaceAll("`", "").replace(/\s+/g, "_"), kind, nameNode }];
}

/** The type that an extension is declared on, or "". */
function receiverOf(node: SyntaxNode): string {
  const name = typePath(node.ofType(".")?.previous)?.join(".") ?? "";
  const parameters = node.ofType("type_parameters")?.namedChildren ?? [];
  return parameters.some((parameter) => parameter.ofType("type_identifier")?.text === name) ? "" : name;
}

function property(common: Common, accessors: SyntaxNode[], position: Position): Definition[] {
  const { node } = common;
  const variable = node.ofType("variable_declaration");
  const isComputed = [...accessors, ...node.allOfType("getter", "setter")].some((part) => part.ofType("function_body"));
  if (!variable || !(isComputed || position.isStatic)) return [];
  const owner = position.owner || receiverOf(node);
  const isConstant = !isComputed && node.ofType("binding_pattern_kind")?.text === "val";
  const kind = isComputed && owner ? "method" : isConstant ? "constant" : "variable";
  const parts = [...(common.leading ?? []), node, ...accessors];
  return named(variable.ofType("simple_identifier"), kind, {
    ...common,
    owner,
    node: parts.at(-1) as SyntaxNode,
    leading: parts.slice(0, -1),
    header: common.header ?? node,
    body: accessors[0] ?? node.ofType("getter", "setter"),
    valueType: declaredType(variable),
  });
}

function typeAndMembers(common: Common): Definition[] {
  const { node } = common;
  const body = node.ofType("class_body", "enum_class_body");
  const kind = node.ofType("interface") ? "interface" : node.ofType("enum") ? "enum" : "class";
  const bases = node
    .allOfType("delegation_specifier")
    .map(typePath)
    .filter((base) => base !== undefined);
  const [type] = named(node.ofType("type_identifier"), kind, { ...common, body, bases, fields: fieldsOf(node, body) });
  if (!type) return [];
  return [
    type,
    ...declaredIn(body, { owner: qualify(type.owner, type.name), isStatic: node.type === "object_declaration" }),
  ];
}

function fieldsOf(type: SyntaxNode, body: SyntaxNode | undefined): [string, NamePath][] {
  const parameters = type.ofType("primary_constructor")?.allOfType("class_parameter") ?? [];
  const properties = body?.allOfType("property_declaration").flatMap((node) => node.allOfType("variable_declaration"));
  return [...parameters, ...(properties ?? [])].flatMap((field): [string, NamePath][] => {
    const name = field.ofType("simple_identifier");
    const fieldType = declaredType(field);
    return name && fieldType ? [[name.text, fieldType]] : [];
  });
}
