import { BlobWriter } from "../../store/blobs.ts";

/** Of a long output, this much is kept from its start and as much from its end. */
export const KEPT_BYTES = 256 * 1024;

const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** One stream of a command. Beyond `limit` bytes it goes to a blob, and only its ends stay in memory. */
export class CommandOutput {
  private chunks: Buffer[] = [];
  private held = 0;
  private size = 0;
  private overflow: { blob: BlobWriter; head: Buffer } | undefined;

  constructor(
    private readonly limit: number,
    private readonly blobFolder: () => string,
  ) {}

  readonly add = (chunk: Buffer): void => {
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.held += chunk.length;
    this.overflow?.blob.write(chunk);
    if (this.held <= this.limit) return;
    const bytes = Buffer.concat(this.chunks);
    if (!this.overflow) {
      let end = KEPT_BYTES;
      while (end > KEPT_BYTES - 3 && isContinuation(bytes[end])) end--;
      this.overflow = { blob: new BlobWriter(this.blobFolder()), head: bytes.subarray(0, end) };
      this.overflow.blob.write(bytes);
    }
    this.chunks = [bytes.subarray(-KEPT_BYTES)];
    this.held = KEPT_BYTES;
  };

  /** `blob` is the digest of the whole, if `text` is not all of it. */
  finish(): { text: string; blob?: string } {
    const bytes = Buffer.concat(this.chunks);
    if (!this.overflow) return { text: bytes.toString() };
    const { head } = this.overflow;
    const blob = this.overflow.blob.finish();
    let start = bytes.length - KEPT_BYTES;
    while (start < bytes.length - KEPT_BYTES + 3 && isContinuation(bytes[start])) start++;
    const tail = bytes.subarray(start);
    const note = `[${this.size - head.length - tail.length} bytes cut; the whole is the blob ${blob}]`;
    return { text: `${head}\n${note}\n${tail}`, blob };
  }
}
