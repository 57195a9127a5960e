import { type Case, testCases } from "./cases.ts";

const caseOf =
  (kind: string, wanted: string) =>
  (name: string, body: string, before = ""): Case => [
    `${kind}: ${name}`,
    `${before}\nexport function f(p: number, q: any): any { ${body} }`,
    { [wanted]: [`${kind} f`] },
  ];
const [literal, varying, perhapsLiteral, perhapsVarying] = ["holds", "fails", "true", "false"].map((wanted) =>
  caseOf("literal-result", wanted),
);
const [same, different, perhapsSame, perhapsDifferent] = ["holds", "fails", "true", "false"].map((wanted) =>
  caseOf("identical-branches", wanted),
);

testCases("typescript", [
  literal("on both paths", "if (p > 0) { console.log(p); return 1; } return 1;"),
  literal("through calls", "return g(2) + 1;", "const g = (n: number) => n * 3;"),
  literal(
    "through a branch that a constant settles",
    "return g(true);",
    "function g(on: boolean) { return on ? 'a' : 'b'; }",
  ),
  literal("from a constant object", "return LIMITS.high;", "const LIMITS = { high: 9, low: 1 };"),
  literal("from an enum", "return Size.Large;", "enum Size { Small, Large }"),
  literal("at the bottom of a recursion", "return p > 0 ? f(p - 1, q) : 0;"),
  literal("when the throw cannot be reached", "if (false) throw new Error('x'); return 1;"),
  literal("when the throw is caught", "try { if (p) throw new Error('x'); } catch {} return 1;"),
  literal(
    "when a helper's throw is switched off",
    "check(false); return 1;",
    "function check(on: boolean) { if (on) throw new Error('x'); }",
  ),
  varying("falling off the end", "if (p) return 1;"),
  varying(
    "a helper that throws",
    "check(p); return 1;",
    "function check(n: number) { if (n < 0) throw new Error('x'); }",
  ),
  varying("a count", "let n = 0; for (const each of q) n++; return n;"),
  varying("a recursion that adds", "return p > 0 ? f(p - 1, q) + 1 : 0;"),
  varying("the clock", "return Date.now();"),
  varying("a counter", "return ++n;", "let n = 0;"),
  varying("a field that changes", "return S.n;", "const S = { n: 0 }; export function set() { S.n = 5; }"),
  varying("1 and '1'", "return p ? 1 : '1';"),
  varying("a helper's two results", "return g(p);", "function g(n: number) { return n > 0 ? 1 : 2; }"),
  perhapsVarying("a library that may throw", "lib(); return 1;", "declare function lib(): void;"),
  perhapsVarying("parsing", "JSON.parse(q); return 1;"),
  perhapsVarying(
    "an object that a library can change",
    "return S.n;",
    "declare function lib(o: any): void; const S = { n: 0 }; lib(S);",
  ),
  perhapsVarying(
    "an object changed by a computed key",
    "return S.n;",
    "const S: any = { n: 0 }; export function set(k: string) { S[k] = 5; }",
  ),
  perhapsVarying("a promise", "return g();", "async function g() { return 1; }"),
  perhapsVarying("a variable that a closure changes", "let n = 0; const up = () => { n = 1; }; if (p) up(); return n;"),
  perhapsVarying("a reassigned function", "return g();", "let g = () => 1; export function swap() { g = () => 2; }"),
  perhapsLiteral("x - x", "return p - p;"),
  perhapsLiteral("x * 0", "return p * 0;"),
  perhapsLiteral("a handler that nothing reaches", "try { return g(); } catch { return 2; }", "const g = () => 1;"),
  perhapsLiteral("a return that finally replaces", "try { return 1; } finally { return 2; }"),
  perhapsLiteral("a test that is repeated", "if (q) { if (!q) return 2; } return 1;"),
  perhapsLiteral(
    "a throw that a constant rules out two calls down",
    "a(5); return 1;",
    "function a(n: number) { b(n); } function b(n: number) { if (n < 0) throw new Error('x'); }",
  ),
  perhapsLiteral(
    "a helper's branch on a constant that we cannot fold",
    "return g('abc');",
    "const g = (s: string) => (s.length > 2 ? 1 : 2);",
  ),
  perhapsLiteral("a loop that always runs", "let r = 0; for (let i = 0; i < 3; i++) r = 1; return r;"),

  same("an early return", "if (p) return q + 1; return q + 1;"),
  same("renamed locals", "if (p) { const a = q.x; console.log(a); } else { const b = q.x; console.log(b); }"),
  same("a switch with breaks", "let r; switch (p) { case 1: r = q; break; default: r = q; break; } return r;"),
  same(
    "a switch whose last case has no break",
    "switch (p) { case 1: console.log(q); break; default: console.log(q); }",
  ),
  same("the end of a chain", "if (p) return 1; else if (q) return 2; else return 2;"),
  same("a local in one arm", "if (p) { const t = p + 1; return t; } else return p + 1;"),
  same("callbacks", "return p ? q.map((a: any) => a + 1) : q.map((b: any) => b + 1);"),
  different("no else", "if (p) console.log(1);"),
  different("a switch with no default", "switch (p) { case 1: return 1; case 2: return 1; } return 2;"),
  different("falling through", "switch (p) { case 1: console.log(1); default: console.log(1); }"),
  different("order", "return q ? p - 1 : 1 - p;"),
  different("break and continue", " for (const n of q) { console.log(n); if (n) break; else continue; }"),
  different("different variables assigned", "let a = 0, b = 0; if (p) a = 1; else b = 1; return [a, b];"),
  different("different fields", "return p ? q.a : q.b;"),
  different("different elements", "return p ? q[0] : q[1];"),
  different(
    "different functions",
    "return p ? g(q) : h(q);",
    "const g = (n: number) => n + 1; const h = (n: number) => n + 2;",
  ),
  different("a guard that throws", "if (p) throw new Error('x'); return 1;"),
  different("a guard that returns", "if (p) return; console.log(1);"),
  different("< and <=", "return q ? p < 10 : p <= 10;"),
  different("texts", "return p ? `${q}a` : `${q}b`;"),
  perhapsDifferent("a read before a change", "const before = q.n + 1; q.n = 5; return p ? before : q.n + 1;"),
  perhapsSame("commuted", "return q ? p + 1 : 1 + p;"),
  perhapsSame("a constant and its value", "return p ? TEN : 10;", "const TEN = 10;"),
  perhapsSame("equal where it matters", "return p === 0 ? 0 : p;"),
  perhapsSame("fields in another order", "return p ? { a: 1, b: 2 } : { b: 2, a: 1 };"),
]);
