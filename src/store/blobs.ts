import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { moveFile } from "../system/files.ts";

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
    fs.mkdirSync(folder, { recursive: true });
    this.temporary = join(folder, `${randomUUID()}.tmp`);
    this.descriptor = fs.openSync(this.temporary, "wx");
  }

  write(chunk: Uint8Array): void {
    this.hash.update(chunk);
    fs.writeFileSync(this.descriptor, chunk);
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
