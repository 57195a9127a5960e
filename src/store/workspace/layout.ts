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

export function repositoryTop(folder: string): string | undefined {
  if (fs.existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryTop(dirname(folder));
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

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A slug becomes a file's name, on every platform. */
export function requireSlug(typed: string, prefix: string): string {
  const slug = (typed.startsWith(prefix) ? typed.slice(prefix.length) : typed).normalize("NFC");
  const isPortable =
    /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._-]*[\p{L}\p{M}\p{N}])?$/u.test(slug) && !WINDOWS_DEVICE.test(slug);
  if (isPortable && Buffer.byteLength(slug) <= 100) return slug;
  const reason = WINDOWS_DEVICE.test(slug) ? ": Windows allows no file of that name" : "";
  throw new TrueupError({
    code: "invalid-slug",
    message: `${JSON.stringify(typed.slice(0, 120))} cannot be a slug${reason}.`,
    hint: `Use up to 100 letters, digits, hyphens, dots and underscores, such as: ${slugOf(slug) || "session-expiry"}`,
  });
}

/** A slug made from a title's first words. */
export function slugOf(text: string, maxLength = 32): string {
  const words =
    text
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  let slug = [...(words.shift() ?? "")].slice(0, 24).join("");
  for (const word of words) {
    if (slug.length + word.length >= maxLength) break;
    slug += `-${word}`;
  }
  return WINDOWS_DEVICE.test(slug) ? `${slug}-1` : slug;
}
