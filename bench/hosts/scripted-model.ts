// A model API on this machine that makes fixed tool calls, so that a real host runs its real hooks with no account.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface ToolCall {
  name: string;
  input: unknown;
}

type StreamEvent = Record<string, unknown>;

/** The events of one streamed reply: a tool call, or the last words. */
export type Api = (call: ToolCall | undefined, id: string) => StreamEvent[];

export const anthropicApi: Api = (call, id) => [
  {
    type: "message_start",
    message: {
      id: `msg_${id}`,
      role: "assistant",
      model: "scripted",
      content: [],
      usage: { input_tokens: 1, output_tokens: 1 },
    },
  },
  {
    type: "content_block_start",
    index: 0,
    content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index: 0,
    delta: call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: "Done." },
  },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

export const responsesApi: Api = (call, id) => [
  { type: "response.created", response: { id } },
  {
    type: "response.output_item.done",
    item: call
      ? { type: "custom_tool_call", call_id: id, ...call }
      : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "Done." }] },
  },
  { type: "response.completed", response: { id } },
];

export const geminiApi: Api = (call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
};

export interface ScriptedModel {
  url: string;
  /** The bodies of the requests that offered tools, in order. */
  requests: string[];
  close(): void;
}

export async function startModel(api: Api, calls: readonly ToolCall[]): Promise<ScriptedModel> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    let body = "";
    for await (const chunk of request.setEncoding("utf8")) body += chunk;
    // Hosts also ask for titles and token counts, which are no part of the conversation.
    const isTurn = /"tools":\[\{/.test(body) && !/count_?tokens/i.test(request.url ?? "");
    const call = isTurn ? calls[requests.push(body) - 1] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api(call, `call_${requests.length}`))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close: () => server.close() };
}
