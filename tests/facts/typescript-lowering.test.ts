import { expect, test } from "vitest";
import { analysed } from "./support/typescript-project.ts";

function holding(facts: ReturnType<typeof analysed>, kind: string) {
  const sites = facts.matching(kind, {}).filter(({ standing }) => standing === "holds");
  return sites.map(({ subject: { package: _, ...rest } }) => Object.values(rest).join(" ")).sort();
}

test("every kind of function has a name", () => {
  const facts = analysed({
    "a.ts": `
      export function plain(a: number) { function inner(a: number) {} const arrow = (a: number) => {}; }
      export const api = { get(a: number) {}, nested: { put: (a: number) => {} } };
      export class Cart { constructor(a: number) {} add(a: number) {} static make(a: number) {} onTap = (a: number) => {}; shut = defer((a: number) => {}); }
      export namespace Tools { export function cut(a: number) {} }
      export const store = Object.freeze({ load(a: number) {} });
      export function over(a: string): void;
      export function over(a: unknown) {}
      export default function (a: number) {}`,
    "b.js": "exports.one = function (a) {}; function Old() {} Old.prototype.two = function (a) {};",
  });
  expect(holding(facts, "unused-param").map((each) => each.replace(/ a$/, ""))).toEqual(
    "Cart.add Cart.constructor Cart.make Cart.onTap Cart.shut.callback Old.two Tools.cut api.get api.nested.put default one over plain plain.arrow plain.inner store.load".split(
      " ",
    ),
  );
});

test("interfaces, aliases, classes and typedefs are structs", () => {
  const { packages } = analysed({
    "a.ts": `
      export interface A { a: 1; m(): void }
      export interface A { merged: 1 }
      export type B = Readonly<{ b: 1 }> | ({ b: 2; c: 1 } & A);
      export type Id = string;
      export class C { d = 1; #e = 1; static s = 1; constructor(private f: 1, g: 1) {} }`,
    "b.js": "/** @typedef {Object} D\n @property {number} h */\nexport class E { constructor() { this.i = 1; } }",
  });
  const structs = packages.flatMap((each) => each.structs.map(({ name, fields }) => `${name}: ${fields.join(" ")}`));
  expect(structs).toEqual(["A: a merged", "B: b c", "C: d #e f", "D: h", "E: i"]);
});

test("a destructured parameter is judged name by name", () => {
  const facts = analysed({ "a.ts": "export function f({ a, b = 1 }: { a: number; b?: number }, c = 2) { return a; }" });
  expect(holding(facts, "unused-param")).toEqual(["f b", "f c"]);
});

test("calls are followed through CommonJS", () => {
  const facts = analysed({
    "tax.js": "function tax(net, country) { return net / 10; }\nmodule.exports = { tax };",
    "fee.js": "exports.fee = (net, tier) => net + 1;",
    "main.js": `
      const { tax } = require("./tax");
      const fees = require("./fee");
      function total(net, country, tier) { return tax(net, country) + fees.fee(net, tier); }
      console.log(total(1, "NZ", "gold"));`,
  });
  expect(holding(facts, "unused-param")).toEqual(["fee tier", "tax country", "total country", "total tier"]);
});

test("an element calls its component", () => {
  const facts = analysed({
    "a.tsx": `
      interface Props { title: string; tone: string }
      function Badge({ title }: Props) { return <b>{title}</b>; }
      export function Page(name: string, spare: string) { return <><Badge title={name} tone="loud" /></>; }`,
  });
  expect(holding(facts, "dead-field")).toEqual(["Props tone"]);
  expect(holding(facts, "unused-param")).toEqual(["Page spare"]);
});

test("constants, enums and exhaustive switches give literals", () => {
  const facts = analysed({
    "a.ts": `
      enum Size { Small = 2 }
      export function byEnum() { return Size.Small; }
      export function bySwitch(k: "a" | "b") { switch (k) { case "a": return -1; case "b": return -1; } }
      export function byGap(k: "a" | "b" | "c") { switch (k) { case "a": return 1; case "b": return 1; } }
      export function byParsing(text: string) { JSON.parse(text); return 1; }`,
  });
  expect(holding(facts, "literal-result")).toEqual(["byEnum", "bySwitch"]);
});

test("a field that is only sent is at a boundary, and one that is serialised here is read", () => {
  const facts = analysed({
    "a.ts": `
      import express, { type Response as Reply } from "express";
      interface Routed { a: number }
      interface Typed { b: number }
      interface Fetched { c: number }
      interface Written { d: number }
      express().get("/", (req, res) => { const body: Routed = { a: 1 }; res.status(200).json(body); });
      export function reply(res: Reply) { const body: Typed = { b: 1 }; res.json([body]); }
      export function respond() { const body: Fetched = { c: 1 }; return Response.json(body); }
      export function write(res: Reply) { const body: Written = { d: 1 }; res.send(JSON.stringify(body)); }`,
  });
  expect(holding(facts, "boundary-field")).toEqual(["Fetched c", "Routed a", "Typed b"]);
  expect(holding(facts, "dead-field")).toEqual([]);
});

test("module state, instance state and the config's methods are state", () => {
  const source = `
    import { store } from "kv";
    import type { Db } from "db";
    let count = 0;
    export function reset() { count = 0; }
    export function bump() { count += 1; return count; }
    export function glance() { const seen = count; return 1; }
    export class Till { total = 0; clear() { this.total = 0; } add(n: number) { this.total += n; return this.total; } }
    export function overwrite(n: number) { store.get("k"); store.set("k", n); }
    export function increment() { store.set("k", store.get("k") + 1); }
    export function Old(this: { size: number }) { this.size = 0; }
    namespace Tools { export const cut = () => 1; }
    export function mention() { Tools.cut; }
    export function persist(database: Db) { database.save(1); }`;
  const facts = analysed({ "a.ts": source }, { state: { read: ["store.get"], write: ["store.set", "Db.save"] } });
  const bindings = (kind: string) => holding(facts, kind).map((each) => each.split(" ")[0]);
  expect(bindings("blind-write")).toEqual(["Till.clear", "overwrite", "persist", "reset"]);
  expect(bindings("detached-read")).toEqual(["glance", "overwrite"]);
});

test("a parameter that something else dictates, or a test's, is less telling", () => {
  const facts = analysed({
    "a.ts": `
      interface Shape { area(unit: string): number }
      export class Dot implements Shape { area(unit: string) { return this.size(unit); } size(unit: string) { return Math.random(); } }
      export function free(unit: string) { return Math.random(); }
      export const typed: Shape["area"] = (unit) => Math.random();`,
    "a.test.ts": "export function helper(unit: string) { return Math.random(); }",
  });
  const interest = (binding: string) => facts.matching("unused-param", { binding })[0]?.interest ?? Number.NaN;
  for (const binding of ["Dot.area", "typed", "helper"]) expect(interest(binding)).toBeLessThan(interest("free"));
});

test("a file reaches the names that it imports, however it imports them", () => {
  const facts = analysed({
    "a.ts": 'import * as b from "./b";\nimport type { T } from "./c";\nimport "./d";\nexport const x: T = b.one;',
    "b.ts": "export const one = 1, two = 2;",
    "c.ts": "export type T = number;",
    "d.ts": "export {};",
  });
  expect(holding(facts, "package-reach")).toEqual(["b.ts", "c.ts", "d.ts"]);
});
