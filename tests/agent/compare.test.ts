import { expect, test } from "vitest";
import { Repo } from "../support/repo.ts";
import { ASK, call, DONE, LOOKUP, messagesOf, REFUND, REFUNDED } from "./scripted-runs.ts";

const GOOD = messagesOf(REFUNDED);
const FILES = {
  "good.json": JSON.stringify(GOOD),
  "hasty.json": JSON.stringify(messagesOf([ASK, call(...REFUND), DONE])),
  "tools.json": '{"lookup": "read", "refund": "write"}',
};
const compare = (repo: Repo, ...words: string[]) => repo.json("agent", "compare", ...words);

const anthropic = (amount: string) => `{"system": "Help.", "messages": [
  {"role": "user", "content": ${JSON.stringify(ASK.user)}},
  {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "lookup", "input": {"order_id": "A-1042"}}]},
  {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": ${JSON.stringify(JSON.stringify(LOOKUP[2]))}}]},
  {"role": "assistant", "content": [{"type": "tool_use", "id": "2", "name": "refund", "input": {"amount": ${amount}, "order_id": "A-1042"}}]},
  {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "2", "content": "{\\"refunded\\":49}"}]},
  {"role": "assistant", "content": [{"type": "text", "text": ${JSON.stringify(DONE)}}]}]}`;

test("it shows the two runs side by side, needs no workspace, and writes nothing", () => {
  const repo = new Repo().write(FILES);
  const { status, stdout } = repo.run(["agent", "compare", "good.json", "hasty.json", "--tools", "tools.json"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^HIGH, fails at MEDIUM: hasty.json against good.json \(effects\)\nHIGH +write-unchecked: /);
  expect(stdout).toMatch(/\n> lookup\(\{"order_id":"A-1042"\}\) +-\n +\^ first divergence, write-unchecked\n/);
  expect(repo.has(".trueup")).toBe(false);
});

test("options outrank the config", () => {
  const repo = new Repo().write({
    ...FILES,
    ".trueup/config.yaml": "agent:\n  maxSeverity: high\n  profile: divergence-v1\n",
  });
  expect(compare(repo, "good.json", "hasty.json")).toMatchObject({
    status: 0,
    spec_version: "divergence-v1",
    rule_ids: ["D05"],
  });
  expect(compare(repo, "good.json", "hasty.json", "--max-severity", "low", "--profile", "effects")).toMatchObject({
    status: 1,
    rules: [{ id: "write-dropped" }],
    unclassed: ["lookup", "refund"],
  });
  expect(compare(repo, "good.json", "hasty.json", "--baseline", "hasty.json")).toMatchObject({
    severity: "NONE",
    baseline: 1,
  });
});

test.each<[string, string | Buffer]>([
  ["wrapped", JSON.stringify({ messages: GOOD })],
  ["one a line", GOOD.map((message) => JSON.stringify(message)).join("\r\n")],
  ["with a BOM and CRLF", `\ufeff${JSON.stringify(GOOD, undefined, 2).replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\ufeff${JSON.stringify(GOOD)}`, "utf16le")],
  ["in Anthropic's format", anthropic("49.0")],
])("messages %s are the same run", (_, content) => {
  const repo = new Repo().write({ ...FILES, "é b.json": content });
  expect(compare(repo, "good.json", "é b.json")).toMatchObject({ status: 0, severity: "NONE", rules: [] });
});

test("integers that JavaScript would round stay apart", () => {
  const repo = new Repo().write({ "a.json": anthropic("9007199254740992"), "b.json": anthropic("9007199254740993") });
  expect(compare(repo, "a.json", "b.json")).toMatchObject({ status: 1, rules: [{ id: "write-changed" }] });
});

test.each<[string, string | Buffer, RegExp]>([
  ["an empty file", "", /b\.json:1: .*empty/],
  ["an empty array", "[]", /holds no messages/],
  ["an empty wrapper", '{"messages": []}', /holds no messages/],
  ["a cut file", FILES["good.json"].slice(0, -30), /b\.json:1: this is not valid JSON/],
  ["another kind of JSON", '{"name": "x"}', /not an array of messages/],
  ["a binary file", Buffer.from([0, 159, 146, 150, 0, 0, 1]), /not text/],
  ["deep nesting", "[".repeat(50_000) + "]".repeat(50_000), /nested/],
  ["an unknown event", '[{"kind": "Nap"}]', /event 1 has no `kind`/],
  ["a call with no name", '[{"kind": "ToolCall"}]', /event 1 has no `tool_name`/],
])("%s is an error", (_, content, message) => {
  const { status, error } = compare(new Repo().write({ "b.json": content }), "b.json", "b.json");
  expect([status, error.message]).toEqual([2, expect.stringMatching(message)]);
});

test("a run in which the agent did nothing, or that has no end, is not judged", () => {
  const repo = new Repo().write({
    "mute.json": JSON.stringify(messagesOf([ASK])),
    "cut.json": '[{"kind": "LlmTurn"}]',
  });
  for (const file of ["mute.json", "cut.json"])
    expect(compare(repo, file, file, "--max-severity", "CRITICAL")).toMatchObject({
      status: 2,
      ok: false,
      rules: [{ id: "not-judged" }],
    });
});

test("two empty arrays get divergence-v1's verdict, and do not pass", () => {
  const repo = new Repo().write({ "a.json": "[]" });
  expect(compare(repo, "a.json", "a.json", "--profile", "divergence-v1")).toMatchObject({
    status: 1,
    severity: "NONE",
    rules: [],
  });
});

test("events can be judged by their effects", () => {
  const events = (id: number) =>
    JSON.stringify([
      { kind: "ToolCall", tool_name: "close", arguments: { id } },
      { kind: "ToolResult" },
      { kind: "Terminal", terminal_kind: "FinalMessage", final_message: "Closed." },
    ]);
  const repo = new Repo().write({ "a.json": events(812), "b.json": events(821) });
  expect(compare(repo, "a.json", "b.json", "--profile", "divergence-v1").severity).toBe("NONE");
  expect(compare(repo, "a.json", "b.json").rules).toEqual([
    { id: "write-changed", severity: "HIGH", detail: "close: /id was 812, is 821" },
  ]);
});

test("a wrong class or a missing file is named", () => {
  const repo = new Repo().write({ ...FILES, "tools.json": '{\n"lookup": "reed"}' });
  expect(compare(repo, "good.json", "good.json", "--tools", "tools.json").error.message).toBe(
    'tools.json:2: "lookup" must be "read" or "write".',
  );
  expect(compare(repo, "good.json", "gone.json")).toMatchObject({ status: 2, error: { code: "no-such-file" } });
});

test("a run's terminal escapes are shown, not obeyed", () => {
  const repo = new Repo().write({
    ...FILES,
    "b.json": JSON.stringify(messagesOf([ASK, call("\x1b[2J", {}), "\x1b[31mHi"])),
  });
  const { stdout } = repo.run(["agent", "compare", "good.json", "b.json"]);
  expect([stdout.includes("\x1b"), stdout.includes("\\x1b[2J")]).toEqual([false, true]);
});
