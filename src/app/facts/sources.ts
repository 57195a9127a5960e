import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import { sorted } from "../../model/order.ts";
import { extensionOf } from "../../model/paths.ts";
import { listFiles } from "../../store/index/listing.ts";
import { pathWithin } from "../../system/confinement.ts";
import { ifPresent, readText } from "../../system/files.ts";
import { isCode, isDeclarationFile, PROJECT_MARKS } from "./typescript/source-paths.ts";

/** The files that the user named, as a front end receives them. */
export interface Sources {
  /** An absolute path. Locations, and the names of TypeScript packages, start here. */
  root: string;
  /** From `root`, with `/`, sorted. */
  bosatsu: string[];
  typescript: string[];
}

export function isBosatsu(path: string): boolean {
  return extensionOf(path) === ".bosatsu";
}

/** The real path of each. */
export function requirePaths(cwd: string, typed: readonly string[]): string[] {
  return typed.map((path) => {
    const real = path.includes("\0") ? undefined : ifPresent(() => fs.realpathSync.native(resolve(cwd, path)));
    if (real !== undefined) return real;
    throw new TrueupError({
      code: "no-such-path",
      message: `${path} does not exist.`,
      hint: "Name a source file or a folder.",
    });
  });
}

export function isFolder(path: string): boolean {
  return fs.statSync(path).isDirectory();
}

export function holdsAll(folder: string, paths: readonly string[]): boolean {
  return paths.every((path) => pathWithin(folder, path) !== undefined);
}

export function commonFolder(paths: readonly string[]): string {
  const [first = ""] = paths;
  let folder = isFolder(first) ? first : dirname(first);
  while (!holdsAll(folder, paths) && dirname(folder) !== folder) folder = dirname(folder);
  if (holdsAll(folder, paths)) return folder;
  throw new TrueupError({
    code: "invalid-input",
    message: "These paths are on different drives.",
    hint: "Name one project at a time.",
  });
}

/** The nearest folder at or above `start` that is a JavaScript project, within one repository or installed package. */
export function projectAround(start: string): string | undefined {
  for (let folder = start; basename(folder) !== "node_modules"; folder = dirname(folder)) {
    if (PROJECT_MARKS.some((mark) => fs.existsSync(join(folder, mark)))) return folder;
    if (fs.existsSync(join(folder, ".git")) || dirname(folder) === folder) break;
  }
  return undefined;
}

/** The source files at or below `paths`, which are real and lie within `root`. */
export async function findSources(
  root: string,
  paths: readonly string[],
  ignore: readonly string[] = [],
): Promise<Sources> {
  const files = new Set<string>();
  for (const path of paths) {
    const inRoot = pathWithin(root, path) as string;
    if (isFolder(path)) {
      for (const file of await filesBelow(root, inRoot, ignore)) files.add(file);
    } else if (isBosatsu(inRoot) || isCode(inRoot) || isDeclarationFile(inRoot)) files.add(inRoot);
    else
      throw new TrueupError({
        code: "unsupported-language",
        message: `${inRoot} is not Bosatsu, TypeScript or JavaScript.`,
        hint: "Name .bosatsu, .ts, .tsx or .js files, or the folders that hold them.",
      });
  }
  const all = sorted(files);
  return { root, bosatsu: all.filter(isBosatsu), typescript: all.filter((file) => !isBosatsu(file)) };
}

async function filesBelow(root: string, folder: string, ignore: readonly string[]): Promise<string[]> {
  const prefix = folder === "" ? "" : `${folder}/`;
  const isSource = (file: string): boolean =>
    (isBosatsu(file) || isCode(file)) && !/(?:^|\/)\._/.test(file) && isHandWritten(join(root, file));
  const listed = ignore.length === 0 ? [] : (await listFiles(root, ignore)).filter((file) => file.startsWith(prefix));
  // A folder that the user names is read even if the configuration or git leaves it out.
  const files = listed.length > 0 ? listed : (await listFiles(join(root, folder), [])).map((file) => prefix + file);
  return withoutBuilt(root, prefix, files.filter(isSource));
}

/** A regular file, and not a minified one. The name alone must not take code out of a claim's scope. */
function isHandWritten(path: string): boolean {
  if (fs.lstatSync(path, { throwIfNoEntry: false })?.isFile() !== true) return false;
  return !path.endsWith(".min.js") || !/^.{1000}/m.test(readText(path) ?? "");
}

/** A package as npm ships it holds its sources and what was built from them, with nothing to say which is which. */
function withoutBuilt(root: string, prefix: string, files: string[]): string[] {
  const isPackage = new Map<string, boolean>();
  const isBuilt = (file: string): boolean => {
    const [, above] = /^(.*?\/|)(?:dist|coverage)\//.exec(file.slice(prefix.length)) ?? [];
    if (above === undefined) return false;
    return remembered(isPackage, above, () => fs.existsSync(join(root, prefix, above, "package.json")));
  };
  const kept = files.filter((file) => !isBuilt(file));
  return kept.length > 0 ? kept : files;
}

export function requireSources(sources: Sources, typed: readonly string[]): Sources {
  if (sources.bosatsu.length + sources.typescript.length > 0) return sources;
  throw new TrueupError({
    code: "no-sources",
    message: `There is no Bosatsu, TypeScript or JavaScript in ${typed.join(", ") || "this folder"}.`,
    hint: "Name the program's files or folders.",
  });
}
