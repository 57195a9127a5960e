import { describe, expect, test } from "vitest";
import { judge, outline, typeScriptSpec } from "./spec-support.ts";

const UP_TO_3 = "{ up: (s) => (s.n < 3 ? { ...s, n: s.n + 1 } : undefined) }";
const BELOW_2 = "{ low: (s) => s.n < 2 }";
const BELOW_9 = "{ low: (s) => s.n < 9 }";

describe("shapes that a user might guess", () => {
  test.each([
    ["a default export", `export default { initial: { n: 0 }, actions: ${UP_TO_3}, invariants: ${BELOW_2} };`],
    [
      "`spec`, with a function",
      `export const spec = { init: () => [{ n: 0 }], actions: ${UP_TO_3}, invariants: ${BELOW_2} };`,
    ],
    ["CommonJS", `module.exports = { init: [{ n: 0 }], actions: ${UP_TO_3}, invariants: ${BELOW_2} };`],
  ])("%s", async (_, text) =>
    expect(outline(await judge({ "spec.js": text, "other.js": "" }))).toEqual(["violated 2"]),
  );

  test("actions as pairs, records, mutators, choices, generators and promises", async () => {
    const actions = `[
      ["pair", (s) => s.n === 0 && { n: 1 }],
      { name: "guarded", guard: (s) => s.n === 1, run: () => ({ n: 2 }) },
      function mutates(s) { if (s.n === 2) s.n++; },
      ["chooses", (s) => (s.n === 3 ? [{ n: -1 }, { n: 4 }] : [])],
      ["yields", function* (s) { if (s.n === 4) { s.n++; yield s; s.n = -2; yield s; } }],
      ["awaits", async (s) => (s.n === 5 ? { ...structuredClone(s), n: await 6 } : null)],
      ["idles", () => null],
    ]`;
    const result = await judge(
      typeScriptSpec("{ n: 0 }", actions, "[{ name: 'six', holds: (s) => s.n < 6 }, ['all', () => true]]"),
    );
    expect(outline(result)).toEqual(["violated 6", "holds exhausted"]);
    expect(result.specs).toMatchObject([{ states: 9, neverEnabled: ["idles"] }]);
  });

  test.each([
    ["[]", UP_TO_3, BELOW_2, "no initial state"],
    ["{ n: 0 }", UP_TO_3, "{}", "no invariant"],
    ["{ n: 0 }", "[]", BELOW_2, "no action"],
    ["[[0, 0]]", UP_TO_3, BELOW_2, "cannot be an array"],
    ["{ n: 0 }", "{ up: { wen: () => false, next: (s) => s } }", BELOW_2, "It has `wen`"],
    ["{ n: 0 }", "[(s) => s]", BELOW_2, "has no name"],
    ["{ n: 0 }", UP_TO_3, "[['a', () => true], ['a', () => true]]", 'Two invariants are named "a"'],
    ["{ n: { f() {} } }", UP_TO_3, BELOW_2, "a function at n.f"],
    ["{ get n() { return 0; } }", UP_TO_3, BELOW_2, "a getter or setter at n"],
    ["new (class Safe { #n = 0; up() { this.#n++; } })()", UP_TO_3, BELOW_2, "#private"],
    ["{ seen: new WeakSet() }", UP_TO_3, BELOW_2, "an instance of WeakSet at seen"],
  ])(
    "init %s, actions %s, invariants %s is refused with the right shape",
    async (init, actions, invariants, message) => {
      await expect(judge(typeScriptSpec(init, actions, invariants))).rejects.toMatchObject({
        code: "invalid-spec",
        message: expect.stringContaining(message),
        hint: expect.stringContaining("export const invariants"),
      });
    },
  );
});

