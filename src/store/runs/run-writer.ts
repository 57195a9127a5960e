import { join } from "node:path";
import type { Scrubber } from "../../agent/capture/scrubber.ts";
import { withoutPossibleKeys } from "../../agent/capture/secrets.ts";
import type { Exchange, HttpRequest, InputPiece, Recording, ToolUse } from "../../agent/recording.ts";
import type { Json } from "../../model/json.ts";
import { MB } from "../../model/limits.ts";
import { sorted } from "../../model/order.ts";
import { makeFolder } from "../../system/atomic-write.ts";
import { ChainedLogWriter } from "../log/chained-log.ts";
import { writeContent } from "./content.ts";
import { BLOBS, type Content, type EventData, type EventType, LOG_FILE, RUN_FORMAT, RUN_VERSION } from "./format.ts";
import { scrubAgain } from "./scrub-again.ts";

export type RunHeading = Pick<Recording, "id" | "command" | "cwd" | "redriveOf" | "baseUrls" | "startedAt">;

export interface ToolRequest extends Pick<ToolUse, "channel" | "server" | "tool"> {
  isProtocol?: boolean;
  /** JSON text. */
  arguments: string;
}

/** Beyond this, what is read again for new keys stays in proportion to what is written: some agents sign each request anew. */
const FREE_RESCAN_BYTES = 32 * MB;
const RESCANS_PER_BYTE = 4;
/** About what it costs to read an event and open its blob. */
const EVENT_BYTES = 16 * 1024;

/** Writes a run as it happens. Nothing reaches the disk except through the scrubber. */
export class RunWriter {
  private log: ChainedLogWriter;
  private calls = 0;
  private readonly command: readonly string[];
  /** How many secrets were known when all that is on the disk was scrubbed. */
  private secretsRemoved: number;
  private writtenBytes = 0;
  private rescannedBytes = 0;
  private isClosed = false;

  constructor(
    private readonly folder: string,
    { id, command, cwd, redriveOf, baseUrls = {}, startedAt }: RunHeading,
    private readonly scrubber: Scrubber,
  ) {
    const words = withoutPossibleKeys(scrubber.command(command));
    this.log = new ChainedLogWriter(join(folder, LOG_FILE));
    const urls = Object.fromEntries(Object.entries(baseUrls).map(([name, url]) => [name, scrubber.url(url)]));
    this.log.append(
      "start",
      { format: RUN_FORMAT, version: RUN_VERSION, id, cwd, redriveOf, baseUrls: urls },
      startedAt,
    );
    makeFolder(join(folder, BLOBS), { disposable: true });
    // For a run that is killed. It is written again at the end, when it is known which arguments were keys.
    this.log.append("command", { words });
    this.secretsRemoved = scrubber.secretCount;
    this.command = command;
  }

  /** Returns the number that `outcome` takes. */
  request(request: HttpRequest): number {
    const { body, ...rest } = this.scrubber.request(request);
    this.append("request", { call: ++this.calls, ...rest, body: this.content(body) });
    return this.calls;
  }

  outcome(call: number, { response, failure }: Omit<Exchange, "request">): void {
    if (response) {
      const { status, headers, body, isCut } = this.scrubber.response(response);
      this.append("response", { call, status, headers, body: this.content(body), isCut: isCut || undefined });
    }
    if (failure) this.append("failure", { call, ...failure, reason: this.scrubber.text(failure.reason) });
  }

  /** Returns the number that `reply` takes. */
  toolRequest({ channel, server, tool, isProtocol, arguments: text }: ToolRequest): number {
    const content = this.content(Buffer.from(this.scrubber.document(text)));
    const names = { server: server && this.scrubber.text(server), tool: this.scrubber.text(tool) };
    this.append("call", {
      call: ++this.calls,
      channel,
      ...names,
      isProtocol: isProtocol || undefined,
      arguments: content,
    });
    return this.calls;
  }

  reply(call: number, reply: string): void {
    this.append("reply", { call, body: this.content(Buffer.from(this.scrubber.document(reply))) });
  }

  trace(trace: Json): void {
    this.append("trace", { body: this.content(Buffer.from(this.scrubber.text(JSON.stringify(trace)))) });
  }

  gap(reason: string): void {
    this.append("gap", { reason: this.scrubber.text(reason) });
  }

  /** Without `exit`, the run stays incomplete. */
  close({ input = [], exit, keyVariables }: Pick<Recording, "exit" | "keyVariables"> & { input?: InputPiece[] }): void {
    if (this.isClosed) return;
    this.append("command", { words: this.scrubber.command(this.command) });
    for (const { bytes, ...timing } of this.scrubber.input(input))
      this.append("input", { ...timing, body: this.content(bytes) });
    if (exit && exit.signal === null)
      this.append("end", { code: exit.code, keyVariables: keyVariables && sorted(keyVariables) });
    this.isClosed = true;
    this.log.close();
    if (this.scrubber.secretCount > this.secretsRemoved) scrubAgain(this.folder, this.scrubber);
  }

  private append<Type extends EventType>(type: Type, data: EventData<Type>): void {
    if (this.isClosed) return;
    this.removeNewSecrets();
    this.log.append(type, data);
    this.writtenBytes += EVENT_BYTES;
  }

  /** A key that has only now shown itself leaves the disk at once, since the run may be killed before its end. */
  private removeNewSecrets(): void {
    const isAffordable = this.rescannedBytes <= FREE_RESCAN_BYTES + RESCANS_PER_BYTE * this.writtenBytes;
    if (this.isClosed || this.scrubber.secretCount === this.secretsRemoved || !isAffordable) return;
    this.log.close();
    try {
      scrubAgain(this.folder, this.scrubber);
    } finally {
      this.log = new ChainedLogWriter(join(this.folder, LOG_FILE), { continues: true });
    }
    this.secretsRemoved = this.scrubber.secretCount;
    this.rescannedBytes += this.writtenBytes;
  }

  private content(bytes: Uint8Array): Content {
    // Before the blob is written: it may be one that the scrubbing is about to delete.
    this.removeNewSecrets();
    this.writtenBytes += bytes.length;
    return this.isClosed ? undefined : writeContent(join(this.folder, BLOBS), bytes);
  }
}

/** Stores a run that was put together in memory. */
export function writeRun(folder: string, recording: Recording, scrubber: Scrubber): void {
  const writer = new RunWriter(folder, recording, scrubber);
  const write = (use: ToolUse, isProtocol: boolean): void => {
    const call = writer.toolRequest({ ...use, isProtocol, arguments: JSON.stringify(use.arguments) });
    const told = use.error === undefined ? { result: use.result } : { error: { message: use.error } };
    writer.reply(call, use.reply ?? JSON.stringify(told));
  };
  const listing: ToolUse = {
    channel: "mcp",
    tool: "tools/list",
    arguments: {},
    result: { tools: recording.listedTools.map(({ name, ...annotations }) => ({ name, annotations })) },
  };
  for (const use of recording.mcpRequests ?? (recording.listedTools.length > 0 ? [listing] : [])) write(use, true);
  // `verify` holds a tool call to its place among the requests.
  const waiting = [...recording.toolUses];
  for (const exchange of recording.exchanges) {
    while ((waiting[0]?.order ?? Number.POSITIVE_INFINITY) < (exchange.order ?? 0))
      write(waiting.shift() as ToolUse, false);
    writer.outcome(writer.request(exchange.request), exchange);
  }
  for (const use of waiting) write(use, false);
  for (const reason of recording.gaps ?? []) writer.gap(reason);
  if (recording.trace !== undefined) writer.trace(recording.trace);
  writer.close(recording);
}
