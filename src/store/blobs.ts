import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "../model/digest.ts";
import { MAX_MB } from "../model/limits.ts";
import { makeFolder, moveFile, naming, writeAtomically } from "../system/atomic-write.ts";
import { readFound } from "../system/bounded-read.ts";
import { ifPresent } from "../system/files.ts";

/** Content too large for a log is a file in a folder, named by its digest (`sha256:` and 64 hex digits). */
export function blobPath(folder: string, digest: string): string {
  return join(folder, digest.replace(/^sha256:/, ""));
}

/** Writes a blob as it arrives, so that it need not fit in memory. It has its name only once it is whole. */
export class BlobWriter {
  private readonly hash = createHash("sha256");
  private readonly temporary: string;
  private readonly descriptor: number;

  constructor(private readonly folder: string) {
    makeFolder(folder);
    this.temporary = join(folder, `${randomUUID()}.tmp`);
    this.descriptor = fs.openSync(this.temporary, "wx");
  }

  write(chunk: Uint8Array): void {
    this.hash.update(chunk);
    try {
      naming(this.folder, () => fs.writeFileSync(this.descriptor, chunk));
    } catch (error) {
      // It may be what has filled the disk.
      fs.closeSync(this.descriptor);
      fs.rmSync(this.temporary, { force: true });
      throw error;
    }
  }

  /** Returns the digest. */
  finish(): string {
    fs.fsyncSync(this.descriptor);
    fs.closeSync(this.descriptor);
    const digest = `sha256:${this.hash.digest("hex")}`;
    moveFile(this.temporary, blobPath(this.folder, digest));
    return digest;
  }
}

/** Stores content in a folder that exists, and returns the digest. It is not flushed to disk. */
export function writeBlob(folder: string, bytes: Uint8Array): string {
  const digest = sha256(bytes);
  const path = blobPath(folder, digest);
  if (!fs.existsSync(path)) writeAtomically(path, bytes, { disposable: true });
  return digest;
}

/** Reads a blob that was written with no carriage return, so any that it has now came from git. */
export function readTextBlob(folder: string, digest: string): Buffer | "missing" | "changed" {
  if (!/^sha256:[\da-f]{64}$/.test(digest)) return "missing";
  const path = blobPath(folder, digest);
  if (!ifPresent(() => fs.statSync(path))?.isFile()) return "missing";
  const stored = readFound(path, MAX_MB.blob);
  const bytes = stored.includes("\r\n")
    ? Buffer.from(stored.toString("latin1").replaceAll("\r\n", "\n"), "latin1")
    : stored;
  if (sha256(bytes) === digest) return bytes;
  // Editors and commit hooks give every file a final newline.
  const unended = bytes.subarray(0, -1);
  return bytes.at(-1) === 0x0a && sha256(unended) === digest ? unended : "changed";
}