describe("state identity", () => {
  test("the order of keys and members makes no new state, and values of different types do", async () => {
    const same = `[
      { a: 1, set: new Set([1, 2]), map: new Map([[1, 2n], ["1", 3n]]) },
      { map: new Map([["1", 3n], [1, 2n]]), set: new Set([2, 1]), a: 1, gone: undefined }]`;
    const values = `[1, "1", 1n, null, NaN, Infinity, [1], new Set([1]), new Uint8Array([1]), { 0: 1 }, new Date(1), Symbol(), Symbol(), 2n ** 80n, 2n ** 80n + 1n]`;
    const { specs } = await judge(
      typeScriptSpec(`[...${same}, ...${values}.map((v) => ({ v }))]`, "{ stay: (s) => s }", "{ all: () => true }"),
    );
    expect(specs).toMatchObject([{ states: 16, exhausted: true }]);
  });

  test("a violation that needs one order of a Map is still found", async () => {
    const actions = `{
      a: (s) => { if (!s.last) s.queue.set("a", 1); },
      b: (s) => { if (!s.last) s.queue.set("b", 1); },
      serve: (s) => { if (s.queue.size === 2) s.last = [...s.queue.keys()][0]; } }`;
    const { verdicts } = await judge(
      typeScriptSpec("{ queue: new Map() }", actions, '{ fair: (s) => s.last !== "b" }'),
    );
    expect(verdicts).toMatchObject([
      { trace: { 3: { state: '{ queue: new Map([["b", 1], ["a", 1]]), last: "b" }' } } },
    ]);
  });

  test("instances of the project's classes keep their methods, their sharing and their cycles", async () => {
    const account =
      "export class Account { self = this; constructor(private left: number) {} take() { this.left--; } get isOverdrawn() { return this.left < 0; } }";
    const spec = typeScriptSpec(
      "{ mine: shared, yours: shared }",
      "{ take(s) { s.mine.take(); } }",
      "{ solvent: (s) => !s.yours.isOverdrawn }",
      'import { Account } from "./bank.js";\nconst shared = new Account(2);',
    );
    expect(outline(await judge({ ...spec, "bank.ts": account }))).toEqual(["violated 3"]);
  });

  test("one action's changes are not seen by the next", async () => {
    const actions = "{ spoil: (s) => { s.n = 99; return null; }, up: (s) => (s.n < 3 ? { n: s.n + 1 } : null) }";
    expect((await judge(typeScriptSpec("{ n: 0 }", actions, BELOW_9))).specs).toMatchObject([
      { states: 4, faults: [] },
    ]);
  });
});

test.each([
  ["throws", "(s) => { if (s.n === 2) throw new RangeError('full'); s.n++; }", BELOW_9, "threw RangeError: full"],
  ["rejects", "async () => { throw 'no'; }", BELOW_9, "threw no"],
  ["gives a number", "(s) => s.n++", BELOW_9, "gave a number"],
  ["is random", "(s) => (Math.random() < 2 ? s : null)", BELOW_9, "Math.random"],
  ["counts its calls", "(s) => ({ n: hidden++ > 100 ? 1 : 0 })", BELOW_9, "outside the state"],
  ["compares by identity", "(s) => (s.who === ANN ? { n: 9 } : { ...s, who: ANN })", BELOW_9, "by identity"],
  [
    "changes only what a module holds",
    "(s) => { hidden++; return s; }",
    "{ low: () => hidden < 1e9 }",
    "never looks at the state",
  ],
  ["loops", "() => { for (;;); }", BELOW_9, "did not finish"],
  ["recurses", "function again() { return [again()]; }", BELOW_9, "stack"],
  ["reads a file", "() => readFileSync('spec.ts')", BELOW_9, "reaches for files"],
  ["meets an invariant with no answer", "(s) => s", "{ low: (s) => { s.n < 9; } }", "gave undefined"],
])("an action that %s is a fault, and nothing holds", { timeout: 60_000 }, async (_, action, invariants, message) => {
  const before = 'import { readFileSync } from "node:fs";\nlet hidden = 0;\nconst ANN = { name: "Ann" };';
  const result = await judge(typeScriptSpec("{ n: 0 }", `{ act: ${action} }`, invariants, before));
  expect([result.ok, outline(result)]).toEqual([false, ["inconclusive bounded"]]);
  expect(result.specs[0]?.faults[0]?.message).toContain(message);
});

