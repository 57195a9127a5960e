import fs from "node:fs";
import { join } from "node:path";
import { TrueupError } from "../model/errors.ts";
import { pathWithin } from "./confinement.ts";
import { git, repositoryTop } from "./git.ts";
import { fetchingHint, requireCommit } from "./git-export.ts";

/** Where the history of HEAD left that of a user's revision. A merge in progress counts as made, since its files are here. */
export function mergeBase(folder: string, revision: string): string {
  const toHead = ["merge-base", requireCommit(folder, revision), "HEAD"];
  const merging = git(folder, ["rev-parse", "--verify", "--quiet", "MERGE_HEAD"])?.trim();
  const base = git(folder, merging ? [...toHead, merging] : toHead)?.trim();
  if (base) return base;
  const isShallow = git(folder, ["rev-parse", "--is-shallow-repository"])?.trim() === "true";
  throw new TrueupError(
    isShallow
      ? {
          code: "shallow-clone",
          message: `This clone is shallow, and lacks the commit where HEAD left ${revision}.`,
          hint: "Fetch the history: git fetch --unshallow. In GitHub Actions set fetch-depth: 0, and in GitLab GIT_DEPTH: 0.",
        }
      : {
          code: "no-merge-base",
          message: `HEAD and ${revision} have no commit in common.`,
          hint: "Name the branch that this one started from.",
        },
  );
}

export interface TreeEntry {
  path: string;
  kind: "file" | "link" | "submodule";
  id: string;
  bytes: number;
}

/** What a commit holds below `folder`. */
export function entriesAt(folder: string, commit: string): TreeEntry[] {
  return listed(folder, ["ls-tree", "-r", "-l", "-z", commit], commit).map((entry) => {
    const [, mode = "", id = "", size = "", path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
    const kind = mode === "160000" ? "submodule" : mode === "120000" ? "link" : "file";
    return { path, kind, id, bytes: Number(size) || 0 };
  });
}

/** The paths below `folder` where the working tree differs from a commit. A submodule or nested clone is one path. */
export function changesSince(folder: string, commit: string): { tracked: string[]; untracked: string[] } {
  const options = ["--name-only", "-z", "--no-renames", "--no-ext-diff", "--relative", "--ignore-submodules=none"];
  const differing = listed(folder, ["-c", "diff.autoRefreshIndex=true", "diff", ...options, commit, "--"], commit);
  return {
    tracked: [...new Set([...differing, ...unwatchedFiles(folder)])],
    untracked: listed(folder, ["ls-files", "-z", "--others", "--exclude-standard"]),
  };
}

/** Git does not look at a file that is marked assume-unchanged or skip-worktree, so any of them may have changed. */
function unwatchedFiles(folder: string): string[] {
  const marked = listed(folder, ["ls-files", "-z", "-v"]).filter((entry) => /^[a-zS]/.test(entry));
  // A sparse checkout marks the files that it leaves out.
  return marked
    .filter((entry) => !/^s/i.test(entry) || fs.existsSync(join(folder, entry.slice(2))))
    .map((entry) => entry.slice(2));
}

/** A failure must not read as an empty list, which would mean that nothing changed. `commit` is the one that it reads. */
function listed(folder: string, args: readonly string[], commit?: string): string[] {
  const output = git(folder, args);
  if (output !== undefined) return output.split("\0").filter((entry) => entry !== "");
  const isPartial = git(folder, ["config", "--get-regexp", "^remote\\..*\\.promisor$"]) !== undefined;
  throw new TrueupError({
    code: "git-failed",
    ...(commit && isPartial
      ? { message: `This partial clone lacks files of ${commit.slice(0, 12)}.`, hint: fetchingHint(commit) }
      : { message: `This failed: git ${args.join(" ")}`, hint: "Run it to see why." }),
  });
}

/** From the top of the git repository. Undefined at the top, and outside one. */
export function folderInRepository(folder: string): string | undefined {
  return pathWithin(repositoryTop(folder) ?? folder, folder) || undefined;
}
