import { git } from "./git.ts";

/** The latest commit that added the file. */
export function commitAdding(folder: string, path: string): string | undefined {
  const options = ["--format=%H", "--max-count=1", "--diff-filter=A", "--no-follow", "--no-renames", "--root"];
  return git(folder, ["--literal-pathspecs", "log", ...options, "--", path])?.trim() || undefined;
}

/** The text files outside the folder `except` that hold `text`, or one of several, at a revision or else in the working tree. */
export function filesHolding(
  folder: string,
  text: string | readonly string[],
  except: string,
  revision?: string,
): string[] {
  const options = ["-l", "-z", "-I", "-F", "--no-color", "--no-full-name", "--no-recurse-submodules"];
  for (const each of [text].flat()) options.push("-e", each);
  const found = git(folder, ["grep", ...options, revision ?? "--untracked", "--", ".", `:(exclude)${except}`]) ?? "";
  return found.split("\0").flatMap((entry) => (entry === "" ? [] : entry.slice(revision ? revision.length + 1 : 0)));
}

/** The files of a revision that the working tree has otherwise, or not at all. */
export function filesEditedSince(folder: string, revision: string): string[] {
  const options = ["--name-only", "-z", "--no-renames", "--no-ext-diff", "--relative"];
  return git(folder, ["diff", ...options, revision, "--"])?.match(/[^\0]+/g) ?? [];
}
