import { qualify } from "../file-facts.ts";
import type { Definition, NamePath, SymbolKind } from "../language.ts";
import { ERROR, type SyntaxNode } from "../syntax.ts";
import { constructedType, typePath } from "./references.ts";
import { plainValue } from "./strings.ts";

const TYPE_KINDS = new Map<string, SymbolKind>([
  ["class_declaration", "class"],
  ["interface_declaration", "interface"],
  ["trait_declaration", "trait"],
  ["enum_declaration", "enum"],
]);
const BLOCKS = new Set(["compound_statement", "colon_block", "declaration_list", "enum_declaration_list", ERROR]);

interface Place {
  owner: string;
  /** `strict_types`, and the conditions under which the declaration runs. */
  context: SyntaxNode[];
  extra?: string;
}

export function definitions(root: SyntaxNode): Definition[] {
  const context = root.allOfType("declare_statement").flatMap((node) => node.allOfType("declare_directive"));
  return root.children.flatMap((node) => declaredBy(node, { owner: "", context }));
}

function declaredBy(node: SyntaxNode | undefined, place: Place): Definition[] {
  if (!node) return [];
  if (BLOCKS.has(node.type)) return node.children.flatMap((child) => declaredBy(child, place));
  if (node.type === "if_statement") return insideConditional(node, place);
  if (node.type === "namespace_definition") return namespace(node, place);
  if (node.type === "expression_statement") return assigned(node, place);
  if (node.type === "const_declaration") {
    return node.allOfType("const_element").map(({ children: [nameNode] }) => {
      return { ...place, name: nameNode?.text ?? "", kind: "constant", node, nameNode };
    });
  }
  const nameNode = node.child("name");
  if (!nameNode) return [];
  const body = node.child("body");
  const common = { ...place, name: nameNode.text, node, nameNode, body, header: node.child("attributes")?.next };
  if (node.type === "function_definition") return [{ ...common, kind: "function" }];
  if (node.type === "method_declaration") return [{ ...common, kind: "method" }];
  if (node.type === "enum_case") return [{ ...common, kind: "constant" }];
  const kind = TYPE_KINDS.get(node.type);
  if (!kind) return [];
  const members = declaredBy(body, { ...place, owner: qualify(place.owner, common.name) });
  return [{ ...common, kind, bases: basesOf(node), fields: body && fieldsOf(body) }, ...members];
}

/** A branch and the `else` after it have the same conditions, so `extra` says which of them hold. */
function insideConditional(node: SyntaxNode, place: Place): Definition[] {
  let { context } = place;
  return [node, ...node.childrenIn("alternative")].flatMap((clause, failed) => {
    const conditions = clause.childrenIn("condition");
    context = [...context, ...conditions];
    const extra = `${place.extra ?? ""}${"-".repeat(failed)}${"+".repeat(conditions.length)}`;
    return declaredBy(clause.child("body"), { ...place, context, extra });
  });
}

function namespace(node: SyntaxNode, place: Place): Definition[] {
  const body = node.child("body");
  const names = node.child("name")?.allOfType("name") ?? [];
  const nameNode = names.pop();
  if (!body || !nameNode) return declaredBy(body, place);
  const owner = names.map((name) => name.text).join(".");
  const members = declaredBy(body, { ...place, owner: qualify(owner, nameNode.text) });
  return [{ ...place, name: nameNode.text, owner, kind: "module", node, nameNode, body }, ...members];
}

/** `$limit = 1;` and `define("LIMIT", 1);`, which are global in any namespace. */
function assigned(node: SyntaxNode, place: Place): Definition[] {
  const expression = node.children[0];
  const variable = expression?.type.endsWith("assignment_expression") ? expression.child("left") : undefined;
  if (variable?.type === "variable_name") {
    const valueType = constructedType(expression?.child("right"));
    return [{ ...place, name: variable.text, owner: "", kind: "variable", node, nameNode: variable, valueType }];
  }
  if (!/^\\?define$/i.test(expression?.child("function")?.text ?? "")) return [];
  const nameNode = expression?.child("arguments")?.ofType("argument")?.children[0];
  const name = plainValue(nameNode) ?? "";
  return /^[\p{L}\w]+$/u.test(name) ? [{ ...place, name, owner: "", kind: "constant", node, nameNode }] : [];
}

function basesOf(type: SyntaxNode): NamePath[] {
  const traits = type.child("body")?.allOfType("use_declaration") ?? [];
  return [...type.allOfType("base_clause", "class_interface_clause"), ...traits]
    .flatMap((clause) => clause.namedChildren.map(typePath))
    .filter((path) => path !== undefined);
}

/** Typed properties, and those that a constructor's parameters declare. */
function fieldsOf(body: SyntaxNode): [string, NamePath][] {
  const promoted = body.children.flatMap(
    (node) => node.child("parameters")?.allOfType("property_promotion_parameter") ?? [],
  );
  return [...body.allOfType("property_declaration"), ...promoted].flatMap((property) => {
    const path = typePath(property.child("type"));
    const names = [property, ...property.allOfType("property_element")].flatMap((node) => node.childrenIn("name"));
    return path ? names.map((name): [string, NamePath] => [name.text.slice(1), path]) : [];
  });
}
