import fs from "node:fs";
import { sep } from "node:path";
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
  /** The source files, the linked files and their folders, each with its `mark`. */
  paths: string[];
  marks: number[];
}

/** Changes when a file is written, or an entry of a folder is added or removed. */
export function markOf(root: string, path: string): number {
  try {
    return fs.lstatSync(root + sep + path).ctimeMs;
  } catch {
    return 0;
  }
}

export function readLastKnown(root: string): LastKnown | undefined {
  return readLocalCache(localPath(root, "last-known.cache"));
}

export function writeLastKnown(root: string, state: Omit<LastKnown, "savedAt">): void {
  writeLocalCache(localPath(root, "last-known.cache"), { ...state, savedAt: Date.now() });
}
