import fs from "node:fs";
import { join } from "node:path";
import { digest } from "../model/digest.ts";
import { MAX_MB, MB } from "../model/limits.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { readFound } from "../system/bounded-read.ts";
import { ownEntry } from "../system/confinement.ts";
import { ifPossible } from "../system/files.ts";
import { localPath } from "./workspace/layout.ts";

/** Copies of files as they were when links to them were confirmed, so that a diff can be shown before any commit. */

const KEPT_VERSIONS = 10;
const MAX_LENGTH = MB;

function folderFor(root: string, path: string): string {
  return localPath(root, `snapshots/${digest(path)}`);
}

function newestFirst(folder: string): string[] {
  const dated = ifPossible(() =>
    fs
      .readdirSync(folder)
      .map((name) => ({ file: join(folder, name), time: fs.lstatSync(join(folder, name)).mtimeMs })),
  );
  return (dated ?? []).sort((a, b) => b.time - a.time).map(({ file }) => file);
}

export function saveSnapshot(root: string, path: string, text: string): void {
  if (text.length > MAX_LENGTH) return;
  ifPossible(() => {
    const folder = folderFor(root, path);
    writeAtomically(join(folder, digest(text)), text, { disposable: true });
    for (const old of newestFirst(folder).slice(KEPT_VERSIONS)) fs.rmSync(old);
  });
}

function textOf(file: () => string): string | undefined {
  return ifPossible(() => readFound(ownEntry(file()), MAX_MB.workspaceFile).toString());
}

export function* snapshotsOf(root: string, path: string): Generator<string> {
  for (const file of newestFirst(folderFor(root, path))) {
    const text = textOf(() => file);
    if (text !== undefined) yield text;
  }
}

/** The one that was saved with this digest. */
export function snapshotOf(root: string, path: string, textDigest: string): string | undefined {
  return textOf(() => join(folderFor(root, path), textDigest));
}
