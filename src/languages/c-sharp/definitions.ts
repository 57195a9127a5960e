import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { conditionFinder, directivesOf } from "../shared/curly/conditions.ts";
import { declaredName, named, typeHead } from "../shared/curly/declared-names.ts";
import { enumerators } from "../shared/curly/enumerators.ts";
import { NAMES, splitAtCommas, words } from "../shared/curly/pieces.ts";
import { typeBefore, typePath } from "../shared/curly/references.ts";
import type { SyntaxNode } from "../syntax.ts";
import { typeKeyword } from "./dialect.ts";

const ENDS_HEAD = words("= => : ; block");

interface Place {
  owner: string;
  conditionsOf(node: SyntaxNode): SyntaxNode[];
  /** Present inside a type, and filled while its members are read. */
  fields?: [string, NamePath][];
}

export function definitions(root: SyntaxNode): Definition[] {
  return membersOf(root, { owner: "", conditionsOf: conditionFinder(directivesOf(root)) });
}

function membersOf(list: SyntaxNode, place: Place): Definition[] {
  return list.children.flatMap((node) => {
    if (!node.type.endsWith("declaration")) return [];
    if (node.type === "namespace_declaration") return namespace(node, place);
    const keyword = node.child("keyword") ?? node.children[typeKeyword(headOf(node.children))];
    return keyword ? type(node, keyword, place) : member(node, place);
  });
}

function headOf(nodes: readonly SyntaxNode[]): readonly SyntaxNode[] {
  const end = nodes.findIndex((node) => ENDS_HEAD.has(node.type) || node.text === "where");
  return end === -1 ? nodes : nodes.slice(0, end);
}

function described(node: SyntaxNode, place: Place): Pick<Definition, "node" | "context" | "header" | "body"> {
  const header = node.children.find(({ type }) => type !== "brackets" && type !== "directive");
  return { node, context: place.conditionsOf(node), header, body: node.ofType("block", "=>") };
}

function namespace(node: SyntaxNode, place: Place): Definition[] {
  const title = node.children.find((child) => NAMES.has(child.type));
  if (!title) return [];
  const name = named(declaredName(title), place.owner);
  const members = membersOf(node.child("body") as SyntaxNode, { ...place, owner: qualify(name.owner, name.name) });
  return [{ ...name, ...described(node, place), kind: "module" }, ...members];
}

function type(node: SyntaxNode, keyword: SyntaxNode, place: Place): Definition[] {
  const title = keyword.next;
  if (!title || !(NAMES.has(title.type) || title.type === "declarator")) return [];
  const name = named(declaredName(title), place.owner);
  const owner = qualify(name.owner, name.name);
  const kind = keyword.text === "record" ? "class" : (keyword.type as SymbolKind);
  const parameters = title.ofType("parameters")?.children ?? [];
  const fields = parameters.flatMap((_, index) => fieldAt(parameters, index));
  const body = node.child("body");
  const members = !body
    ? []
    : kind === "enum"
      ? enumerators(body, owner, place.conditionsOf)
      : membersOf(body, { ...place, owner, fields });
  return [{ ...name, ...described(node, place), kind, bases: typeHead(node).bases, fields }, ...members];
}

function fieldAt(nodes: readonly SyntaxNode[], index: number): [string, NamePath][] {
  const name = nodes[index];
  const path = name?.type === "identifier" ? typePath(typeBefore(nodes, index)) : undefined;
  return name && path ? [[name.text, path]] : [];
}

/** The bodies in which a `static readonly` field with no value gets one. */
function staticConstructors(field: SyntaxNode): SyntaxNode[] {
  return (field.parent?.children ?? []).flatMap((sibling) => {
    const declarator = sibling.ofType("declarator");
    return declarator?.previous?.type === "static"
      ? sibling.children.filter(({ start }) => start > declarator.start)
      : [];
  });
}

function member(node: SyntaxNode, place: Place): Definition[] {
  const { owner, fields } = place;
  const head = headOf(node.children);
  const common = described(node, place);
  const hasCode = ENDS_HEAD.has(common.body?.type ?? "") && node.children[head.length]?.type !== "=";
  const method = head.findLast(({ type }) => type === "declarator");
  if (method) {
    // The interface of `IShape.Area` is not its owner.
    const name = named({ ...declaredName(method), qualifier: "" }, owner);
    if (head.some(({ type }) => type === "delegate")) return [{ ...name, ...common, kind: "type" }];
    if (fields) return [{ ...name, ...common, kind: "method" }];
    // Among top-level statements, only a local function declares something.
    return hasCode && head.length > 1 ? [{ ...name, ...common, kind: "function" }] : [];
  }
  if (!fields) return [];
  if (head.some(({ type }) => type === "this")) return [{ name: "this[]", owner, ...common, kind: "method" }];

  const titles = (hasCode ? [head] : splitAtCommas(node.children).map(headOf)).map((part) => part.at(-1));
  const valueType = titles[0] && typePath(typeBefore(head, head.indexOf(titles[0])));
  const isConstant = node.ofType("const") ?? (node.ofType("static") && node.ofType("readonly"));
  const context =
    isConstant && !node.ofType("=") ? [...place.conditionsOf(node), ...staticConstructors(node)] : common.context;
  return titles.flatMap((title): Definition[] => {
    if (!title || !NAMES.has(title.type)) return [];
    const name = named({ ...declaredName(title), qualifier: "" }, owner);
    if (valueType) fields.push([name.name, valueType]);
    if (hasCode) return [{ ...name, ...common, kind: "method", valueType }];
    return isConstant ? [{ ...name, ...common, context, body: undefined, kind: "constant", valueType }] : [];
  });
}
