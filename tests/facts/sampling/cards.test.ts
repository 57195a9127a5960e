import { expect, test } from "vitest";
import { cardName, DEFAULT, project, SMALL } from "./support.ts";

const PRICING = `
export function surgeBonus(x: number) { return x > 1000 ? x : 7; }
function fallbackQuote(x: number) { return x - 100; }
export function pickQuote(x: number) {
  if (x > 999) return fallbackQuote(x);
  return x;
}`;

test("small values miss a threshold, and the default profile crosses it", () => {
  const { cards } = project(PRICING);
  expect(cards(SMALL)).toEqual([
    "constant surgeBonus",
    "insensitive surgeBonus x",
    "unreached surgeBonus",
    "unreached pickQuote fallbackQuote",
  ]);
  expect(cards()).toEqual([]);
});

test("finds what no input changes or reaches", () => {
  const { observed } = project(`
    export function clamp(x: number) { return Math.min(5, Math.max(x, 10)); }
    export function fee(base: number, tier: number) { return base + (tier > 3 && tier < 2 ? 1 : 0); }
    export function scale({ size, factor }: { size: number; factor: number }) { return size + Math.min(0, Math.abs(factor)); }
    export function nested(x: number) {
      if (x > 5 && x < 3) {
        if (x === 4) return 1;
        return 2;
      }
      return x;
    }`);
  const { sites } = observed();
  expect(sites.map(cardName)).toEqual([
    "constant clamp",
    "insensitive clamp x",
    "insensitive fee tier",
    "unreached fee",
    "insensitive scale factor",
    "unreached nested",
  ]);
  expect(sites.at(-1)).toMatchObject({
    location: { file: "a.ts", line: 6 },
    value: "the branch where `x > 5 && x < 3`",
    sample: DEFAULT,
  });
  expect(sites[0]?.interest).toBeGreaterThan(sites[1]?.interest as number);
  expect(Math.max(...sites.map(({ interest = 0 }) => interest))).toBeLessThan(60);
});

test.each([1, 2, 3])("gives no false lead on code that only needs the right input (seed %i)", (seed) => {
  const { observed } = project({
    "a.ts": String.raw`
      import { isVip, LIMIT, Tier } from "./b.js";
      const HOUR = 60 * 60 * 1000;
      interface Order { id: number; lines: { price: number; qty: number }[]; coupon?: { code: string; cents: number } }
      type Tree = { kind: "leaf"; value: number } | { kind: "node"; left: Tree; right: Tree };
      export const exact = (x: number) => (x === 738214 ? 500 : 0);
      export const negative = (x: number) => (x < -50000 ? 1 : 0);
      export const between = (x: number) => (x > 0.51 && x < 0.52 ? 1 : 0);
      export const doubled = (x: number) => (x * 2 === 5000 ? 1 : 0);
      export const shifted = (x: number) => (x - 17 === 90000 ? 1 : 0);
      export const imported = (x: number) => (x === LIMIT ? 1 : 0);
      export const day = (ms: number) => (ms === 24 * HOUR ? 1 : 0);
      export const big = (x: bigint) => (x === 123456789012345678901234567890n ? 1 : 0);
      export const viaCallee = (name: string, spend: number) => (isVip(name, spend) ? 1 : 0);
      export const long = (text: string) => (text.length > 280 ? 1 : 0);
      export const many = (items: number[]) => (items.length >= 500 ? 1 : 0);
      export const wrapped = (text: string) => (text.startsWith("<<") && text.endsWith(">>") ? 1 : 0);
      export const dated = (text: string) => (/^\d{4}-\d\d-(?:x|y)$/.test(text) ? 1 : 0);
      export const member = (roles: string[]) => (roles.includes("auditor") ? 1 : 0);
      export const twins = (a: number, b: number) => (a === b && a !== 0 ? 1 : 0);
      export const gated = (key: number, value: number) => (key === 4242 ? value : 0);
      export const table = (code: string) => ({ gold: 3, silver: 2 } as Record<string, number>)[code] ?? 0;
      export const keyed = (map: Record<string, number>) => (map.total === 77 ? 1 : 0);
      export const notANumber = (x: number) => (Number.isNaN(x) ? 1 : 0);
      export function three(a: string, b: number, c: Tier) { return a === "eu" && b === 8080 && c === Tier.Gold ? 1 : 0; }
      export function coupon(o: Order) { if (o.coupon?.code === "SAVE10" && o.coupon.cents > 2500) return 1; return 0; }
      export function total(o: Order) { return o.lines.reduce((sum, l) => sum + l.price * l.qty, 0) > 1e6 ? 1 : 0; }
      export function sum(t: Tree): number { return t.kind === "leaf" ? t.value : sum(t.left) + sum(t.right); }
      export async function later(x: number) { await null; return x > 1000 ? 1 : 0; }
      export function status(code: number) {
        switch (code) { case 200: return "ok"; case 404: return "gone"; case 503: return "busy"; default: return "?"; }
      }`,
    "b.ts": `
      export const LIMIT = 31337;
      export enum Tier { Free, Silver, Gold }
      export function isVip(name: string, spend: number) { return name === "ada" && spend > 99999; }`,
  });
  const { sites, notSampled, sampled } = observed({ ...DEFAULT, seed });
  expect({ cards: sites.map(cardName), notSampled, sampled }).toEqual({ cards: [], notSampled: [], sampled: 26 });
});

