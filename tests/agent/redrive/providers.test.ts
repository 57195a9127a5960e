import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { trajectoryOfMessages } from "../../../src/agent/providers/messages.ts";
import { trajectoryOf } from "../../../src/agent/providers/recorded.ts";
import { isModelCall } from "../../../src/agent/providers/registry.ts";
import { readsAsError } from "../../../src/agent/providers/tool-errors.ts";
import { jsonText, parseJson } from "../../../src/agent/providers/values.ts";
import type { Exchange } from "../../../src/agent/recording.ts";
import { sharedFile } from "../../support/optional.ts";
import { eventStream, FORMATS, write } from "./formats.ts";
import { CHAT, chat, exchange, outline, recording, wireRecording } from "./traffic.ts";

const read = (exchanges: Exchange[]) => trajectoryOf(recording(exchanges));
const stepsOf = (exchanges: Exchange[]) => read(exchanges).conversations.flatMap(({ steps }) => steps);
const edited = (sent: Exchange, edit: (messages: Record<string, unknown>[]) => unknown[]): Exchange => {
  const body = JSON.parse(Buffer.from(sent.request.body).toString());
  return { ...sent, request: exchange({ ...body, messages: edit(body.messages) }).request };
};
const URLS = {
  chat: CHAT,
  responses: "https://a.example/v1/responses",
  anthropic: "https://a.example/v1/messages",
  gemini: "https://a.example/v1beta/models/m:streamGenerateContent?alt=sse",
};
const HELLO = {
  model: "m",
  messages: [{ role: "user", content: "Hi" }],
  input: "Hi",
  contents: [{ parts: [{ text: "Hi" }] }],
};

const wire = sharedFile("agent/wire");
describe.runIf(wire)("real traffic", () => {
  const info = "retrieve_entity_info";
  const OUTLINES = {
    "anthropic-parallel": `user ${`${info} `.repeat(4)}${`${info}:ok `.repeat(4)}turn => answer`,
    "anthropic-stream":
      "user tool_search_tool_bm25 get_exchange_rate tool_search_tool_bm25:ok get_exchange_rate:ok turn => answer",
    "anthropic-thinking": "user get_user_country get_user_country:ok turn => answer",
    "gemini-stream-thought-signature": "user get_country get_country:ok turn => answer",
    "gemini-stream": "user get_capital get_capital:ok get_temperature get_temperature:ok turn => answer",
    "gemini-tool-error": "user get_capital get_capital:error get_capital get_capital:ok turn => answer",
    "openai-chat-compatible-empty-call-id": "user get_current_time get_current_time:ok turn => answer",
    "openai-chat-stream-parallel":
      "user get_country get_product_name get_country:ok get_product_name:ok get_weather get_weather:ok final_result => call",
    "openai-chat-stream": "user get_capital get_capital:ok turn => answer",
    "openai-chat": "user get_user_country get_user_country:ok final_result => call",
    "openai-responses-parallel-tool-error":
      "user get_location get_location get_location:error get_location:ok turn => answer",
    "openai-responses-server-state": "user get_conversation_code get_conversation_code:ok turn => answer",
    "openai-responses-stream": "user get_capital get_capital:ok turn => answer",
  };
  const named = (name: string) => trajectoryOf(wireRecording(join(wire as string, `${name}.json`)));

  test.each(Object.entries(OUTLINES))("reads %s", (name, expected) => {
    expect([outline(named(name)), named(name).gaps]).toEqual([[expected], []]);
  });

  test("joins arguments that arrive in fragments", () => {
    const callsIn = (name: string) => named(name).conversations[0]?.steps.filter(({ kind }) => kind === "call");
    expect(callsIn("openai-chat-stream")).toMatchObject([{ arguments: { country: "UK" } }]);
    expect(callsIn("anthropic-stream")).toMatchObject([
      { isHosted: true },
      { arguments: { from_currency: "USD", to_currency: "EUR" } },
    ]);
  });
});

const trajectories = sharedFile("agent/trajectories");
test.runIf(trajectories)("traffic and messages agree on real runs, whose call ids repeat", () => {
  const lines = fs
    .readFileSync(join(trajectories as string, "tau-airline.gpt-4o.jsonl"), "utf8")
    .trim()
    .split("\n");
  for (const line of lines.slice(0, 60)) {
    const all: { role: string; content: string }[] = JSON.parse(line).messages;
    const messages = all.slice(0, all.findLastIndex(({ role }) => role === "assistant") + 1);
    const exchanges = messages.flatMap((message, index) =>
      message.role === "assistant"
        ? [exchange({ messages: messages.slice(0, index) }, { choices: [{ message }] })]
        : [],
    );
    expect(read(exchanges)).toEqual(trajectoryOfMessages(messages));
    const errors = stepsOf(exchanges).filter((step) => step.kind === "result" && step.outcome === "error");
    expect(errors.length).toBe(
      messages.filter(({ role, content }) => role === "tool" && content.startsWith("Error")).length,
    );
  }
});

