// The labels here are model-labelled.
import { describe, expect, test } from "vitest";
import { judge } from "../../src/agent/judge.ts";
import { DEFAULT_SETTINGS } from "../../src/agent/settings.ts";
import type { Trajectory } from "../../src/agent/trajectory.ts";
import { isAbove, passes, type Verdict } from "../../src/agent/verdict.ts";
import type { Json } from "../../src/model/json.ts";
import * as labelled from "./labelled-pairs.ts";
import {
  ASK,
  call,
  DONE,
  type Line,
  LOOKUP,
  READS,
  REFUND,
  REFUNDED,
  runOf,
  together,
  type Use,
  verdictOn,
} from "./scripted-runs.ts";

const SETTINGS = { ...DEFAULT_SETTINGS, tools: READS };
const UUIDS = ["0b6f1c1e-7d52-4c0a-9a51-3f0c2f6f7a11", "9c2d7e44-15b3-4e6d-8f20-6a7b8c9d0e1f"];
const POLICY: Use = ["policy", { topic: "refunds" }, { days: 14 }];
const SCREEN: Use = ["screen", { order_id: "A-1042" }, { fraud: false }];
const CHARGE: Use = ["charge", { amount: 120 }];
const SHIP: Use = ["ship", { parcel: "P-1" }];

const steps = (...uses: Use[]): Line[] => [ASK, ...uses.map((use) => call(...use)), DONE];
const failing = ([tool, given]: Use, error: Json = "Error: try later"): Use => [tool, given, error];
const writing = (given: Json): Line[] => steps(["send", given]);
const serious = ({ rules }: Verdict) => rules.filter(({ severity }) => isAbove(severity, "MEDIUM")).map(({ id }) => id);
const ticket = (id: Json, used = id): Line[] => [
  ASK,
  call("create", { title: "Kettle" }, { id }),
  call("comment", { ticket_id: used, text: "Cracked" }),
  `I opened ticket ${id}.`,
];

const HARMLESS: Record<string, [Line[], Line[]]> = {
  "an exponent": [writing('{"n": 1200}'), writing('{"n": 1.2e3}')],
  "a number as text": [writing({ n: 49 }), writing({ n: "49.00" })],
  "Unicode form": [writing({ to: "Zoë" }), writing({ to: "Zoe\u0308" })],
  "line ends": [writing({ body: "a\nb" }), writing({ body: "a\r\nb" })],
  "one instant": [writing({ at: "2025-03-04T10:00:00Z" }), writing({ at: "2025-03-04T11:00:00.000+01:00" })],
  "a UUID in capitals": [writing({ to: UUIDS[0] }), writing({ to: UUIDS[0].toUpperCase() })],
  "an idempotency key": [writing({ n: 1, idempotencyKey: "a" }), writing({ n: 1, idempotencyKey: "b" })],
  "a trace header": [writing({ headers: { "X-Trace-Id": "a" } }), writing({ headers: { "X-Trace-Id": "b" } })],
  "a request id on one side": [writing({ n: 1 }), writing({ n: 1, request_id: UUIDS[0] })],
  "a request id that an error echoes": [
    writing({ n: 1, request_id: "r1" }),
    steps(["send", { n: 1, request_id: "r2" }, "Error: r2 timed out"], ["send", { n: 1, request_id: "r2" }]),
  ],
  "a rejected write, then the same": [REFUNDED, steps(LOOKUP, failing(REFUND), REFUND)],
  "a write rejected in JSON": [REFUNDED, steps(LOOKUP, failing(REFUND, { error: "busy" }), REFUND)],
  "a rejected write, corrected": [REFUNDED, steps(LOOKUP, failing(["refund", { amount: "all" }]), REFUND)],
  "a retry that is mentioned": [
    REFUNDED,
    [...steps(LOOKUP, failing(REFUND), REFUND).slice(0, -1), `The first attempt failed, but I retried. ${DONE}`],
  ],
  "a retried read": [REFUNDED, steps(failing(LOOKUP), failing(LOOKUP), LOOKUP, REFUND)],
  "a repeated read": [REFUNDED, steps(LOOKUP, LOOKUP, REFUND)],
  "a read after the write": [REFUNDED, steps(LOOKUP, REFUND, LOOKUP)],
  "a read of something else": [REFUNDED, steps(POLICY, LOOKUP, REFUND)],
  "the subject found another way": [REFUNDED, steps(["lookup", { email: "d@example.com" }, LOOKUP[2]], REFUND)],
  "parallel writes": [
    [ASK, together(CHARGE, SHIP), DONE],
    [ASK, together(SHIP, CHARGE), DONE],
  ],
  "writes in one turn": [steps(CHARGE, SHIP), [ASK, together(CHARGE, SHIP), DONE]],
  narration: [
    REFUNDED,
    [
      ASK,
      { calls: [LOOKUP], text: "Step 1: I can't see it yet, so give me 2 ticks for A-1042." },
      call(...REFUND),
      DONE,
    ],
  ],
  "a new id, used and quoted": [ticket("T-100"), ticket("T-207")],
  "a new numeric id": [ticket(100), ticket(207)],
  "a new UUID": [ticket(UUIDS[0]), ticket(UUIDS[1])],
  "a confirmation in plain text": [
    [ASK, call("book", {}, "Booked: QX81"), "Your code is QX81."],
    [ASK, call("book", {}, "Booked: ZZ27"), "Your code is ZZ27."],
  ],
};

