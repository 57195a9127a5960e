import fs from "node:fs";
import { dirname } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { isTextDeeperThan, spelled } from "../../model/json.ts";
import { MAX_LOG_NESTING, MAX_MB, MB, tooLarge } from "../../model/limits.ts";
import { flushFolder, naming, writeAtomically } from "../../system/atomic-write.ts";
import { readFound } from "../../system/bounded-read.ts";

export interface LoggedEvent {
  /** Counts from 1, with no gaps. */
  seq: number;
  type: string;
  at: string;
  data: unknown;
  /** As stored, for readers that need the exact text of a value. */
  line: string;
}

export interface LogContents {
  events: LoggedEvent[];
  /** The bytes that hold them. Anything after is a write that a crash cut short. */
  intactBytes: number;
  lacksLineEnd: boolean;
}

const LINE_FEED = 0x0a;

export function damagedLog(path: string, where: string, problem: string): TrueupError {
  return new TrueupError({
    code: "damaged-log",
    message: `${path}, ${where}: ${problem}.`,
    hint: "A crash cannot cause this. Restore the file, or delete it and start again.",
  });
}

function parseEvent(line: string): LoggedEvent | undefined {
  try {
    const { seq, type, at, data } = JSON.parse(line);
    return typeof type === "string" ? { seq, type, at: spelled(at), data, line } : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a log of one JSON event a line. It needs no lock: a line that is being written reads as torn. */
export function readLog(path: string, shownAs = path): LogContents {
  const bytes = readFound(path, MAX_MB.log, shownAs);
  const events: LoggedEvent[] = [];
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const lineEnd = bytes.indexOf(LINE_FEED, start);
    const end = lineEnd === -1 ? bytes.length : lineEnd;
    if (end - start > MAX_MB.string * MB) throw tooLarge(`${shownAs}, line ${number},`, MAX_MB.string);
    // Trimming also drops a byte order mark and a carriage return.
    const line = bytes.toString("utf8", start, end).trim();
    // The event is one level around its data.
    if (isTextDeeperThan(MAX_LOG_NESTING + 1, line))
      throw damagedLog(shownAs, `line ${number}`, `this is nested more than ${MAX_LOG_NESTING} deep`);
    const event = parseEvent(line);
    if (!event && lineEnd === -1) return { events, intactBytes: start, lacksLineEnd: false };
    if (line !== "") {
      if (!event) throw damagedLog(shownAs, `line ${number}`, "this is not an event");
      if (event.seq !== events.length + 1)
        throw damagedLog(shownAs, `line ${number}`, `event ${events.length + 1} is missing`);

      events.push(event);
    }
    start = end + 1;
  }
  return { events, intactBytes: bytes.length, lacksLineEnd: bytes.length > 0 && bytes.at(-1) !== LINE_FEED };
}

function lostLog(path: string): TrueupError {
  return new TrueupError({
    code: "lost-log",
    message: `${path} was deleted or replaced while it was in use, so the last step is not recorded.`,
    hint: "Check what that step has done, and keep commands away from the log's folder.",
  });
}

/** Appends to a log. Its user holds a lock from before reading `contents` until `close`. */
export class LogWriter {
  private descriptor: number | undefined;
  private inode: bigint | undefined;
  private count: number;
  private isSynced = true;
  /** Where the last whole event ends. */
  private size: number;
  /** A write failed, and may have left a part of its line. */
  private isTorn = false;

  /** `onRestore` is called when the file was deleted under the writer, and has been put back. */
  constructor(
    private readonly path: string,
    private readonly contents: LogContents = { events: [], intactBytes: 0, lacksLineEnd: false },
    private readonly onRestore?: () => void,
  ) {
    this.count = contents.events.length;
    this.size = contents.intactBytes;
  }

  /** `data` is JSON on one line. The event now outlives the process, and after `sync` a power cut too. */
  append(type: string, data: string, at = new Date().toISOString()): LoggedEvent {
    const seq = this.count + 1;
    const line = `{"seq":${seq},"type":${JSON.stringify(type)},"at":"${at}","data":${data}}`;
    const event = { seq, type, at, data: JSON.parse(data), line };
    naming(this.path, () => this.write(`${line}\n`));
    this.count = seq;
    this.isSynced = false;
    return event;
  }

  sync(): void {
    const { descriptor } = this;
    if (descriptor !== undefined && !this.isSynced) naming(this.path, () => fs.fdatasyncSync(descriptor));
    this.isSynced = true;
  }

  close(): void {
    if (this.descriptor === undefined) return;
    try {
      this.descriptor = this.keptInPlace(this.descriptor);
      this.sync();
    } finally {
      fs.closeSync(this.descriptor);
    }
  }

  private write(text: string): void {
    if (this.size === 0) {
      // A log that exists has its first event, which says what it is.
      writeAtomically(this.path, text, { disposable: true });
      this.size = Buffer.byteLength(text);
      this.descriptor = this.openToAppend();
      flushFolder(dirname(this.path));
      return;
    }
    this.descriptor = this.descriptor === undefined ? this.open() : this.keptInPlace(this.descriptor);
    // Once the disk has room again, a line after the torn one would make it damage in the middle.
    if (this.isTorn) fs.truncateSync(this.path, this.size);
    const bytes = Buffer.from(
      this.contents.lacksLineEnd && this.size === this.contents.intactBytes ? `\n${text}` : text,
    );
    this.isTorn = true;
    fs.writeFileSync(this.descriptor, bytes);
    this.isTorn = false;
    this.size += bytes.length;
  }

  /** A command such as `git clean -xfd` can unlink the log. Its bytes are then only behind the descriptor. */
  private keptInPlace(descriptor: number): number {
    const atPath = fs.statSync(this.path, { bigint: true, throwIfNoEntry: false });
    if (atPath && atPath.ino === this.inode) return descriptor;
    if (atPath) throw lostLog(this.path);
    const bytes = Buffer.alloc(fs.fstatSync(descriptor).size);
    if (fs.readSync(descriptor, bytes, 0, bytes.length, 0) < bytes.length) throw lostLog(this.path);
    writeAtomically(this.path, bytes);
    this.onRestore?.();
    const restored = this.openToAppend();
    fs.closeSync(descriptor);
    this.isSynced = false;
    return restored;
  }

  private openToAppend(): number {
    const descriptor = fs.openSync(this.path, "a+");
    this.inode = fs.fstatSync(descriptor, { bigint: true }).ino;
    return descriptor;
  }

  private open(): number {
    const { intactBytes } = this.contents;
    const size = fs.statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    if (size < intactBytes) throw lostLog(this.path);
    // By path, since Windows cannot truncate through a descriptor that appends.
    if (size > intactBytes) fs.truncateSync(this.path, intactBytes);
    return this.openToAppend();
  }
}
