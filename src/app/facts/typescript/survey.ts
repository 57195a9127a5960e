import { posix } from "node:path";
import { TrueupError } from "../../../model/errors.ts";
import { remembered } from "../../../model/memo.ts";
import type { WatchedDisk } from "../../../system/watched-disk.ts";
import { ancestorsOf, isBelow, isComponentFile, MODULE_EXTENSION, PROJECT_MARKS } from "./source-paths.ts";

const MAX_FOLDERS = 50_000;
const NOT_SOURCES =
  /^(?:node_modules|bower_components|__pycache__|site-packages|\.(?!storybook$|vitepress$|server$|client$).*)$/;
/** Beside a package.json, these hold what was built from the sources. */
const BUILT = ["dist", "coverage"];

/** The folders in which code that imports the named files may lie. */
export function areasOf(disk: WatchedDisk, root: string, named: readonly string[]): string[] {
  const has = (folder: string, name: string): boolean =>
    disk.isFile(posix.join(folder, name)) || disk.isFolder(posix.join(folder, name));
  const isProject = (folder: string): boolean => PROJECT_MARKS.some((name) => has(folder, name));
  const areaOf = (file: string): string => {
    const folders = [...ancestorsOf(file)];
    const installed = folders.findIndex((folder) => posix.basename(folder) === "node_modules");
    const reachable = installed < 0 ? folders : folders.slice(0, installed);
    const isInRoot = reachable.includes(root);
    if (isInRoot && (isProject(root) || has(root, ".git") || has(root, ".trueup"))) return root;
    const candidates = isInRoot ? reachable.slice(reachable.indexOf(root)) : reachable;
    return candidates.find(isProject) ?? candidates[0] ?? posix.dirname(file);
  };
  const byFolder = new Map<string, string>();
  const areas = [...new Set(named.map((file) => remembered(byFolder, posix.dirname(file), () => areaOf(file))))];
  return areas.filter((area) => !areas.some((other) => other !== area && isBelow(area, other)));
}

export interface Survey {
  /** Code, declarations and components. */
  files: string[];
  packageFolders: string[];
}

export function survey(disk: WatchedDisk, areas: readonly string[], named: readonly string[]): Survey {
  const leadsToNamed = new Set(named.flatMap((file) => [...ancestorsOf(file)]));
  const found: Survey = { files: [], packageFolders: [] };
  const folders = [...areas];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS) throw tooLarge(areas);
    const entries = disk.list(folder);
    const isPackage = entries.files.includes("package.json");
    if (isPackage) found.packageFolders.push(folder);
    for (const name of entries.files)
      if (MODULE_EXTENSION.test(name) || isComponentFile(name)) found.files.push(posix.join(folder, name));
    for (const name of entries.folders) {
      const path = posix.join(folder, name);
      const isBuilt =
        (isPackage && BUILT.includes(name)) || (name === "target" && entries.files.includes("Cargo.toml"));
      if (leadsToNamed.has(path) || !(NOT_SOURCES.test(name) || isBuilt)) folders.push(path);
    }
  }
  return found;
}

function tooLarge(areas: readonly string[]): TrueupError {
  return new TrueupError({
    code: "project-too-large",
    message: `${areas.join(", ")} has over ${MAX_FOLDERS} folders, too many to search for code that imports these files.`,
    hint: "Run this in the project's own folder.",
  });
}
