import { type Case, testCases } from "./cases.ts";

const [DETACHED, BLIND] = ["detached-read f", "blind-write f"];
const MODULE = `let n = 0;
export function bump() { n += 1; }
function get() { return n; }
function put(v: number) { n = v; }
declare const store: { get(key: string): number; set(key: string, value: number): void };`;
const f = (name: string, body: string, expected: Case[2]): Case => [
  name,
  `${MODULE}\nexport function f(p: number) { ${body} }`,
  expected,
];

testCases(
  "typescript",
  [
    f("a read into a dead local", "const seen = n; return 7;", { holds: [DETACHED] }),
    f("a read through a helper, dropped", "get(); return 7;", { holds: [DETACHED], fails: ["detached-read get"] }),
    f("a read through a helper, returned", "return get() + 1;", { fails: [DETACHED] }),
    f("a read that decides a branch", "if (n > 0) console.log('x');", { fails: [DETACHED] }),
    f("a constant write", "n = 9;", { holds: [BLIND], fails: ["blind-write bump"] }),
    f("a write after an unrelated read", "console.log(n); n = p * 2;", { holds: [BLIND] }),
    f("a write through a helper", "put(0);", { holds: [BLIND] }),
    f("an update through helpers", "put(get() + 1);", { fails: [BLIND], false: ["blind-write put"] }),
    f("an update through an object", "const o = { was: n, step: p }; n = o.was + o.step;", { fails: [BLIND] }),
    f("the other field of that object", "const o = { was: n, step: p }; n = o.step;", { true: [BLIND] }),
    f("an update through a list", "const all: number[] = []; all.push(n); n = all.length ? all[0]! : 0;", {
      false: [BLIND],
    }),
    f("a write guarded by a read", "if (n > 9) n = 0;", { fails: [BLIND] }),
    f("a write after an early return", "if (get() < 9) return; n = 0;", { fails: [BLIND] }),
    f("a write after a check that throws", "if (n < 9) throw new Error('x'); n = 0;", { fails: [BLIND] }),
    f("a conditional write", "if (p) n = 0;", { fails: [BLIND] }),
    f("a write on both paths", "if (p) n = 0; else n = 1;", { true: [BLIND] }),
    f("a value chosen by a read", "n = n > 0 ? 1 : 2;", { fails: [BLIND] }),
    f("named methods: an update", "store.set('k', store.get('k') + 1);", { fails: [BLIND, DETACHED] }),
    f("named methods: a lost read", "store.get('k'); store.set('k', p);", { holds: [BLIND, DETACHED] }),
    f("named methods: another key", "store.set('k', store.get('j'));", { holds: [BLIND], fails: [DETACHED] }),
    [
      "instance state",
      `export class C {
        n = 0;
        constructor(private readonly step: number) {}
        bump() { this.n += this.step; }
        reset() { this.n = 0; }
        peek() { const seen = this.n; const step = this.step; return 1; }
        value() { return this.n; }
        copy(other: C) { this.n = other.value(); }
        twice() { this.n = this.value() * 2; }
        later() { setTimeout(() => { this.n = this.n + 1; }, 1); }
      }`,
      {
        holds: ["blind-write C.reset", "detached-read C.peek"],
        fails: ["blind-write C.bump", "blind-write C.twice", "blind-write C.later", "detached-read C.value"],
        true: ["blind-write C.copy"],
        false: ["blind-write C.constructor"],
      },
    ],
    [
      "a top-level object",
      "const s = { n: 0 }; export function bump() { s.n++; } export function f() { const seen = s.n; s.n = 4; }",
      { holds: [BLIND, DETACHED], fails: ["blind-write bump", "detached-read bump"] },
    ],
    [
      "restoring a field of a library's object",
      "declare function lib(): any; const s = lib(); export function f() { const was = s.x; try { lib(); } finally { s.x = was; } }",
      { fails: [BLIND] },
    ],
    [
      "a value saved in other state",
      "let n = 0, saved = 0; export function save() { saved = n; } export function f() { n = saved; }",
      { false: [BLIND] },
    ],
    [
      "taking from a collection is no detached read",
      "const all: number[] = []; export function add() { all.push(1); } export function f() { all.pop(); all.shift(); all.forEach(() => console.log(1)); }",
      { false: [DETACHED] },
    ],
  ],
  { read: ["store.get"], write: ["store.set"] },
);
