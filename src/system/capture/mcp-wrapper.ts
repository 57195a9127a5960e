import type { ChildProcess, StdioOptions } from "node:child_process";
import { basename, isAbsolute } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";
import { errorMessage } from "../../model/errors.ts";
import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { lineSplitter } from "../lines.ts";
import { onTermination } from "../processes/termination.ts";
import { CAPTURE_VARIABLE, type Capture, realUrl } from "./address.ts";
import { findCapture } from "./find-capture.ts";
import { sendUpstream } from "./upstream.ts";
import type { Variables } from "./variables.ts";

const COULD_NOT_RUN = 2;

/** Stands between an MCP client and a stdio server. Outside trueup it only starts the server. Gives the exit code. */
export function wrapMcpServer(command: readonly string[], name?: string): Promise<number> {
  const capture = findCapture();
  if (!capture) return startServer(command, process.env, "inherit").ended;
  // Paths differ between machines.
  const server = name ?? command.map((word) => (isAbsolute(word) ? basename(word) : word)).join(" ");
  return new Relay(capture, command, server).run();
}

function startServer(
  [program = "", ...args]: readonly string[],
  env: Variables,
  stdio: StdioOptions,
): { child: ChildProcess; ended: Promise<number> } {
  const child = spawn(program, args, { env, stdio });
  const withdraw = onTermination(() => child.kill());
  const ended = new Promise<number>((done) => {
    child.on("close", (code) => done(code ?? 1));
    child.on("error", (error) => {
      process.stderr.write(`error: Could not start the MCP server ${program}: ${errorMessage(error)}\n`);
      done(COULD_NOT_RUN);
    });
  });
  return { child, ended: ended.finally(withdraw) };
}

/** A replay answers for the whole server, so the server's own HTTP is no part of the run. */
function withoutCapture({ address }: Capture): Variables {
  const entries = Object.entries(process.env).flatMap(([name, value = ""]) => {
    if (name === CAPTURE_VARIABLE || value === new URL(address).origin) return [];
    return [[name, value.startsWith(address) ? realUrl(value.slice(address.length))?.url : value]];
  });
  return Object.fromEntries(entries);
}

function messagesIn(line: string): JsonObject[] {
  try {
    return [JSON.parse(line)].flat().filter(isJsonObject);
  } catch {
    return [];
  }
}

async function* linesOf(input: Readable): AsyncIterable<string> {
  for await (const line of input.pipe(lineSplitter())) yield line.replace(/\r?\n$/, "");
}

/** Asks trueup about each request. The server is started only when one is to reach it, so in a replay never. */
class Relay {
  private child: ChildProcess | undefined;
  /** The recorded call that each open request's id stands for. */
  private readonly open = new Map<string, number>();
  private finish: (code: number | Promise<number>) => void = () => {};

  constructor(
    private readonly capture: Capture,
    private readonly command: readonly string[],
    private readonly server: string,
  ) {}

  run(): Promise<number> {
    return new Promise((resolve, reject) => {
      this.finish = resolve;
      this.readClient().catch(reject);
    });
  }

  private async readClient(): Promise<void> {
    for await (const line of linesOf(process.stdin)) {
      const messages = messagesIn(line);
      for (const message of messages)
        await this.fromClient(message, line.trimStart().startsWith("[") ? JSON.stringify(message) : line);
    }
    if (this.child) this.child.stdin?.end();
    else this.finish(0);
  }

  private async fromClient({ id, method, params }: JsonObject, line: string): Promise<void> {
    if (typeof method !== "string" || id === undefined) {
      const isHarmless = typeof method !== "string" || method.startsWith("notifications/");
      if (this.capture.isLive || (this.child && isHarmless)) this.toServer(line);
      return;
    }
    // Pings come by the clock, so no two runs have the same.
    if (method === "ping") return void toClient(JSON.stringify({ jsonrpc: "2.0", id, result: {} }));
    const { _meta, ...rest } = isJsonObject(params) ? params : ({} as JsonObject);
    const asked =
      method === "tools/call"
        ? { tool: String(rest.name), arguments: JSON.stringify(rest.arguments ?? {}) }
        : { tool: method, isProtocol: true, arguments: JSON.stringify(rest) };
    const { call, reply } = await this.post("call", { channel: "mcp", server: this.server, ...asked });
    if (reply !== undefined) return void toClient(JSON.stringify({ jsonrpc: "2.0", id, ...JSON.parse(reply) }));
    // It had no answer in the record either.
    if (call === undefined) return;
    this.open.set(JSON.stringify(id), call);
    this.toServer(line);
  }

  private toServer(line: string): void {
    if (!this.child) {
      const { child, ended } = startServer(this.command, withoutCapture(this.capture), ["pipe", "pipe", "inherit"]);
      child.stdin?.on("error", () => {});
      this.child = child;
      this.finish(this.readServer(child.stdout as Readable).then(() => ended));
    }
    this.child.stdin?.write(`${line}\n`);
  }

  private async readServer(output: Readable): Promise<void> {
    for await (const line of linesOf(output)) {
      for (const { id, method, result, error } of messagesIn(line)) {
        const call = method === undefined ? this.open.get(JSON.stringify(id)) : undefined;
        if (call === undefined) continue;
        this.open.delete(JSON.stringify(id));
        await this.post("reply", { call, reply: JSON.stringify({ result, error }) });
      }
      toClient(line);
    }
  }

  private async post(topic: string, message: object): Promise<{ call?: number; reply?: string }> {
    const request = {
      method: "POST",
      url: `${this.capture.address}/${topic}`,
      headers: {},
      body: Buffer.from(JSON.stringify(message)),
    };
    return JSON.parse(await text(await sendUpstream(request)));
  }
}

function toClient(line: string): void {
  process.stdout.write(`${line}\n`);
}
