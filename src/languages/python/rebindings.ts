import type { NamePath, Rebinding } from "../language.ts";
import { namePathOf } from "../references.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import { holdsStatements } from "./indentation.ts";
import { references } from "./references.ts";
import { plainValue } from "./strings.ts";

const ALTERING_METHODS = new Set(
  "add append clear discard extend insert pop popitem remove reverse setdefault sort update".split(" "),
);

export function rebindings(scope: SyntaxNode, owner: NamePath = []): Rebinding[] {
  const found: Rebinding[] = [];
  // In a class's body a plain name is a member, and a dotted one starts outside.
  const add = (each: Rebinding): void => {
    if (each.path.length > 0) found.push(each.path.length === 1 ? { ...each, path: [...owner, ...each.path] } : each);
  };
  walk(scope, (node) => {
    if (node.type === "function_definition") return false;
    const body = node.type === "class_definition" ? node.child("body") : undefined;
    if (body) {
      for (const each of rebindings(body, [...owner, node.child("name")?.text ?? ""])) found.push(each);
      return false;
    }
    for (const [path, part] of targetsOf(node)) add({ path, node: part });
    for (const container of alteredBy(node)) add({ path: pathOf(container), node, alters: true });
    return node.type === "assignment" || holdsStatements(node.type);
  });
  return found;
}

function pathOf(node: SyntaxNode | undefined): NamePath {
  return namePathOf(node, references) ?? [];
}

function alteredBy(node: SyntaxNode): SyntaxNode[] {
  const callee = node.type === "call" ? node.child("function") : undefined;
  if (callee)
    return ALTERING_METHODS.has(callee.child("attribute")?.text ?? "")
      ? callee.childrenIn("object").map(containerOf)
      : [];
  const targets =
    node.type === "delete_statement" ? node.children : node.type.endsWith("assignment") ? node.childrenIn("left") : [];
  return targets.filter(({ type }) => type === "subscript").map(containerOf);
}

/** `table`, for `table[a][b]`. */
function containerOf(node: SyntaxNode): SyntaxNode {
  const inner = node.type === "subscript" ? node.child("value") : undefined;
  return inner ? containerOf(inner) : node;
}

/** The names that a statement binds, each with the part of it that does so. */
function targetsOf(node: SyntaxNode): [path: NamePath, part: SyntaxNode][] {
  switch (node.type) {
    case "assignment":
    case "augmented_assignment":
      return node.child("right") ? [[pathOf(node.child("left")), node]] : [];
    case "import_statement":
    case "import_from_statement":
      return node.childrenIn("name").map((name) => [[(name.child("alias") ?? name.children[0] ?? name).text], name]);
    case "delete_statement":
      // `del helper` only tidies a module's names.
      return node.allOfType("attribute").map((member) => [pathOf(member), node]);
    case "call": {
      if (node.child("function")?.text !== "setattr") return [];
      const [object, key] = node.child("arguments")?.namedChildren ?? [];
      const [path, name] = [pathOf(object), key && plainValue(key)];
      return path.length > 0 && name !== undefined ? [[[...path, name], node]] : [];
    }
    default:
      return [];
  }
}
