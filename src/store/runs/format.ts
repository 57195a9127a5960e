import * as z from "zod/mini";

/** A run is a folder that holds these two. docs/agent-recording.md describes them. */
export const LOG_FILE = "events.jsonl";
/** The reason why a run was accepted. */
export const WHY_FILE = "why.md";
export const BLOBS = "blobs";

export const RUN_FORMAT = "trueup-run";
export const RUN_VERSION = 1;

/** A blob is UTF-8 with no carriage return, which git may convert freely. Other content is encoded to be so. */
const content = z.optional(z.object({ blob: z.string(), encoding: z.optional(z.enum(["json", "base64"])) }));
export type Content = z.infer<typeof content>;

const texts = z.record(z.string(), z.string());
/** Ties an answer to what it answers. */
const call = z.int();

export const EVENTS = {
  start: z.object({
    format: z.literal(RUN_FORMAT),
    version: z.literal(RUN_VERSION),
    id: z.string().check(z.regex(/^[A-Za-z\d][\w.-]{0,127}$/)),
    cwd: z.string(),
    redriveOf: z.optional(z.string()),
    baseUrls: z.optional(texts),
  }),
  command: z.object({ words: z.array(z.string()) }),
  request: z.object({ call, method: z.string(), url: z.string(), headers: texts, body: content }),
  response: z.object({ call, status: z.int(), headers: texts, body: content, isCut: z.optional(z.boolean()) }),
  failure: z.object({ call, by: z.enum(["agent", "network"]), reason: z.string(), waitedMs: z.number() }),
  call: z.object({
    call,
    channel: z.enum(["mcp", "function"]),
    server: z.optional(z.string()),
    tool: z.string(),
    /** An MCP request that is not a tool call. */
    isProtocol: z.optional(z.boolean()),
    arguments: content,
  }),
  reply: z.object({ call, body: content }),
  input: z.object({ afterCalls: z.int(), pauseMs: z.number(), body: content }),
  trace: z.object({ body: content }),
  gap: z.object({ reason: z.string() }),
  end: z.object({ code: z.nullable(z.int()), keyVariables: z.optional(z.array(z.string())) }),
};

export type EventType = keyof typeof EVENTS;
export type EventData<Type extends EventType> = z.infer<(typeof EVENTS)[Type]>;
export type RunEvent = { [Type in EventType]: { type: Type; data: EventData<Type> } }[EventType];
