import { remembered } from "../model/memo.ts";
import { git, gitBytes } from "./git.ts";

/** Questions about many files, each put to one git process. */

/** In the same order. Undefined for an object that is no blob, or that this clone lacks. */
export function blobsWithIds(folder: string, ids: readonly string[]): (Buffer | undefined)[] {
  const output = gitBytes(folder, ["cat-file", "--batch"], Buffer.from(ids.map((id) => `${id}\n`).join("")));
  let offset = 0;
  return ids.map(() => {
    if (!output) return undefined;
    const start = output.indexOf(0x0a, offset) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString("latin1", offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" ? output.subarray(start, offset - 1) : undefined;
  });
}

/** For each file that was ever below `path`, the parents of each commit that changed it, newest first. */
export function parentsOfChanges(folder: string, path: string, limit: number): Map<string, string[][]> {
  // `-c` lists the files in which a merge differs from all of its parents, as the log of one file does.
  const walk = ["--root", "-c", "--no-renames", "--no-follow", "--relative"];
  const output = ["--name-only", "-z", "--format=%x00/%P", "--no-color"];
  const log = git(folder, ["--literal-pathspecs", "log", ...walk, ...output, "--", path || "."]) ?? "";
  const changes = new Map<string, string[][]>();
  let parents: string[] = [];
  for (const field of log.normalize("NFC").split("\0")) {
    const file = field.replace(/^\n/, "");
    // No path starts with a slash.
    if (file.startsWith("/")) parents = file.slice(1).split(" ").filter(Boolean);
    else if (file !== "") {
      const earlier = remembered(changes, file, () => []);
      if (earlier.length < limit) earlier.push(parents);
    }
  }
  return changes;
}
