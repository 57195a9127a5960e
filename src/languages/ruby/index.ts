import { folderOf, joinPath } from "../../model/paths.ts";
import type { ImportDeclaration, Language, ModuleSystem } from "../language.ts";
import { fileEndingIn } from "../shared/path-suffix.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { references } from "./references.ts";

function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  walk(root, (node) => {
    const method = node.type === "call" && !node.child("receiver") ? (node.child("method")?.text ?? "") : "";
    if (!/^(require|require_relative|load|autoload)$/.test(method)) return;
    const path = node.child("arguments")?.ofType("string");
    const text = path?.ofType("interpolation") ? undefined : path?.ofType("string_content")?.text;
    if (text) found.push({ node, module: method === "require_relative" ? `./${text}` : text, path: [], all: true });
  });
  return found;
}

const modules: ModuleSystem = {
  exact: false,
  resolve(module, from, project) {
    const path = /\.(rb|rake)$/.test(module) ? module : `${module}.rb`;
    if (path.startsWith(".")) {
      const file = joinPath(folderOf(from.file), path);
      return project.has(file) ? [{ file }] : [];
    }
    // Only folders that are usually on the load path, so that `require "json"` does not find any json.rb.
    const roots = path.includes("/") ? ["lib/", ""] : ["lib/", "spec/", "test/"];
    return roots.map((root) => fileEndingIn(root + path, from.file, project)).find((found) => found.length > 0) ?? [];
  },
};

export const ruby: Language = {
  id: "ruby",
  extensions: [".rb", ".rake", ".gemspec", ".ru", ".rbi"],
  grammar: {
    name: "ruby",
    comments: new Set(["comment"]),
    directive: /^#\s*(?:frozen_string_literal|(?:en)?coding):\s*[\w-]+\s*$/,
  },
  definitions,
  imports,
  format,
  references,
  modules,
};
