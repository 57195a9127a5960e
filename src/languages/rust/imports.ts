import { derived } from "../../model/memo.ts";
import type { ImportDeclaration } from "../language.ts";
import { SyntaxNode, walk } from "../syntax.ts";
import { attributeName, isStandardMacro, withAttributes } from "./attributes.ts";
import { usePaths } from "./use-trees.ts";

/**
 * A `use` is a path from the file's own scope. The three kinds of `module` are `a` for `mod a;`, `./a.rs` for a
 * module with a `path` attribute, and `a!` for a macro that is in scope without any import.
 */
export function imports(root: SyntaxNode): ImportDeclaration[] {
  const uses: ImportDeclaration[] = [];
  const modules: ImportDeclaration[] = [];
  const macros = new Set<string>();
  walk(root, (node) => {
    if (node.type === "use_declaration" || node.type === "extern_crate_declaration") uses.push(...usedNames(node));
    else if (node.type === "mod_item" && !node.child("body")) modules.push(declaredModule(node));
    else if (node.type === "macro_invocation" && node.children[0]?.type === "identifier" && !isStandardMacro(node))
      macros.add(node.children[0].text);
    return node.type !== "macro_definition";
  });
  const wholeFile = new SyntaxNode(root.source, "", false, "", root.end, root.end, root);
  const inScope = [...macros].map((name) => ({
    node: wholeFile,
    module: `${name}!`,
    path: [name],
    local: name,
    private: true,
  }));
  // In `mod parse; pub use parse::parse;` the first to bind a name wins, and callers mean the function.
  return [...uses, ...modules, ...inScope];
}

function usedNames(item: SyntaxNode): ImportDeclaration[] {
  // A `use` inside a symbol is part of its fingerprint, so its names must stay references that a rename can follow.
  const node = item.parent?.type === "source_file" ? item : (item.ofType("use", "extern") ?? item);
  return usePaths(item).map(({ segments, alias }) => {
    const names = segments.map((segment) => segment.text).filter((name) => name !== "::");
    const all = names.at(-1) === "*";
    const local = alias?.text ?? names.at(-1);
    const ancestors = names.lastIndexOf("super") + 1;
    const path = all ? names.slice(0, -1) : names;
    if (ancestors > 1) path.splice(0, ancestors, names.filter((name) => name === "super").join("::"));
    return { node, module: "", path, ...(all ? { all } : local === "_" ? {} : { local }) };
  });
}

function declaredModule(node: SyntaxNode): ImportDeclaration {
  const local = node.child("name")?.text ?? "";
  const items = node.parent?.children ?? [];
  const attributes = derived(items, "attributes", () => new Map(withAttributes(items))).get(node) ?? [];
  const path = attributes.find((attribute) => attributeName(attribute) === "path");
  const file = path?.ofType("attribute")?.ofType("string_literal")?.text.slice(1, -1);
  return { node, module: file ? `./${file}` : local, path: [], local };
}
