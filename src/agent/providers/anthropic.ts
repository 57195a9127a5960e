import type { Json, JsonObject } from "../../model/json.ts";
import {
  type Call,
  ENDED_EARLY,
  type Message,
  NOT_A_REPLY,
  type Provider,
  type Reply,
  type TurnMessage,
} from "./provider.ts";
import {
  argumentsOf,
  bySpeaker,
  failureIn,
  listOf,
  numberOf,
  objectOf,
  objectsOf,
  stringOf,
  textOf,
  without,
} from "./values.ts";

const STOPS: Record<string, Reply["stop"]> = {
  max_tokens: "cut",
  model_context_window_exceeded: "cut",
  server_timeout: "cut",
  refusal: "refusal",
  pause_turn: "pause",
  compaction: "pause",
};
/** Vertex AI serves this format with the model's name in the path. */
const VERTEX_MODEL = /(?<=\/publishers\/anthropic\/models\/)[^/:]+(?=:(?:streamR|r)awPredict)/;

export const anthropic: Provider = {
  name: "anthropic",
  recognises: (path, body) =>
    Array.isArray(body.messages) && ((path.endsWith("/messages") && "model" in body) || VERTEX_MODEL.test(path)),

  readRequest: (url, body) => ({
    model: VERTEX_MODEL.exec(url)?.[0] ?? stringOf(body.model),
    system: { text: textOf(body.system), wire: body.system },
    tools: listOf(body.tools),
    settings: without(body, "model", "system", "messages", "tools"),
    messages: objectsOf(body.messages).flatMap(readMessage),
    history: listOf(body.messages),
  }),

  writeRequest(url, { model, system, tools, settings, messages }) {
    const instructions = system.wire ?? system.text;
    const body = {
      ...(!VERTEX_MODEL.test(url) && { model }),
      ...(instructions && { system: instructions }),
      messages: bySpeaker(messages).flatMap(writeMessages),
      ...(tools.length > 0 && { tools }),
      ...settings,
    };
    return { url: url.replace(VERTEX_MODEL, () => model), body };
  },

  readReply(events) {
    const failure = failureIn(events);
    if (failure) return failure;
    const isStream = events.some(({ type }) => type === "message_start");
    const message = isStream ? joinEvents(events) : events.find(({ content }) => Array.isArray(content));
    if (!message) return isStream ? ENDED_EARLY : NOT_A_REPLY;
    const usage = objectOf(message.usage);
    const cached = numberOf(usage.cache_read_input_tokens) + numberOf(usage.cache_creation_input_tokens);
    // The API sends empty text blocks, and refuses them.
    const content = objectsOf(message.content).filter(({ type, text }) => type !== "text" || text);
    return {
      turn: readTurn({ role: "assistant", content }),
      stop: STOPS[stringOf(message.stop_reason)] ?? "done",
      usage: { input: numberOf(usage.input_tokens) + cached, output: numberOf(usage.output_tokens) },
    };
  },
};

function readMessage(message: JsonObject): Message[] {
  if (message.role === "assistant") return [readTurn(message)];
  const blocks = objectsOf(message.content);
  const results = blocks
    .filter(({ type }) => type === "tool_result")
    .map(
      ({ tool_use_id, content, is_error }): Message => ({
        kind: "result",
        id: stringOf(tool_use_id),
        text: textOf(content),
        isError: is_error === true,
        wire: content,
      }),
    );
  if (results.length === 0) return [{ kind: "user", text: textOf(message.content), wire: [message] }];
  const content = blocks.filter(({ type }) => type !== "tool_result");
  if (content.length === 0) return results;
  return [...results, { kind: "user", text: textOf(content), wire: [{ ...message, content }] }];
}

function readTurn(message: JsonObject): TurnMessage {
  const blocks = objectsOf(message.content);
  const calls = blocks
    .filter(({ type }) => stringOf(type).endsWith("tool_use"))
    .map(({ type, id, name, input }): Call => {
      const call = { id: stringOf(id), tool: stringOf(name), arguments: input ?? {} };
      if (type === "tool_use") return call;
      const { content, is_error } = blocks.find((block) => block.tool_use_id === id) ?? {};
      const isError = is_error === true || stringOf(objectOf(content).type).endsWith("_error");
      return { ...call, hosted: { text: textOf(content), isError } };
    });
  // Citations cut one sentence into several blocks, so only a block of another kind starts a new line.
  const spoken = blocks.map(({ type, text }, index) => {
    if (type !== "text") return "";
    return index > 0 && blocks[index - 1]?.type !== "text" ? `\n${stringOf(text)}` : stringOf(text);
  });
  const text = stringOf(message.content) || spoken.join("").replace(/^\n/, "");
  return { kind: "turn", text, calls, wire: [message] };
}

/** Undefined if the stream stops before the message does. */
function joinEvents(events: JsonObject[]): JsonObject | undefined {
  const message = objectOf(events.find(({ type }) => type === "message_start")?.message);
  const blocks = new Map<Json | undefined, JsonObject>(objectsOf(message.content).entries());
  let usage = objectOf(message.usage);
  let stop = message.stop_reason;
  for (const event of events) {
    const delta = objectOf(event.delta);
    if (event.type === "content_block_start") blocks.set(event.index, objectOf(event.content_block));
    else if (event.type === "content_block_delta") extend(blocks.get(event.index) ?? {}, delta);
    else if (event.type === "message_delta") {
      stop = delta.stop_reason ?? stop;
      const counts = Object.entries(objectOf(event.usage)).filter(([, count]) => count !== null);
      usage = { ...usage, ...Object.fromEntries(counts) };
    }
  }
  if (!stop && !events.some(({ type }) => type === "message_stop")) return undefined;
  const content = [...blocks.values()].map(({ partial_json, ...block }) =>
    partial_json ? { ...block, input: argumentsOf(partial_json) } : block,
  );
  return { content, usage, stop_reason: stop ?? null };
}

function extend(block: JsonObject, delta: JsonObject): void {
  for (const key of ["text", "thinking", "signature", "partial_json", "content", "encrypted_content"]) {
    if (typeof delta[key] === "string") block[key] = stringOf(block[key]) + delta[key];
  }
  if (delta.citation) block.citations = [...listOf(block.citations), delta.citation];
}

function writeMessages(group: Message[]): Json[] {
  const [first] = group;
  if (first?.kind === "user") return first.wire ?? [{ role: "user", content: first.text }];
  if (first?.kind === "turn") {
    const content = [
      ...(first.text ? [{ type: "text", text: first.text }] : []),
      ...first.calls.map((call) => ({
        type: "tool_use",
        id: call.id,
        name: call.tool,
        input: objectOf(call.arguments),
      })),
    ];
    // The API refuses a message without content, though the model can send one.
    const isEmpty = content.length === 0 && listOf(objectOf(first.wire?.[0]).content).length === 0;
    return isEmpty ? [] : (first.wire ?? [{ role: "assistant", content }]);
  }
  const content = group
    .filter((message) => message.kind === "result")
    .map(({ id, text, wire, isError }) => ({
      type: "tool_result",
      tool_use_id: id,
      content: wire ?? text,
      ...(isError && { is_error: true }),
    }));
  return [{ role: "user", content }];
}
