import { testCases } from "./cases.ts";

/** `p` is mentioned in `f`, and no run depends on it. */
const idle = { true: ["unused-param f p"], false: ["reaches f p"] };
const used = { fails: ["unused-param f p"], holds: ["reaches f p"] };
const constant = { true: ["literal-result f"] };
const varying = { fails: ["literal-result f"] };

testCases("typescript", [
  ["a difference of equals", `function f(p: number, q: number) { return q + (p - p); }`, idle],
  ["added and taken away", `function f(p: number, q: number) { const t = q + p; return t - p; }`, idle],
  ["times zero", `const Z = 0; function f(p: number, q: number) { return q + p * Z; }`, idle],
  ["masked by zero", `function f(p: number, q: number) { return q + (p & 0); }`, idle],
  ["to the power of zero", `function f(p: number, q: number) { return q * p ** 0; }`, idle],
  ["absorbed", `function f(b: boolean, p: boolean) { return (b || p) && b; }`, idle],
  ["absorbed in a test", `function f(b: boolean, p: boolean) { if (b || (b && p)) return 1; return 2; }`, idle],
  ["either way", `function f(p: boolean, q: number) { return p || !p ? q : 0; }`, idle],
  ["or true", `function f(p: boolean, q: number) { if (p || true) return q; return 0; }`, idle],
  ["a string is itself", `function f(p: string, q: number) { return p !== p ? 0 : q; }`, idle],
  [
    "a number may be NaN",
    `function f(p: number) { return p !== p ? 0 : 1; }`,
    { false: ["unused-param f p", "literal-result f"] },
  ],
  ["contradictory tests", `function f(x: number, p: number) { if (x > 1 && x < 0) return p; return x; }`, idle],
  [
    "contradictory nested tests",
    `function f(x: number, p: string) { if (x > 10) { if (x < 5) console.log(p); } return x; }`,
    idle,
  ],
  [
    "a test repeated after a return",
    `function f(x: number, p: number) { if (x > 0) return 1; if (x > 0) return p; return 2; }`,
    idle,
  ],
  [
    "a test repeated after a throw",
    `function f(x: number, p: number) { if (x < 0) throw new Error("no"); if (x < 0) return p; return x; }`,
    idle,
  ],
  ["two names at once", `function f(k: string, p: number) { return k === "a" && k === "b" ? p : 0; }`, idle],
  ["a narrow range", `function f(x: number, p: number) { if (x > 1000 && x < 1001) return p; return x; }`, used],
  [
    "three rare values",
    `function f(a: number, b: string, c: number, p: number) { return a === 7131 && b === "zed" && c === -40 ? p : 0; }`,
    used,
  ],
  [
    "a type rules the branch out",
    `function f(x: number, p: number) { return typeof x === "string" ? p : x; }`,
    { ...idle, true: ["unused-param f p"] },
  ],
  [
    "a union is exhausted",
    `function f(k: "a" | "b", p: number) { if (k === "a") return 1; if (k === "b") return 2; return p; }`,
    idle,
  ],
  [
    "a boolean is exhausted",
    `function f(k: boolean, p: number) { if (k === true) return 1; if (k === false) return 2; return p; }`,
    idle,
  ],
  [
    "a length is never negative",
    `function f(xs: number[], p: number) { return xs.length < 0 ? p : 0; }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  ["a magnitude is never negative", `function f(x: number, p: number) { return Math.abs(x) < 0 ? p : x; }`, idle],
  [
    "clamped to a point",
    `function f(p: number) { return Math.min(0, Math.max(0, p)); }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  [
    "an empty slice",
    `function f(p: string) { return p.slice(0, 0); }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  ["the type of a number", `function f(p: number) { return typeof p; }`, constant],
  [
    "a loop that never runs",
    `function f(p: number) { let t = 0; for (let i = 0; i < 0; i++) t += p; return t; }`,
    idle,
  ],
  [
    "a loop over nothing",
    `function f(p: number) { const none: number[] = []; for (const n of none) console.log(n, p); return 1; }`,
    idle,
  ],
  [
    "the length of a literal list",
    `function f(p: number) { return [p, p].length; }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  [
    "set and used under opposite tests",
    `function f(c: boolean, p: number) { let t = 0; if (c) t = p; if (!c) return t; return 1; }`,
    idle,
  ],
  [
    "set and used under one test",
    `function f(c: boolean, p: number) { let t = 0; if (c) t = p; if (c) return t; return 1; }`,
    used,
  ],
  [
    "a flag in a constant object",
    `const flags = { debug: false }; function f(p: string) { if (flags.debug) console.log(p); return 1; }`,
    idle,
  ],
  [
    "a flag from a function",
    `function on() { return false; } function f(p: string) { if (on()) console.log(p); return 1; }`,
    idle,
  ],
  [
    "a flag that nothing sets",
    `let debug = false; function f(p: string) { if (debug) console.log(p); return 1; }`,
    idle,
  ],
  [
    "a flag that something sets",
    `let debug = false; export function on() { debug = true; } function f(p: string) { if (debug) console.log(p); }`,
    { fails: ["unused-param f p"] },
  ],
  [
    "a field flag that nothing sets",
    `class A { private readonly on = false; m(p: string) { if (this.on) console.log(p); } } new A().m("x");`,
    { true: ["unused-param A.m p"] },
  ],
  [
    "cancelled by a helper",
    `function minus(a: number, b: number) { return a - b; } function f(p: number) { return minus(p, p); }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  [
    "scaled by zero in a helper",
    `function scale(a: number, k: number) { return a * k; } function f(p: number) { return scale(p, 0); }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  [
    "a helper chooses between equals",
    `function pick(c: boolean, a: number, b: number) { return c ? a : b; } function f(p: boolean, q: number) { return pick(p, q, q); }`,
    idle,
  ],
  [
    "a table of equal entries",
    `const fee = { a: 5, b: 5 }; function f(p: "a" | "b") { return fee[p]; }`,
    { ...idle, true: ["unused-param f p", "literal-result f"] },
  ],
  [
    "a table of different entries",
    `const fee = { a: 5, b: 6 }; function f(p: "a" | "b") { return fee[p]; }`,
    { ...used, fails: ["unused-param f p", "literal-result f"] },
  ],
  ["a default that is never needed", `function f(p: number) { const o = { a: 1 }; return o.a ?? p; }`, idle],
  ["a sum and its value", `function f(c: boolean) { return c ? 1 + 1 : 2; }`, { holds: ["literal-result f"] }],
  [
    "a second literal that no input reaches",
    `function f(x: number) { if (x > 5 && x < 2) return 1; return 0; }`,
    constant,
  ],
  [
    "a throw that no input reaches",
    `function f(x: number) { if (x > 5 && x < 2) throw new Error("no"); return 0; }`,
    constant,
  ],
  [
    "a throw past an exhausted union",
    `function f(k: "a" | "b") { switch (k) { case "a": return 1; case "b": return 1; default: throw new Error("no"); } }`,
    constant,
  ],
  ["a tautology", `function f(b: boolean) { return b || !b; }`, constant],
  ["a remainder is small", `function f(n: number) { return n % 2 > 5 ? "big" : "small"; }`, constant],
  ["a remainder differs", `function f(n: number) { return n % 2 === 0 ? "even" : "odd"; }`, varying],
  ["an equation", `function f(p: number, q: number) { return q === p * 17 + 4000 ? 1 : 0; }`, used],
  ["a product that is tested", `function f(p: number) { return p * 3 + 1 === 22222 ? 1 : 0; }`, used],
  ["a joined text that is tested", `function f(p: string) { return "id-" + p === "id-root" ? 1 : 0; }`, used],
  ["a leap year", `function f(p: number) { return p % 4 === 0 && (p % 100 !== 0 || p % 400 === 0); }`, used],
  [
    "a tier",
    `function f(n: number, p: number) { if (n < 10) return 0; if (n < 50) return 1; if (n < 51) return p; return 3; }`,
    used,
  ],
  ["a clamp", `function f(n: number, p: number, hi: number) { return Math.min(Math.max(n, p), hi); }`, used],
  ["a rounded share", `function f(n: number, p: number) { return Math.round((n * p) / 1e9); }`, used],
  ["a bit", `function f(p: number) { return (p & 4096) !== 0 ? 1 : 0; }`, used],
  ["a default", `function f(n?: number, p = 2) { return n ?? p; }`, used],
  ["a fraction check", `function f(n: number, p: number) { return n % 1 !== 0 ? p : 0; }`, used],
  [
    "a prefix test",
    `function f(p: string) { return p.startsWith("trueup:") ? 1 : 0; }`,
    { ...used, fails: ["unused-param f p", "literal-result f"] },
  ],
  [
    "a long text",
    `function f(p: string) { return p.trim().length > 280 ? "long" : "short"; }`,
    { ...used, fails: ["unused-param f p", "literal-result f"] },
  ],
  [
    "contradictory tests of a field",
    `function f(s: { a: number }, p: number) { return s.a > 1 && s.a < 0 ? p : 0; }`,
    idle,
  ],
  [
    "arms that differ only where they are not taken",
    `function f(x: number) { return x === 0 ? x * 2 : x + x; }`,
    { true: ["identical-branches f"] },
  ],
  [
    "a discarded argument that cancels",
    `function g(a: number, k: number) { return a + k - k; } function f() { return g(1, 2); }`,
    { true: ["discarded-argument f g k"] },
  ],
  [
    "a read that cancels",
    `let n = 0; export function bump() { n++; } export function f() { const seen = n; return seen - seen; }`,
    { true: ["detached-read f"] },
  ],
  [
    "a write that owes nothing after all",
    `let n = 0; export function f() { n = n * 0; } export const g = () => n;`,
    { true: ["blind-write f"] },
  ],
]);
