import fs from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../../model/errors.ts";
import { flushFile, flushFolder, makeFolder, moveFile, naming, writeAtomically } from "../../system/atomic-write.ts";
import { ifPossible, readText } from "../../system/files.ts";
import { stagedPath, sweepStaged } from "../../system/staging.ts";
import { localPath } from "../workspace/layout.ts";

/** A run enters and leaves the corpus by one rename. A part of one would fail `check`, and git would pick it up. */

/** In a recording that has not reached the corpus, the scenario that it was meant for. */
const MEANT_FOR = "scenario.txt";

export function markMeantFor(folder: string, scenario: string): void {
  writeAtomically(join(folder, MEANT_FOR), scenario, { disposable: true });
}

export function meantFor(folder: string): string | undefined {
  return readText(join(folder, MEANT_FOR));
}

function staged(root: string): string {
  const folder = localPath(root, "tmp");
  makeFolder(folder, { disposable: true });
  ifPossible(() => sweepStaged(folder));
  return stagedPath(folder);
}

/** Has `fill` write a run out of sight, and then puts it at `to`. */
export function publishFilled(root: string, to: string, fill: (folder: string) => void): void {
  const folder = naming(to, () => staged(root));
  try {
    fill(folder);
    publish(root, folder, to);
  } finally {
    ifPossible(() => fs.rmSync(folder, { recursive: true, force: true }));
  }
}

/** Moves a finished run. Only the corpus is worth a flush of each blob. */
export function publish(root: string, from: string, to: string): void {
  const disposable = to.startsWith(localPath(root, "runs"));
  naming(to, () => {
    makeFolder(dirname(to), { disposable });
    fs.rmSync(join(from, MEANT_FOR), { force: true });
    const move = (folder: string): void => {
      if (!disposable) flushTree(folder);
      moveFile(folder, to, { disposable });
    };
    try {
      move(from);
    } catch (error) {
      if (errorCode(error) !== "EXDEV") throw error;
      // `.local/` is on another file system. A name that starts with a dot is not taken for a run.
      const copy = stagedPath(dirname(to));
      try {
        fs.cpSync(from, copy, { recursive: true });
        move(copy);
      } finally {
        fs.rmSync(copy, { recursive: true, force: true });
      }
      fs.rmSync(from, { recursive: true });
    }
  });
}

/** Deletes a run, if there is one. */
export function withdraw(root: string, folder: string): void {
  if (!fs.existsSync(folder)) return;
  const movedInto = (aside: string): string => {
    moveFile(folder, aside);
    return aside;
  };
  const aside = ifPossible(() => movedInto(staged(root))) ?? movedInto(stagedPath(dirname(folder)));
  fs.rmSync(aside, { recursive: true, force: true, maxRetries: 3 });
}

function flushTree(folder: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true }))
    (entry.isDirectory() ? flushTree : flushFile)(join(folder, entry.name));
  flushFolder(folder);
}
