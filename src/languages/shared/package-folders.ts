import { derived, remembered } from "../../model/memo.ts";
import { folderOf, foldersAbove, joinPath } from "../../model/paths.ts";
import type { ImportDeclaration, ModulePlace, ModuleSystem, Project } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import { placesIn, sourcesIn } from "./folder-sources.ts";
import { fileEndingIn } from "./path-suffix.ts";

/** The imports of Kotlin and Scala, whose packages usually match folders and whose files may declare anything. */

const WILDCARD = "*";

/** `names` is the whole dotted name. With no `local`, everything below it is imported. */
export function packageImport(node: SyntaxNode, names: string[], local: string | undefined): ImportDeclaration {
  const firstType = names.findIndex((name) => /^\p{Lu}/u.test(name));
  const binding = { node, private: true, ...(local === undefined ? { all: true } : { local }) };
  if (firstType < 0 && local === undefined) return { ...binding, module: [...names, WILDCARD].join("."), path: [] };
  const declared = firstType < 0 ? names.length - 1 : firstType;
  return { ...binding, module: names.slice(0, declared + 1).join("."), path: names.slice(declared) };
}

/** `keywords` are the alternatives of a pattern for the words that declare a name. */
export function packageModules(extension: string, keywords: string): ModuleSystem {
  const declaration = new RegExp(`^(?:\\S.*? )??(?:${keywords}) +(?:<.*?> *)?(?:[\\w<>?, ]+\\.)?(\\w+)`, "gm");
  const declarersOf = (name: string, files: readonly string[], project: Project): string[] | undefined =>
    derived(files, "by declared name", () => {
      const byName = new Map<string | undefined, string[]>();
      for (const file of files)
        for (const declared of new Set([...(project.read(file) ?? "").matchAll(declaration)].map((match) => match[1])))
          remembered(byName, declared, () => []).push(file);
      return byName;
    }).get(name);

  /** A source root is some folder above the importer, and may leave out the start of the package's name. */
  function packageFiles(names: string[], from: ModulePlace, project: Project): readonly string[] {
    const ownRoot = /^\s*package\s+(\w+)/m.exec(project.read(from.file) ?? "")?.[1];
    const tails = names.map((_, index) => names.slice(index).join("/")).slice(0, names[0] === ownRoot ? undefined : 1);
    const roots = foldersAbove(from.file).flatMap((root) => [root, root.replace(/(^|\/)test(?=\/|$)/, "$1main")]);
    const folders = tails.flatMap((tail) => roots.map((root) => joinPath(root, tail)));
    return folders.map((folder) => sourcesIn(folder, extension, project)).find((files) => files.length > 0) ?? [];
  }

  return {
    exact: false,
    resolve(module, from, project) {
      const names = module.split(".");
      const exact = fileEndingIn(names.join("/") + extension, from.file, project);
      if (exact.length > 0) return exact;
      const name = names.pop() ?? "";
      const files = project.memo(`package:${from.file}:${names.join(".")}`, () => packageFiles(names, from, project));
      const [first] = files;
      if (first === undefined) return [];
      if (name === WILDCARD && folderOf(first) !== folderOf(from.file))
        return placesIn(folderOf(first), extension, project);
      return (name === WILDCARD ? files : (declarersOf(name, files, project) ?? []))
        .filter((file) => file !== from.file)
        .map((file) => ({ file }));
    },
    siblings: (file, project) => sourcesIn(folderOf(file), extension, project),
  };
}
