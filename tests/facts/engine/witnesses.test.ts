import { describe } from "vitest";
import { type Case, testCases } from "./cases.ts";

const [P, LITERAL, SAME] = ["unused-param f p", "literal-result f", "identical-branches f"];
/** `p` is mentioned in `f`, and no run depends on it. */
const idle = { true: [P], false: ["reaches f p"] };
const used = { fails: [P], holds: ["reaches f p"] };
const FIVE = "a: number, b: number, c: number, d: number, e: number";

describe("tests of many inputs", () =>
  testCases("typescript", [
    ["a circle", `function f(${FIVE}, p: number) { return a > b && b > c && c > d && d > e && e > a ? p : 0; }`, idle],
    ["a chain", `function f(${FIVE}, p: number) { return a > b && b > c && c > d && d > e ? p : 0; }`, used],
    [
      "a nested circle",
      `function f(${FIVE}, p: number) { if (a > b) if (c > d) if (b > c) if (d > e) if (e > a) return p; return 0; }`,
      idle,
    ],
    [
      "one contradiction among others",
      `function f(${FIVE}, p: number) { if (a > 1 && b > 1 && c > 1 && d > 1 && e > 1 && a < 0) return p; return 0; }`,
      { ...idle, true: [P, LITERAL] },
    ],
    [
      "seven rare values",
      `function f(${FIVE}, s: string, t: string, p: number) {
        return a === 71 && b === -9 && c === 400 && d > 5000 && e < -77 && s === "x" && t === "zed" ? p : 0; }`,
      used,
    ],
    ["a long sum", `function f(${FIVE}, p: number) { return a + b + p + c + d + e - p; }`, idle],
    ["a long sum that keeps it", `function f(${FIVE}, p: number) { return a + b + p + c + d - e; }`, used],
    ["a long product", `function f(${FIVE}, p: number) { return a * b * c * d * e * p; }`, used],
  ]));

describe("values that cancel", () => {
  const f = (body: string, before = "") => `${before}\nfunction f(p: number, q: number, xs: number[]) { ${body} }`;
  testCases("typescript", [
    ["through a field", f("const o = { v: p }; return q + o.v - p;"), idle],
    ["through two fields", f("const o = { a: p + 1, b: p }; return q + o.a - o.b;"), idle],
    ["two fields that differ", f("const o = { a: p * 2, b: p }; return q + o.a - o.b;"), used],
    ["through a nested field", f("const o = { in: { v: p } }; return q + o.in.v - p;"), idle],
    ["through a spread", f("const o = { v: p }; const c = { ...o, w: 1 }; return q + c.v - p;"), idle],
    ["through a list", f("const l = [p, q]; return l[1] + l[0] - p;"), idle],
    ["through an assignment", f("const o = { v: q }; o.v += p; o.v -= p; return o.v;"), idle],
    ["assigned on a condition", f("const o = { v: p }; if (q > 0) o.v = 0; return o.v - p;"), used],
    [
      "changed by a helper",
      f("const o = { v: p }; zero(o); return o.v - p;", "function zero(o: any) { o.v = 0; }"),
      used,
    ],
    ["through an instance", f("return q + new Box(p).v - p;", "class Box { constructor(public v: number) {} }"), idle],
    ["through a helper's object", f("return q + wrap(p).v - p;", "const wrap = (v: number) => ({ v });"), idle],
    ["through a helper's read", f("return q + open({ v: p }) - p;", "const open = (o: { v: number }) => o.v;"), idle],
    [
      "through two loops",
      f("let t = q; for (let i = 0; i < 3; i++) t += p; for (let i = 0; i < 3; i++) t -= p; return t;"),
      idle,
    ],
    [
      "two loops of different lengths",
      f("let t = q; for (let i = 0; i < 3; i++) t += p; for (let i = 0; i < 2; i++) t -= p; return t;"),
      used,
    ],
    ["a loop and a product", f("let t = 0; for (let i = 0; i < 4; i++) t += p; return q + t - 4 * p;"), idle],
    ["in alternate rounds", f("let t = q; for (let i = 0; i < 2; i++) t += i === 0 ? p : -p; return t;"), idle],
    ["over a list", f("let t = q; for (const x of xs) t += p * x; for (const x of xs) t -= p * x; return t;"), idle],
    ["over a list, once", f("let t = q; for (const x of xs) t += p * x; return t;"), used],
    ["over a list's length", f("let t = q; for (const _ of xs) t += p; return t - p * xs.length;"), idle],
    ["over a written list", f("let t = q; for (const x of [p, -p]) t += x; return t;"), idle],
    [
      "in nested loops",
      f("let t = 0; for (let i = 0; i < 2; i++) for (let j = 0; j < 3; j++) t += p; return t - 6 * p;"),
      idle,
    ],
    ["overwritten by a loop", f("let t = p; for (let i = 0; i < 2; i++) t = q; return t;"), idle],
    ["in a long loop", f("let t = q; for (let i = 0; i < 1000; i++) t += p; return t;"), used],
    ["late in a loop", f("let t = 0; for (let i = 0; i < q; i++) if (i > 500) t += p; return t;"), used],
    ["as a loop's bound", f("let t = 0; for (let i = 0; i < p; i++) t += q; return t;"), used],
    ["as what a loop seeks", f("for (const x of xs) if (x === p) return 1; return 0;"), used],
    [
      "printed after two loops",
      f("let t = q; for (const x of xs) t += p; for (const x of xs) t -= p; console.log(t);"),
      idle,
    ],
  ]);
});

