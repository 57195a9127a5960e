import fs from "node:fs";
import { dirname, join } from "node:path";
import { TrueupError } from "../model/errors.ts";
import { baseNameOf, folderOf } from "../model/paths.ts";
import { makeFolder } from "./atomic-write.ts";
import { pathWithin } from "./confinement.ts";
import { ifPossible } from "./files.ts";
import { git, gitBytes, ownerRefusal } from "./git.ts";

/** The commit that a user's revision names. */
export function requireCommit(folder: string, revision: string): string {
  const commit = git(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`])?.trim();
  if (commit) return commit;
  const isRepository = git(folder, ["rev-parse", "--git-dir"]) !== undefined;
  const refusal = isRepository ? undefined : ownerRefusal(folder);
  if (refusal) throw new TrueupError({ code: "unknown-revision", ...refusal });
  if (isRepository && git(folder, ["rev-list", "--all", "--max-count=1"]) === "") {
    const hint = "Make the first commit, or leave out --since.";
    throw new TrueupError({ code: "unknown-revision", message: "This repository has no commit yet.", hint });
  }
  throw new TrueupError({
    code: "unknown-revision",
    message: isRepository
      ? `${revision} is not a commit of this repository.`
      : "This folder is not in a git repository.",
    hint: isRepository ? "Check the name. A shallow clone may lack it: git fetch --unshallow" : "Run it in a clone.",
  });
}

/** trueup never fetches. A diff makes a partial clone fetch just the files that differ from today's. */
export function fetchingHint(commit: string): string {
  return `Fetch that commit's files with: git diff --shortstat ${commit.slice(0, 12)}. Or clone without --filter.`;
}

/** Writes the wanted files below `folder`, as they were at `commit`, into `to`. No filter or hook runs. Gives their paths. */
export function exportCommit(
  folder: string,
  commit: string,
  to: string,
  isWanted: (path: string) => boolean,
): string[] {
  const entries = (git(folder, ["ls-tree", "-r", "-z", commit]) ?? "").split("\0").flatMap((entry) => {
    const [, id = "", path = ""] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return id !== "" && isWanted(path) && pathWithin(to, join(to, path)) !== undefined ? [{ id, path }] : [];
  });
  const blobs =
    gitBytes(folder, ["cat-file", "--batch"], Buffer.from(entries.map(({ id }) => `${id}\n`).join(""))) ??
    Buffer.alloc(0);
  let offset = 0;
  for (const { path } of entries) {
    const start = blobs.indexOf(0x0a, offset) + 1;
    const size = Number(/^\w+ blob (\d+)\n$/.exec(blobs.toString("latin1", offset, start))?.[1]);
    if (Number.isNaN(size))
      throw new TrueupError({
        code: "unknown-revision",
        message: `This clone lacks ${path} as it was at ${commit.slice(0, 12)}.`,
        hint: fetchingHint(commit),
      });
    makeFolder(dirname(join(to, path)), { disposable: true });
    fs.writeFileSync(join(to, path), blobs.subarray(start, start + size));
    offset = start + size + 1;
  }
  return entries.map(({ path }) => path);
}

/** Lets the packages among an exported copy's `files` see what is installed for them today. */
export function borrowDependencies(root: string, copy: string, files: readonly string[]): void {
  for (const folder of new Set(["", ...files.filter((file) => baseNameOf(file) === "package.json").map(folderOf)])) {
    const installed = join(root, folder, "node_modules");
    if (fs.existsSync(installed))
      ifPossible(() => fs.symlinkSync(installed, join(copy, folder, "node_modules"), "junction"));
  }
}
