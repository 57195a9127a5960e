import fs from "node:fs";
import { dirname } from "node:path";
import { errorCode, errorMessage, isWriteDenied, TrueupError } from "../model/errors.ts";
import { refusedFile } from "../model/limits.ts";
import { makeFolder } from "../system/atomic-write.ts";
import { ownEntry } from "../system/confinement.ts";
import { throwIfCancelled } from "../system/processes/cancellation.ts";
import { Database, SqliteError } from "../system/sqlite.ts";

export const LOCK_WAIT_MS = 10 * 60 * 1000;

/**
 * Runs `work` while no other process or task holds the same lock. The lock is a transaction on an empty SQLite
 * file, which the operating system releases the moment its holder dies.
 */
export async function withLock<Result>(
  path: string,
  work: () => Result | Promise<Result>,
  waitMs = LOCK_WAIT_MS,
): Promise<Result> {
  const deadline = Date.now() + waitMs;
  let holder = acquired(path);
  // Polled, not blocked on: the holder may be another task of this process.
  for (let pause = 2; !holder; pause = Math.min(pause * 1.5, 80)) {
    if (Date.now() > deadline) {
      throw new TrueupError({
        code: "locked",
        message: "Another trueup process is still writing.",
        hint: "Run it again when that one ends.",
      });
    }
    await new Promise((resume) => setTimeout(resume, pause * (0.5 + Math.random())));
    throwIfCancelled();
    holder = acquired(path);
  }
  try {
    return await work();
  } finally {
    // This ends the transaction.
    holder.close();
  }
}

/**
 * Opens the file anew each time, since one that has been deleted locks nobody out. Only SQLite may open it: closing
 * any other descriptor would drop this process's POSIX lock.
 */
function acquired(path: string): Database | undefined {
  const before = lockFile(path);
  const isStillThere = (): boolean => statsOf(path)?.ino === before?.ino;
  if (!before) return undefined;
  let holder: Database | undefined;
  let isHeld = false;
  try {
    holder = new Database(path);
    isHeld = tryLock(holder) && isStillThere();
  } catch (error) {
    if (isStillThere()) throw unwritable(path, error);
  } finally {
    if (!isHeld) holder?.close();
  }
  return isHeld ? holder : undefined;
}

/** Undefined if it is being deleted. */
function lockFile(path: string): fs.BigIntStats | undefined {
  try {
    makeFolder(dirname(path));
    // Nobody holds a file that is new, and SQLite would not say why it cannot make one.
    if (!statsOf(path)) fs.closeSync(fs.openSync(path, "wx"));
    // SQLite would open it read-only, and then grant an exclusive transaction to everyone.
    fs.accessSync(path, fs.constants.W_OK);
    // Only a damaged lock file has content.
    if (statsOf(path)?.size) fs.truncateSync(path);
  } catch (error) {
    const isRace =
      ["EEXIST", "ENOENT"].includes(errorCode(error) ?? "") && (error as NodeJS.ErrnoException).syscall !== "mkdir";
    if (!isRace) throw unwritable(path, error);
  }
  return statsOf(path);
}

function unwritable(path: string, error: unknown): unknown {
  if (!isWriteDenied(error) && !(error instanceof SqliteError && error.isStorage)) return error;
  return refusedFile({
    code: "read-only",
    message: `${path} cannot be written to (${errorMessage(error).split(",")[0]}).`,
    hint: "Check its permissions and the free space on the disk.",
  });
}

function statsOf(path: string): fs.BigIntStats | undefined {
  return fs.statSync(ownEntry(path), { bigint: true, throwIfNoEntry: false });
}

function tryLock(holder: Database): boolean {
  try {
    holder.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return true;
  } catch (error) {
    if (error instanceof SqliteError && error.isBusy) return false;
    throw error;
  }
}