describe("paths that no input takes", () => {
  const order = "interface Order { qty: number; note: string }";
  const [READ, BLIND, DETACHED] = ["dead-field Order note", "blind-write f", "detached-read f"];
  const state = (body: string) => `let n = 0; export const get = () => n; export function f(x: number) { ${body} }`;
  testCases("typescript", [
    [
      "to a read",
      `${order} function f(o: Order, x: number) { return x > 1 && x < 0 ? o.note : o.qty; }`,
      { true: [READ] },
    ],
    [
      "to a print",
      `${order} function f(o: Order, x: number) { if (x > 1 && x < 0) console.log(o); }`,
      { true: [READ] },
    ],
    [
      "to one read of two",
      `${order} function f(o: Order, x: number) { if (x > 1 && x < 0) return o.note; return x > 9 ? o.note + "!" : ""; }`,
      { fails: [READ] },
    ],
    [
      "to a helper that reads",
      `${order} const g = (o: any) => o.note; function f(o: Order, x: number) { return x > 1 && x < 0 ? g(o) : o.qty; }`,
      { true: [READ] },
    ],
    ["from a read to a write", state("n = x > 1 && x < 0 ? n + 1 : x;"), { true: [BLIND] }],
    [
      "from an earlier read to a write",
      state("const old = n; n = x > 1 && x < 0 ? old : x; return old;"),
      { true: [BLIND] },
    ],
    ["a read that cancels", state("n = n - n + x;"), { true: [BLIND] }],
    ["an update", state("n = x > 1 ? n + 1 : x;"), { fails: [BLIND] }],
    ["around a write", state("if (x > 1 && x < 0) return; n = x;"), { true: [BLIND] }],
    ["a write on a real condition", state("if (x > 1 && x < 9) return; n = x;"), { fails: [BLIND] }],
    ["to a read of state", state("n++; if (x > 1 && x < 0) { const old = n; }"), { false: [DETACHED] }],
  ]);
});

