import { remembered } from "../../model/memo.ts";
import { baseNameOf, folderOf, foldersAbove, joinPath } from "../../model/paths.ts";
import type { ImportDeclaration, ModulePlace, ModuleSystem, Project } from "../language.ts";
import { ERROR, type SyntaxNode, walk } from "../syntax.ts";
import { holdsStatements } from "./indentation.ts";

export function imports(root: SyntaxNode): ImportDeclaration[] {
  const found: ImportDeclaration[] = [];
  let keyword = -1;
  walk(root, (node) => {
    // Most of a file holds no import, and its text says so more quickly than its tree.
    if (keyword < node.start) keyword = (root.source.indexOf("import", node.start) + 1 || Infinity) - 1;
    if (keyword >= node.end) return false;
    if (node.type === "import_statement")
      found.push(...node.childrenIn("name").flatMap((name) => importedModule(node, name)));
    else if (node.type === "import_from_statement") found.push(...importedNames(node));
    return node.named && (node.type === ERROR || holdsStatements(node.type));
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

function isPackage(folder: string, project: Project): boolean {
  return project.has(joinPath(folder, "__init__.py"));
}

/** The folders above a file that may be on `sys.path`: those that are not packages. */
function ownRoots(file: string, project: Project): string[] {
  return foldersAbove(file)
    .filter((folder) => folder === "" || !isPackage(folder, project))
    .flatMap((folder) => [folder, joinPath(folder, "src")]);
}

/** The folders that hold a top-level package, by the paths of the modules below them. A monorepo can have thousands. */
function rootsByModule(project: Project): Map<string, string[]> {
  const parents = project.filesNamed("__init__.py").map((path) => folderOf(folderOf(path)));
  // Fixtures deep in a test folder must not capture imports of libraries with the same name.
  const roots = [...new Set(parents)].filter(
    (folder) =>
      !foldersAbove(`${folder}/_`).some((above) => isPackage(above, project)) && !/(^|\/)tests?(\/|$)/.test(folder),
  );
  const modulesBelow = new Map(roots.map((root) => [root, new Set<string>()]));
  for (const file of project.paths()) {
    if (!/\.pyi?$/.test(file)) continue;
    for (const root of foldersAbove(file)) {
      const below = file.slice(root === "" ? 0 : root.length + 1);
      modulesBelow
        .get(root)
        ?.add(below.replace(/\.pyi?$/, ""))
        .add(folderOf(below));
    }
  }
  const byModule = new Map<string, string[]>();
  for (const [root, paths] of modulesBelow) for (const path of paths) remembered(byModule, path, () => []).push(root);
  return byModule;
}

function firstModuleAt(
  path: string,
  roots: readonly string[],
  importer: string,
  project: Project,
): ModulePlace[] | undefined {
  for (const root of roots) {
    const found = moduleAt(joinPath(root, path), project);
    if (found.length > 0 && found[0]?.file !== importer) return found;
  }
  return undefined;
}

/** For each folder, the modules and folders in it. */
function namesByFolder(project: Project): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  for (const file of project.paths()) {
    if (!/\.pyi?$/.test(file)) continue;
    for (let path = file.replace(/\.pyi?$/, ""); path !== ""; path = folderOf(path))
      remembered(names, folderOf(path), () => new Set()).add(baseNameOf(path));
  }
  return names;
}

function isPackageFile(file: string): boolean {
  return baseNameOf(file).startsWith("__init__.");
}

export const modules: ModuleSystem = {
  exact: true,
  resolve(module, { file }, project) {
    const dots = module.length - module.replace(/^\.+/, "").length;
    const path = module.slice(dots).replaceAll(".", "/");
    if (dots > 0) return moduleAt(joinPath(folderOf(file), "../".repeat(dots - 1), path), project);
    const near = project.memo(`python:path:${folderOf(file)}`, () => ownRoots(file, project));
    const far = (): string[] => project.memo("python:roots", () => rootsByModule(project)).get(joinPath(path)) ?? [];
    return firstModuleAt(path, near, file, project) ?? firstModuleAt(path, far(), file, project) ?? [];
  },
  child: ({ file }, name, project) => (isPackageFile(file) ? moduleAt(joinPath(folderOf(file), name), project) : []),
  childNames: ({ file }, project) =>
    isPackageFile(file) ? (project.memo("python:names", () => namesByFolder(project)).get(folderOf(file)) ?? []) : [],
};
