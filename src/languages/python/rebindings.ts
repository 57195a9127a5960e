import type { NamePath, Rebinding } from "../language.ts";
import { namePathOf } from "../references.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import { holdsStatements } from "./indentation.ts";
import { references } from "./references.ts";
import { plainValue } from "./strings.ts";

export function rebindings(scope: SyntaxNode, owner: NamePath = []): Rebinding[] {
  const found: Rebinding[] = [];
  walk(scope, (node) => {
    if (node.type === "function_definition") return false;
    const body = node.type === "class_definition" ? node.child("body") : undefined;
    if (body) {
      for (const each of rebindings(body, [...owner, node.child("name")?.text ?? ""])) found.push(each);
      return false;
    }
    for (const [path, part] of targetsOf(node)) {
      // In a class's body a plain name is a member, and a dotted one starts outside.
      if (path.length > 0) found.push({ path: path.length === 1 ? [...owner, ...path] : path, node: part });
    }
    return node.type === "assignment" || holdsStatements(node.type);
  });
  return found;
}

function pathOf(node: SyntaxNode | undefined): NamePath {
  return namePathOf(node, references) ?? [];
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
