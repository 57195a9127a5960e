import { baseNameOf, folderOf, foldersAbove, joinPath } from "../../model/paths.ts";
import type { ImportDeclaration, ModulePlace, ModuleSystem, Project } from "../language.ts";
import { type SyntaxNode, walk } from "../syntax.ts";

const HOLDS_STATEMENTS = /^(module|block|ERROR)$|_(statement|clause|definition)$/;

export function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  walk(root, (node) => {
    if (node.type === "import_statement")
      found.push(...node.childrenIn("name").flatMap((name) => importedModule(node, name)));
    else if (node.type === "import_from_statement") found.push(...importedNames(node));
    return node.named && HOLDS_STATEMENTS.test(node.type);
  });
  return found;
}

function dotted(name: SyntaxNode | undefined): string {
  return (name?.text ?? "").replace(/[\s\\]/g, "");
}

function importedModule(node: SyntaxNode, name: SyntaxNode): ImportDeclaration[] {
  const alias = name.child("alias");
  if (alias) return [{ node, module: dotted(name.child("name")), path: [], local: alias.text }];
  // `import a.b` binds only `a`.
  const module = dotted(name);
  const top = module.split(".")[0] as string;
  return [{ node, module: top, path: [], local: top }, ...(top === module ? [] : [{ node, module, path: [] }])];
}

function isInsideSymbol({ parent }: SyntaxNode): boolean {
  return parent !== undefined && (parent.type.endsWith("_definition") || isInsideSymbol(parent));
}

function importedNames(statement: SyntaxNode): ImportDeclaration[] {
  const source = statement.child("module_name");
  const module = dotted(source);
  // An import inside a symbol is part of its fingerprint, so its names must stay references that a rename can follow.
  const node = source && isInsideSymbol(statement) ? source : statement;
  if (statement.ofType("wildcard_import")) return [{ node, module, path: [], all: true }];
  return statement.childrenIn("name").map((name) => {
    const original = dotted(name.child("name") ?? name);
    return { node, module, path: [original], local: name.child("alias")?.text ?? original };
  });
}

/** A package without `__init__.py` is still given that file's path, so that its submodules can be found. */
function moduleAt(path: string, project: Project): ModulePlace[] {
  const packageFile = joinPath(path, "__init__.py");
  const file = [packageFile, `${path}.py`, `${packageFile}i`, `${path}.pyi`].find((candidate) =>
    project.has(candidate),
  );
  if (file) return [{ file }];
  return project.filesIn(path).some((candidate) => candidate.endsWith(".py")) ? [{ file: packageFile }] : [];
}

/** The folders that may be on `sys.path`: those above the file that are not packages, then those that hold a top-level package. */
function searchPath(file: string, project: Project): string[] {
  const isPackage = (folder: string): boolean => project.has(joinPath(folder, "__init__.py"));
  const packageParents = project.memo("python:roots", () => {
    const parents = project.filesNamed("__init__.py").map((path) => folderOf(folderOf(path)));
    // Fixtures deep in a test folder must not capture imports of libraries with the same name.
    return [...new Set(parents)].filter(
      (folder) => !foldersAbove(`${folder}/_`).some(isPackage) && !/(^|\/)tests?(\/|$)/.test(folder),
    );
  });
  const above = foldersAbove(file).filter((folder) => folder === "" || !isPackage(folder));
  return [...above.flatMap((folder) => [folder, joinPath(folder, "src")]), ...packageParents];
}

export const modules: ModuleSystem = {
  exact: true,
  resolve(module, { file }, project) {
    const dots = module.length - module.replace(/^\.+/, "").length;
    const path = module.slice(dots).replaceAll(".", "/");
    if (dots > 0) return moduleAt(joinPath(folderOf(file), "../".repeat(dots - 1), path), project);
    for (const folder of project.memo(`python:path:${folderOf(file)}`, () => searchPath(file, project))) {
      const found = moduleAt(joinPath(folder, path), project);
      if (found.length > 0 && found[0]?.file !== file) return found;
    }
    return [];
  },
  child: ({ file }, name, project) =>
    baseNameOf(file).startsWith("__init__.") ? moduleAt(joinPath(folderOf(file), name), project) : [],
};