describe("an exported subtype's field", () => {
  const NOTE = "dead-field Special note";
  const TYPES = `export interface Base { kind: string; note: string }
    export interface Special extends Base { kind: "special"; note: "x" }`;
  const library = (code: string, types = TYPES) => ({
    "index.ts": `${types}\n${code}`,
    "package.json": '{ "main": "index.ts" }',
  });
  const [read, open] = [{ fails: [NOTE] }, { true: [NOTE] }];
  testCases("typescript", [
    ["read from an argument", library("export const f = (b: Base) => b.note;"), read],
    ["read from a part of one", library("export const f = (o?: { b: Base }) => o?.b.note;"), read],
    ["read in a helper", library("const g = (b: Base) => b.note; export const f = (b: Base) => g(b);"), read],
    ["read in a closure", library("export const f = (b: Base) => () => b.note;"), read],
    ["copied", library("export const f = (b: Base) => ({ ...b });"), read],
    ["kept away by a test", library('export const f = (b: Base) => (b.kind === "special" ? "" : b.note);'), open],
    [
      "kept away by a throw",
      library('export function f(b: Base) { if (b.kind === "special") throw new Error(); return b.note; }'),
      open,
    ],
    [
      "kept away by a helper's throw",
      library(`function check(b: Base) { if (b.kind === "special") throw new Error(); }
        export function f(b: Base) { check(b); return b.note; }`),
      open,
    ],
    [
      "kept away from a helper",
      library('const g = (b: Base) => b.note; export const f = (b: Base) => b.kind === "plain" && g(b);'),
      open,
    ],
    [
      "read only from the package's own values",
      library('const g = (b: Base) => b.note; export const f = () => g({ kind: "plain", note: "" });'),
      open,
    ],
    [
      "read from what a class holds",
      library('export class C { readonly b: Base = { kind: "", note: "" }; } export const f = (c: C) => c.b.note;'),
      open,
    ],
    [
      "replaced before it is read",
      library('export function f(o: { b: Base }) { o.b = { kind: "", note: "" }; return o.b.note; }'),
      open,
    ],
    [
      "in a package whose entry point was not found",
      { "inner.ts": `${TYPES} export const f = (b: Base) => b.note;`, "package.json": '{ "main": "dist/all.js" }' },
      open,
    ],
    [
      "in a package of which one entry point was found",
      {
        ...library("export const f = (b: Base) => b.note;"),
        "package.json": '{ "module": "dist/all.js", "main": "index.ts" }',
      },
      read,
    ],
    ["in a whole program", `${TYPES} export const f = (b: Base) => b.note; f({ kind: "", note: "" });`, open],
  ]);
});

describe("proxies", () => {
  const proxy =
    "const spy: any = new Proxy({}, { get(_, key) { console.log(key); throw key; }, ownKeys() { throw 1; } });";
  const open = { false: [P] };
  testCases("typescript", [
    ["as an argument", `${proxy} function f(p: any) { p.x; } f(spy);`, open],
    ["with a key", `${proxy} function f(o: any, p: string) { o[p]; } f(spy, "a");`, open],
    [
      "read on a condition",
      `${proxy} function f(o: any, p: boolean) { if (p) o.x; } f(spy, true);`,
      { false: [P, SAME] },
    ],
    ["whose trap throws", `${proxy} function f(o: any) { o.x; return 1; } f(spy);`, { false: [LITERAL] }],
    ["inside an argument", `${proxy} function f(p: any) { p.inner.x; } f({ inner: spy });`, open],
    ["in a list", `${proxy} function f(p: any[]) { for (const each of p) each.x; } f([spy]);`, open],
    ["as a prototype", `${proxy} function f(p: any) { p.x; } f(Object.create(spy));`, open],
    ["spread", `${proxy} function f(p: any) { const copy = { ...p }; } f(spy);`, open],
    ["enumerated", `${proxy} function f(p: any) { Object.keys(p); } f(spy);`, open],
    ["revocable", `function f(p: any) { p.x; } f(Proxy.revocable({}, { get() { throw 1; } }).proxy);`, open],
    [
      "by another name",
      `const P = globalThis.Proxy; function f(p: any) { p.x; } f(new P({}, { get() { throw 1; } }));`,
      open,
    ],
    [
      "a getter that is defined later",
      `const o = {}; Object.defineProperty(o, "x", { get() { throw 1; } }); function f(p: any) { p.x; } f(o);`,
      open,
    ],
    ["given elsewhere", `${proxy} spy.y; function f(p: any) { p.x; return 1; } f({ x: 1 });`, { holds: [P, LITERAL] }],
  ]);
});

