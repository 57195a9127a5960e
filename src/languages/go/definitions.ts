import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, type SyntaxNode, walk } from "../syntax.ts";
import { importPath, importSpecs } from "./cgo.ts";
import { declaredNames, specType, typePath } from "./references.ts";

const TYPE_KINDS: Record<string, SymbolKind> = { struct_type: "struct", interface_type: "interface" };
/** Directives that may stand anywhere, and so do not belong to the declaration below them. */
const FLOATING = /^\/\/go:(build|linkname)\s/;

export function definitions(root: SyntaxNode): Definition[] {
  const directives = root.allOfType("comment");
  const constraints = directives.filter((directive) => directive.text.startsWith("//go:build"));
  const links = directives.filter((directive) => directive.text.startsWith("//go:linkname"));
  const cgo = importSpecs(root).filter((spec) => importPath(spec) === "C");
  return inside(root)
    .filter(({ name }) => name !== "_")
    .map((definition) => ({
      ...definition,
      context: [
        ...constraints,
        ...links.filter((link) => definition.owner === "" && link.text.split(/\s+/)[1] === definition.name),
        ...(cgo.length > 0 && contains(definition.node, (node) => node.text === "C") ? cgo : []),
        ...(definition.context ?? []),
      ],
    }));
}

function contains(root: SyntaxNode, test: (leaf: SyntaxNode) => boolean): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= node.named && node.children.length === 0 && test(node);
    return !found;
  });
  return found;
}

/** The named children, each with the directives above it. */
function withDirectives(parent: SyntaxNode, inherited: SyntaxNode[] = []): [SyntaxNode, SyntaxNode[]][] {
  const found: [SyntaxNode, SyntaxNode[]][] = [];
  let pending: SyntaxNode[] = [];
  for (const child of parent.namedChildren) {
    if (child.type !== "comment") {
      found.push([child, [...inherited, ...pending]]);
      pending = [];
    } else if (!FLOATING.test(child.text)) pending.push(child);
  }
  return found;
}

function inside(parent: SyntaxNode): Definition[] {
  return withDirectives(parent).flatMap(([node, leading]) => {
    switch (node.type) {
      case "function_declaration":
      case "method_declaration":
        return functionOrMethod(node, leading);
      case "type_declaration":
        return withDirectives(node, leading).flatMap(([spec, directives]) => typeAndMethods(spec, directives));
      case "var_declaration":
        return withDirectives(node, leading).flatMap(([spec, directives]) => values(spec, "variable", directives));
      case "const_declaration":
        return constants(node);
      case ERROR:
        return inside(node);
      default:
        return [];
    }
  });
}

function functionOrMethod(node: SyntaxNode, leading: SyntaxNode[]): Definition[] {
  const nameNode = node.child("name");
  if (!nameNode) return [];
  const owner = typePath(node.child("receiver")?.namedChildren[0]?.child("type"))?.at(-1) ?? "";
  const kind = owner === "" ? "function" : "method";
  return [{ name: nameNode.text, owner, kind, node, nameNode, leading, body: node.child("body") }];
}

/** A spec outside a group is shown with its keyword. */
function headerOf(spec: SyntaxNode): SyntaxNode | undefined {
  return spec.parent?.children[1] === spec ? spec.parent : undefined;
}

function typeAndMethods(spec: SyntaxNode, leading: SyntaxNode[]): Definition[] {
  const nameNode = spec.child("name");
  const type = spec.child("type");
  if (!nameNode || !type) return [];
  const kind = TYPE_KINDS[type.type] ?? "type";
  const members = type.ofType("field_declaration_list")?.allOfType("field_declaration") ?? [];
  const embedded = [
    ...members.filter((member) => !member.child("name")).map((member) => member.child("type")),
    ...type.allOfType("constraint_elem").flatMap((element) => (element.children.length === 1 ? element.children : [])),
    // An alias has the methods of what it names.
    ...(spec.type === "type_alias" ? [type] : []),
  ];
  const own: Definition = {
    name: nameNode.text,
    owner: "",
    kind,
    node: spec,
    nameNode,
    leading,
    header: headerOf(spec),
    body: kind === "type" ? undefined : type.children[1],
    bases: embedded.map(typePath).filter((path) => path !== undefined),
    fields: members.flatMap(fieldTypes),
  };
  const methods = type.allOfType("method_spec").flatMap((method) => functionOrMethod(method, []));
  return [own, ...methods.map((method): Definition => ({ ...method, owner: own.name, kind: "method" }))];
}

function fieldTypes(field: SyntaxNode): [string, NamePath][] {
  const type = typePath(field.child("type"));
  if (!type) return [];
  const names = field.child("name") ? declaredNames(field).map((name) => name.text) : type.slice(-1);
  return names.map((name) => [name, type]);
}

function values(spec: SyntaxNode, kind: SymbolKind, leading: SyntaxNode[], typed: SyntaxNode = spec): Definition[] {
  return declaredNames(spec).map((nameNode, index) => ({
    name: nameNode.text,
    owner: "",
    kind,
    node: spec,
    nameNode,
    leading,
    header: headerOf(spec),
    valueType: specType(typed, index),
  }));
}

/** A constant without a value repeats the type and value above it, and `iota` is its position in the group. */
function constants(declaration: SyntaxNode): Definition[] {
  let valued: SyntaxNode | undefined;
  return declaration.allOfType("const_spec").flatMap((spec, position) => {
    if (spec.child("value") || !valued) valued = spec;
    const context = valued === spec ? [] : [...valued.childrenIn("type"), ...valued.childrenIn("value")];
    const extra = contains(valued, (leaf) => leaf.text === "iota") ? `iota ${position}` : undefined;
    return values(spec, "constant", [], valued).map((constant) => ({ ...constant, context, extra }));
  });
}
