import { folderOf, joinPath } from "../../model/paths.ts";
import type { ImportDeclaration, ModuleSystem } from "../language.ts";
import { directivesOf } from "../shared/curly/conditions.ts";
import { directiveName } from "../shared/curly/pieces.ts";
import { fileEndingIn } from "../shared/path-suffix.ts";
import type { SyntaxNode } from "../syntax.ts";

export function imports(root: SyntaxNode): ImportDeclaration[] {
  return directivesOf(root).flatMap((node) => {
    const header = directiveName(node) === "include" ? node.ofType("string_literal", "header_name") : undefined;
    return header ? [{ node, module: header.text.slice(1, -1), path: [], all: true }] : [];
  });
}

export const modules: ModuleSystem = {
  exact: false,
  resolve(header, { file }, project) {
    const beside = joinPath(folderOf(file), header);
    return beside !== file && project.has(beside) ? [{ file: beside }] : fileEndingIn(header, file, project);
  },
};
