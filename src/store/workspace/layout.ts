import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import { isLink, leadsOutside, ownEntry, realPathWithin } from "../../system/confinement.ts";
import { ifPresent } from "../../system/files.ts";
import { git } from "../../system/git.ts";

/** The version of the workspace's files. */
export const FORMAT_VERSION = 1;

export const WORKSPACE = ".trueup";
export const CONFIG_FILE = `${WORKSPACE}/config.yaml`;
export const INTENTS = `${WORKSPACE}/intents`;
export const PLANS = `${WORKSPACE}/plans`;
export const ACTIVE_PLANS = `${PLANS}/active`;
export const COMPLETED_PLANS = `${PLANS}/completed`;
export const MEMORY = `${WORKSPACE}/memory`;
export const ARCHIVED_MEMORY = `${MEMORY}/archive`;
export const CLAIMS = `${WORKSPACE}/claims`;
export const CORPUS = `${WORKSPACE}/corpus`;
export const REASONS = `${WORKSPACE}/reasons`;
export const BASELINE_FILE = `${WORKSPACE}/baseline.jsonl`;
export const SCENARIOS = `${WORKSPACE}/scenarios`;
export const GRAPH_FILE = `${WORKSPACE}/graph.json`;

/** A path in the ignored folder, where nothing is kept that cannot be made again. A commit can still put links there. */
export function localPath(root: string, name: string): string {
  const workspace = isLink(join(root, WORKSPACE)) ? confinedPath(root, WORKSPACE) : join(root, WORKSPACE);
  const local = join(workspace, ".local");
  const start = isLink(local) && isUntracked(workspace) ? confinedPath(root, `${WORKSPACE}/.local`) : ownEntry(local);
  return name.split("/").reduce((folder, entry) => ownEntry(join(folder, entry)), start);
}

const untracked = new Map<string, boolean>();

/** A link that no commit brought is the user's own, as when CI keeps its cache in another folder of the checkout. */
function isUntracked(workspace: string): boolean {
  const { ino, ctimeMs } = fs.lstatSync(join(workspace, ".local"));
  return remembered(
    untracked,
    `${ino} ${ctimeMs} ${workspace}`,
    () => git(workspace, ["ls-files", "--", ":(icase).local"]) === "",
  );
}

/** The real path of an existing folder. */
export function requireFolder(path: string): string {
  const real = ifPresent(() => fs.realpathSync.native(resolve(path)));
  if (real !== undefined && fs.statSync(real).isDirectory()) return real;
  throw new TrueupError({
    code: "no-such-folder",
    message: `${path} is not a folder.`,
    hint: "Check the path given to -C.",
  });
}

/** The nearest folder that has a workspace. It never looks above a repository's top, where another project's may be. */
export function findRoot(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (ifPresent(() => fs.statSync(join(folder, WORKSPACE)))?.isDirectory()) return folder;
    if (fs.existsSync(join(folder, ".git")) || dirname(folder) === folder) return undefined;
  }
}

export function requireRoot(start: string): string {
  const root = findRoot(start);
  if (root !== undefined) return root;
  throw new TrueupError({
    code: "no-workspace",
    message: `There is no ${WORKSPACE} folder here or in a folder above.`,
    hint: "Create one at the top of your repository with: trueup init",
  });
}

/** Where a path of the repository really is. A symbolic link in a cloned repository must not lead a read or a write out of it. */
export function confinedPath(root: string, path: string): string {
  const real = realPathWithin(root, join(root, path));
  if (real === undefined) throw leadsOutside(path);
  return real;
}
