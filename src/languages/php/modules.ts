import { derived } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import type { ImportDeclaration, ModuleSystem } from "../language.ts";
import { fileEndingIn } from "../shared/path-suffix.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import { plainValue } from "./strings.ts";

interface Use {
  /** "function", "const", or "" for a class. */
  kind: string;
  names: string[];
  local: string;
}

export function importedBy(declaration: SyntaxNode): Use[] {
  const prefix = declaration.ofType("namespace_name")?.text ?? "";
  const clauses = (declaration.child("body") ?? declaration).allOfType("namespace_use_clause");
  return clauses.map((clause) => {
    const names = `${prefix}\\${clause.namedChildren[0]?.text ?? ""}`.split(/[\\\s]+/).filter(Boolean);
    // Outside a group, the grammar puts the keyword of the whole statement into its first clause.
    const kind = declaration.child("type") ?? (prefix ? clause : clauses[0])?.child("type");
    return { kind: kind?.text.toLowerCase() ?? "", names, local: clause.child("alias")?.text ?? names.at(-1) ?? "" };
  });
}

/** The path of `require "a.php"` or `require __DIR__ . "/a.php"`. */
function requiredPath(expression: SyntaxNode | undefined): string | undefined {
  if (expression?.type === "parenthesized_expression") return requiredPath(expression.children[1]);
  if (expression?.type !== "binary_expression") return plainValue(expression);
  const path = plainValue(expression.child("right"))?.replace(/^\//, "");
  const isBeside = /^(?:__DIR__|dirname\(\s*__FILE__\s*\))$/.test(expression.child("left")?.text ?? "");
  return path && isBeside ? `./${path}` : path;
}

export function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  walk(root, (node) => {
    if (node.type === "namespace_use_declaration") {
      for (const { names, local } of importedBy(node)) {
        found.push({ node, module: names.join("\\"), path: names.slice(-1), local, private: true });
      }
    } else if (/^(?:require|include)(?:_once)?_expression$/.test(node.type)) {
      const module = requiredPath(node.children[1]);
      // Only the keyword is skipped, since the path may use constants.
      if (module) found.push({ node: node.children[0] as SyntaxNode, module, path: [], all: true });
    }
  });
  return found;
}

export const modules: ModuleSystem = {
  exact: false,
  resolve(module, { file }, project) {
    if (/[./]/.test(module)) {
      const beside = joinPath(folderOf(file), module);
      return project.has(beside) ? [{ file: beside }] : fileEndingIn(module, file, project);
    }
    // An autoloader maps a namespace to a folder of any name, so the file has to say which one it is in.
    const names = module.split("\\");
    const namespace = names.slice(0, -1).join("\\");
    const namesakes = project.filesNamed(`${names.at(-1)}.php`);
    const byNamespace = derived(namesakes, "by namespace", () =>
      groupBy(namesakes, (each) => namespaceOf(project.read(each))),
    );
    return (byNamespace.get(namespace) ?? []).map((each) => ({ file: each }));
  },
};

function namespaceOf(source: string | undefined): string {
  return /^(?:<\?php)?[ \t]*namespace\s+([^\s;{]+)/im.exec(source ?? "")?.[1] ?? "";
}
