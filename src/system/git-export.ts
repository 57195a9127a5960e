import fs from "node:fs";
import { dirname, join } from "node:path";
import { TrueupError } from "../model/errors.ts";
import { baseNameOf, folderOf } from "../model/paths.ts";
import { makeFolder } from "./atomic-write.ts";
import { pathWithin } from "./confinement.ts";
import { ifPossible } from "./files.ts";
import { git, ownerRefusal } from "./git.ts";
import { blobsWithIds } from "./git-batches.ts";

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
  const lacking = (what: string): TrueupError =>
    new TrueupError({
      code: "unknown-revision",
      message: `This clone lacks ${what} at ${commit.slice(0, 12)}.`,
      hint: fetchingHint(commit),
    });
  const listing = git(folder, ["ls-tree", "-r", "-z", commit]);
  if (listing === undefined) throw lacking("the list of files as it was");
  const entries = listing.split("\0").flatMap((entry) => {
    const [, id = "", path = ""] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return id !== "" && isWanted(path) && pathWithin(to, join(to, path)) !== undefined ? [{ id, path }] : [];
  });
  const blobs = blobsWithIds(
    folder,
    entries.map(({ id }) => id),
  );
  for (const [index, { path }] of entries.entries()) {
    const blob = blobs[index];
    if (!blob) throw lacking(`${path} as it was`);
    makeFolder(dirname(join(to, path)), { disposable: true });
    fs.writeFileSync(join(to, path), blob);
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
