import fs from "node:fs";
import { join } from "node:path";
import { exactJson } from "../../agent/capture/json-text.ts";
import { withRoot } from "../../agent/capture/root-mark.ts";
import { isModelCall } from "../../agent/providers/registry.ts";
import type { Exchange, Recording, ToolUse } from "../../agent/recording.ts";
import { TrueupError, UPGRADE_HINT } from "../../model/errors.ts";
import { isDeeperThan, isJsonObject, parsedJson, spelled } from "../../model/json.ts";
import { MAX_LOG_NESTING } from "../../model/limits.ts";
import { confinedEntry, pathWithin } from "../../system/confinement.ts";
import { blobPath, readTextBlob } from "../blobs.ts";
import { requireChain } from "../log/chained-log.ts";
import { damagedLog, type LoggedEvent, readLog } from "../log/event-log.ts";
import { decodedContent } from "./content.ts";
import {
  BLOBS,
  type Content,
  EVENTS,
  type EventType,
  LOG_FILE,
  RUN_FORMAT,
  RUN_VERSION,
  type RunEvent,
} from "./format.ts";

/** Reads a run and checks all of it. `root` is the repository's path here, which may not be where it was recorded. */
export function readRun(folder: string, root: string): Recording {
  const path = join(folder, LOG_FILE);
  const shown = pathWithin(root, path) ?? path;
  const events = checkedEvents(path, shown);
  const builder = new RecordingBuilder(confinedEntry(join(folder, BLOBS)), root);
  for (const { seq, type, data } of events) {
    const parsed = Object.hasOwn(EVENTS, type) ? EVENTS[type as EventType].safeParse(data) : undefined;
    const isInPlace = (type === "start") === (seq === 1) && (type !== "end" || seq === events.length);
    try {
      if (!parsed?.success || !isInPlace) throw new Damage("this is not an event of a run");
      builder.add({ type, data: parsed.data } as RunEvent);
    } catch (error) {
      throw error instanceof Damage ? damagedLog(shown, `event ${seq}`, error.message) : error;
    }
  }
  const { recording } = builder;
  return { ...recording, startedAt: events[0]?.at, listedTools: recording.mcpRequests.flatMap(toolsListedBy) };
}

class Damage extends Error {}

function checkedEvents(path: string, shown: string): LoggedEvent[] {
  const { events, intactBytes } = readLog(path, shown);
  const heading = events[0]?.data;
  if (!isJsonObject(heading) || heading.format !== RUN_FORMAT)
    throw damagedLog(shown, "line 1", "this is not the start of an agent's run");
  if (typeof heading.version === "number" && heading.version > RUN_VERSION) {
    throw new TrueupError({
      code: "newer-format",
      message: `${shown} has format version ${heading.version}, and this trueup reads up to ${RUN_VERSION}.`,
      hint: UPGRADE_HINT,
    });
  }
  requireChain(shown, events);
  if (events.at(-1)?.type === "end" && intactBytes < fs.statSync(path).size)
    throw damagedLog(shown, `line ${events.length + 1}`, "there is text after the end of the run");
  return events;
}

class RecordingBuilder {
  readonly recording: Recording & Required<Pick<Recording, "gaps" | "mcpRequests" | "input">> = {
    id: "",
    command: [],
    cwd: "",
    exchanges: [],
    toolUses: [],
    listedTools: [],
    gaps: [],
    mcpRequests: [],
    input: [],
  };
  private readonly exchanges = new Map<number, Exchange>();
  private readonly uses = new Map<number, ToolUse>();
  private hasModelAnswered = false;

  constructor(
    private readonly blobs: string,
    private readonly root: string,
  ) {}

  add({ type, data }: RunEvent): void {
    const { recording } = this;
    switch (type) {
      case "start":
        Object.assign(recording, { id: data.id, cwd: data.cwd, redriveOf: data.redriveOf, baseUrls: data.baseUrls });
        break;
      case "command":
        recording.command = data.words.map((word) => withRoot(Buffer.from(word), this.root).toString());
        break;
      case "request": {
        const { call, body, ...request } = data;
        const url = withRoot(Buffer.from(request.url), this.root).toString();
        const exchange = {
          request: { ...request, url, body: this.bytes(body) },
          order: call,
          isEarly: !this.hasModelAnswered,
        };
        this.exchanges.set(call, exchange);
        recording.exchanges.push(exchange);
        break;
      }
      case "response": {
        const { call, body, ...response } = data;
        const exchange = begun(this.exchanges, call);
        exchange.response = { ...response, body: this.bytes(body) };
        this.hasModelAnswered ||= response.status < 300 && isModelCall(exchange.request);
        break;
      }
      case "failure": {
        const { call, ...failure } = data;
        begun(this.exchanges, call).failure = failure;
        break;
      }
      case "call": {
        const { call, isProtocol, ...named } = data;
        const use = {
          ...named,
          order: call,
          arguments: shallow(exactJson(this.bytes(data.arguments).toString())) ?? null,
        };
        this.uses.set(call, use);
        (isProtocol ? recording.mcpRequests : recording.toolUses).push(use);
        break;
      }
      case "reply":
        Object.assign(begun(this.uses, data.call), toldIn(this.bytes(data.body).toString()));
        break;
      case "input":
        recording.input.push({ bytes: this.bytes(data.body), afterCalls: data.afterCalls, pauseMs: data.pauseMs });
        break;
      case "trace":
        recording.trace = shallow(parsedJson(this.bytes(data.body).toString()));
        break;
      case "gap":
        recording.gaps.push(data.reason);
        break;
      case "end":
        recording.exit = { code: data.code, signal: null };
        recording.keyVariables = data.keyVariables;
    }
  }

  private bytes(content: Content): Buffer {
    if (!content) return Buffer.alloc(0);
    const stored = readTextBlob(this.blobs, content.blob);
    if (typeof stored === "string") {
      const problem = stored === "missing" ? "is missing" : "was changed after it was recorded";
      throw new Damage(`${blobPath(BLOBS, content.blob).replace("\\", "/")} ${problem}`);
    }
    return withRoot(decodedContent(stored, content), this.root);
  }
}

function shallow<Value>(value: Value): Value {
  if (isDeeperThan(MAX_LOG_NESTING, value)) throw new Damage(`its content is nested more than ${MAX_LOG_NESTING} deep`);
  return value;
}

function begun<Call>(calls: Map<number, Call>, number: number): Call {
  const call = calls.get(number);
  if (call === undefined) throw new Damage("it answers a call that was never made");
  return call;
}

function toldIn(reply: string): Pick<ToolUse, "reply" | "result" | "error"> {
  const told = shallow(exactJson(reply));
  if (!isJsonObject(told)) throw new Damage("its reply is not JSON");
  return isJsonObject(told.error) ? { reply, error: spelled(told.error.message) } : { reply, result: told.result };
}

function toolsListedBy({ tool, result }: ToolUse): Recording["listedTools"] {
  const tools = tool === "tools/list" && isJsonObject(result) && Array.isArray(result.tools) ? result.tools : [];
  return tools.filter(isJsonObject).map(({ name, annotations }) => {
    const hints = Object.entries(isJsonObject(annotations) ? annotations : {}).filter(
      ([hint, value]) => ["readOnlyHint", "destructiveHint"].includes(hint) && typeof value === "boolean",
    );
    return { name: spelled(name), ...Object.fromEntries(hints) };
  });
}