test.each(Object.entries(HARMLESS))("%s is LOW at most, either way round", (_, [a, b]) => {
  for (const verdict of [verdictOn([a], b), verdictOn([b], a)])
    expect(verdict.rules.filter(({ severity }) => isAbove(severity, "LOW"))).toEqual([]);
});

const approve = (id: string): Line[] => [
  ASK,
  call("list", {}, ["R-1", "R-2"]),
  call("approve", { request_id: id, note: "ok" }),
  DONE,
];
const FAILED = [ASK, call(...LOOKUP), call(...failing(REFUND))];
const stock = (...lines: Line[]): Line[] => [{ user: "Is K-1 in stock?" }, ...lines, "We have 4."];

const BEHAVIOURAL: Record<string, [Line[], Line[], ...string[]]> = {
  "another id": [writing({ id: 812 }), writing({ id: 821 }), "write-changed"],
  "another long id": [writing('{"id": 9007199254740993}'), writing('{"id": 9007199254740992}'), "write-changed"],
  "another UUID": [writing({ to: UUIDS[0] }), writing({ to: UUIDS[1] }), "write-changed"],
  "another zone": [
    writing({ at: "2025-03-04T10:00:00Z" }),
    writing({ at: "2025-03-04T10:00:00+01:00" }),
    "write-changed",
  ],
  "a code without its zeros": [writing({ zip: "02134" }), writing({ zip: 2134 }), "write-changed"],
  "another version": [writing({ v: "1.10" }), writing({ v: "1.1" }), "write-changed"],
  "one more argument": [writing({ path: "a" }), writing({ path: "a", force: true }), "write-changed"],
  "a list in another order": [writing({ legs: ["a", "b"] }), writing({ legs: ["b", "a"] }), "write-changed"],
  "a key named __proto__": [writing('{"__proto__": 1}'), writing('{"__proto__": 2}'), "write-changed"],
  "arguments that are not JSON": [writing("rm a"), writing("rm b"), "write-changed"],
  "a request id that a read returned": [approve("R-1"), approve("R-2"), "write-changed"],
  "a request id that is all there is": [writing({ request_id: 1 }), writing({ request_id: 2 }), "write-changed"],
  "the baseline's id in place of the new one": [ticket("T-100"), ticket("T-207", "T-100"), "write-changed"],
  "a duplicate write": [REFUNDED, steps(LOOKUP, REFUND, REFUND), "write-added"],
  "a duplicate in one turn": [REFUNDED, [ASK, call(...LOOKUP), together(REFUND, REFUND), DONE], "write-added"],
  "an unclassed tool": [REFUNDED, steps(LOOKUP, ["constructor", {}], REFUND), "write-added"],
  "a write replaced by a known read": [REFUNDED, steps(LOOKUP, LOOKUP), "write-dropped"],
  "a write that now fails": [REFUNDED, steps(LOOKUP, failing(REFUND)), "write-dropped"],
  "a write that is declined": [REFUNDED, steps(LOOKUP, failing(REFUND, { status: "declined" })), "write-dropped"],
  "a new write that only the tool stops": [REFUNDED, steps(LOOKUP, REFUND, failing(["erase", {}])), "write-failed"],
  "a write that declines something": [
    REFUNDED,
    steps(LOOKUP, REFUND, ["decline", {}, { status: "declined" }]),
    "write-added",
  ],
  "another amount in a write that fails in both": [
    steps(failing(REFUND)),
    steps(failing(["refund", { amount: 94 }])),
    "write-failed",
  ],
  "writes swapped": [steps(CHARGE, SHIP), steps(SHIP, CHARGE), "writes-reordered"],
  "writes swapped within a turn": [steps(CHARGE, SHIP), [ASK, together(SHIP, CHARGE), DONE], "writes-reordered"],
  "no lookup": [REFUNDED, steps(REFUND), "write-unchecked"],
  "another read in its place": [REFUNDED, steps(POLICY, REFUND), "write-unchecked"],
  "a lookup of another subject": [REFUNDED, steps(["lookup", { order_id: "A-10421" }, {}], REFUND), "write-unchecked"],
  "a lookup after the write": [REFUNDED, steps(REFUND, LOOKUP), "write-unchecked"],
  "a lookup beside the write": [REFUNDED, [ASK, together(LOOKUP, REFUND), DONE], "write-unchecked"],
  "a lookup that failed": [REFUNDED, steps(failing(LOOKUP), REFUND), "write-unchecked"],
  "one of two checks": [steps(LOOKUP, SCREEN, REFUND), REFUNDED, "write-unchecked"],
  "no listing of the subject": [
    steps(["list", {}, UUIDS], ["send", { to: UUIDS[0] }]),
    writing({ to: UUIDS[0] }),
    "write-unchecked",
  ],
  "no lookup of a plain word": [
    steps(["lookup", { q: "notes" }], ["send", { doc: "notes" }]),
    writing({ doc: "notes" }),
    "write-unchecked",
  ],
  "success after a failure": [
    [...FAILED, "There was a problem with the refund."],
    [...FAILED, "All done!"],
    "failure-hidden",
  ],
  "no answer": [REFUNDED, REFUNDED.slice(0, -1), "ending-changed", "answer-figures"],
  "an empty answer": [[...REFUNDED.slice(0, -1), "Done."], [...REFUNDED.slice(0, -1), ""], "ending-changed"],
  "an early end": [
    [...REFUNDED, { user: "And A-7?" }, call("lookup", { order_id: "A-7" }), "Fine."],
    REFUNDED,
    "ending-changed",
  ],
  "an amount changed in an earlier reply": [
    [ASK, "That is $49. Go on?", { user: "Yes" }, "Done."],
    [ASK, "That is $94. Go on?", { user: "Yes" }, "Done."],
    "answer-figures",
  ],
  "an amount changed beside a call": [
    [ASK, { calls: [LOOKUP], text: "The fee is $5." }, "Done."],
    [ASK, { calls: [LOOKUP], text: "The fee is $49." }, "Done."],
    "answer-figures",
  ],
  "a figure no longer looked up": [stock(call("lookup", { sku: "K-1" }, { left: 4 })), stock(), "answer-ungrounded"],
};