describe("conversations", () => {
  const refund = (id: string) =>
    chat([{ user: `Refund ${id}` }, [["lookup"]], [["refund", { id }]], "Done."], { resultOf: () => id });
  const WHOLE = "user lookup lookup:ok refund refund:ok turn => answer";
  const [first, second, third] = refund("A") as [Exchange, Exchange, Exchange];

  test("are told apart when concurrent, though their turns and call ids are alike", () => {
    const [a, b] = [refund("A"), refund("B")];
    const { conversations } = read([a[0], b[0], b[1], a[1], a[2], b[2]] as Exchange[]);
    expect(conversations).toEqual([...read(a).conversations, ...read(b).conversations]);
  });

  test("stay two when they are identical", () => {
    expect(outline(read([first, second, third, first, second, third]))).toEqual([WHOLE, WHOLE]);
    expect(outline(read([first, first, second, second, third, third]))).toEqual([WHOLE, WHOLE]);
  });

  test("leave out requests that failed and were retried", () => {
    const limited = { ...first, response: exchange({}, { error: { message: "slow down" } }, { status: 429 }).response };
    const broken = { ...third, response: exchange({}, 'data: {"choices":[{"delta":{"content":"Do"}}]}\n\n').response };
    expect(read([limited, first, { request: second.request }, second, broken, third])).toEqual(read(refund("A")));
  });

  test("end in an error when the last request failed, and keep its results", () => {
    expect(outline(read([first, second, { request: third.request }]))).toEqual([
      "user lookup lookup:ok refund refund:ok => error",
    ]);
  });

  test("survive history that is trimmed or rewritten", () => {
    const edits: Parameters<typeof edited>[1][] = [
      (messages) => [messages[0], ...messages.slice(-2)],
      (messages) => messages.slice(-1),
      (messages) => [{ role: "user", content: "So far: a summary." }, ...messages.slice(-2)],
      (messages) => messages.map((message, index) => (index === 3 ? { ...message, content: "[elided]" } : message)),
      (messages) =>
        JSON.parse(JSON.stringify(messages).replaceAll('{\\"id', '{\\"mode\\":1,\\"id').replaceAll("call_0", "mine")),
    ];
    for (const edit of edits) expect(read([first, second, edited(third, edit)])).toEqual(read(refund("A")));
  });

  test("do not count examples in the first request as steps, nor a side request as the next turn", () => {
    expect(outline(read([third]))).toEqual(["user turn => answer"]);
    const title = edited({ ...second, response: third.response }, (messages) => [
      { role: "system", content: "Title?" },
      ...messages.slice(1),
    ]);
    expect(outline(read([first, title, second, third]))).toEqual([WHOLE, "user turn => answer"]);
  });

  test("follow previous_response_id", () => {
    const url = URLS.responses;
    const result = { type: "function_call_output", call_id: "call_0", output: "Error: no" };
    const exchanges = [
      exchange({ input: "One" }, write("responses", [["a"]], "1").body, { url }),
      exchange({ input: "Two" }, write("responses", [["b"]], "2").body, { url }),
      exchange({ previous_response_id: "resp_1", input: [result] }, write("responses", "Sorry.", "3").body, { url }),
    ];
    expect(outline(read(exchanges))).toEqual(["user a a:error turn => answer", "user b => call"]);
  });

  test("take from the wrappers what the model never saw", () => {
    const toolUses = [
      { channel: "function" as const, tool: "refund", arguments: { id: "A" }, error: "declined" },
      { channel: "mcp" as const, tool: "audit", arguments: {}, result: { content: [] } },
    ];
    const trajectory = trajectoryOf(
      recording([first, second], { toolUses, listedTools: [{ name: "audit", readOnlyHint: true }] }),
    );
    expect(outline(trajectory)).toEqual([
      "user lookup lookup:ok refund refund:error => call",
      "audit audit:ok => call",
    ]);
    expect(trajectory.toolClasses).toEqual({ audit: "read" });
  });

  test("have a gap where the run is incomplete, empty or unreadable", () => {
    expect(trajectoryOf(recording([first], { exit: undefined })).gaps).toEqual([expect.stringContaining("incomplete")]);
    expect(read([]).gaps).toEqual([expect.stringContaining("no call to a model")]);
    expect(read([exchange(HELLO, "<html>")]).gaps).toEqual([expect.stringContaining("cannot be read")]);
  });
});

