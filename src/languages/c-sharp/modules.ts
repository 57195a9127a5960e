import type { ImportDeclaration, ModuleSystem } from "../language.ts";
import { namePathOf } from "../references.ts";
import { curlyReferences } from "../shared/curly/references.ts";
import { fileEndingIn } from "../shared/path-suffix.ts";
import type { SyntaxNode } from "../syntax.ts";

export function imports(list: SyntaxNode): ImportDeclaration[] {
  return list.children.flatMap((node): ImportDeclaration[] => {
    if (node.type === "namespace_declaration") return imports(node.child("body") as SyntaxNode);
    const keyword = node.type === "declaration" ? node.ofType("using") : undefined;
    const path = keyword && namePathOf(node.children.at(-2), curlyReferences);
    if (!path) return [];
    const module = path.join(".");
    const type = path.slice(-1);
    if (node.ofType("static")) return [{ node, module, path: type, all: true, private: true }];
    if (!node.ofType("=")) return [{ node, module, path: [], private: true }];
    // `using var cart = open;` is a statement.
    return keyword.next?.next?.type === "="
      ? [{ node, module, path: type, local: keyword.next.text, private: true }]
      : [];
  });
}

/** A namespace is no file. A type is found where its file and folder are named after it and its namespace. */
export const modules: ModuleSystem = {
  exact: false,
  resolve: (module, { file }, project) => fileEndingIn(`${module.split(".").slice(-2).join("/")}.cs`, file, project),
};
