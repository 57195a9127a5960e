import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, type SyntaxNode } from "../syntax.ts";
import { conditionFinder } from "./conditions.ts";
import { boundType, typePath } from "./references.ts";

const TYPE_KINDS: Record<string, SymbolKind> = { struct: "struct", enum: "enum", protocol: "interface" };

interface Position {
  owner: string;
  /** The attributes and constraints of the enclosing extension. */
  context: SyntaxNode[];
}

export function definitions(root: SyntaxNode): Definition[] {
  const all = declaredIn(root, { owner: "", context: [] });
  const isExtension = (definition: Definition): boolean => definition.node.ofType("extension") !== undefined;
  const types = new Map(all.filter((each) => !isExtension(each)).map((each) => [qualify(each.owner, each.name), each]));
  const conditionsAt = conditionFinder(root);
  return all.flatMap((definition) => {
    // An extension is part of a type declared in this file. Of any other type, only its members are symbols.
    const kind = isExtension(definition)
      ? types.get(qualify(definition.owner, definition.name))?.kind
      : definition.kind;
    const context = [...conditionsAt(definition.node.start), ...(definition.context ?? [])];
    return kind ? [{ ...definition, kind, context }] : [];
  });
}

function declaredIn(container: SyntaxNode | undefined, position: Position): Definition[] {
  return container?.namedChildren.flatMap((node) => declaredBy(node, position)) ?? [];
}

function declaredBy(node: SyntaxNode, position: Position): Definition[] {
  const modifiers = node.ofType("modifiers");
  const header = modifiers && (modifiers.children.find((child) => child.type !== "attribute") ?? modifiers.next);
  const common = { ...position, node, header, body: node.child("body") ?? node.ofType("computed_property") };
  const named = (nameNode: SyntaxNode | undefined, kind: SymbolKind): Definition[] =>
    nameNode ? [{ ...common, name: nameNode.text.replaceAll("`", ""), kind, nameNode }] : [];
  switch (node.type) {
    case ERROR:
      return declaredIn(node, position);
    case "class_declaration":
    case "protocol_declaration":
      return typeAndMembers(common);
    case "function_declaration":
    case "protocol_function_declaration":
      return named(node.child("name"), position.owner ? "method" : "function");
    case "init_declaration":
    case "deinit_declaration":
    case "subscript_declaration":
      return [{ ...common, name: node.type.replace("_declaration", ""), kind: "method" }];
    case "typealias_declaration":
      return named(node.child("name"), "type");
    case "macro_declaration":
      return named(node.ofType("simple_identifier"), "macro");
    case "property_declaration":
    case "protocol_property_declaration":
      return properties(common);
    default:
      return [];
  }
}

type Common = Omit<Definition, "name" | "kind">;

function boundNames(pattern: SyntaxNode): SyntaxNode[] {
  return pattern.type === "simple_identifier"
    ? [pattern]
    : pattern.allOfType("pattern", "simple_identifier").flatMap(boundNames);
}

function properties(common: Common): Definition[] {
  const { node, owner } = common;
  const body = node.ofType("computed_property", "willset_didset_block", "protocol_property_requirements");
  const isStatic = node.ofType("modifiers")?.children.some((modifier) => modifier.text === "static");
  if (owner && !body && !isStatic) return [];
  const kind =
    owner && body ? "method" : node.ofType("value_binding_pattern")?.text === "let" ? "constant" : "variable";
  return node.allOfType("pattern").flatMap((pattern) =>
    boundNames(pattern).map((nameNode) => ({
      ...common,
      name: nameNode.text.replaceAll("`", ""),
      kind,
      nameNode,
      body,
      valueType: boundType(pattern),
    })),
  );
}

function typeAndMembers(common: Common): Definition[] {
  const { node, body } = common;
  const written = node.child("name");
  const names = written?.type === "user_type" ? written.allOfType("type_identifier") : written ? [written] : [];
  const nameNode = names.pop();
  if (!nameNode) return [];
  const name = nameNode.text.replace(/[\s`]/g, "");
  const owner = names.reduce((outer, part) => qualify(outer, part.text), common.owner);
  const kind = TYPE_KINDS[node.child("declaration_kind")?.text ?? ""] ?? "class";
  const bases = node
    .allOfType("inheritance_specifier")
    .map(typePath)
    .filter((base) => base !== undefined);
  const attributes = node.ofType("modifiers")?.allOfType("attribute") ?? [];
  const restrictions = [
    ...attributes,
    ...(written?.allOfType("type_arguments") ?? []),
    ...node.allOfType("type_constraints"),
  ];
  const context = [...(common.context ?? []), ...(node.ofType("extension") ? restrictions : [])];
  return [
    { ...common, name, owner, kind, nameNode, bases, fields: fieldsOf(body) },
    ...declaredIn(body, { owner: qualify(owner, name), context }),
  ];
}

function fieldsOf(body: SyntaxNode | undefined): [string, NamePath][] {
  const patterns = body?.allOfType("property_declaration").flatMap((property) => property.allOfType("pattern")) ?? [];
  return patterns.flatMap((pattern): [string, NamePath][] => {
    const type = boundType(pattern);
    return type ? [[pattern.text, type]] : [];
  });
}