describe("equal values that are built differently", () => {
  const same = { true: [P, SAME, LITERAL], false: ["reaches f p"] };
  const alike = { true: [P, SAME], false: ["reaches f p"] };
  const different = { fails: [P, SAME, LITERAL], holds: ["reaches f p"] };
  const match = (subject: string, ...arms: string[]) =>
    `def f(p, q):\n  match ${subject}:\n${arms.map((arm) => `    case ${arm}`).join("\n")}`;
  testCases("bosatsu", [
    ["a reversed list", "def f(p): [1, 2] if p else reverse([2, 1])", same],
    ["a reversed list of inputs", "def f(p, q): [q, 2] if p else reverse([2, q])", alike],
    ["a joined list", "def f(p): [1, 2] if p else concat([1], [2])", same],
    ["a range", "def f(p): [0, 1] if p else range(2)", same],
    ["a mapped list", "def f(p): [2, 3] if p else [add(x, 1) for x in [1, 2]]", same],
    ["a list from a helper", "def g(x): [x]\ndef f(p): [1] if p else g(1)", same],
    ["another list, reversed", "def f(p): [1, 2] if p else reverse([3, 1])", different],
    ["an input, reversed", "def f(p, q): q if p else reverse(q)", different],
    ["a dict in another order", 'def f(p): {"a": 1, "b": 2} if p else {"b": 2, "a": 1}', same],
    ["another dict", 'def f(p): {"a": 1, "b": 2} if p else {"b": 1, "a": 2}', different],
    ["a name for a literal", match("p", "1 as n: n", "_: 1"), same],
    ["a name for one of several literals", match("p", "1 as n: n", "2: 1", "_: 1"), same],
    ["a name for a literal, in a struct", match("p", "1 as n: Some(n)", "_: Some(1)"), same],
    ["a name for a literal field", match("p", "Some(1 as n): n", "_: 1"), same],
    ["a name for a variant", match("p", "None as n: n", "_: None"), same],
    ["a name for another literal", match("p", "2 as n: n", "_: 1"), different],
    ["a pattern of any text", match("q", '"${_}": 1', "_: p"), idle],
    ["a pattern of any text, named", match("p", '"${_}${_}": 1', "_: 2"), { true: [P, LITERAL] }],
    ["the whole of a text", 'def f(p, q):\n  "${s}" = q\n  s if p else q', alike],
    ["a pattern that a literal matches", match('"ab"', '"a${_}": 1', "_: p"), { true: [P, LITERAL] }],
    ["a pattern that a prefix matches", match('"a${p}"', '"a${_}": 1', "_: 2"), { true: [P, LITERAL] }],
    ["patterns of every text", match("q", '"": 1', '"$.{_}${_}": 1', "_: p"), { true: [P, LITERAL] }],
    ["a pattern that some texts match", match("p", '"a${_}": 1', "_: 2"), different],
    ["a fold over nothing", "def f(p): foldl_List([], 0, (t, x) -> add(t, p))", { true: [P, LITERAL] }],
    ["a fold over nothing, from the right", "def f(p): foldr_List([], (x, t) -> add(t, p), 0)", { true: [P, LITERAL] }],
    ["a fold over a named nothing", "none = []\ndef f(p): foldl_List(none, 0, (t, x) -> p)", { true: [P, LITERAL] }],
    ["a fold over nothing, in a branch", "def f(p): foldl_List([], 0, add) if p else 0", same],
    ["a map over nothing", "def f(p): [p for _ in []]", { true: [P, LITERAL] }],
    ["a fold over something", "def f(p): foldl_List([1], 0, (t, x) -> add(t, p))", { fails: [P, LITERAL] }],
  ]);
});

describe("what the language does without being asked", () => {
  const checks = (name: string, type: string, statement: string): Case => [
    `${name} as a check`,
    `export function f(p: ${type}) { ${statement}; return 1; }`,
    { false: [P] },
  ];
  const GENERATOR = "function* g() { console.log(1); yield 1; }";
  testCases("typescript", [
    checks("JSON.stringify", "object", "JSON.stringify(p)"),
    checks("structuredClone", "object", "structuredClone(p)"),
    checks("toISOString", "string", "new Date(p).toISOString()"),
    checks("a length", "number", "new Array(p)"),
    checks("a locale", "string", "(1).toLocaleString(p)"),
    [
      "a spread that throws",
      "export function f(p: any) { try { [...p]; return 1; } catch { return 2; } }",
      { false: [P, LITERAL] },
    ],
    ["a spread generator", `${GENERATOR} function f(p: Iterable<number>) { [...p]; } f(g());`, { false: [P] }],
    [
      "a generator in a pattern",
      `${GENERATOR} function f(p: Iterable<number>) { const [a] = p; } f(g());`,
      { false: [P] },
    ],
    [
      "a conversion",
      'function f(p: object) { "" + p; } f({ toString() { console.log(1); return "a"; } });',
      { false: [P] },
    ],
    [
      "a field that converts",
      "interface S { valueOf: () => number } const s: S = { valueOf: () => 3 }; console.log(+s);",
      { false: ["dead-field S valueOf"] },
    ],
    ["a frozen copy", "export const f = (p: boolean) => (p ? Object.freeze({ a: 1 }) : { a: 1 });", { false: [SAME] }],
  ]);
});