test("effects, state, the clock and hidden results make no cards", () => {
  const { observed } = project(`
    let calls = 0, rate = 0;
    const cache = new Map<string, number>();
    const settings = { factor: 0 };
    const STARTED = Date.now();
    const counter = (() => { const own = [0]; return (step: number) => own[0]!++ + step * 0; })();
    export function log(text: string): void { console.log(text); }
    export function enlist(roster: string[], n: number) { roster.push("recruit"); return n; }
    export function announce(text: string, listener: (text: string) => void, n: number) { listener(text); return n; }
    export function next(x: number) { return calls++; }
    export function setRate(to: number) { rate = to; return true; }
    export function priced(x: number) { if (rate > 0) return x * rate; return 0; }
    export function lookUp(key: string) { return cache.get(key) ?? 0; }
    export function scaled(x: number) { return x * settings.factor; }
    export function configure(factor: number) { settings.factor = factor; }
    export function counted(x: number) { return counter(x); }
    export function now(x: number) { return Date.now(); }
    export function started(x: number) { return STARTED; }
    export function roll(sides: number) { return Math.random() > 0.999 ? sides : 0; }
    export function stepper(step: number) { return (n: number) => (n > 0 ? n + step : n); }
    export function version() { return 3; }
    class Secret { #n: number; constructor(n: number) { this.#n = n; } }
    export function hide(n: number) { return new Secret(n); }
    export class Cart {
      private items: number[] = [];
      add(price: number) { return this.items.push(price); }
      discounted(by: number) { return this.items.length > 0 ? by : 0; }
    }`);
  const { sites, notSampled } = observed();
  expect({ cards: sites.map(cardName), notSampled }).toEqual({ cards: [], notSampled: [] });
});

test("a function's cards depend on the seed and on nothing else that was sampled", () => {
  const other = { "b.ts": 'export const f = (x: "q" | "p", y: number) => (y > 3 && y < 2 ? x : "");' };
  const mine = { "a.ts": 'export const g = (x: "p" | "q" | "r", n: number) => (x + n).length * 0 + 4;' };
  const alone = project(mine).observed().sites;
  const together = project({ ...other, ...mine });
  together.observed(DEFAULT, ["b.ts"]);
  expect(alone).toHaveLength(3);
  expect(together.observed().sites.slice(0, 3)).toEqual(alone);
  expect(together.observed({ ...DEFAULT, seed: 2 }).sites[0]?.trail).not.toEqual(alone[0]?.trail);
});

test("runs every way of writing a function or a module", () => {
  const { observed } = project({
    "tsconfig.json":
      '{"compilerOptions":{"lib":["es2022"],"types":[],"jsx":"react-jsx","experimentalDecorators":true,"paths":{"#lib/*":["./lib/*"]}}}',
    "a.ts": `#!/usr/bin/env node
      import { seven } from "#lib/index";
      import type { Missing } from "nowhere";
      const enum Mode { On = "on", Off = "off" }
      function unexported(mode: Mode, ...rest: number[]) { return seven(); }
      export default function (pair: [number, string], when?: Date) { return 7 }
      export const api = { get(id: \`id-\${number}\`) { return 7 }, nested: { put: async (ids: Set<number>) => 7 } };
      export class Tank {
        constructor(readonly litres: number) {}
        private range(by: Map<string, boolean>) { return 7 }
        static of(tank: Tank) { return 7 }
      }
      export const dynamic = async (x: number) => (await import("./lib/seven.js")).seven();`,
    "lib/index.ts": 'export * from "./seven.js"; export * from "./broken.js";',
    "lib/seven.ts": 'import data from "./data.json" with { type: "json" }; export const seven = () => data.seven;',
    "lib/data.json": '{ "seven": 7 }',
    "lib/broken.ts": "export const never = 1; for (;;);",
    "spaces.ts": `
      const noted = (..._: any[]): any => {};
      export namespace Outer.Inner { export function deep(x: number) { return 7; } }
      export class Service { @noted handle(x: number) { return 7; } }`,
    "awaits.mts": "const seven = await Promise.resolve(7); export const waited = (x: number) => seven;",
    "view.tsx": "export const View = (props: { title: string }) => <><b id='x'>seven</b></>;",
    "old.cjs": `
      const { readFileSync } = require("fs");
      /** @param {number} x */
      exports.typed = function (x) { var seven = 7; delete seven; return seven; };
      module.exports.untyped = (x) => 7;`,
    "whole.js": "module.exports = function named(x) { return 7 }",
  });
  const { sites, notSampled } = observed();
  expect(notSampled).toEqual([]);
  expect(sites.filter(({ kind }) => kind === "observed-constant").map(({ subject }) => subject.binding)).toEqual([
    ...["unexported", "default", "api.get", "api.nested.put", "Tank.range", "Tank.of", "dynamic"],
    ...["waited", "typed", "untyped", "Outer.Inner.deep", "Service.handle", "View", "named"],
  ]);
});

test("says why a function cannot be sampled", () => {
  const { reasons } = project(`
    import type { Socket } from "some-library";
    interface Loop { next: Loop }
    export function foreign(socket: Socket) { return 1; }
    export function endless(loop: Loop) { return 1; }
    export function pick<T, K extends keyof T>(from: T, key: K) { return from[key]; }
    export function outer(x: number) { const inner = (y: number) => x + y; return inner(1); }
    export function fails(x: number): number { throw new Error("not yet"); }`);
  expect(reasons()).toEqual({
    foreign: "no value can be made for `socket: Socket`",
    endless: "no value can be made for `loop: Loop`",
    pick: "no value can be made for `key: K`",
    "outer.inner": "it cannot be called from its module's top level",
    fails: expect.stringMatching(/^every sample threw: fails\(-?\d+\) throws Error\("not yet"\)$/),
  });
});
