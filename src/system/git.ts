import type { CommonSpawnOptions, SpawnSyncOptions } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { decodeText } from "../model/text.ts";
import { pastable } from "../model/wording.ts";

/** Git sets these for its hooks, relative to the top of its work tree. From any other folder they mislead it. */
const HOOK_VARIABLES = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_PREFIX: undefined,
};
/** Editors set these for the hooks that they start. Git refuses two of them at once, and `check-ignore` any. */
const PATHSPEC_VARIABLES = {
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
};
/** Reading must start no program that the repository's configuration names, take no lock and fetch nothing. */
const SETTINGS = [
  "-c",
  "core.fsmonitor=false",
  "-c",
  "log.showSignature=false",
  "-c",
  "core.quotePath=false",
  "-c",
  "i18n.logOutputEncoding=UTF-8",
  // A commit can hold a folder that git takes for a bare repository, with a configuration of its own.
  "-c",
  "safe.bareRepository=explicit",
];
const VARIABLES = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0" };

/** Loaded on first use: it takes milliseconds, and a hook seldom starts git. */
function processes(): typeof import("node:child_process") {
  return process.getBuiltinModule?.("node:child_process") ?? createRequire(process.execPath)("node:child_process");
}

function optionsFor(folder: string): CommonSpawnOptions {
  const env = {
    ...process.env,
    ...HOOK_VARIABLES,
    ...PATHSPEC_VARIABLES,
    ...VARIABLES,
  };
  return { cwd: folder, env, stdio: ["ignore", "pipe", "ignore"], windowsHide: true };
}

/** Windows would start a `git.exe` in the repository before the one on the path, unless this very process has the variable. */
function fromPathOnly<Result>(start: () => Result): Result {
  if (process.platform !== "win32" || process.env.NoDefaultCurrentDirectoryInExePath) return start();
  process.env.NoDefaultCurrentDirectoryInExePath = "1";
  try {
    return start();
  } finally {
    delete process.env.NoDefaultCurrentDirectoryInExePath;
  }
}

/** Git's output. Undefined if git is missing, this is no repository, or the command fails. */
export function gitBytes(folder: string, args: readonly string[], input?: Buffer): Buffer | undefined {
  if (args.some((arg) => arg.includes("\0"))) return undefined;
  const piped: SpawnSyncOptions = input === undefined ? {} : { input, stdio: ["pipe", "pipe", "ignore"] };
  const result = fromPathOnly(() =>
    processes().spawnSync("git", [...SETTINGS, ...args], {
      ...optionsFor(folder),
      ...piped,
      encoding: "buffer",
      maxBuffer: 2 ** 30,
    }),
  );
  return result.status === 0 ? result.stdout : undefined;
}

/** As `git`, while this process does something else. */
export function gitMeanwhile(folder: string, args: readonly string[]): Promise<string | undefined> {
  return new Promise((done) => {
    const child = fromPathOnly(() => processes().spawn("git", [...SETTINGS, ...args], optionsFor(folder)));
    const chunks: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.on("error", () => done(undefined));
    child.on("close", (status) => done(status === 0 ? Buffer.concat(chunks).toString("utf8") : undefined));
  });
}

export function git(folder: string, args: readonly string[]): string | undefined {
  return gitBytes(folder, args)?.toString("utf8");
}

/** Git does not read a repository that another user owns, as is usual in a container. */
export function ownerRefusal(folder: string): { message: string; hint: string } | undefined {
  const { stderr } = fromPathOnly(() => {
    const options = optionsFor(folder);
    return processes().spawnSync("git", [...SETTINGS, "rev-parse", "--git-dir"], {
      ...options,
      env: { ...options.env, LC_ALL: "C" },
      stdio: ["ignore", "ignore", "pipe"],
    });
  });
  const top = /(?:dubious ownership in repository at|unsafe repository \()\s?'(.*)'/.exec(String(stderr))?.[1];
  if (top === undefined) return undefined;
  return {
    message: "Git refuses this repository, because another user owns it.",
    hint: `If you trust it: git config --global --add safe.directory ${pastable(top)}`,
  };
}

/** A text file as it was at a revision. `path` starts at `folder`. */
export function fileAt(folder: string, revision: string, path: string): string | undefined {
  const bytes = gitBytes(folder, ["cat-file", "blob", `${revision}:./${path}`]);
  return bytes && decodeText(bytes)?.text;
}

/** The commit before each change to a file, newest first. With HEAD, these hold every version of it. */
export function revisionsBeforeChanges(folder: string, path: string, limit: number): string[] {
  const log = git(folder, [
    "--literal-pathspecs",
    "log",
    "--format=%P",
    "--no-follow",
    `--max-count=${limit}`,
    "--",
    path,
  ]);
  return [...new Set(log?.split(/\s+/).filter((revision) => revision !== ""))];
}

export function repositoryTop(folder: string): string | undefined {
  if (fs.existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryTop(dirname(folder));
}
