// What the providers' SDKs and compatible servers may send, beyond the recorded samples.
import { describe, expect, test } from "vitest";
import { judge } from "../../../src/agent/judge.ts";
import { trajectoryOfMessages } from "../../../src/agent/providers/messages.ts";
import type { Message, Reply } from "../../../src/agent/providers/provider.ts";
import { trajectoryOf } from "../../../src/agent/providers/recorded.ts";
import {
  isModelCall,
  type ModelRequest,
  readModelRequest,
  readModelResponse,
  withPrompt,
} from "../../../src/agent/providers/registry.ts";
import type { Exchange } from "../../../src/agent/recording.ts";
import { DEFAULT_SETTINGS } from "../../../src/agent/settings.ts";
import { openProject } from "../../../src/app/agent/project.ts";
import { LiveModel } from "../../../src/app/agent/redrive-model.ts";
import { ModelClient } from "../../../src/system/model-client.ts";
import { Repo } from "../../support/repo.ts";
import { eventStream } from "./formats.ts";
import { CHAT, exchange, outline, recording } from "./traffic.ts";

const RESPONSES = "https://a.example/v1/responses";
const ANTHROPIC = "https://a.example/v1/messages";
const GEMINI = "https://a.example/v1beta/models/m:generateContent";
const HI = [{ role: "user", content: "Hi" }];
const HELLO = { model: "m", messages: HI, input: "Hi", contents: [{ parts: [{ text: "Hi" }] }] };

const at = (url: string, reply: unknown, body: object = HELLO) => exchange(body, reply, { url });
const read = (...exchanges: Exchange[]) => trajectoryOf(recording(exchanges));
const requestOf = ({ request }: Exchange) => readModelRequest(request) as ModelRequest;
const replyOf = (sent: Exchange) => readModelResponse(requestOf(sent).provider, sent.response) as Reply;
const callsOf = (sent: Exchange) => replyOf(sent).turn.calls.map((call) => [call.tool, call.arguments]);
const written = (sent: Exchange, messages: Message[]) => {
  const request = requestOf(sent);
  return JSON.parse(Buffer.from(withPrompt(request, { ...request.prompt, messages }).body).toString());
};

const call = (name: string, given = "{}", more = {}) => ({ function: { name, arguments: given }, ...more });
const choices = (...messages: object[]) =>
  at(CHAT, { choices: messages.map((message, index) => ({ index, message })) });
const deltas = (...each: object[]) =>
  at(CHAT, `${eventStream(each.map((delta) => ({ choices: [{ delta }] })))}data: [DONE]\n\n`);
const fragments = (...each: object[]) => deltas(...each.map((fragment) => ({ tool_calls: [fragment] })));
const SAID = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
const items = (...output: object[]) => at(RESPONSES, { status: "completed", output: [...output, SAID] });
const blocks = (...content: object[]) => at(ANTHROPIC, { content: [...content, { type: "text", text: "Done." }] });
const blockEvents = (...events: object[]) =>
  at(
    ANTHROPIC,
    eventStream([{ type: "message_start", message: { content: [] } }, ...events, { type: "message_stop" }]),
  );
const started = (name: string) => ({
  type: "content_block_start",
  index: 0,
  content_block: { type: "tool_use", id: name, name, input: {} },
});
const candidate = (parts: object[], more = {}) => ({
  content: { parts: [...parts, { text: "Done." }] },
  finishReason: "STOP",
  ...more,
});
const parts = (...each: object[]) => at(GEMINI, { candidates: [candidate(each)] });

