import type { ImportDeclaration } from "../language.ts";
import { packageImport } from "../shared/package-folders.ts";
import { type SyntaxNode, walk } from "../syntax.ts";

interface Selection {
  /** Ends in `*` or `given` for a wildcard. */
  names: string[];
  alias?: string;
}

/** One entry for each thing that an import takes, in the syntax of either Scala 2 or Scala 3. */
export function selectionsOf(declaration: SyntaxNode): Selection[] {
  const clauses: SyntaxNode[][] = [[]];
  for (const child of declaration.children) {
    if (child.type === ",") clauses.push([]);
    else if (child.named) clauses.at(-1)?.push(child);
  }
  return clauses.flatMap((clause) => {
    const last = clause.pop();
    const prefix = clause.map((name) => name.text);
    const selectors = last?.type === "namespace_selectors" ? last.namedChildren : last ? [last] : [];
    return selectors.map((selector) => {
      const name = (selector.child("name") ?? selector).text.replace(/\s+/g, "");
      return { names: [...prefix, name === "_" ? "*" : name], alias: selector.child("alias")?.text };
    });
  });
}

export function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  walk(root, (node) => {
    if (node.type !== "import_declaration") return true;
    for (const { names, alias } of selectionsOf(node)) {
      const last = names.at(-1);
      if (last === "*" || last === "given") found.push(packageImport(node, names.slice(0, -1), undefined));
      else if (alias !== "_") found.push(packageImport(node, names, alias ?? last));
    }
    return false;
  });
  // `import Cart._` opens an object that is already in scope.
  return found.map((entry) => (/^\p{Lu}[^.]*$/u.test(entry.module) ? { ...entry, module: "" } : entry));
}
