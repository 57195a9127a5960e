import { expect, test } from "vitest";
import { examine } from "../../../src/facts/examine.ts";
import type { Expr, Fn } from "../../../src/facts/form.ts";
import { examineBosatsu, examineTypeScript, sitesOf, standingOf } from "./cases.ts";

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

test("influence is followed down a chain of 5,000 calls", { timeout: 120_000 }, () => {
  const chain = lines(5000, (index) => `def f${index + 1}(p: Int, q: Int): f${index}(p, q)`);
  const [facts] = examineBosatsu({ "chain.bosatsu": `package Chain\ndef f0(p: Int, q: Int): p\n${chain}\n` });
  expect(["reaches f5000 p", "unused-param f5000 q"].map((fact) => standingOf(sitesOf(facts, fact)))).toEqual([
    "holds",
    "holds",
  ]);
});

test("code that is nested too deeply is a blind spot, and decides nothing", () => {
  const main = { line: 1, endLine: 1, params: [] } as unknown as Fn;
  const fn = { name: "f", line: 1, endLine: 1, params: [] } as unknown as Fn;
  const variable = { name: "p", line: 1, owner: fn };
  fn.params.push({ variable });
  let body: Expr = { op: "variable", line: 1, variable };
  for (let depth = 0; depth < 50_000; depth++) {
    body = { op: "branch", line: 1, written: true, arms: [{ test: { op: "unseen", line: 1, name: "x" }, body }] };
  }
  [fn.body, main.body] = [body, { op: "function", line: 1, fn }];
  const empty = { structs: [], imports: [], exposed: [], blindSpots: [] };
  const [facts] = examine({ packages: [{ name: "deep", file: "deep.ts", language: "typescript", main, ...empty }] });
  expect(facts.blindSpots.length).toBe(1);
  expect(standingOf(sitesOf(facts, "unused-param f p"))).toBe("unknown");
});

test("a field is never called dead for being lost in a crowd, and routine cards come last", {
  timeout: 120_000,
}, async () => {
  const [crowd, order] = await examineTypeScript({
    "crowd.ts": `const all: unknown[] = [];
${lines(80, (index) => `interface S${index} { v: number } const s${index}: S${index} = { v: 1 }; all.push(s${index});`)}
export const total = () => all.map((each: any) => each.v);`,
    "order.ts": `interface Visitor { visit(node: string, depth: number): string }
export class Printer implements Visitor {
  name = "";
  visit(node: string, depth: number) { return node + this.name; }
  setName(name: string) { this.name = name; }
}
export const label = () => "ok";
export const marked = (n: number, _hint: string) => n;
export const telling = (n: number, rate: number) => n * 2;
export const follower = (n: number, rate: number) => telling(n, rate);`,
  });
  expect(crowd.sites.filter(({ kind, standing }) => kind === "dead-field" && standing === "holds")).toEqual([]);
  const cards = order.sites.filter(({ kind, standing }) => standing === "holds" && kind !== "reaches");
  const named = (least: number) =>
    cards
      .filter(({ interest = 0 }) => interest >= least)
      .sort((a, b) => b.interest - a.interest)
      .map(({ kind, subject }) => `${kind} ${subject.binding}`);
  expect(named(20)).toEqual(["unused-param telling", "discarded-argument follower", "unused-param follower"]);
  expect(named(0).length).toBe(7);
});