describe("a structural proof", () => {
  const HELPERS = `const LIMIT = 100;
    let floor = 0;
    class Gauge { level = 0; get high() { return this.level > 500; } }
    const bump = (s) => ({ ...s, n: s.n + 1 });
    const isSane = (config) => config.cap <= LIMIT;
    function spoil(config) { config.cap = 999; }`;
  const INIT = "{ n: 0, config: { cap: 5, tags: ['a'] }, other: {}, gauge: new Gauge() }";
  const CAP = "(s) => s.config.cap < 10";
  const late = (code: string) => `(s) => { if (s.n > 500) { ${code} } s.n++; }`;
  const verdictsOf = async (action: string, invariants: string[], init = INIT) => {
    const named = invariants.map((text, index) => `\n i${index}: ${text}`);
    return outline(
      await judge(typeScriptSpec(init, `{\n act: ${action},\n}`, `{${named}}`, HELPERS), { maxStates: 20 }),
    );
  };

  test.each([
    "(s) => ({ ...s, n: s.n + 1 })",
    "({ n, config, other, gauge }) => ({ n: n + 1, config, other, gauge })",
    "(s) => { s.n += s.config.cap; }",
    "(s) => (s.config.tags.includes('a') ? [bump(s), s] : undefined)",
    "{ when: (s) => s.config.tags.length > 0, next: (s) => ({ ...s, config: { ...s.config, seen: s.n }, n: s.n + 1 }) }",
  ])("is found for %s", async (action) => {
    const invariants = [
      CAP,
      "({ config: { cap } }) => cap !== LIMIT",
      "(s) => isSane(s.config)",
      "(s) => s.config.tags.every((tag) => tag < 'b')",
    ];
    expect(new Set(await verdictsOf(action, invariants))).toEqual(new Set(["holds structural"]));
  });

  test.each([
    late("s.config.cap++;"),
    late("const { config } = s; config.cap = 99;"),
    late("spoil(s.config);"),
    late("s.other = s.config; s.other.cap = 99;"),
    late("s['con' + 'fig'].cap = 99;"),
    late("Object.assign(s, { config: {} });"),
    late("[s.config.cap] = [99];"),
    late("delete s.config.cap;"),
    late("for (s.config.cap of [99]);"),
    late("hoisted(); function hoisted() { alias.cap = 99; }").replace("{ if", "{ const alias = s.config; if"),
    "(s) => (s.n > 500 ? { n: 0 } : bump(s))",
    "(s) => (s.n > 500 ? { ...s, config: s.other } : bump(s))",
    "(s) => ({ ...s, ...(s.n > 500 && { config: {} }), n: s.n + 1 })",
    "(s) => { if (s.n > 500) s = { n: 0 }; return { ...s, n: s.n + 1 }; }",
    "function (s) { if (s.n > 500) arguments[0].config.cap = 99; s.n++; }",
  ])("is not claimed for %s", async (action) =>
    expect(await verdictsOf(action, [CAP])).toEqual(["inconclusive bounded"]),
  );

  test("is not claimed for what reads a getter, a variable, the keys, or a part that is shared", async () => {
    const invariants = [
      "(s) => !s.gauge.high",
      "(s) => s.config.cap > floor",
      "(s) => Object.keys(s.other).length < 1",
      "(s) => s.config.tags.length < 2",
    ];
    const action = late("s.gauge.level = s.n; floor = s.n; s.other.x = 1; s.config.tags.push('b');");
    expect(new Set(await verdictsOf(action, invariants))).toEqual(new Set(["inconclusive bounded"]));
    const shared = "((config) => ({ n: 0, config, other: config }))({ cap: 5 })";
    expect(await verdictsOf(late("s.other.cap = 99;"), [CAP], shared)).toEqual(["inconclusive bounded"]);
  });
});
