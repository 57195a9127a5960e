import fs from "node:fs";
import { join, sep } from "node:path";
import { BeliefSet } from "../../graph/belief-set.ts";
import type { BeliefFile } from "../../graph/beliefs.ts";
import { digest } from "../../model/digest.ts";
import { errorCode, TrueupError } from "../../model/errors.ts";
import { MAX_MB } from "../../model/limits.ts";
import { sorted } from "../../model/order.ts";
import { type DecodedText, decodeText } from "../../model/text.ts";
import { readFound } from "../../system/bounded-read.ts";
import { isLink } from "../../system/confinement.ts";
import { stampOf, UNSETTLED } from "../../system/file-stamp.ts";
import { ifPresent } from "../../system/files.ts";
import { readLocalCache, writeLocalCache } from "../local-cache.ts";
import type { Config } from "./config.ts";
import { CONFIG_FILE, confinedPath, INTENTS, localPath, MEMORY, PLANS, SCENARIOS } from "./layout.ts";

/** The committed files under `.trueup`, as they are now. */
export interface Workspace {
  root: string;
  config: Config;
  beliefs: BeliefSet;
  /** Changes whenever one of the files does. */
  revision: string;
}

export const MAX_FOLDER_DEPTH = 8;

export async function loadWorkspace(root: string): Promise<Workspace> {
  const files = new ParsedFiles(root);
  const config = await configIn(root, files);
  const beliefs = new BeliefSet(await beliefFiles(root, files));
  files.save();
  return { root, config, beliefs, revision: files.revision() };
}

/** For work that a broken belief file need not stop. */
export function loadConfig(root: string): Promise<Config> {
  return configIn(root, new ParsedFiles(root));
}

function configIn(root: string, files: ParsedFiles): Promise<Config> {
  const parseConfig = async (text: string): Promise<Config> => (await import("./config.ts")).parseConfig(text);
  return fs.existsSync(join(root, CONFIG_FILE)) ? files.get(CONFIG_FILE, parseConfig) : parseConfig("");
}

async function beliefFiles(root: string, files: ParsedFiles, attempt = 1): Promise<BeliefFile[]> {
  const isMarkdown: IsWanted = (path, kind) => kind.isFile() && /\.(md|markdown)$/i.test(path);
  const list = (): string[] =>
    [INTENTS, PLANS, MEMORY, SCENARIOS].flatMap((folder) => workspaceFilesIn(root, folder, isMarkdown));
  try {
    const paths = list();
    const found: BeliefFile[] = [];
    for (const path of paths)
      found.push(
        await files.get(path, async (text) => (await import("./belief-files.ts")).parseBeliefFile(path, text)),
      );
    // Readers take no lock. A plan that moved between two folders while they were listed would be missed, or seen twice.
    if (attempt === 5 || list().join() === paths.join()) return found;
  } catch (error) {
    if (attempt === 5 || errorCode(error) !== "ENOENT") throw error;
  }
  return beliefFiles(root, files, attempt + 1);
}

type IsWanted = (path: string, kind: { isFile(): boolean }) => boolean;

/** The files below one of the workspace's folders, sorted. */
export function workspaceFilesIn(root: string, folder: string, isWanted: IsWanted, depth = 0): string[] {
  if (depth > MAX_FOLDER_DEPTH) {
    const message = `${folder} is nested more than ${MAX_FOLDER_DEPTH} folders deep.`;
    throw new TrueupError({
      code: "too-deep",
      message,
      hint: "Move its files up, or remove the symbolic link that loops.",
    });
  }
  if (!fs.existsSync(join(root, folder)) && !isLink(join(root, folder))) return [];
  const entries = ifPresent(() => fs.readdirSync(confinedPath(root, folder), { withFileTypes: true })) ?? [];
  return sorted(
    entries.flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      // Editors and macOS leave hidden companions such as `.#a.md` and `._a.md`, and Word `~$a.md`.
      if (entry.name.startsWith(".") || entry.name.startsWith("~$")) return [];
      const kind = entry.isSymbolicLink() ? fs.statSync(confinedPath(root, path)) : entry;
      if (kind.isDirectory()) return workspaceFilesIn(root, path, isWanted, depth + 1);
      return isWanted(path, kind) ? [path] : [];
    }),
  );
}

export function readWorkspaceFile(root: string, path: string): DecodedText {
  const decoded = decodeText(readFound(confinedPath(root, path), MAX_MB.workspaceFile, path));
  if (decoded) return decoded;
  throw new TrueupError({
    code: "invalid-file",
    message: `${path} is not text.`,
    hint: "Restore it from git, or save it as UTF-8.",
  });
}

interface Entry {
  stamp: string;
  digest: string;
  value: unknown;
}

/** Spares a command the YAML parser, whose loading alone takes as long as Node's start. */
class ParsedFiles {
  private readonly path: string;
  private readonly before: Record<string, Entry>;
  private readonly after: Record<string, Entry> = {};
  private isChanged = false;

  constructor(private readonly root: string) {
    this.path = localPath(root, "workspace.cache");
    this.before = readLocalCache(this.path) ?? {};
  }

  async get<Value>(file: string, parse: (text: string) => Promise<Value>): Promise<Value> {
    const stamp = stampOf(fs.statSync(this.root + sep + file), Date.now());
    let entry = this.before[file];
    if (entry?.stamp !== stamp || stamp === UNSETTLED) {
      const { text } = readWorkspaceFile(this.root, file);
      const textDigest = digest(text);
      entry = { stamp, digest: textDigest, value: entry?.digest === textDigest ? entry.value : await parse(text) };
      this.isChanged = true;
    }
    this.after[file] = entry;
    return entry.value as Value;
  }

  revision(): string {
    return digest(
      Object.entries(this.after)
        .map(([file, entry]) => `${file} ${entry.digest}`)
        .join("\n"),
    );
  }

  save(): void {
    if (this.isChanged) writeLocalCache(this.path, this.after);
  }
}
