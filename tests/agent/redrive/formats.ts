// A strict stand-in for each provider. It shares no code with trueup, and refuses a history that the real one would.
// biome-ignore-all lint/suspicious/noExplicitAny: the bodies are whatever a client sent
export type Format = "chat" | "responses" | "anthropic" | "gemini";
export const FORMATS: Format[] = ["chat", "responses", "anthropic", "gemini"];

export type Call = [tool: string, given?: object];
/** An answer, or the calls of one turn. */
export type Move = string | Call[];

export interface Seen {
  model: string;
  system: string;
  users: string[];
  /** The tools called so far, and their results. */
  called: string[];
  results: string[];
  body: any;
}

const textOf = (content: any): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");

export function formatOf(url: string): Format {
  if (url.includes("/chat/completions")) return "chat";
  if (url.includes("/responses")) return "responses";
  return url.includes("/messages") ? "anthropic" : "gemini";
}

export function read(url: string, body: any): Seen {
  const seen: Seen = { model: body.model, system: "", users: [], called: [], results: [], body };
  const open = new Set<string>();
  const call = (id: string, name: string) => open.add(id) && seen.called.push(name);
  const result = (id: string, text: string) => {
    if (!open.delete(id)) throw new Error(`the result ${id} has no call`);
    seen.results.push(text);
  };
  const speak = (role: string, text: string) => {
    if (open.size > 0) throw new Error(`${[...open]} has no result`);
    if (role === "user") seen.users.push(text);
    if (role === "system" || role === "developer") seen.system += text;
  };
  const format = formatOf(url);
  if (format === "chat") {
    for (const { role, content, tool_calls = [], tool_call_id } of body.messages) {
      if (role === "tool") result(tool_call_id, textOf(content));
      else speak(role, textOf(content));
      for (const { id, function: named } of tool_calls) call(id, named.name);
    }
  } else if (format === "responses") {
    seen.system = body.instructions ?? "";
    for (const item of typeof body.input === "string" ? [{ role: "user", content: body.input }] : body.input) {
      if (item.type === "function_call") call(item.call_id, item.name);
      else if (item.type === "function_call_output") result(item.call_id, item.output);
      else speak(item.role, textOf(item.content));
    }
  } else if (format === "anthropic") {
    seen.system = textOf(body.system);
    for (const { role, content } of body.messages) {
      const blocks = Array.isArray(content) ? content : [{ type: "text", text: content }];
      for (const block of blocks) {
        if (block.type === "tool_use") call(block.id, block.name);
        else if (block.type === "tool_result") result(block.tool_use_id, textOf(block.content));
        else if (block.type === "text") speak(role, block.text);
        else if (block.signature !== "signed") throw new Error("a thinking block lost its signature");
      }
      const isOwn = blocks.some((block) => block.id?.startsWith("call_"));
      if (isOwn && blocks[0].type !== "thinking") throw new Error("a turn lost its thinking block");
      if (role === "user") speak("", "");
    }
  } else {
    seen.model = /models\/([^:]+)/.exec(url)?.[1] ?? "";
    seen.system = textOf(body.systemInstruction?.parts);
    for (const { role, parts } of body.contents) {
      for (const [index, { functionCall, functionResponse, text, thoughtSignature }] of parts.entries()) {
        if (functionCall && index === 0 && !thoughtSignature) throw new Error("a call has no thought signature");
        if (functionCall) call(`${index} ${functionCall.name}`, functionCall.name);
        else if (functionResponse)
          result(`${index} ${functionResponse.name}`, JSON.stringify(functionResponse.response));
        else speak(role, text);
      }
    }
  }
  speak("", "");
  return seen;
}

/** The reply's body, and the same as a stream's events. Call ids repeat from turn to turn, as some servers' do. */
export function write(format: Format, move: Move, id = "1"): { body: any; events: any[] } {
  const text = typeof move === "string" ? move : undefined;
  const calls = (typeof move === "string" ? [] : move).map(([name, given = {}], index) => ({
    id: `call_${index}`,
    name,
    given,
    json: JSON.stringify(given),
  }));
  if (format === "chat") {
    const tool_calls = calls.map(({ id, name, json }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: json },
    }));
    const message = { role: "assistant", content: text ?? null, ...(text === undefined && { tool_calls }) };
    const end = { index: 0, finish_reason: text === undefined ? "tool_calls" : "stop" };
    const usage = { prompt_tokens: 10, completion_tokens: 2 };
    const events = [{ choices: [{ index: 0, delta: message }] }, { choices: [{ ...end, delta: {} }], usage }];
    return { body: { id, choices: [{ ...end, message }], usage }, events };
  }
  const usage = { input_tokens: 10, output_tokens: 2 };
  if (format === "responses") {
    const output =
      text === undefined
        ? calls.map((call) => ({
            type: "function_call",
            id: `fc_${id}_${call.id}`,
            call_id: call.id,
            name: call.name,
            arguments: call.json,
          }))
        : [
            {
              type: "message",
              id: `msg_${id}`,
              role: "assistant",
              content: [{ type: "output_text", text, annotations: [] }],
            },
          ];
    const body = {
      id: `resp_${id}`,
      object: "response",
      created_at: 1,
      model: "m",
      status: "completed",
      output,
      usage,
    };
    return {
      body,
      events: [
        { type: "response.created", response: { ...body, output: [] } },
        { type: "response.completed", response: body },
      ],
    };
  }
  if (format === "anthropic") {
    const uses = calls.map(({ id, name, given }) => ({ type: "tool_use", id, name, input: given }));
    const content: any[] = [
      { type: "thinking", thinking: "Hm.", signature: "signed" },
      ...(text === undefined ? uses : [{ type: "text", text }]),
    ];
    const body = {
      id,
      type: "message",
      role: "assistant",
      content,
      stop_reason: text === undefined ? "tool_use" : "end_turn",
      usage,
    };
    const blocks = content.flatMap((block, index) => {
      const [start, delta] = {
        thinking: [{ signature: "" }, { type: "signature_delta", signature: block.signature }],
        tool_use: [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }],
        text: [{ text: "" }, { type: "text_delta", text }],
      }[block.type as "text"];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...start } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    });
    const end = [{ type: "message_delta", delta: { stop_reason: body.stop_reason }, usage }, { type: "message_stop" }];
    return {
      body,
      events: [{ type: "message_start", message: { ...body, content: [], stop_reason: null } }, ...blocks, ...end],
    };
  }
  const parts =
    text === undefined
      ? calls.map(({ name, given }) => ({ functionCall: { name, args: given }, thoughtSignature: "c2ln" }))
      : [{ text }];
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 2 };
  const body = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata };
  return { body, events: [body] };
}

export function eventStream(events: any[]): string {
  return events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");
}
