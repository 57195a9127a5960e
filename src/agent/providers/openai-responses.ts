import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import { splitInstructions } from "./openai-chat.ts";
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

/** Calls that the agent answers, with the type of the answer. The provider runs every other kind itself. */
const ANSWERED_BY = new Map([
  ["function_call", "function_call_output"],
  ["custom_tool_call", "custom_tool_call_output"],
  ["computer_call", "computer_call_output"],
  ["local_shell_call", "local_shell_call_output"],
  ["shell_call", "shell_call_output"],
  ["apply_patch_call", "apply_patch_call_output"],
]);
const ANSWERS = new Set(ANSWERED_BY.values());
const ASKING_KEYS = ["input", "prompt", "instructions", "previous_response_id", "conversation"];
const LAST_EVENTS = ["response.completed", "response.incomplete", "response.failed"];

export const openaiResponses: Provider = {
  name: "openai-responses",
  recognises: (path, body) =>
    path.endsWith("/responses") &&
    ASKING_KEYS.some((key) => key in body) &&
    ("model" in body || "input" in body || isJsonObject(body.prompt)),

  readRequest(_url, body) {
    const input = typeof body.input === "string" ? [{ role: "user", content: body.input }] : objectsOf(body.input);
    const { system, rest } = splitInstructions(input);
    const response = stringOf(body.previous_response_id) || undefined;
    const conversation = stringOf(body.conversation) || stringOf(objectOf(body.conversation).id) || undefined;
    return {
      model: stringOf(body.model),
      system: {
        text: [textOf(body.instructions), system.text].filter(Boolean).join("\n\n"),
        wire: { instructions: body.instructions ?? null, items: system.wire ?? [] },
      },
      tools: listOf(body.tools),
      settings: without(body, "model", "input", "instructions", "tools", "previous_response_id", "conversation"),
      messages: readItems(rest),
      history: rest,
      ...((response || conversation) && { continues: { response, conversation } }),
    };
  },

  writeRequest(url, { model, system, tools, settings, messages, continues }) {
    const { instructions = system.text || null, items } = objectOf(system.wire);
    // Never `conversation`: the server would add these turns to one that the agent's users may be in.
    const body = {
      ...(model && { model }),
      ...(instructions !== null && { instructions }),
      ...(continues?.response && { previous_response_id: continues.response }),
      input: [...listOf(items), ...messages.flatMap(writeMessage)],
      ...(tools.length > 0 && { tools }),
      ...without(settings, "background"),
    };
    return { url, body };
  },

  readReply(events) {
    const last = events.find(({ type }) => LAST_EVENTS.includes(stringOf(type)));
    const response = last ? objectOf(last.response) : events.find(({ output }) => Array.isArray(output));
    const failure = failureIn(response ? [response] : events);
    if (failure) return failure;
    if (!response) return events.some(({ type }) => stringOf(type).startsWith("response.")) ? ENDED_EARLY : NOT_A_REPLY;
    const status = stringOf(response.status);
    if (status === "failed" || status === "cancelled") return { failure: `the response is ${status}` };
    if (status === "queued" || status === "in_progress") {
      return { failure: "the response was left to run in the background", isUnreadable: true };
    }
    const listed = objectsOf(response.output);
    const streamed = events
      .filter(({ type }) => type === "response.output_item.done")
      .map(({ item }) => objectOf(item));
    const output = listed.length > 0 ? listed : streamed;
    const usage = objectOf(response.usage);
    return {
      turn: readTurn(output),
      stop: stopOf(response, output),
      usage: { input: numberOf(usage.input_tokens), output: numberOf(usage.output_tokens) },
      id: stringOf(response.id),
    };
  },
};

function stopOf(response: JsonObject, output: JsonObject[]): Reply["stop"] {
  const isRefusal = output.some(({ content }) => objectsOf(content).some(({ type }) => type === "refusal"));
  if (isRefusal || objectOf(response.incomplete_details).reason === "content_filter") return "refusal";
  return response.status === "incomplete" ? "cut" : "done";
}

/** A turn is spread over several items: its reasoning, its text, and each of its calls. */
function readItems(items: JsonObject[]): Message[] {
  const groups: (Message | JsonObject[])[] = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (ANSWERS.has(stringOf(item.type))) {
      const id = stringOf(item.call_id ?? item.id);
      groups.push({
        kind: "result",
        id,
        text: textOf(item.output),
        isError: item.status === "failed",
        wire: item.output,
      });
    } else if (item.role && item.role !== "assistant") {
      groups.push({ kind: "user", text: textOf(item.content), wire: [item] });
    } else if (item.type === "mcp_approval_response") {
      groups.push({ kind: "user", text: item.approve ? "[approved]" : "[not approved]", wire: [item] });
    } else if (Array.isArray(last)) last.push(item);
    else groups.push([item]);
  }
  return groups.map((group) => (Array.isArray(group) ? readTurn(group) : group));
}

function readTurn(items: JsonObject[]): TurnMessage {
  const texts = items.filter(({ role, type }) => role || type === "message").map(({ content }) => textOf(content));
  return { kind: "turn", text: texts.filter(Boolean).join("\n"), calls: items.flatMap(readCall), wire: items };
}

function readCall(item: JsonObject): Call[] {
  const type = stringOf(item.type);
  if (!type.endsWith("_call") && type !== "mcp_approval_request") return [];
  const given = item.input ?? item.action ?? item.actions ?? item.operation ?? item.queries ?? item.code;
  const call = {
    id: stringOf(item.call_id ?? item.id),
    itemId: stringOf(item.id),
    tool: stringOf(item.name) || type.replace(/_call$/, ""),
    arguments: given ?? argumentsOf(item.arguments),
    type,
  };
  if (ANSWERED_BY.has(type)) return [call];
  const text = textOf(item.error ?? item.output ?? item.outputs ?? item.results);
  return [{ ...call, hosted: { text, isError: item.status === "failed" || Boolean(item.error) } }];
}

function writeMessage(message: Message): Json[] {
  switch (message.kind) {
    case "user":
      return message.wire ?? [{ role: "user", content: message.text }];
    case "result": {
      const type = ANSWERED_BY.get(message.type ?? "") ?? "function_call_output";
      const status = type === "apply_patch_call_output" && { status: message.isError ? "failed" : "completed" };
      return [{ type, call_id: message.id, output: message.wire ?? message.text, ...status }];
    }
    case "turn":
      return (
        message.wire ?? [
          ...(message.text ? [{ role: "assistant", content: message.text }] : []),
          ...message.calls.map(({ id, tool, arguments: given }) => ({
            type: "function_call",
            call_id: id,
            name: tool,
            arguments: argumentText(given),
          })),
        ]
      );
  }
}
