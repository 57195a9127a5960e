import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { differingInput } from "../../../src/app/facts/sample-binding.ts";
import { sharedFile } from "../../support/optional.ts";
import { DEFAULT, project } from "./support.ts";

test("refutes with the simplest calls", () => {
  const { refuted } = project(`
    export enum Tier { Free, Gold }
    interface Order { id: number; tags: string[]; tier: Tier; note?: string }
    export const prize = (ticket: number) => (ticket === 738214 ? 500 : 0);
    export function slots(floor: number) { if (floor < -40) throw new RangeError("no such floor"); return 10; }
    export const bonus = (o: Order, base: number) => (o.tier === Tier.Gold && o.tags.includes("vip") ? base : 0);
    export function audit(who: string) { console.log(who); return true; }
    export function ticket(base: number, age: number) { if (age > 64) return base + 2; else return base + 8; }
    export class Tank { constructor(private litres: number) {} range(speed: number) { return speed > 90 ? this.litres : 0; } }`);
  expect(refuted("literal-result", "prize")).toEqual(["prize(0) gives 0", "prize(738214) gives 500"]);
  expect(refuted("observed-constant", "prize")).toEqual(refuted("literal-result", "prize"));
  expect(refuted("observed-unreached", "prize")).toEqual(refuted("literal-result", "prize"));
  expect(refuted("literal-result", "slots")).toEqual(['slots(-41) throws RangeError("no such floor")']);
  expect(refuted("unused-param", "bonus", "base")?.sort()).toEqual([
    'bonus({ id: 0, tags: ["vip"], tier: Tier.Gold }, 0) gives 0',
    'bonus({ id: 0, tags: ["vip"], tier: Tier.Gold }, 1) gives 1',
  ]);
  expect(refuted("observed-insensitive", "audit", "who")?.sort()).toEqual([
    'audit("") gives true (console.log(""))',
    'audit("a") gives true (console.log("a"))',
  ]);
  expect(refuted("identical-branches", "ticket")).toEqual(["ticket(0, 0) gives 8", "ticket(0, 65) gives 2"]);
  expect(refuted("unused-param", "Tank.range", "speed")?.sort()).toEqual([
    "new Tank(1).range(0) gives 0",
    "new Tank(1).range(91) gives 1",
  ]);
});

test("refutes nothing that may be true", () => {
  const { refuted } = project({
    "a.ts": `
      import { flag } from "some-library";
      import "./setup.js";
      import { table } from "./table.js";
      let calls = 0;
      const isOn = flag;
      export const next = (x: number) => calls++;
      export const rolled = (x: number) => Math.random();
      export const guessed = (x: number) => (isOn ? x : 0);
      export const zero = (x: number) => x * 0;
      export const stack = (x: number) => new Error("same");
      export const modern = (x: number) => { (Array as any).fromAsync([]); return 1; };
      export const untyped = (x: any) => { x.length; return 1; };
      export const endless = (x: number) => { while (x > 3); return 1; };
      export const registered = (x: number) => (table.ready ? 1 : x);
      export let swapped = (x: number) => 1;
      swapped = (x) => x;
      export function over(a: string, b: string): number;
      export function over(a: number, b: number): number;
      export function over(a: string | number, b: string | number) { if (typeof a !== typeof b) throw new Error(); return 1; }
      export function same(x: number, y: number) { return x > 0 ? x + y : x + y; }
      export function partly(x: number, y: boolean, z: boolean) { const a = y ? x : x; return z ? a : 0; }
      export const dead = (x: number) => (x > 2 && x < 1 ? 1 : 0);`,
    "setup.ts": 'import { table } from "./table.js"; table.ready = true;',
    "table.ts": "export const table = { ready: false };",
  });
  const unused = ["next", "rolled", "guessed", "zero", "stack", "endless", "registered", "swapped"];
  expect(unused.filter((name) => refuted("unused-param", name, "x"))).toEqual([]);
  const literal = ["modern", "untyped", "endless", "registered", "swapped", "over"];
  expect(literal.filter((name) => refuted("literal-result", name))).toEqual([]);
  expect(["same", "partly"].filter((name) => refuted("identical-branches", name))).toEqual([]);
  expect(refuted("observed-unreached", "dead")).toBeUndefined();
  expect(refuted("unused-param", "same", "y")).toBeDefined();
});

test("finds an input on which two versions differ", () => {
  const version = (limit: number, more: string) =>
    project(`
      const isFree = (total: number) => total >= ${limit};
      export const shipping = (order: { total: number; region: string }) => (order.region === "eu" && isFree(order.total) ? 0 : 5);
      ${more}`).program;
  const before = version(5000, "export const twice = (x: number) => x * 2, retyped = (x: number) => 1;");
  const after = version(5001, "export const twice = (y: number) => y + y, retyped = (x: string) => 2;");
  const difference = (binding: string) => {
    const subject = { package: "a.ts", binding };
    return differingInput(before, after, { before: subject, after: subject }, DEFAULT);
  };
  expect(difference("shipping")).toEqual({
    call: 'shipping({ total: 5000, region: "eu" })',
    before: "gives 0",
    after: "gives 5",
  });
  expect(difference("twice")).toBeUndefined();
  expect(difference("retyped")).toBeUndefined();
});

describe("the shared claim cases", () => {
  const file = sharedFile("facts/claim-cases.json");
  if (!file) return;
  test("no run refutes a true claim, and runs refute most false ones", () => {
    const kinds = ["literal-result", "unused-param", "identical-branches"];
    const cases = JSON.parse(fs.readFileSync(file, "utf8")).filter(({ claim }) => kinds.includes(claim.kind));
    const results = cases.map(({ name, files, claim, truth }) => {
      const { refuted } = project({ [claim.package]: files[claim.package], ...files });
      return { name, truth, isRefuted: refuted(claim.kind, claim.binding, claim.param) !== undefined };
    });
    expect(results.filter(({ truth, isRefuted }) => truth && isRefuted)).toEqual([]);
    expect(results.filter(({ truth, isRefuted }) => !truth && !isRefuted).map(({ name }) => name)).toEqual([
      "ternary-different-variables",
      "param-captured-by-closure",
      "result-is-module-state",
    ]);
  });
});
