// Everything here is synchronous: Node's streams drop what they have not yet written when the process exits.
import fs from "node:fs";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** A pipe stops blocking once anything has used it through a stream, and then reports that it is not ready. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as { code?: string };
      if (code === "EOF") return 0;
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
}

/** Ends the process without running any more of the program: no `catch`, no `finally`, no exit listener. */
export function leave(code: number): never {
  process.removeAllListeners("exit");
  process.exit(code);
}

export function abort(code: number, message: string): never {
  writeAll(2, `${message}\n`);
  leave(code);
}

/** Sends the author's printing to stderr, unbuffered, so that it neither breaks the protocol nor is lost at exit. */
export function reserveStdout(): void {
  const getStderr = Object.getOwnPropertyDescriptor(process, "stderr")?.get;
  if (!getStderr) return;
  // Lazy, because a program that prints nothing need not load Node's streams.
  const get = (): unknown => {
    const stream = getStderr.call(process);
    stream._handle?.setBlocking?.(true);
    return stream;
  };
  for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { get, configurable: true });
}

/** The line to the supervisor. With a token it stays open for answers; without one it carries a single output. */
export class Channel {
  readonly #token = process.env.TRUEUP_STREAM;
  readonly #chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  #unread = Buffer.alloc(0);

  send(output: object): void {
    const json = JSON.stringify(output);
    writeAll(1, this.#token ? `\n${this.#token}${json}\n` : `${json}\n`);
  }

  /** The supervisor's next line, or nothing when the run must wait. */
  receive(): string | undefined {
    if (!this.#token) return undefined;
    const parts: Buffer[] = [];
    for (;;) {
      const end = this.#unread.indexOf(NEWLINE);
      if (end >= 0) {
        parts.push(this.#unread.subarray(0, end));
        this.#unread = this.#unread.subarray(end + 1);
        return Buffer.concat(parts).toString();
      }
      parts.push(this.#unread);
      const length = whenReady(() => fs.readSync(0, this.#chunk, 0, CHUNK_BYTES, null));
      if (length === 0) return undefined;
      this.#unread = Buffer.from(this.#chunk.subarray(0, length));
    }
  }
}