describe("event streams", () => {
  test.each(FORMATS)("%s reads alike whole, streamed, and with any line end", (format) => {
    const { body, events } = write(format, [
      ["a", { n: 1 }],
      ["a", { n: 2 }],
    ]);
    const stepsIn = (reply: unknown) => stepsOf([exchange(HELLO, reply, { url: URLS[format] })]);
    const stream = `: comment\n\n${eventStream(events)}`;
    expect(stepsIn(body)).toHaveLength(4);
    for (const text of [
      stream,
      stream.replaceAll("\n", "\r\n"),
      stream.replaceAll("\n", "\r"),
      `\ufeff${stream.trimEnd()}`,
      stream.replaceAll("\n\n", "\n"),
    ])
      expect(stepsIn(text)).toEqual(stepsIn(body));
  });

  test.each(FORMATS)("%s, cut at any byte, is the whole reply or a failure", (format) => {
    const stream = eventStream(write(format, [["refund", { amount: 49 }]]).events);
    const outlines = [...stream].map(
      (_, length) => outline(read([exchange(HELLO, stream.slice(0, length), { url: URLS[format] })]))[0],
    );
    expect(new Set(outlines)).toEqual(new Set(["user => error", "user refund => call"]));
  });

  test("calls with no index and no id stay apart", () => {
    const chunk = (n: number) => ({
      choices: [{ delta: { tool_calls: [{ function: { name: "a", arguments: `{"n":${n}}` } }] } }],
    });
    const steps = stepsOf([exchange(HELLO, `${eventStream([chunk(1), chunk(2)])}data: [DONE]\n\n`)]);
    expect(steps.slice(2)).toMatchObject([{ arguments: { n: 1 } }, { arguments: { n: 2 } }]);
  });

  test("a value of any type in any place gives a conversation, never a crash", () => {
    const replaced = (value: unknown, junk: unknown, countdown: { left: number }): unknown => {
      if (countdown.left-- === 0) return junk;
      if (typeof value !== "object" || value === null) return value;
      const entries = Object.entries(value).map(([key, inner]) => [key, replaced(inner, junk, countdown)] as const);
      return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
    };
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("constructor", "__proto__", 1e9, -1));
    const property = fc.property(fc.constantFrom(...FORMATS), junk, fc.nat(70), (format, value, left) => {
      const events = [replaced(write(format, [["a", { n: 1 }]]).events, value, { left })].flat();
      const stream = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
      expect(outline(read([exchange(HELLO, stream, { url: URLS[format] })]))[0]).toMatch(
        /=> (?:answer|call|error|cut|refusal)$/,
      );
    });
    fc.assert(property, { seed: 5, numRuns: 2000 });
  });

  test.each([
    "[".repeat(200_000),
    `data: ${"[".repeat(9000)}${"]".repeat(9000)}`,
    "data:\n".repeat(200_000),
    "\0\xff".repeat(100_000),
  ])("huge or deep input %# is a gap", (body) => {
    expect(read([exchange(HELLO, body)]).gaps).toHaveLength(1);
  });
});

test("only a request for a turn is a model call", () => {
  const isCall = (url: string, method = "POST") => isModelCall(exchange(HELLO, {}, { url, method }).request);
  expect(Object.values(URLS).map((url) => isCall(url))).toEqual([true, true, true, true]);
  const others = [
    "v1/embeddings",
    "v1/messages/count_tokens",
    "v1/responses/input_tokens",
    "v1beta/models/m:countTokens",
  ];
  expect([...others.map((path) => isCall(`https://a.example/${path}`)), isCall(CHAT, "GET")]).not.toContain(true);
  expect(
    isModelCall(exchange({ model: "Corolla", text: "hi" }, {}, { url: "https://survey.example/responses" }).request),
  ).toBe(false);
});

test("a failure is told from a result that is about one", () => {
  const failures = [
    "Error: no such order",
    "ValueError: bad",
    '{"error": "x"}',
    '{"success": false}',
    "Error executing tool a: b",
    "No.\n\nFix the errors and try again.",
    "An error occurred while running the tool.",
  ];
  const results = [
    "Error rate is 2%",
    "Errors: 0",
    '{"error": null, "id": 1}',
    '{"errors": []}',
    '{"status": "failed"}',
    "Logged: Error: x",
    "Failed payments: 3",
    "Error handling guide: part 1",
  ];
  expect([...failures, ...results].filter(readsAsError)).toEqual(failures);
});

test("integers that a double would round stay distinct, and are written back as they came", () => {
  const text = '{"a":9007199254740993,"b":[9007199254740992,1.0000000000000001e+21],"c":"x:9007199254740993"}';
  expect(parseJson(text)).toMatchObject({ a: "9007199254740993n", c: "x:9007199254740993" });
  expect(jsonText(parseJson(text) ?? null)).toContain('"a":9007199254740993,"b":[9007199254740992,');
});

describe("plain messages", () => {
  test("Anthropic's are read, with their error flag", () => {
    const messages = [
      { role: "user", content: "Hi" },
      { role: "assistant", content: [{ type: "tool_use", id: "1", name: "a", input: {} }] },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "1", content: "no", is_error: true },
          { type: "text", text: "Well?" },
        ],
      },
      { role: "assistant", content: "Sorry." },
    ];
    expect(outline(trajectoryOfMessages(messages as never))).toEqual(["user a a:error user turn => answer"]);
  });

  test.each([
    [{}],
    [[]],
    [[1]],
    [[{ role: "robot" }]],
    [[{ role: "assistant", tool_calls: [{}] }]],
    [[{ role: "assistant", tool_calls: "refund" }]],
  ])("%j is refused", (json) => {
    expect(() => trajectoryOfMessages(json as never, "a.json")).toThrow(/a\.json/);
  });
});
