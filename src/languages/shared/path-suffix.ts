import { derived, remembered } from "../../model/memo.ts";
import { baseNameOf, foldersAbove } from "../../model/paths.ts";
import type { ModulePlace, Project } from "../language.ts";

/**
 * The file whose path ends in `suffix`, for languages whose search path is set outside the source. Of several, the
 * one nearest to `from`; none if that is a tie.
 */
export function fileEndingIn(suffix: string, from: string, project: Project): ModulePlace[] {
  const namesakes = project.filesNamed(baseNameOf(suffix));
  const files = derived(namesakes, "by ending", () => groupedUnder(namesakes, endingsOf)).get(suffix);
  if (!files) return [];
  const byFolder = derived(files, "by folder above", () => groupedUnder(files, foldersAbove));
  for (const folder of foldersAbove(from)) {
    // Three are enough to tell whether two are left without `from`.
    const [nearest, rival] = (byFolder.get(folder) ?? []).slice(0, 3).filter((file) => file !== from);
    if (nearest !== undefined) return rival === undefined ? [{ file: nearest }] : [];
  }
  return [];
}

function endingsOf(path: string): string[] {
  return path.split("/").map((_, index, segments) => segments.slice(index).join("/"));
}

function groupedUnder(files: readonly string[], keysOf: (file: string) => string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const file of files) for (const key of keysOf(file)) remembered(groups, key, () => []).push(file);
  return groups;
}