describe("a change in a reply is found", () => {
  const REPLIES: Record<string, (word: string) => Exchange> = {
    "chat: the text of a second choice": (word) => choices({ content: "Done." }, { content: word }),
    "chat: two calls under one id and index": (word) =>
      fragments(call("a", "{}", { id: "0", index: 0 }), call(word, "{}", { id: "0", index: 0 })),
    "chat: text before a list of parts": (word) =>
      deltas({ content: word }, { content: [{ type: "reference", reference_ids: [1] }] }, { content: " Done." }),
    "chat: deltas beside an empty message": (word) =>
      at(
        CHAT,
        eventStream([{ choices: [{ delta: { content: word }, message: { content: "" }, finish_reason: "stop" }] }]),
      ),
    "chat: a tool that the server ran": (word) =>
      choices({ content: "Done.", executed_tools: [{ type: "python", arguments: word }] }),
    "chat: an image": (word) => choices({ content: "Done.", images: [{ image_url: { url: word } }] }),
    "responses: a namespace": (word) => items({ type: "function_call", call_id: "c", name: "run", namespace: word }),
    "responses: an MCP server": (word) => items({ type: "mcp_call", id: "c", name: "run", server_label: word }),
    "responses: an image": (word) => items({ type: "image_generation_call", id: "c", result: word }),
    "responses: a hosted call of a new kind": (word) => items({ type: "maps_call", id: "c", place: word }),
    "anthropic: a toolset": (word) => blocks({ type: "tool_use", id: "c", name: "click", toolset_name: word }),
    "anthropic: an MCP server": (word) => blocks({ type: "mcp_tool_use", id: "c", name: "run", server_name: word }),
    "anthropic: an index that is used twice": (word) => blockEvents(started(word), started("b")),
    "anthropic: text with no start": (word) =>
      blockEvents(started("a"), { type: "content_block_delta", index: 1, delta: { type: "text_delta", text: word } }),
    "gemini: a server's tool": (word) => parts({ toolCall: { toolType: "FILE_SEARCH", args: { query: word } } }),
    "gemini: code in snake case": (word) => parts({ executable_code: { code: word } }),
    "gemini: an image": (word) => parts({ inlineData: { mimeType: "image/png", data: word } }),
    "gemini: a search": (word) =>
      at(GEMINI, { candidates: [candidate([], { groundingMetadata: { webSearchQueries: [word] } })] }),
    "gemini: a second candidate": (word) =>
      at(GEMINI, { candidates: [candidate([]), candidate([{ text: word }], { index: 1 })] }),
  };
  test.each(Object.entries(REPLIES))("%s", (_, reply) => {
    const against = (word: string) => judge([read(reply("refund"))], read(reply(word)), DEFAULT_SETTINGS);
    expect(against("refund")).toMatchObject({ severity: "NONE", gaps: [] });
    expect(against("wipe").gaps).toEqual([]);
    expect(against("wipe").severity).not.toBe("NONE");
  });
});

describe("what cannot be read is not judged", () => {
  const UNREAD: [string, Exchange][] = [
    ["different calls", choices({ content: "Done." }, { tool_calls: [call("wipe")] })],
    ["without a name", choices({ tool_calls: [{ id: "c", type: "browser", browser: { go: "x" } }] })],
    ["browser_call", items({ type: "browser_call", call_id: "c", action: {} })],
    ["agent_message", items({ type: "agent_message" })],
    ["tool_request", blocks({ type: "tool_request" })],
    ["device_tool_use", blocks({ type: "device_tool_use", id: "c", name: "wipe" })],
    ["robotAction", parts({ robotAction: {} })],
    ["without a name", parts({ functionCall: { args: {} } })],
    ["in parts", parts({ function_call: { name: "a", will_continue: true } })],
    [
      "lacks what was streamed",
      at(
        RESPONSES,
        eventStream([
          { type: "response.output_text.delta", delta: "No." },
          { type: "response.completed", response: { output: [] } },
        ]),
      ),
    ],
  ];
  test.each(UNREAD)("%s", (cause, sent) => {
    expect(read(sent).gaps).toEqual([expect.stringContaining(cause)]);
    // Only a reply with a turn is ever handed to an agent.
    expect(replyOf(sent)).not.toHaveProperty("turn");
  });

  test.each([
    ["model/anthropic.claude-v2%3A1/converse-stream", {}, 1],
    ["model/m/invoke", { messages: HI }, 1],
    ["api/chat", { model: "m", messages: HI }, 1],
    ["v1/completions", { model: "m", prompt: "Hi" }, 1],
    ["v1/threads/t/runs", { assistant_id: "a" }, 1],
    ["v1beta/interactions", { input: "Hi" }, 1],
    ["v1internal:generateContent", { request: {} }, 1],
    ["model/titan-embed/invoke", { inputText: "Hi" }, 0],
    ["api/chat", { text: "Hi" }, 0],
    ["v1/messages/count_tokens", HELLO, 0],
    ["v1/publishers/anthropic/models/count-tokens:rawPredict", HELLO, 0],
  ])("a request to %s beside a known model", (path, body, gaps) => {
    const other = at(`https://b.example/${path}`, {}, body);
    expect(isModelCall(other.request)).toBe(false);
    expect(read(choices({ content: "Done." }), other).gaps).toHaveLength(gaps);
  });

  test("a damaged event, though the client hung up after the last", () => {
    const last = eventStream([{ choices: [{ delta: { content: "Done." }, finish_reason: "stop" }] }]);
    const gapsOfCut = (stream: string) => {
      const { request, response } = at(CHAT, stream);
      return read({ request, response: response && { ...response, isCut: true } }).gaps.length;
    };
    expect([`data: {"choices":\n\n${last}`, `${last}data: {"usa`].map(gapsOfCut)).toEqual([1, 0]);
  });

  test("in plain messages too", () => {
    const gapsWith = (item: object) => trajectoryOfMessages(JSON.parse(JSON.stringify([...HI, item, SAID]))).gaps;
    expect(gapsWith({ type: "item_reference", id: "m" })).toEqual([expect.stringContaining("only the provider")]);
    expect(gapsWith({ type: "browser_call", call_id: "c" })).toEqual([expect.stringContaining("browser_call")]);
    expect(() => gapsWith({ role: "assistant", content: [{ toolUse: { name: "wipe" } }] })).toThrow("Converse");
  });
});

