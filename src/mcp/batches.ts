import { Transform } from "node:stream";
import {
  INVALID_REQUEST,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type JSONRPCMessage,
  type RequestId,
  STDIO_DEFAULT_MAX_BUFFER_SIZE,
} from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { isDeeperThan, parsedJson } from "../model/json.ts";
import { MAX_LOG_NESTING } from "../model/limits.ts";
import { lineSplitter } from "../system/lines.ts";

interface Batch {
  awaited: Set<RequestId>;
  responses: object[];
}

/**
 * Revision 2025-03-26 requires a server to accept JSON-RPC batches, and the SDK drops them. This hands the SDK their
 * members one by one, and sends the responses back as one array.
 */
export class BatchingTransport extends StdioServerTransport {
  private readonly batches = new Map<RequestId, Batch>();
  /** A line past the limit is passed on, for the SDK to refuse. */
  private readonly lines = lineSplitter(STDIO_DEFAULT_MAX_BUFFER_SIZE);
  private readonly messages: Transform;

  constructor() {
    const messages = new Transform({ objectMode: true, transform: (line, _, done) => done(null, this.unpacked(line)) });
    super(messages);
    this.messages = messages;
  }

  override async start(): Promise<void> {
    await super.start();
    process.stdin.on("error", (error) => this.messages.destroy(error));
    process.stdin.pipe(this.lines).pipe(this.messages);
  }

  override close(): Promise<void> {
    process.stdin.unpipe(this.lines);
    return super.close();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    if (!isJSONRPCResponse(message) || !this.settle(message.id, message)) await super.send(message);
  }

  private unpacked(line: string): string {
    if (!/^\s*\[/.test(line)) {
      if (this.batches.size > 0) this.noteCancellation(parsedJson(line));
      return line;
    }
    const members = parsedJson(line);
    if (!Array.isArray(members)) return line;
    if (members.length === 0 || isDeeperThan(MAX_LOG_NESTING, members)) {
      this.write(invalid("The batch is empty, or nested too deeply."));
      return "";
    }
    const batch: Batch = { awaited: new Set(), responses: [] };
    const valid = members.filter((member) => this.admit(member, batch));
    this.sendIfComplete(batch);
    for (const member of valid) this.noteCancellation(member);
    return valid.map((member) => `${JSON.stringify(member)}\n`).join("");
  }

  private admit(member: unknown, batch: Batch): boolean {
    if (isJSONRPCNotification(member) || isJSONRPCResponse(member)) return true;
    if (!isJSONRPCRequest(member) || this.batches.has(member.id)) {
      batch.responses.push(invalid("This is no JSON-RPC request, or its id is in use."));
      return false;
    }
    batch.awaited.add(member.id);
    this.batches.set(member.id, batch);
    return true;
  }

  /** A cancelled request gets no response, so its batch must not wait for one. */
  private noteCancellation(message: unknown): void {
    if (isJSONRPCNotification(message) && message.method === "notifications/cancelled")
      this.settle(message.params?.requestId as RequestId | undefined);
  }

  /** False if the request is of no batch. */
  private settle(id: RequestId | undefined, response?: object): boolean {
    const batch = id === undefined ? undefined : this.batches.get(id);
    if (id === undefined || !batch) return false;
    this.batches.delete(id);
    batch.awaited.delete(id);
    if (response) batch.responses.push(response);
    this.sendIfComplete(batch);
    return true;
  }

  private sendIfComplete({ awaited, responses }: Batch): void {
    if (awaited.size === 0 && responses.length > 0) this.write(responses);
  }

  private write(value: object): void {
    super.send(value as JSONRPCMessage).catch((error) => this.onerror?.(error));
  }
}

function invalid(message: string): object {
  return { jsonrpc: "2.0", id: null, error: { code: INVALID_REQUEST, message } };
}
