import { type Case, testCases } from "./cases.ts";

const P = "unused-param f p";
const R = "reaches f p";
const f = (body: string, before = "") => `${before}\nexport function f(p: any, q: any): any { ${body} }`;
const unused = (name: string, body: string, before?: string): Case => [
  name,
  f(body, before),
  { holds: [P], fails: [R] },
];
const perhapsUnused = (name: string, body: string, before?: string): Case => [
  name,
  f(body, before),
  { true: [P], false: [R] },
];
const reaching = (name: string, body: string, before?: string): Case => [
  name,
  f(body, before),
  { fails: [P], holds: [R] },
];
const perhapsReaching = (name: string, body: string, before?: string): Case => [
  name,
  f(body, before),
  { false: [P], true: [R] },
];
const used = (name: string, body: string, before?: string): Case => [name, f(body, before), { fails: [P] }];
const perhapsUsed = (name: string, body: string, before?: string): Case => [name, f(body, before), { false: [P] }];

testCases("typescript", [
  unused(
    "chooses between identical branches",
    "if (p) { console.log(q); return q + 1; } else { console.log(q); return q + 1; }",
  ),
  unused("an early return of what follows anyway", "if (p) return q.x; return q.x;"),
  unused("assigns the same in both arms", "let r; if (p) r = 1; else r = 1; return r;"),
  unused("a switch whose cases agree", "switch (p) { case 1: case 2: return q; default: return q; }"),
  unused("overwritten before use", "p = q; return p;"),
  unused("overwritten on both paths", "if (q) p = 1; else p = 2; return p;"),
  unused("after a return", "return q; console.log(p);"),
  unused("under if (false)", "if (false) console.log(p); return q;"),
  unused("under a false constant", "if (DEBUG && q) console.log(p); return q;", "const DEBUG = false;"),
  unused("after an endless loop's only return", "while (true) { return q; } return p;"),
  unused("only passed round a recursion", "return q > 0 ? f(p, q - 1) : 0;"),
  unused(
    "only passed round a mutual recursion",
    "return q > 0 ? g(q - 1, p) : 0;",
    "function g(n: number, h: any): any { return f(h, n); }",
  ),
  unused("in a field that nothing reads", "const o = { a: p, b: q }; return o.b;"),
  unused("in a field that the callee does not read", "return g({ a: p, b: q });", "const g = (o: any) => o.b;"),
  unused("set on a local object that nothing uses", "const o: any = {}; o.a = p; return q;"),
  unused("pushed on a list that nothing uses", "const all: number[] = []; all.push(p); return q;"),
  unused("in a closure that nothing calls", "const g = () => console.log(p); return q;"),
  unused("in a closure that ignores it", "return () => { const copy = p; return q; };"),
  unused("in an instance that nothing uses", "new Box(p); return q;", "class Box { constructor(public v: any) {} }"),
  unused(
    "in an instance whose method ignores it",
    "return new Box(p, q).get();",
    "class Box { constructor(private v: any, private w: any) {} get() { return this.w; } }",
  ),
  unused(
    "put in a local object by a helper",
    "const o = {}; fill(o, p); return q;",
    "function fill(o: any, v: any) { o.v = v; }",
  ),
  unused("accumulated in a dead variable", "let t = 0; for (let i = 0; i < q; i++) t += p; return q;"),
  unused(
    "handed to a known callback that ignores it",
    "return apply(() => 1, p);",
    "function apply(g: any, v: any) { return g(v); }",
  ),
  unused(
    "used only under a flag that the caller turns off",
    "return g(p, false);",
    "function g(v: any, loud: boolean) { if (loud) console.log(v); return 1; }",
  ),
  unused(
    "used only under a flag that is passed on",
    "return g(p, false);",
    "function h(v: any, on: boolean) { if (on) console.log(v); } function g(v: any, loud: boolean) { h(v, loud); }",
  ),
  unused("replaced after a spread", "return { ...{ a: p }, a: 1 };"),
  unused("a result that the caller drops", "g(p); return q;", "const g = (v: number) => v * 2;"),
  unused("two objects through one helper", "id({ v: p }); return id({ v: q }).v;", "const id = (o: any) => o;"),
  perhapsUnused("a field that is overwritten", "const o = { a: p }; o.a = 0; return o.a;"),
  perhapsUnused("read before it is set", "const o = { a: 0 }; const r = o.a; o.a = p; return r;"),
  perhapsUnused("another position of a tuple", "const [, b] = [p, q]; return b;"),
  perhapsUnused("another key of a map", "const m = new Map<string, any>(); m.set('a', p); return m.get('b');"),
  perhapsUnused("captured, then overwritten", "const g = () => p; p = 0; return g();"),
  perhapsUnused("overwritten by a closure", "let x = p; const clear = () => { x = 0; }; clear(); return x;"),
  perhapsUnused("branches that commute", "return p ? q * 2 : 2 * q;"),
  perhapsUnused(
    "branches that call twins",
    "return p ? g(q) : h(q);",
    "const g = (n: number) => n + 1; const h = (m: number) => m + 1;",
  ),
  perhapsUnused(
    "branches that print the same through a local",
    "if (p) { const t = q + 1; console.log(t); } else console.log(q + 1);",
  ),
  perhapsUnused("a return that finally replaces", "try { return p; } finally { return q; }"),
  perhapsUnused("a generator that is never iterated", "g(p); return 1;", "function* g(v: any) { console.log(v); }"),
  perhapsUnused("later returns that agree", "if (q) return 2; if (p) return 1; const z = q; return 1;"),
  reaching("through a closure's assignment", "let x = 0; const put = () => { x = p; }; put(); return x;"),
  reaching("through forEach", "let t = 0; (q as number[]).forEach((n) => { t += n * p; }); return t;"),
  reaching("through a filter's test", "return (q as number[]).filter((n) => n > p).length;"),
  reaching("as a loop's bound", "let t = 0; for (let i = 0; i < p; i++) t += 2; return t;"),
  reaching("by the round that leaves a loop", "for (;;) { const r = Math.random(); if (r > p) return r; }"),
  reaching("from the previous round", "let a = 0, b = 0; for (let i = 0; i < q; i++) { a = b; b = p; } return a;"),
  reaching("by a labelled break", "let r = 1; out: { if (p) break out; r = 2; } return r;"),
  reaching("by a continue", "let t = 0; for (const n of q) { if (n === p) continue; t++; } return t;"),
  reaching("by falling through a case", "let r = 0; switch (q) { case 1: r = p; case 2: return r; } return 0;"),
  reaching("as what is caught", "try { throw p; } catch (e) { return e; }"),
  reaching(
    "by whether a helper throws",
    "try { check(p); return 1; } catch { return 2; }",
    "function check(n: number) { if (n < 0) throw new Error('no'); }",
  ),
  reaching("by whether it parses", "try { JSON.parse(p); return true; } catch { return false; }"),
  reaching("through a finalizer's assignment", "let r = 0; out: try { break out; } finally { r = p; } return r;"),
  reaching(
    "through a helper that fills an object",
    "const o: any = {}; fill(o, p); return o.v;",
    "function fill(o: any, v: any) { o.v = v; }",
  ),
  reaching(
    "through a list that is already in the result",
    "const all: any[] = []; const r = { all }; all.push(p); return r;",
  ),
  reaching("through an instance", "return new Box(p).v;", "class Box { constructor(public v: any) {} }"),
  reaching(
    "through a getter",
    "return new Box(p).twice;",
    "class Box { constructor(private v: any) {} get twice() { return this.v * 2; } }",
  ),
  reaching(
    "through a parent's constructor",
    "return new B(p).v;",
    "class A { constructor(public v: any) {} } class B extends A {}",
  ),
  reaching(
    "through a known callback",
    "return apply((n: number) => n + 1, p);",
    "function apply(g: any, v: any) { return g(v); }",
  ),
  reaching("through rest and spread", "return g(1, p);", "function g(...all: number[]) { return Math.max(...all); }"),
  reaching("as a computed key", "return q[p];"),
  reaching("through an optional chain", "return p?.a?.b ?? 0;"),
  reaching(
    "through an inner recursion",
    "function go(n: number): number { return n > 0 ? go(n - 1) : p; } return go(q);",
  ),
  reaching("through sibling closures", "function a() { return b(); } function b() { return p; } return { a };"),
  reaching("through a promise", "return Promise.resolve(q).then((n) => n + p);"),
  reaching("through a generator", "return [...g(p)];", "function* g(v: any) { yield v; }"),
  reaching("through a class made inside", "return class { m() { return p; } };"),
  perhapsReaching(
    "by way of module state",
    "put(p); return take();",
    "let s = 0; function put(v: number) { s = v; } function take() { return s; }",
  ),
  perhapsReaching("by way of an alias", "q.a.x = p; return q.b.x;"),
  perhapsReaching("by way of a chosen alias", "const a = { v: 0 }, b = { v: 0 }; (q ? a : b).v = p; return a.v;"),
  perhapsReaching(
    "by way of an element",
    "const a = { v: 0 }; const all = [a]; for (const each of all) each.v = p; return a.v;",
  ),
  perhapsReaching(
    "by way of a helper's alias",
    "const a = { v: 0 }; id(a).v = p; return a.v;",
    "const id = (o: any) => o;",
  ),
  perhapsReaching("by an assignment before a throw", "let r = 0; try { r = p; q(); r = 1; } catch {} return r;"),
  perhapsReaching("through toString", "return `${{ toString: () => p }}`;"),
  perhapsReaching("through a setter", "let r = 0; const o = { set v(n: number) { r = n; } }; o.v = p; return r;"),
  perhapsReaching("through a closure made earlier", "let x = 0; const g = () => x; x = p; return g();"),
  perhapsReaching(
    "through a closure kept in an object",
    "let x = 0; const o = { put(v: any) { x = v; }, get: () => x }; o.put(p); return o.get();",
  ),
  perhapsReaching(
    "through a library that fills an object",
    "const o = {}; lib(o, p); return o;",
    "declare function lib(a: any, b: any): void;",
  ),
  used("printed", "console.log(p);"),
  used("thrown", "throw new Error(p);"),
  used("decides whether to print", "if (p) console.log('x');"),
  used("decides whether a helper prints", "if (p) g();", "function g() { console.log('x'); }"),
  used("stored in an argument", "q.x = p;"),
  used("stored in module state", "last = p;", "export let last: any;"),
  used("changed", "delete p.x;"),
  used("called", "p();"),
  used("handed to a library", "lib({ p });", "declare function lib(a: any): void;"),
  used("captured by a timer", "setTimeout(() => console.log(p), 1);"),
  used("changed through a local object", "const o = { inner: q }; o.inner.x = p;"),
  perhapsUsed(
    "decides a throw that cuts a body short",
    "try { if (p) throw 1; console.log(1); } finally { return 1; }",
  ),
  perhapsUsed("decides whether a finalizer cancels a throw", "for (;;) { try { throw 1; } finally { if (p) break; } }"),
  perhapsUsed(
    "stored in an object that was kept",
    "const o: any = {}; all.push(o); o.x = p;",
    "export const all: any[] = [];",
  ),
  perhapsUsed(
    "given to a reassigned function",
    "g(p);",
    "let g = (v: any) => {}; export function loud() { g = (v) => console.log(v); }",
  ),
  ["an effect is not the result", f("console.log(p); return q;"), { fails: [P, R] }],
  [
    "an override uses what the base ignores",
    `class A { run(p: number) { return this.step(p); } step(v: number) { return 0; } }
     class B extends A { override step(v: number) { return v; } }
     console.log(new B().run(1));`,
    { fails: ["unused-param A.run p"], holds: ["unused-param A.step v"], false: ["discarded-argument A.run A.step v"] },
  ],
  [
    "the parts of a destructured parameter",
    "export function f({ a, b = 1 }: any) { return a; }\nexport const g = () => f({ a: 1, b: 2 });",
    {
      fails: ["unused-param f a", "discarded-argument g f a"],
      holds: ["unused-param f b", "discarded-argument g f b"],
    },
  ],
]);
