import { remembered } from "../../model/memo.ts";
import { baseNameOf, folderOf, foldersAbove, joinPath } from "../../model/paths.ts";
import type { ModulePlace, ModuleSystem, Project } from "../language.ts";
import { crateNamed, manifestOf } from "./cargo.ts";

const OWNS_ITS_FOLDER = /(^|\/)(mod|lib|main)\.rs$/;
const CRATE_ROOT = /(^|\/)(lib|main)\.rs$/;
const MACRO_MODULE = /#\[macro_use\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;/g;

function modulesDeclaredIn(file: string, project: Project): Set<string> {
  return project.memo(
    `rust:modules:${file}`,
    () =>
      new Set(
        [...(project.read(file) ?? "").matchAll(/\bmod\s+(?:r#)?([\p{L}\w]+)\s*;/gu)].map(
          (match) => match[1] as string,
        ),
      ),
  );
}

function declarersIn(folder: string, name: string, project: Project): string[] {
  const byName = project.memo(`rust:declarers:${folder}`, () => {
    const declarers = new Map<string, string[]>();
    for (const file of project.filesIn(folder).filter((each) => each.endsWith(".rs")))
      for (const declared of modulesDeclaredIn(file, project)) remembered(declarers, declared, () => []).push(file);
    return declarers;
  });
  return byName.get(name) ?? [];
}

/** The file that says `mod a;` for this one. Undefined for the root of a crate. */
function parentFile(file: string, project: Project): string | undefined {
  return project.memo(`rust:parent:${file}`, () => {
    if (CRATE_ROOT.test(file)) return undefined;
    const module = baseNameOf(file) === "mod.rs" ? folderOf(file) : file.slice(0, -".rs".length);
    // Folders further up are tried because an inline module has a folder but no file.
    for (const folder of foldersAbove(module)) {
      const usual = [...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(folder, name)), `${folder}.rs`];
      const parent =
        usual.find((other) => other !== file && modulesDeclaredIn(other, project).has(baseNameOf(module))) ??
        declarersIn(folder, baseNameOf(module), project).find((other) => other !== file);
      if (parent || project.has(joinPath(folder, "Cargo.toml"))) return parent;
    }
    return undefined;
  });
}

/** The file, then each one above it up to the root of its crate. */
function lineage(file: string, project: Project): string[] {
  const files = new Set([file]);
  for (const each of files) files.add(parentFile(each, project) ?? each);
  return [...files];
}

function crateRoot(file: string, project: Project): string {
  const top = lineage(file, project).at(-1) as string;
  if (CRATE_ROOT.test(top) || /(^|\/)(bin|tests|examples|benches)\//.test(top)) return top;
  // A module that a macro or a `path` attribute declares belongs to the nearest crate.
  const roots = foldersAbove(top).flatMap((folder) => [joinPath(folder, "lib.rs"), joinPath(folder, "main.rs")]);
  return roots.find((root) => project.has(root)) ?? top;
}

function parentModule({ file, scope }: ModulePlace, project: Project): ModulePlace | undefined {
  if (scope) return scope.includes(".") ? { file, scope: scope.slice(0, scope.lastIndexOf(".")) } : { file };
  const parent = parentFile(file, project);
  return parent === undefined ? undefined : { file: parent };
}

function child({ file, scope = "" }: ModulePlace, name: string, project: Project): ModulePlace[] {
  const bare = name.replace(/^r#/, "");
  if (!modulesDeclaredIn(file, project).has(bare)) return [];
  // The root of a test or a binary keeps its modules beside it, whatever its name.
  const folders = OWNS_ITS_FOLDER.test(file) ? [folderOf(file)] : [file.slice(0, -".rs".length), folderOf(file)];
  const found = folders
    .map((folder) => joinPath(folder, ...scope.split("."), bare))
    .flatMap((path) => [`${path}.rs`, `${path}/mod.rs`])
    .find((candidate) => project.has(candidate));
  return found === undefined ? [] : [{ file: found }];
}

/** The files whose macros a file sees without importing them: its ancestors, and their `#[macro_use]` modules. */
function macroFiles(file: string, project: Project): Map<string, string> {
  return project.memo(`rust:macros:${file}`, () => {
    const macros = new Map<string, string>();
    const files = new Set(lineage(file, project));
    for (const each of files) {
      const { defined, modules } = project.memo(`rust:macros-in:${each}`, () => {
        const names = (pattern: RegExp): string[] =>
          [...(project.read(each) ?? "").matchAll(pattern)].map((match) => match[1] ?? "");
        return { defined: names(/\bmacro_rules!\s*(\w+)/g), modules: names(MACRO_MODULE) };
      });
      for (const name of defined) if (!macros.has(name)) macros.set(name, each);
      for (const name of modules) for (const place of child({ file: each }, name, project)) files.add(place.file);
    }
    return macros;
  });
}

function placesOf(file: string | undefined): ModulePlace[] {
  return file === undefined ? [] : [{ file }];
}

export const modules: ModuleSystem = {
  exact: true,
  child,
  childNames: ({ file }, project) => [...modulesDeclaredIn(file, project)].flatMap((name) => [name, `r#${name}`]),
  resolve(module, from, project) {
    if (module.endsWith("!")) return placesOf(macroFiles(from.file, project).get(module.slice(0, -1)));
    if (!module.startsWith("./")) return child(from, module, project);
    const file = joinPath(folderOf(from.file), ...(from.scope ?? "").split("."), module);
    return project.has(file) ? [{ file }] : [];
  },
  root(name, from, project) {
    if (name === "self") return [from];
    if (name === "crate" || name === "$crate") return [{ file: crateRoot(from.file, project) }];
    if (/^super(::|$)/.test(name)) {
      let place: ModulePlace | undefined = from;
      for (const _ of name.split("::")) place &&= parentModule(place, project);
      return place ? [place] : [];
    }
    const places = [...child(from, name, project), ...placesOf(crateNamed(name, from.file, project))];
    if (places.length > 0 || !manifestOf(from.file, project)?.isEdition2015) return places;
    // Before the 2018 edition, imports start from the root of the crate.
    return child({ file: crateRoot(from.file, project) }, name, project);
  },
};
