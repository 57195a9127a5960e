import fs from "node:fs";
import { dirname } from "node:path";
import { errorCode, isSystemError, isWriteDenied } from "../model/errors.ts";
import { confinedEntry, isLink } from "./confinement.ts";
import { ifPossible, ifPresent } from "./files.ts";
import { stagedPath, stagingFolder, sweepStaged } from "./staging.ts";

/** Parts may be made as they are written, and may be asked for twice. */
type Content = string | Uint8Array | Iterable<string>;

export interface WriteOptions {
  /** For a cache in an ignored folder: it is not flushed to disk. */
  disposable?: boolean;
  /** By default, that of the file which it replaces. */
  mode?: number;
}

export interface Write extends WriteOptions {
  path: string;
  content: Content;
}

/** A reader sees the old content or the new, never a part, whenever the process dies. */
export function writeAtomically(path: string, content: Content, options: WriteOptions = {}): void {
  writeTogether([{ path, content, ...options }]);
}

/**
 * Writes each file atomically, and all of them in full before the first takes its place, so that a full disk changes
 * none. `whenReady` is called between the two, and may still throw.
 */
export function writeTogether(writes: readonly Write[], whenReady?: () => void): void {
  const staged: string[] = [];
  try {
    for (const write of writes) staged.push(stage(write, staged.length === 0));
    whenReady?.();
    for (const [index, write] of writes.entries()) {
      try {
        moveFile(staged[index] as string, write.path, write);
      } catch (error) {
        // The folder that git does not look in is on another file system.
        if (errorCode(error) !== "EXDEV") throw error;
        staged.push(stageIn(dirname(write.path), write));
        moveFile(staged.at(-1) as string, write.path, write);
        fs.rmSync(staged[index] as string);
      }
    }
  } catch (error) {
    for (const path of staged) ifPossible(() => fs.rmSync(path, { force: true }));
    throw error;
  }
}

/** For a file that the user names. A device, a pipe, or a file whose name cannot be replaced is written in place. */
export function writeOutput(path: string, content: Content): void {
  const stats = ifPresent(() => fs.statSync(path));
  // /dev/stdout can lead to an ordinary file, which the shell has open.
  if (stats && (!stats.isFile() || /^\/(dev\/(std|fd\/)|proc\/)/.test(path))) {
    writeInPlace(path, content);
    return;
  }
  const file = stats && isLink(path) ? fs.realpathSync.native(confinedEntry(path)) : path;
  try {
    writeAtomically(file, content);
  } catch (error) {
    // Such as one file that is mounted into a container.
    if (!stats || !(errorCode(error) === "EBUSY" || isWriteDenied(error))) throw error;
    writeInPlace(file, content);
  }
}

function writeInPlace(path: string, content: Content): void {
  naming(path, () => withOpen(path, "w", (descriptor) => writeParts(descriptor, content)));
}

function writeParts(descriptor: number, content: Content): void {
  for (const part of typeof content === "string" || content instanceof Uint8Array ? [content] : content)
    fs.writeFileSync(descriptor, part);
}

function withOpen(path: string, flags: string, use: (descriptor: number) => void): void {
  const descriptor = fs.openSync(path, flags);
  try {
    use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Node's errors name the temporary file, or no file at all. */
export function naming<Result>(path: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    if (isSystemError(error)) error.message = `${path} could not be written (${error.message.split(",")[0]}).`;
    throw error;
  }
}

/** Only the first of a command's files sweeps, or each would look at all those before it. */
function stage(write: Write, sweeps: boolean): string {
  return naming(write.path, () => {
    const own = dirname(write.path);
    makeFolder(own, write);
    if (write.disposable) return stageIn(own, write);
    try {
      const folder = stagingFolder(write.path);
      makeFolder(folder, { disposable: true });
      if (sweeps) ifPossible(() => sweepStaged(folder));
      return stageIn(folder, write);
    } catch (error) {
      // It may be another user's, or closed by a sandbox. A lack of room would be the same beside the file.
      if (["ENOSPC", "EDQUOT", "EFBIG"].includes(errorCode(error) ?? "")) throw error;
      return stageIn(own, write);
    }
  });
}

function stageIn(folder: string, { path, content, disposable, mode }: Write): string {
  const temporary = stagedPath(folder);
  const old = fs.statSync(path, { throwIfNoEntry: false });
  try {
    withOpen(temporary, "wx", (descriptor) => {
      // Before the content, which may be private. Some file systems have no owners or modes.
      if (old && process.getuid?.() === 0) ifPossible(() => fs.fchownSync(descriptor, old.uid, old.gid));
      const kept = mode ?? old?.mode;
      if (kept !== undefined) ifPossible(() => fs.fchmodSync(descriptor, kept));
      writeParts(descriptor, content);
      if (!disposable) fs.fsyncSync(descriptor);
    });
    return temporary;
  } catch (error) {
    ifPossible(() => fs.rmSync(temporary, { force: true }));
    throw error;
  }
}

/** Makes a folder and its parents, durably. Node's own recursion reports a read-only disk as a missing folder. */
export function makeFolder(path: string, { disposable }: WriteOptions = {}): void {
  const isThere = (): boolean => ifPresent(() => fs.statSync(path))?.isDirectory() === true;
  if (isThere()) return;
  const parent = dirname(path);
  if (parent !== path && !fs.existsSync(parent)) makeFolder(parent, { disposable });
  try {
    fs.mkdirSync(path);
  } catch (error) {
    if (!isThere()) throw error;
  }
  if (!disposable) flushFolder(parent);
}

/** A new name is durable only once its folder is flushed. Windows and some file systems refuse that. */
export function flushFolder(path: string): void {
  ifPossible(() => withOpen(path, "r", fs.fsyncSync));
}

/** Opened for writing, without which Windows flushes nothing. */
export function flushFile(path: string): void {
  withOpen(path, process.platform === "win32" ? "r+" : "r", fs.fsyncSync);
}

/** With these pauses, about ten seconds. */
const RENAME_ATTEMPTS = 45;

/**
 * Renames a file or a folder, durably. Windows refuses while an editor, a reader or a virus scanner has either open,
 * usually for a moment.
 */
export function moveFile(from: string, to: string, { disposable }: WriteOptions = {}): void {
  for (let attempt = 1; ; attempt++) {
    try {
      fs.renameSync(from, to);
      break;
    } catch (error) {
      const mayPass = process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "");
      if (!mayPass || attempt === (disposable ? 5 : RENAME_ATTEMPTS)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10 * attempt);
    }
  }
  if (!disposable) flushFolder(dirname(to));
}
