import { baseNameOf } from "../../model/paths.ts";
import type { ModulePlace, Project } from "../language.ts";

function sharedFolders(first: string, second: string): number {
  const others = second.split("/");
  return first.split("/").findIndex((segment, index) => segment !== others[index]);
}

/**
 * The file whose path ends in `suffix`, for languages whose search path is set outside the source. Of several, the
 * one nearest to `from`; none if that is a tie.
 */
export function fileEndingIn(suffix: string, from: string, project: Project): ModulePlace[] {
  const files = project
    .filesNamed(baseNameOf(suffix))
    .filter((file) => file !== from && `/${file}`.endsWith(`/${suffix}`));
  const nearness = files.map((file) => sharedFolders(file, from));
  const greatest = Math.max(...nearness);
  const nearest = files.filter((_, index) => nearness[index] === greatest);
  return nearest.length === 1 ? nearest.map((file) => ({ file })) : [];
}
