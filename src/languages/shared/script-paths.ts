import { folderOf, joinPath } from "../../model/paths.ts";
import type { ModulePlace, Project } from "../language.ts";
import { fileEndingIn } from "./path-suffix.ts";

/** The file that a script includes by a path whose starting folder is known only at run time. */
export function includedScript(path: string, from: ModulePlace, project: Project): ModulePlace[] {
  if (/^[/~]/.test(path)) return [];
  const beside = joinPath(folderOf(from.file), path);
  if (beside !== from.file && project.has(beside)) return [{ file: beside }];
  return fileEndingIn(joinPath(path).replace(/^(\.\.\/)+/, ""), from.file, project);
}
