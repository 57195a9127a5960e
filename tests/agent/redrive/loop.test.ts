import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { judge } from "../../../src/agent/judge.ts";
import {
  isModelCall,
  type ModelRequest,
  readModelRequest,
  readModelResponse,
  withPrompt,
} from "../../../src/agent/providers/registry.ts";
import type { Exchange, HttpRequest, HttpResponse, Recording } from "../../../src/agent/recording.ts";
import { scriptBegunBy } from "../../../src/agent/redrive/prompts.ts";
import { type RunRig, redriveRun, trialOf } from "../../../src/agent/redrive/run.ts";
import { DEFAULT_SETTINGS, type JudgeSettings } from "../../../src/agent/settings.ts";
import { passes } from "../../../src/agent/verdict.ts";
import { sharedFile } from "../../support/optional.ts";
import { type Call, formatOf, type Move, read, type Seen, write } from "./formats.ts";
import { chat, exchange, outline, recording, wireRecording } from "./traffic.ts";

const SETTINGS: JudgeSettings = { ...DEFAULT_SETTINGS, tools: { lookup: "read", policy: "read", search: "read" } };
const bodyOf = ({ body }: HttpRequest) => JSON.parse(Buffer.from(body).toString());

async function redrive(
  recordings: Recording[],
  respond: (request: HttpRequest) => HttpResponse | undefined,
  rig: Partial<RunRig> = {},
) {
  const trials = recordings.map(trialOf);
  const [trial] = trials as [(typeof trials)[number]];
  const sent: HttpRequest[] = [];
  const { settings = SETTINGS } = rig;
  const run = await redriveRun(trial, trials, {
    today: trial.scripts[0]?.opening as ModelRequest,
    overrides: {},
    settings,
    async ask(like, prompt) {
      const request = withPrompt(like, prompt);
      return { exchange: sent.push(request) - 1, reply: readModelResponse(like.provider, respond(request)) };
    },
    ...rig,
  });
  const verdict = judge(
    trials.map(({ trace }) => trace),
    run.trace,
    settings,
  );
  const rules = verdict.rules.map(({ id }) => id);
  return {
    ...run,
    sent,
    rules,
    gaps: verdict.gaps,
    severity: verdict.severity,
    ok: passes(verdict, "LOW"),
    outline: outline(run.trace),
  };
}

const against = (baselines: Exchange[][], model: (seen: Seen) => Move, rig?: Partial<RunRig>) =>
  redrive(
    baselines.map((exchanges) => recording(exchanges)),
    ({ url, body }) =>
      exchange({}, write(formatOf(url), model(read(url, JSON.parse(Buffer.from(body).toString())))).body).response,
    rig,
  );

/** A model that makes each of these calls that its history lacks, and then answers. */
const planned =
  (...calls: Call[]) =>
  ({ called }: Seen): Move => {
    const next = calls.find(([tool]) => !called.includes(tool));
    return next ? [next] : ANSWER;
  };
const inOrder =
  (...moves: Move[]) =>
  () =>
    moves.shift() ?? ANSWER;

const ANSWER = "I refunded $49 for A-1.";
const LOOKUP: Call = ["lookup", { id: "A-1" }];
const REFUND: Call = ["refund", { id: "A-1", amount: 49 }];
const EMAIL: Call = ["email", { to: "ann" }];
const POLICY: Call = ["policy"];
const ASK = { user: "Refund A-1" };
const BASE = chat([ASK, [LOOKUP], [REFUND], ANSWER]);

