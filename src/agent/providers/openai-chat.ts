import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import {
  type Call,
  ENDED_EARLY,
  type Instructions,
  type Message,
  NOT_A_REPLY,
  type Provider,
  type Reply,
  type TurnMessage,
} from "./provider.ts";
import {
  argumentsOf,
  argumentText,
  failureIn,
  listOf,
  numberOf,
  objectOf,
  objectsOf,
  stringOf,
  textOf,
  without,
} from "./values.ts";

const STOPS: Record<string, Reply["stop"]> = { length: "cut", content_filter: "refusal" };
/** The form that came before `tool_calls`: one call a turn, answered by name. */
const LEGACY = "function_call";

export const openaiChat: Provider = {
  name: "openai-chat",
  recognises: (path, body) => path.endsWith("/chat/completions") && Array.isArray(body.messages),

  readRequest(_url, body) {
    const { system, rest } = splitInstructions(objectsOf(body.messages));
    return {
      model: stringOf(body.model),
      system,
      tools: listOf(body.tools),
      settings: without(body, "model", "messages", "tools"),
      messages: rest.map(readMessage),
      history: rest,
    };
  },

  writeRequest(url, { model, system, tools, settings, messages }) {
    const instructions = system.wire ?? (system.text ? [{ role: "system", content: system.text }] : []);
    const body = {
      ...(model && { model }),
      messages: [...listOf(instructions), ...messages.flatMap(writeMessage)],
      ...(tools.length > 0 && { tools }),
      ...settings,
    };
    return { url, body };
  },

  readReply(events, isClosed) {
    const failure = failureIn(events);
    if (failure) return failure;
    const choices = events.flatMap((event) => objectsOf(event.choices)).filter(({ index }) => !index);
    if (choices.length === 0) return NOT_A_REPLY;
    const whole = choices.findLast((choice) => isJsonObject(choice.message))?.message;
    const finish = stringOf(choices.findLast((choice) => choice.finish_reason)?.finish_reason);
    if (!whole && !choices.some((choice) => choice.delta)) return NOT_A_REPLY;
    if (!whole && !finish && !isClosed) return ENDED_EARLY;
    if (finish === "error") return { failure: "the model stopped with an error" };
    const message = whole ? objectOf(whole) : joinDeltas(choices.map((choice) => objectOf(choice.delta)));
    const usage = objectOf(events.findLast((event) => event.usage)?.usage);
    return {
      turn: readTurn(echoOf(message)),
      stop: message.refusal ? "refusal" : (STOPS[finish] ?? "done"),
      usage: { input: numberOf(usage.prompt_tokens), output: numberOf(usage.completion_tokens) },
    };
  },
};

/** The system and developer messages at the start. Later ones stay where they are, as something said to the model. */
export function splitInstructions(items: JsonObject[]): { system: Instructions; rest: JsonObject[] } {
  const first = items.findIndex(({ role, content }) => !content || (role !== "system" && role !== "developer"));
  const wire = first === -1 ? items : items.slice(0, first);
  return {
    system: { text: wire.map(({ content }) => textOf(content)).join("\n\n"), wire },
    rest: items.slice(wire.length),
  };
}

function readMessage(message: JsonObject): Message {
  if (message.role === "assistant") return readTurn(message);
  const text = textOf(message.content);
  if (message.role !== "tool" && message.role !== "function") return { kind: "user", text, wire: [message] };
  return {
    kind: "result",
    id: stringOf(message.tool_call_id),
    tool: stringOf(message.name ?? message.tool_name) || undefined,
    text,
    isError: message.is_error === true || message.status === "error",
    wire: message.content,
  };
}

export function readTurn(message: JsonObject): TurnMessage {
  const calls = objectsOf(message.tool_calls).map((call): Call => {
    const { name, arguments: given, input } = objectOf(call.function ?? call.custom);
    return { id: stringOf(call.id), tool: stringOf(name), arguments: input ?? argumentsOf(given) };
  });
  if (isJsonObject(message.function_call)) {
    const { name, arguments: given } = message.function_call;
    calls.push({ id: "", tool: stringOf(name), arguments: argumentsOf(given), type: LEGACY });
  }
  const spoken = Array.isArray(message.content)
    ? message.content.filter((part) => objectOf(part).type !== "thinking")
    : message.content;
  const text = textOf(spoken) || stringOf(message.refusal) || stringOf(objectOf(message.audio).transcript);
  return { kind: "turn", text, calls, wire: [message] };
}

/** A reply as a request may hold it. Strict servers refuse empty call ids, and keys that only a reply has. */
function echoOf(message: JsonObject): JsonObject {
  const calls = objectsOf(message.tool_calls).map((call, index) => ({
    ...without(call, "index"),
    id: stringOf(call.id) || `call_${index}`,
    type: call.type ?? "function",
  }));
  const kept = Object.entries(without(message, "tool_calls", "annotations")).filter(([, value]) => value !== null);
  return {
    role: "assistant",
    content: calls.length > 0 ? null : "",
    ...Object.fromEntries(kept),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function joinDeltas(deltas: JsonObject[]): JsonObject {
  const message: JsonObject = {};
  const calls: JsonObject[] = [];
  const open = new Map<Json | undefined, JsonObject>();
  for (const delta of deltas) {
    append(message, without(delta, "tool_calls"));
    for (const fragment of objectsOf(delta.tool_calls)) {
      let call = open.get(fragment.index);
      if (!call || beginsAnother(call, fragment)) {
        call = {};
        calls.push(call);
        open.set(fragment.index, call);
      }
      append(call, fragment);
    }
  }
  return { ...message, tool_calls: calls };
}

/** Some compatible servers give every call the same index, or none, and no id either. */
function beginsAnother(call: JsonObject, fragment: JsonObject): boolean {
  const [known, next] = [objectOf(call.function), objectOf(fragment.function)];
  if (!next.name || !known.name) return false;
  if (fragment.id && call.id) return fragment.id !== call.id;
  const isWhole = (given: Json | undefined): boolean => Boolean(given) && isJsonObject(argumentsOf(given));
  return next.name !== known.name || isWhole(known.arguments);
}

/** These come whole, and some servers repeat them in every fragment. */
const WHOLE_KEYS = new Set(["role", "id", "type", "name"]);

function append(target: JsonObject, fragment: JsonObject): void {
  for (const [key, value] of Object.entries(fragment)) {
    if (value === null || key === "__proto__") continue;
    const known = Object.hasOwn(target, key) ? target[key] : undefined;
    if (WHOLE_KEYS.has(key)) target[key] = known || value;
    else if (typeof known === "string" && typeof value === "string") target[key] = known + value;
    else if (Array.isArray(known) && Array.isArray(value)) for (const item of value) known.push(item);
    else if (isJsonObject(known) && isJsonObject(value)) append(known, value);
    else target[key] = value;
  }
}

function writeMessage(message: Message): Json[] {
  switch (message.kind) {
    case "user":
      return message.wire ?? [{ role: "user", content: message.text }];
    case "result": {
      const content = message.wire ?? message.text;
      return message.type === LEGACY
        ? [{ role: "function", name: message.tool ?? "", content }]
        : [{ role: "tool", tool_call_id: message.id, content }];
    }
    case "turn": {
      if (message.wire) return message.wire;
      const calls = message.calls.map(({ id, tool, arguments: given }) => ({
        id,
        type: "function",
        function: { name: tool, arguments: argumentText(given) },
      }));
      return calls.length > 0
        ? [{ role: "assistant", content: message.text || null, tool_calls: calls }]
        : [{ role: "assistant", content: message.text }];
    }
  }
}
