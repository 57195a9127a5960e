import { createHash } from "node:crypto";
import { isJsonObject } from "../../model/json.ts";
import { damagedLog, type LoggedEvent, LogWriter } from "./event-log.ts";

function link(previous: string, type: string, at: string, data: object): string {
  return createHash("sha256")
    .update(JSON.stringify([previous, type, at, data]))
    .digest("hex");
}

/** A new log in which each event's `hash` covers it and all before it. No key is involved: it shows damage, not forgery. */
export class ChainedLogWriter {
  private readonly log: LogWriter;
  private previous = "";

  constructor(path: string) {
    this.log = new LogWriter(path);
  }

  append(type: string, data: object, at = new Date().toISOString()): void {
    const hash = link(this.previous, type, at, data);
    this.log.append(type, JSON.stringify({ ...data, hash }), at);
    this.previous = hash;
  }

  close(): void {
    this.log.close();
  }
}

export function requireChain(path: string, events: readonly LoggedEvent[]): void {
  let previous = "";
  for (const { seq, type, at, data } of events) {
    const { hash, ...rest } = isJsonObject(data) ? data : { hash: undefined };
    previous = link(previous, type, at, rest);
    if (hash !== previous) throw damagedLog(path, `event ${seq}`, "it was changed after it was recorded");
  }
}