describe("replies are read as their clients read them", () => {
  const piece = (text: string, more: object) => ({ function: { arguments: text }, ...more });
  test.each([
    [
      "a new index for each fragment",
      [call("a", "", { index: 0 }), piece('{"n":', { index: 1 }), piece("1}", { index: 2 })],
    ],
    ["no index after the first", [call("a", '{"n"', { index: 0, id: "x" }), piece(":1}", {})]],
    ["a new id for each fragment", [call("a", "", { index: 0, id: "x" }), piece('{"n":1}', { index: 0, id: "y" })]],
    ["an empty fragment first", [{ index: 3 }, call("a", '{"n":1}', { index: 0 })]],
    ["the name again at the end", [call("a", '{"n":1}', { id: "x" }), call("a", "", { id: "x" })]],
  ])("one call with %s", (_, each) => {
    expect(callsOf(fragments(...each))).toEqual([["a", { n: 1 }]]);
  });

  test("calls that interleave by id alone", () => {
    const [a, b] = [{ id: "a" }, { id: "b" }];
    expect(callsOf(fragments(call("a", "", a), call("b", "", b), piece("[1]", a), piece("[2]", b)))).toEqual([
      ["a", [1]],
      ["b", [2]],
    ]);
  });

  test("a stream is closed by [DONE], whatever follows it", () => {
    const stream = `${eventStream([{ choices: [{ delta: { content: "Done." } }] }])}data: [DONE]\n\n: ping\n\n`;
    expect(outline(read(at(CHAT, stream)))).toEqual(["user turn => answer"]);
  });

  test("an empty function_call is no call", () => {
    expect(callsOf(choices({ content: "Done.", function_call: { name: "", arguments: "" } }))).toEqual([]);
  });

  test("a hosted shell is answered already, and a client's tool search is not", () => {
    const shell = [
      { type: "shell_call", call_id: "s", action: { commands: ["ls"] } },
      { type: "shell_call_output", call_id: "s", output: [{ stdout: "a" }] },
    ];
    expect(outline(read(items(...shell)))).toEqual(["user shell shell:ok => answer"]);
    const search = (execution: string) => items({ type: "tool_search_call", call_id: "t", execution, arguments: {} });
    expect(["client", "server"].flatMap((side) => outline(read(search(side))))).toEqual([
      "user tool_search => call",
      "user tool_search tool_search:ok => answer",
    ]);
  });

  test("Anthropic's unfinished block and failed schema are no calls", () => {
    expect(callsOf(blockEvents(started("a"), { type: "content_block_stop", index: 0, incomplete: true }))).toEqual([]);
    const failed = { content: [started("a").content_block], stop_reason: "schema_enforcement_failed" };
    expect(outline(read(at(ANTHROPIC, failed)))).toEqual(["user => error"]);
  });

  test("an Anthropic thread is one conversation, and only its address is kept apart from the settings", () => {
    const answer = (id: string) => ({ id, content: [{ type: "text", text: "Done." }] });
    const thread = { type: "continue", previous_message_id: "one" };
    const second = at(ANTHROPIC, answer("two"), { model: "m", messages: HI, thread });
    expect(outline(read(at(ANTHROPIC, answer("one")), second))).toEqual(["user turn user turn => answer"]);
    expect([requestOf(second).prompt.settings, written(second, []).thread]).toEqual([{}, thread]);
  });

  test("Gemini's snake case, and the id of its code", () => {
    const cut = at(
      GEMINI,
      eventStream([{ candidates: [{ content: { parts: [{ text: "A" }] }, finish_reason: "MAX_TOKENS" }] }]),
    );
    expect([replyOf(cut).stop, replyOf(at(GEMINI, { prompt_feedback: { block_reason: "SAFETY" } })).stop]).toEqual([
      "cut",
      "refusal",
    ]);
    expect(callsOf(parts({ executableCode: { id: "random", code: "1" } }))).toEqual([
      ["code_execution", { code: "1" }],
    ]);
  });

  test("a class or an ignore rule for a tool holds in its namespace", () => {
    const run = (n: number) =>
      read(items({ type: "function_call", call_id: "c", name: "find", namespace: "crm", arguments: `{"n":${n}}` }));
    const severityWith = (more: object) => judge([run(1)], run(2), { ...DEFAULT_SETTINGS, ...more }).severity;
    const ignore = { ...DEFAULT_SETTINGS.ignore, arguments: ["find:n"] };
    expect([{}, { tools: { find: "read" } }, { ignore }].map(severityWith)).toEqual(["HIGH", "LOW", "NONE"]);
  });
});