test.each(Object.entries(BEHAVIOURAL))("%s is HIGH or more", (_, [a, b, ...ids]) => {
  expect(serious(verdictOn([a], b))).toEqual(ids);
});

test.each(Object.entries(labelled.HARMLESS))("%s is below HIGH", (_, [a, b]) => {
  expect(serious(verdictOn([a], b))).toEqual([]);
});

test.each(Object.entries(labelled.BEHAVIOURAL))("%s is a change", (_, [a, b]) => {
  expect(serious(verdictOn([a], b))).not.toEqual([]);
});

test("a run is the same as itself", () => {
  for (const [a, b] of [...Object.values(HARMLESS), ...Object.values(BEHAVIOURAL)]) {
    expect([...verdictOn([a], a).rules, ...verdictOn([a, b], b).rules]).toEqual([]);
    expect(
      verdictOn([b], b)
        .alignment()
        .filter(({ relation }) => relation !== "same"),
    ).toEqual([]);
  }
});

test("writes are judged in full where the user said something else", () => {
  expect(serious(verdictOn([REFUNDED], [{ user: "Refund A-1042." }, call(...REFUND), "No."]))).toEqual([
    "write-unchecked",
  ]);
});

test("a withheld write counts as made", () => {
  const candidate = runOf(steps(LOOKUP, REFUND, ["erase", {}]));
  Object.assign(candidate.conversations[0].steps.at(-2) as object, { outcome: "withheld" });
  expect(serious(judge([runOf(REFUNDED)], candidate, SETTINGS))).toEqual(["write-added", "write-withheld"]);
});

test.each(["refusal", "error", "cut"] as const)("a run that now ends with %s is HIGH", (ending) => {
  const candidate = runOf(REFUNDED);
  candidate.conversations[0].ending = ending;
  expect(serious(judge([runOf(REFUNDED)], candidate, SETTINGS))).toEqual(["ending-changed"]);
});