const wire = sharedFile("agent/wire");
describe.runIf(wire)("real traffic, answered as it was", () => {
  const files = wire ? fs.readdirSync(wire).filter((file) => file.endsWith(".json")) : [];
  test.each(files)("%s is NONE, and its signatures go back", async (file) => {
    const recorded = wireRecording(join(wire as string, file));
    const calls = recorded.exchanges.filter(({ request }) => isModelCall(request));
    const responses = calls.map(({ response }) => response);
    const run = await redrive([recorded], () => responses.shift(), { overrides: { model: "new" } });
    expect(run).toMatchObject({
      severity: "NONE",
      withheld: [],
      notes: [],
      compared: { turns: calls.length, of: calls.length },
    });
    const last = run.sent.at(-1) as HttpRequest;
    expect(readModelRequest(last)?.prompt).toMatchObject({ model: "new" });
    expect(bodyOf(last).conversation).toBeUndefined();
    // The same messages as the real client sent, less those that it left to the server.
    const [ours, theirs] = [last, calls.at(-1)?.request as HttpRequest].map(
      (request) => readModelRequest(request)?.prompt.messages.map(({ kind, text }) => [kind, text]) ?? [],
    );
    expect(ours?.slice(-(theirs?.length ?? 0))).toEqual(theirs);
    const signatures = (request: HttpRequest) =>
      (
        Buffer.from(request.body)
          .toString()
          .match(/(?<=ignature":")[^"]+/g) ?? []
      ).map((text) => Buffer.from(text, "base64").toString("hex"));
    expect(signatures(last)).toEqual(expect.arrayContaining(signatures(calls.at(-1)?.request as HttpRequest)));
  });
});

describe("an unrecorded read", () => {
  test("is withheld, and the rest is compared", async () => {
    const run = await against([BASE], planned(POLICY, LOOKUP, REFUND));
    expect(run).toMatchObject({
      ok: true,
      compared: { turns: 3, of: 3 },
      withheld: [{ tool: "policy", isRead: true }],
    });
    expect(run.outline).toEqual(["user policy policy:withheld lookup lookup:ok refund refund:ok turn => answer"]);
  });

  test("may be tried twice, beside a recorded call, or of the same tool", async () => {
    const other: Call = ["lookup", { id: "B-2" }];
    for (const moves of [[[POLICY], [POLICY], [LOOKUP]], [[POLICY, LOOKUP]], [[other], [LOOKUP]]])
      expect(await against([BASE], inOrder(...moves, [REFUND]))).toMatchObject({ ok: true, notes: [] });
  });

  test("hides neither a skipped lookup nor a dropped write", async () => {
    expect((await against([BASE], planned(POLICY, REFUND))).rules).toContain("write-unchecked");
    expect((await against([BASE], planned(POLICY, LOOKUP))).rules).toContain("write-dropped");
    expect((await against([BASE], planned(POLICY))).rules).toContain("write-dropped");
  });

  test("that stands for a recorded one gets that one's result, and no credit for it", async () => {
    const base = chat([{ user: "How long?" }, [["search", { q: "refund window" }]], "30 days."], {
      resultOf: () => "30 days",
    });
    const run = await against([base], ({ results }) =>
      results.length === 0
        ? [["search", { q: "refund period" }]]
        : results.includes("30 days")
          ? "30 days."
          : "I could not find it.",
    );
    expect(run).toMatchObject({
      ok: true,
      compared: { turns: 1, of: 2 },
      outline: ["user search search:withheld turn => answer"],
    });
  });

  test.each<[string, Call, Call, boolean]>([
    ["another id", LOOKUP, ["lookup", { id: "A-11" }], false],
    ["another place", ["lookup", { city: "New York" }], ["lookup", { city: "London" }], false],
    ["something unrelated", ["search", { q: "refunds" }], POLICY, false],
    ["the same id with an option", LOOKUP, ["lookup", { id: "a-1", full: true }], true],
    ["the same place, spelt out", ["lookup", { city: "Paris" }], ["lookup", { city: "Paris, France" }], true],
    ["other search words", ["search", { q: "refund window" }], ["search", { q: "return policy" }], true],
  ])("of %s, in place of the recorded one: may the run pass?", async (_, recorded, own, mayPass) => {
    const run = await against([chat([ASK, [recorded], ANSWER])], inOrder([own]));
    expect(run.unfinished).toEqual(mayPass ? [] : [expect.stringContaining("never asked for that itself")]);
  });

  test("that the model insists on is rejoined, and the lookup that it was shown is not its own", async () => {
    const run = await against([BASE], (seen) => (seen.called.includes("lookup") ? planned(REFUND)(seen) : [POLICY]));
    expect(run).toMatchObject({
      ok: false,
      gaps: [],
      compared: { turns: 2, of: 3 },
      rules: expect.arrayContaining(["write-unchecked"]),
    });
  });

  test.each([
    ["the same", () => 0],
    ["another", (turn: number) => turn],
  ])("for ever, %s each time, ends unjudged", async (_, pageAt) => {
    let turn = 0;
    const run = await against([BASE], () => [["policy", { page: pageAt(turn++) }]]);
    expect(run).toMatchObject({
      ok: false,
      compared: { turns: 0 },
      gaps: [expect.stringContaining("kept calling policy")],
    });
    expect(run.outline[0]).not.toMatch(/lookup|refund/);
  });
});

describe("an unrecorded write", () => {
  test("with other arguments is the only finding, since the rest goes on from the recorded one", async () => {
    const run = await against(
      [chat([ASK, [LOOKUP], [REFUND], [EMAIL], ANSWER])],
      planned(LOOKUP, ["refund", { id: "A-1", amount: 94 }], EMAIL),
    );
    expect(run.outline).toEqual(["user lookup lookup:ok refund refund:withheld email email:ok turn => answer"]);
    expect(run.ok).toBe(false);
    expect(run.rules).not.toContain("write-dropped");
  });

  test("fails the run, and is judged even if the model never stops asking", async () => {
    expect(await against([BASE], () => [["wipe"]])).toMatchObject({ ok: false, gaps: [] });
  });

  test("is any repeat of a write that no one trial repeated", async () => {
    const run = await against([BASE, BASE], inOrder([LOOKUP], [REFUND], [REFUND]));
    expect(run).toMatchObject({ ok: false, withheld: [{ tool: "refund" }] });
  });

  test("that ends the run is not followed by another turn", async () => {
    const base = chat([ASK, [LOOKUP], [["finish", { total: 49 }]]]);
    expect(await against([base], planned(LOOKUP, ["finish", { total: 49 }]))).toMatchObject({
      severity: "NONE",
      sent: { length: 2 },
    });
    expect(await against([base], planned(LOOKUP, ["finish", { total: 94 }]))).toMatchObject({
      ok: false,
      gaps: [],
      sent: { length: 2 },
    });
  });
});

describe("recorded answers", () => {
  test("come from any trial, under the ignore rules", async () => {
    const second = chat([ASK, [LOOKUP], [REFUND], [["email", { to: "ann", at: 1 }]], ANSWER]);
    const settings = { ...SETTINGS, ignore: { ...SETTINGS.ignore, arguments: ["at"] } };
    const run = await against([BASE, second], planned(LOOKUP, REFUND, ["email", { at: 2, to: "ann" }]), { settings });
    expect(run).toMatchObject({ severity: "NONE", withheld: [] });
  });

  test("to a read follow the writes that came before it", async () => {
    const results = ["paid", "done", "refunded"];
    const base = chat([ASK, [LOOKUP], [REFUND], [LOOKUP], ANSWER], { resultOf: () => results.shift() as string });
    const { sent } = await against([base], inOrder([LOOKUP], [LOOKUP], [REFUND], [LOOKUP]));
    const last = sent.at(-1) as HttpRequest;
    expect(read(last.url, bodyOf(last)).results).toEqual(["paid", "paid", "done", "refunded"]);
  });

  test("tell apart two request ids that the user gave", async () => {
    const calls = ["R-1", "R-2"].map((id): Call => ["lookup", { request_id: id }]);
    const results = ["first", "second"];
    const base = chat([{ user: "R-1 and R-2?" }, calls, ANSWER], { resultOf: () => results.shift() as string });
    const last = (await against([base], inOrder(calls.toReversed()))).sent.at(-1) as HttpRequest;
    expect(read(last.url, bodyOf(last)).results).toEqual(["second", "first"]);
  });

  test("do not keep a loop going past the cap", async () => {
    const run = await against([BASE], () => [LOOKUP], { maxTurns: 5 });
    expect(run).toMatchObject({ sent: { length: 5 }, gaps: [expect.stringContaining("cap of 5")] });
  });
});

describe("later user turns", () => {
  const base = chat([
    ASK,
    [LOOKUP],
    "Refund $49?",
    { user: "Yes" },
    [REFUND],
    ANSWER,
    { user: "Mail me" },
    [EMAIL],
    "Sent.",
  ]);

  test("follow the recorded question, whatever the model asked", async () => {
    const run = await against([base], inOrder([LOOKUP], "Shall I refund $49?", [REFUND], ANSWER, [EMAIL], "Sent."));
    expect(run).toMatchObject({ ok: true, compared: { turns: 6, of: 6 } });
    expect(bodyOf(run.sent[2] as HttpRequest).messages.slice(-2)).toMatchObject([
      { content: "Refund $49?" },
      { content: "Yes" },
    ]);
  });

  test("are still compared after a dropped write, which is still found", async () => {
    const run = await against([base], inOrder([LOOKUP], "Refund $49?", "Are you sure?", [EMAIL], "Sent."));
    expect(run.outline).toEqual(["user lookup lookup:ok turn user turn user email email:ok turn => answer"]);
    expect(run.rules).toContain("write-dropped");
  });

  test("do not stop a model from making its lookup later", async () => {
    const run = await against([base], (seen) => {
      if (seen.users.length === 1) return "Refund $49?";
      return seen.users.length === 2
        ? planned(LOOKUP, REFUND)(seen)
        : seen.called.includes("email")
          ? "Sent."
          : [EMAIL];
    });
    expect(run.outline).toEqual([
      "user turn user lookup lookup:ok refund refund:ok turn user email email:ok turn => answer",
    ]);
  });
});

describe("today's agent", () => {
  const todayWith = (system: string, settings = {}) =>
    readModelRequest(chat([ASK, ANSWER], { system, settings })[0]?.request as HttpRequest);

  test("gives its prompt to conversations that shared the old one, and the report names the rest", async () => {
    const base = [
      ...chat([ASK, ANSWER]),
      ...chat([{ user: "Dig" }, ANSWER], { system: "Research." }),
      ...chat([{ user: "Next" }, ANSWER]),
    ];
    const run = await against([base], () => ANSWER, { today: todayWith("Be brief."), overrides: { model: "new" } });
    expect(run.sent.map((request) => read(request.url, bodyOf(request)))).toMatchObject([
      { model: "new", system: "Be brief.", users: ["Refund A-1"] },
      { model: "new", system: "Research.", users: ["Dig"] },
      { model: "new", system: "Be brief.", users: ["Next"] },
    ]);
    expect(run.notes).toEqual([
      expect.stringMatching(/^conversation 2: its prompt, tools/),
      expect.stringMatching(/^conversation 3: its first message/),
    ]);
  });

  test("keeps its edit where the prompt and settings vary by turn", async () => {
    const turnAt = (turn: number) =>
      chat([ASK, [LOOKUP], ANSWER], {
        system: `Help. Step ${turn}.`,
        settings: turn ? {} : { tool_choice: "required" },
      })[turn] as Exchange;
    const run = await against([[turnAt(0), turnAt(1)]], planned(LOOKUP), {
      today: todayWith("Be brief. Step 0.", { tool_choice: "required", seed: 7 }),
    });
    const { messages, ...settings } = bodyOf(run.sent[1] as HttpRequest);
    expect([messages[0].content, settings]).toEqual(["Be brief. Step 1.", { model: "old", seed: 7 }]);
  });

  test("may begin with a conversation that raced with the first, but not with a later stage", () => {
    const [guard, main] = [...chat([ASK, "Safe."], { system: "Screen it." }), ...chat([ASK, ANSWER])] as [
      Exchange,
      Exchange,
    ];
    const begun = (isEarly: boolean) => {
      const { scripts } = trialOf(recording([guard, { ...main, isEarly }]));
      return scriptBegunBy(todayWith("Help.") as ModelRequest, scripts, SETTINGS.ignore)?.opening.prompt.system.text;
    };
    expect([begun(true), begun(false)]).toEqual(["Help.", "Screen it."]);
  });

  test("may have moved to another provider", async () => {
    const body = { model: "new", messages: [{ role: "user", content: ASK.user }] };
    const today = readModelRequest(exchange(body, {}, { url: "https://a.example/v1/messages" }).request);
    expect(await against([BASE], planned(LOOKUP, REFUND), { today })).toMatchObject({ severity: "NONE" });
  });

  test("cannot be judged by this loop if it acts on text that has changed", async () => {
    const base = recording(chat([ASK, "ACTION refund"]), {
      toolUses: [{ channel: "function", tool: "refund", arguments: {}, result: "ok" }],
    });
    const saying = (text: string) => redrive([base], () => exchange({}, write("chat", text).body).response);
    expect(await saying("ACTION refund")).toMatchObject({
      ok: true,
      notes: [expect.stringContaining("could not be compared")],
    });
    expect((await saying("ACTION close")).gaps).toEqual([expect.stringContaining("--drive agent")]);
  });
});