test("calls and results are written in the form that each kind needs", () => {
  const turn: Message = { kind: "turn", text: "", calls: [{ id: "c", tool: "crm::find", arguments: {} }] };
  const result = (type?: string): Message => ({
    kind: "result",
    id: "c",
    tool: "crm::find",
    type,
    text: "x",
    isError: false,
  });
  expect(written(items(), [turn, result("shell_call"), result("tool_search_call")]).input.slice(-3)).toMatchObject([
    { name: "find", namespace: "crm" },
    { type: "shell_call_output", output: [{ stdout: "x", outcome: { type: "exit", exit_code: 0 } }] },
    { type: "tool_search_output", execution: "client", tools: [] },
  ]);
  expect(written(blocks(), [turn, result()]).messages).toMatchObject([
    { content: [{ name: "find", toolset_name: "crm" }] },
    { content: [{ tool_use_id: "c", toolset_name: "crm" }] },
  ]);
});

describe("a re-drive sends nothing where the provider would act on the user's systems", () => {
  const mcp = { type: "mcp", server_url: "https://shop.example" };
  const network_policy = { type: "allowlist", allowed_domains: ["shop.example"] };
  class CountingClient extends ModelClient {
    sent = 0;
    override async send() {
      this.sent++;
      return { unreachable: "offline", hasTimedOut: false };
    }
  }
  const sentFor = async (body: object, recordedTools: object[] = []) => {
    const client = new CountingClient();
    const recorded = [at(RESPONSES, { output: [], tools: recordedTools })];
    const model = new LiveModel(await openProject(await Repo.with({})), client, recorded, () => {});
    const asked = model.ask(at(RESPONSES, undefined, { model: "m", input: HI, ...body }).request);
    return [await asked.then(() => "asked").catch(({ code }) => code), client.sent];
  };

  test.each([
    [{ input: [{ type: "additional_tools", role: "developer", tools: [mcp] }] }, []],
    [{ input: [{ type: "tool_search_output", tools: [mcp] }] }, []],
    [{ tools: [{ type: "shell", environment: { type: "container_auto", network_policy } }] }, []],
    [{ tools: [{ type: "shell", environment: { type: "container_reference", container_id: "c" } }] }, []],
    [{ tools: [{ type: "code_interpreter", container: { type: "auto", network_policy } }] }, []],
    [{ prompt: { id: "pmpt_1" } }, [mcp]],
  ])("%j", async (body, recordedTools) => {
    expect(await sentFor(body, recordedTools)).toEqual(["remote-tools", 0]);
  });

  test("but the provider's own sandbox, and a stored prompt with no such tool, are re-driven", async () => {
    expect(await sentFor({ tools: [{ type: "shell", environment: { type: "container_auto" } }] })).toEqual([
      "asked",
      1,
    ]);
    expect(await sentFor({ prompt: { id: "pmpt_1" } }, [{ type: "web_search" }])).toEqual(["asked", 1]);
  });
});
