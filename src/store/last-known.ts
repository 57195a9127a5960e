import fs from "node:fs";
import { sep } from "node:path";
import { joinPath } from "../model/paths.ts";
import { ifPossible } from "../system/files.ts";
import { readLocalCache, writeLocalCache } from "./local-cache.ts";
import { localPath } from "./workspace/layout.ts";

/** What the last look at the repository found. Only the statusline shows it, and says when it is stale. */
export interface LastKnown {
  savedAt: number;
  /** The workspace's revision. */
  revision: string;
  symbols: number;
  /** The links that fail, as "from to". */
  drifted: string[];
  /** For each link whose code is in another file than it names, that file. */
  moved: Record<string, string>;
  /** The source files, the linked files and their folders, each with its `mark`. */
  paths: string[];
  marks: number[];
}

/** Changes when a file is written, or an entry of a folder is added or removed. */
export function markOf(root: string, path: string): number {
  try {
    return fs.statSync(root + sep + path).ctimeMs;
  } catch {
    return 0;
  }
}

/** A mark to store. What changed after `since` may have been read before that, so it is given one that nothing matches. */
export function settledMark(root: string, path: string, since: number): number {
  const mark = markOf(root, path);
  // The file system's clock runs a few milliseconds behind.
  return mark > since - 5 ? -1 : mark;
}

/** Whether a folder changed only because files that are watched were replaced, as editors do when they save. */
export function gainedNothing(root: string, folder: string, { paths, savedAt }: LastKnown): boolean {
  const entries = ifPossible(() => fs.readdirSync(root + sep + folder))?.map((name) => joinPath(folder, name));
  return (
    entries?.every((path) => path.startsWith(".") || paths.includes(path) || markOf(root, path) <= savedAt) ?? false
  );
}

export function readLastKnown(root: string): LastKnown | undefined {
  return readLocalCache(localPath(root, "last-known.cache"));
}

export function writeLastKnown(root: string, state: Omit<LastKnown, "savedAt">): void {
  writeLocalCache(localPath(root, "last-known.cache"), { ...state, savedAt: Date.now() });
}
