import fs from "node:fs";
import { dirname, join } from "node:path";
import { TrueupError } from "../model/errors.ts";
import { pathWithin } from "./files.ts";
import { git } from "./git.ts";
import { requireCommit } from "./git-export.ts";

/** Where the history of HEAD left that of a user's revision. */
export function mergeBase(folder: string, revision: string): string {
  const base = git(folder, ["merge-base", requireCommit(folder, revision), "HEAD"])?.trim();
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
  return listed(folder, ["ls-tree", "-r", "-l", "-z", commit]).map((entry) => {
    const [, mode = "", id = "", size = "", path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
    const kind = mode === "160000" ? "submodule" : mode === "120000" ? "link" : "file";
    return { path, kind, id, bytes: Number(size) || 0 };
  });
}

/** The paths below `folder` where the working tree differs from a commit. A submodule or nested clone is one path. */
export function changesSince(folder: string, commit: string): { tracked: string[]; untracked: string[] } {
  const options = ["--name-only", "-z", "--no-renames", "--no-ext-diff", "--relative", "--ignore-submodules=none"];
  return {
    tracked: listed(folder, ["-c", "diff.autoRefreshIndex=true", "diff", ...options, commit, "--"]),
    untracked: listed(folder, ["ls-files", "-z", "--others", "--exclude-standard"]),
  };
}

/** A failure must not read as an empty list, which would mean that nothing changed. */
function listed(folder: string, args: readonly string[]): string[] {
  const output = git(folder, args);
  if (output !== undefined) return output.split("\0").filter((entry) => entry !== "");
  throw new TrueupError({
    code: "git-failed",
    message: `This failed: git ${args.join(" ")}`,
    hint: "Run it to see why. A partial clone may lack the files of that commit.",
  });
}

/** From the top of the git repository. Undefined at the top, and outside one. */
export function folderInRepository(folder: string): string | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (fs.existsSync(join(top, ".git"))) return pathWithin(top, folder) || undefined;
    if (dirname(top) === top) return undefined;
  }
}
