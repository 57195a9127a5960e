import { type Handler, localServer, sendJson } from "./servers.ts";

/** Text, or calls made in parallel. */
export type Turn = string | [tool: string, args: object][];

/** Given how many tool results the request holds. */
export type Script = (results: number, body: string) => Turn;

interface Dialect {
  path: RegExp;
  result: RegExp;
  whole(turn: Turn, id: string): object;
  events(turn: Turn, id: string): object[];
}

const pieces = (text: string) => text.match(/.{1,5}/gsu) ?? [];
const callsOf = (turn: Turn, id: string) =>
  typeof turn === "string"
    ? []
    : turn.map(([name, args], index) => ({ id: `${id}_${index}`, name, args, index, json: JSON.stringify(args) }));

const chat: Dialect = {
  path: /chat\/completions/,
  result: /"role": ?"tool"/g,
  whole(turn, id) {
    const tool_calls = callsOf(turn, id).map((call) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: call.json },
    }));
    const message = {
      role: "assistant",
      ...(typeof turn === "string" ? { content: turn } : { content: null, tool_calls }),
    };
    const choices = [{ index: 0, message, finish_reason: typeof turn === "string" ? "stop" : "tool_calls" }];
    return {
      id,
      object: "chat.completion",
      created: 1,
      model: "m",
      choices,
      usage: { prompt_tokens: 3, completion_tokens: 2, total_tokens: 5 },
    };
  },
  events(turn, id) {
    const deltas =
      typeof turn === "string"
        ? pieces(turn).map((content) => ({ content }))
        : callsOf(turn, id).flatMap(({ index, ...call }) => [
            { tool_calls: [{ index, id: call.id, type: "function", function: { name: call.name, arguments: "" } }] },
            ...pieces(call.json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
          ]);
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      id,
      object: "chat.completion.chunk",
      created: 1,
      model: "m",
      choices: [{ index: 0, delta, finish_reason }],
    });
    return [
      chunk({ role: "assistant" }),
      ...deltas.map((delta) => chunk(delta)),
      chunk({}, typeof turn === "string" ? "stop" : "tool_calls"),
    ];
  },
};

const itemsOf = (turn: Turn, id: string) =>
  typeof turn === "string"
    ? [
        {
          type: "message",
          id,
          role: "assistant",
          status: "completed",
          content: [{ type: "output_text", text: turn, annotations: [] }],
        },
      ]
    : callsOf(turn, id).map((call) => ({
        type: "function_call",
        id: call.id,
        call_id: call.id,
        name: call.name,
        arguments: call.json,
        status: "completed",
      }));

const responses: Dialect = {
  path: /responses/,
  result: /"function_call_output"/g,
  whole: (turn, id) => ({
    id,
    object: "response",
    created_at: 1,
    model: "m",
    status: "completed",
    output: itemsOf(turn, id),
    usage: { input_tokens: 3, output_tokens: 2 },
  }),
  events: (turn, id) => [
    { type: "response.created", response: { ...responses.whole([], id), status: "in_progress" } },
    ...itemsOf(turn, id).flatMap((item, output_index) => [
      {
        type: "response.output_item.added",
        output_index,
        item: { ...item, ...("content" in item ? { content: [] } : { arguments: "" }) },
      },
      ...pieces("arguments" in item ? item.arguments : String(turn)).map((delta) => ({
        type: "content" in item ? "response.output_text.delta" : "response.function_call_arguments.delta",
        item_id: item.id,
        output_index,
        content_index: 0,
        delta,
      })),
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: "response.completed", response: responses.whole(turn, id) },
  ],
};

const stopOf = (turn: Turn) => (typeof turn === "string" ? "end_turn" : "tool_use");

const anthropic: Dialect = {
  path: /messages/,
  result: /"tool_result"/g,
  whole(turn, id) {
    const content =
      typeof turn === "string"
        ? [{ type: "text", text: turn }]
        : callsOf(turn, id).map((call) => ({ type: "tool_use", id: call.id, name: call.name, input: call.args }));
    return {
      id,
      type: "message",
      role: "assistant",
      model: "m",
      content,
      stop_reason: stopOf(turn),
      usage: { input_tokens: 3, output_tokens: 2 },
    };
  },
  events(turn, id) {
    const blocks =
      typeof turn === "string"
        ? [{ start: { type: "text", text: "" }, deltas: pieces(turn).map((text) => ({ type: "text_delta", text })) }]
        : callsOf(turn, id).map((call) => ({
            start: { type: "tool_use", id: call.id, name: call.name, input: {} },
            deltas: pieces(call.json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
          }));
    return [
      { type: "message_start", message: { ...anthropic.whole([], id), stop_reason: null } },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: stopOf(turn) }, usage: { output_tokens: 2 } },
      { type: "message_stop" },
    ];
  },
};

const candidate = (parts: object[], finishReason?: string) => ({
  candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
  usageMetadata: { promptTokenCount: 3, candidatesTokenCount: 2, totalTokenCount: 5 },
});

const gemini: Dialect = {
  path: /generateContent/i,
  result: /"functionResponse"/g,
  whole: (turn) =>
    candidate(
      typeof turn === "string" ? [{ text: turn }] : turn.map(([name, args]) => ({ functionCall: { name, args } })),
      "STOP",
    ),
  events: (turn, id) =>
    typeof turn === "string"
      ? [...pieces(turn).map((text) => candidate([{ text }])), gemini.whole("", id)]
      : [gemini.whole(turn, id)],
};

/** Plays a script in whichever of the four APIs it is asked, streamed or not. */
export function playing(script: Script): Handler {
  return ({ url, body }, response, number) => {
    const dialect = [chat, responses, anthropic, gemini].find(({ path }) => path.test(url));
    if (!dialect) return sendJson(response, { error: { message: `no ${url}` } }, 404);
    const turn = script(body.match(dialect.result)?.length ?? 0, body);
    if (!/"stream": ?true/.test(body) && !url.includes(":stream"))
      return sendJson(response, dialect.whole(turn, `id${number}`));
    response.writeHead(200, { "content-type": "text/event-stream" });
    const end = dialect === gemini ? "\r\n\r\n" : "\n\n";
    for (const event of dialect.events(turn, `id${number}`))
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}${end}`);
    response.end(dialect === chat ? "data: [DONE]\n\n" : "");
  };
}

export const KEY = "test-0nly-Key-4711-abcdef";

/** A model server, and the environment that points every SDK at it. */
export async function modelServer(handle: Handler) {
  const server = await localServer(handle);
  const env = {
    OPENAI_BASE_URL: `${server.url}/v1`,
    ANTHROPIC_BASE_URL: server.url,
    GOOGLE_GEMINI_BASE_URL: server.url,
    OPENAI_API_KEY: KEY,
    ANTHROPIC_API_KEY: KEY,
    GEMINI_API_KEY: KEY,
    GOOGLE_GENERATIVE_AI_API_KEY: KEY,
  };
  return { ...server, env };
}

/** Looks up `steps` orders, the first two at once, and then answers. */
export function lookups(steps: number): Script {
  const lookup = (id: number): [string, object] => ["lookup", { id }];
  return (results) => (results === 0 ? [lookup(0), lookup(1)] : results < steps ? [lookup(results)] : "All found, é.");
}
