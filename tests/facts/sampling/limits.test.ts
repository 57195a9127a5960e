import { expect, test } from "vitest";
import { observe } from "../../../src/app/facts/sample.ts";
import { SUSPECT } from "../../../src/facts/sampling/runnable.ts";
import { DEFAULT, project } from "./support.ts";

const TIME = /did not finish within the time limit/;
const MEMORY = /went over the memory limit/;
const STACK = /recursed past the stack limit/;

const RUNAWAYS: Record<string, [string, RegExp]> = {
  loops: ["for (;;);", TIME],
  backtracks: ['/(a+)+$/.test("a".repeat(50) + "b");', TIME],
  chainsPromises: ["(async () => { for (;;) await null; })();", TIME],
  hoards: ["const all = []; for (;;) all.push(new Array(50_000).fill(1));", MEMORY],
  allocatesAtOnce: ["new ArrayBuffer(2 ** 30);", MEMORY],
  doublesText: ['for (let text = "a"; ; ) text += text;', MEMORY],
  recurses: ["down();", STACK],
  writes: ['fs.writeFileSync("touched.txt", "x");', /reaches for files \(node:fs\.writeFileSync\)/],
  requires: ['require("child_process").execSync("echo");', /reaches for the process \(child_process\.execSync\)/],
  fetches: ['fetch("http://example.invalid/");', /reaches for the network \(fetch\)/],
  exits: ["process.exit(3);", /reaches for the process \(process\.exit\)/],
  readsSettings: ["globalThis.process.env.HOME;", /reaches for the process \(process\.env\)/],
  waits: ["setTimeout(() => {}, 1);", /reaches for a timer \(setTimeout\)/],
};
const PRELUDE = 'import fs from "node:fs"; const down = Function("return function down() { down(); }")();';

test.each(["CODE", "try { CODE } catch {}"])("stops runaway functions, written as %s", (form) => {
  const functions = Object.entries(RUNAWAYS).map(
    ([name, [code]]) => `export function ${name}(x: number) { ${form.replace("CODE", code)} return 1; }`,
  );
  const { observed, repo } = project([PRELUDE, ...functions, "export const pure = (x: number) => 1;"].join("\n"));
  const before = repo.snapshot();
  const { notSampled, sites } = observed();
  expect(Object.fromEntries(notSampled.map(({ binding, reason }) => [binding, reason]))).toEqual(
    Object.fromEntries(Object.entries(RUNAWAYS).map(([name, [, reason]]) => [name, expect.stringMatching(reason)])),
  );
  expect(new Set(sites.map(({ subject }) => subject.binding))).toEqual(new Set(["pure"]));
  expect(repo.snapshot()).toEqual(before);
});

test("stops a module's top level, even when it catches the error", () => {
  const files = Object.entries(RUNAWAYS).map(([name, [code]]) => [
    `${name}.ts`,
    `${PRELUDE} try { ${code} } catch {}\nexport const ${name} = (x: number) => 1;`,
  ]);
  const reasons = project(Object.fromEntries(files)).reasons();
  for (const [name, [, reason]] of Object.entries(RUNAWAYS)) {
    expect(reasons[name]).toMatch(`while loading ${name}.ts`);
    expect(reasons[name]).toMatch(reason);
  }
});

test("notices a runaway that a promise or a finally block hides, or that only some inputs start", () => {
  const reasons = project(`
    const down = (): number => down() + 1;
    export function hidden(x: number) { try { down(); } finally { return 1; } }
    export const rejected = (x: number) => Promise.resolve().then(down).catch(() => 1);
    export const hangs = (x: number) => new Promise(() => {});
    export function rare(x: number) { if (x === 40404) for (;;); return x; }`).reasons();
  expect(reasons).toMatchObject({
    hidden: expect.stringMatching(STACK),
    rejected: expect.stringMatching(STACK),
    hangs: expect.stringMatching(/never settles/),
    rare: "it did not finish within the time limit, in rare(40404)",
  });
});

test("the clock stops a loop that burns little fuel, and sampling goes on", () => {
  const { observed } = project(`
    export function slow(x: number) { const all = new Float64Array(2e6); if (x === 777) for (;;) all.fill(1).sort(); return x; }
    export const after = (x: number) => 1;`);
  const { notSampled, sites } = observed();
  expect(notSampled.map(({ reason }) => reason)).toEqual(["it did not finish within the time limit, in slow(777)"]);
  expect(sites[0]?.subject.binding).toBe("after");
});

test("a library costs only the functions that use it", () => {
  const { observed } = project(`
    import debug, { Base, flag } from "some-library";
    const log = debug("app"), isOn = flag;
    export class Child extends Base {}
    export const logs = (x: number) => log(x);
    export const guesses = (x: number) => (isOn ? 1 : x);
    export const pure = (x: number) => 1;`);
  const { notSampled, sites } = observed();
  expect(notSampled).toMatchObject([{ binding: "logs", reason: expect.stringContaining("it needs some-library") }]);
  expect(new Set(sites.map(({ subject }) => subject.binding))).toEqual(new Set(["pure"]));
});

test("a large program's budget goes to the promising functions, and can be lifted", () => {
  const dull = Array.from({ length: 200 }, (_, at) => `export function dull${at}(x: number): void { console.log(x); }`);
  const { program } = project({
    "a.ts": dull.join("\n"),
    "z.ts": "export const telling = (x: number) => (x > 2 && x < 1 ? 1 : 0);",
  });
  const outline = { name: "", location: { file: "", line: 1 }, endLine: 1500, params: [], shape: "", users: [] };
  const large = { ...program, facts: program.facts.map((facts) => ({ ...facts, bindings: [outline] })) };
  const options = { ...DEFAULT, packages: ["a.ts", "z.ts"] };
  const { sites, notSampled, sampled } = observe(large, options);
  expect(sites[0]?.subject.binding).toBe("telling");
  expect(notSampled.length).toBe(201 - sampled);
  expect(notSampled.at(-1)).toMatchObject({
    binding: "dull199",
    overBudget: true,
    reason: expect.stringContaining("--sample-all"),
  });
  expect(observe(large, { ...options, unlimited: true })).toMatchObject({ sampled: 201, sites });
});

test("arithmetic that seems constant, blind to an input or partly dead is sampled first", () => {
  const { program } = project({
    "a.ts": `const RATE = 35;
const share = (n: number) => Math.floor(n / 100);
export const clamped = (x: number) => Math.min(0, Math.max(10, x));
export const blind = (a: number, b: number) => a + b * share(RATE);
export function tiers(x: number) { if (x > 10) return 1; if (x > 5000) return 2; return x; }
export function rare(x: number, isOpen: boolean) { let y = x; if (x === 738214) y += 1; return isOpen ? y : -y; }
export const marked = (a: number, _b: number) => a * 2;
export const endless = (n: number): number => endless(n + 1);
export const printing = (n: number) => { console.log(n); return 1; };`,
  });
  const suspects = program.languages.typescript.functionsOf("a.ts").filter(({ promise }) => promise === SUSPECT);
  expect(suspects.map(({ binding }) => binding)).toEqual(["clamped", "blind", "tiers"]);
});