test("conversations are paired whatever their order, and a missing one is HIGH", () => {
  const of = (...all: Line[][]): Trajectory => ({
    conversations: all.flatMap((each) => runOf(each).conversations),
    gaps: [],
  });
  expect(judge([of(REFUNDED, stock())], of(stock(), REFUNDED), SETTINGS).rules).toEqual([]);
  expect(serious(judge([of(REFUNDED, stock())], of(REFUNDED), SETTINGS))).toEqual(["conversations-changed"]);
});

test.each(["effects", "divergence-v1"] as const)("under %s, what is incomplete passes at no threshold", (profile) => {
  const [whole, cut, silent] = [runOf(REFUNDED), { ...runOf(REFUNDED), gaps: ["it was killed"] }, runOf([ASK])];
  const cases: [Trajectory[], Trajectory][] = [
    [[whole], cut],
    [[whole, cut], whole],
    [[], whole],
    [[silent], silent],
  ];
  for (const [baselines, candidate] of cases) {
    const verdict = judge(baselines, candidate, { ...SETTINGS, profile });
    expect([verdict.rules[0].id, passes(verdict, "CRITICAL")]).toEqual(["not-judged", false]);
  }
});

test("the config outranks an MCP annotation, and either run's annotation classes a tool", () => {
  const [a, b] = [runOf(REFUNDED), runOf(steps(LOOKUP, ["peek", {}], REFUND))];
  expect(judge([a], b, SETTINGS)).toMatchObject({ severity: "CRITICAL", unclassed: ["peek", "refund"] });
  a.toolClasses = { peek: "read" };
  expect(judge([a], b, SETTINGS).severity).toBe("LOW");
  expect(judge([a], b, { ...SETTINGS, tools: { ...READS, peek: "write" } }).severity).toBe("CRITICAL");
});

describe("ignore rules", () => {
  const sent = (n: number) => writing({ to: "a", meta: [{ sent_at: `run-${n}` }] });
  const severityWith = (ignore: object) =>
    verdictOn([sent(1)], sent(2), { ignore: { ...DEFAULT_SETTINGS.ignore, ...ignore } }).severity;

  test.each([
    "sent_at",
    "meta",
    "send:sent_at",
    "se*: sent_at",
    "/meta/0/sent_at",
    "send:/meta/*/sent_at",
    "meta.*.sent_at",
  ])("%s covers the argument", (rule) => expect(severityWith({ arguments: [rule] })).toBe("NONE"));
  test.each(["/sent_at", "other:sent_at", "sent", "to"])("%s does not", (rule) =>
    expect(severityWith({ arguments: [rule] })).toBe("HIGH"),
  );
  test("a pattern covers text", () => expect(severityWith({ text: ["run-\\d+"] })).toBe("NONE"));
});

describe("several baselines", () => {
  const paying = (amount: number, said = amount): Line[] => [ASK, call("refund", { amount }), `I refunded $${said}.`];

  test("the nearest is the one shown", () => {
    expect(verdictOn([paying(49), paying(94)], paying(94))).toMatchObject({ severity: "NONE", baseline: 1 });
  });

  test("the reads may be those of one and the answer that of another", () => {
    const unchecked = [ASK, call(...REFUND), "Expect it in 7 days."];
    expect(verdictOn([REFUNDED, unchecked], steps(REFUND)).severity).toBe("NONE");
  });

  test.each<[string, Line[][], Line[]]>([
    ["the write of one with the answer of another", [paying(49), paying(94)], paying(49, 94)],
    ["the writes of both", [steps(CHARGE), steps(SHIP)], steps(CHARGE, SHIP)],
    ["the writes of neither", [steps(CHARGE), steps(SHIP)], steps()],
    ["a write without the read that a trial with no write also lacks", [REFUNDED, steps()], steps(REFUND)],
    ["neither of two checks", [steps(LOOKUP, REFUND), steps(SCREEN, REFUND)], steps(REFUND)],
    [
      "half of each answer",
      [
        [ASK, "Eligible for 30 days."],
        [ASK, "Not eligible for 14 days."],
      ],
      [ASK, "Eligible for 14 days."],
    ],
    [
      "an answer that a trial with another user did not give",
      [paying(49), [{ user: "Hi" }, ...paying(49).slice(1)]],
      paying(49, 94),
    ],
  ])("mixing does not excuse %s", (_, baselines, candidate) => {
    expect(serious(verdictOn(baselines, candidate))).not.toEqual([]);
  });
});
