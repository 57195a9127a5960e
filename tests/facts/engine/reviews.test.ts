import { testCases } from "./cases.ts";

const used = { fails: ["unused-param f p"], holds: ["reaches f p"] };
const acts = { fails: ["unused-param f p"] };
const unused = { holds: ["unused-param f p"], fails: ["reaches f p"] };
const idle = { true: ["unused-param f p"], false: ["reaches f p"] };
const live = { false: ["unused-param f p"], true: ["reaches f p"] };
const read = { fails: ["dead-field S b"] };
const dead = { holds: ["dead-field S b"] };
const perhapsRead = { false: ["dead-field S b"] };
const perhapsDead = { true: ["dead-field S b"] };
const varying = { fails: ["literal-result f"] };
const S = "interface S { a: number; b: number } const s: S = { a: 1, b: 2 };";

testCases(
  "typescript",
  [
    ["resolved by an executor", `function f(p: number) { return new Promise((r) => r(p)); }`, used],
    ["resolved after a delay", `function f(p: number) { return new Promise((r) => setTimeout(() => r(1), p)); }`, acts],
    [
      "through a local map",
      `function f(p: number) { const m = new Map<string, number>(); m.set("a", p); return m.get("a"); }`,
      used,
    ],
    [
      "under another key of a map",
      `function f(p: number) { const m = new Map<string, number>(); m.set("a", p); return m.get("b"); }`,
      idle,
    ],
    [
      "replaced in a map",
      `function f(p: number) { const m = new Map<string, number>(); m.set("a", p); m.set("a", 1); return m.get("a"); }`,
      idle,
    ],
    ["the key of a lookup", `function f(m: Map<string, number>, p: string) { return m.get(p); }`, used],
    ["in a mapped callback", `function f(xs: number[], p: number) { return xs.map((x) => x * p); }`, used],
    [
      "in a mapped callback, untyped",
      { "a.js": `export function f(xs, p) { return xs.map((x) => x * p); }` },
      { ...acts, true: ["reaches f p"] },
    ],
    ["the receiver of a method, untyped", { "a.js": `export function f(p) { return p.trim().toUpperCase(); }` }, used],
    ["through a callback's result", `function f(g: (n: number) => number, p: number) { return g(p); }`, used],
    [
      "through a library's result",
      `import { slug } from "lib"; function f(p: string) { return slug(p); }`,
      { fails: ["unused-param f p"], true: ["reaches f p"] },
    ],
    [
      "filtered, mapped and summed",
      `function f(xs: { n: number }[], p: number) { return xs.filter((x) => x.n > p).map((x) => x.n).reduce((a, b) => a + b, 0); }`,
      used,
    ],
    ["a sort order", `function f(xs: number[], p: number) { return [...xs].sort((a, b) => (a - b) * p); }`, used],
    [
      "pushed and joined",
      `function f(p: string) { const out: string[] = []; out.push(p); return out.join(","); }`,
      used,
    ],
    ["pushed and dropped", `function f(p: string) { const out: string[] = []; out.push(p); return 1; }`, unused],
    ["pushed and counted", `function f(p: string) { const out: string[] = []; out.push(p); return out.length; }`, idle],
    ["mapped and counted", `function f(xs: number[], p: number) { return xs.map((x) => x * p).length; }`, idle],
    [
      "pushed and cleared",
      `function f(p: string) { const out: string[] = []; out.push(p); out.length = 0; return out; }`,
      idle,
    ],
    [
      "pushed and popped",
      `function f(p: string) { const out: string[] = []; out.push(p); out.pop(); return out; }`,
      idle,
    ],
    ["set and deleted", `function f(p: string) { const o: { a?: string } = { a: p }; delete o.a; return o; }`, idle],
    ["overridden by a later spread", `function f(p: number) { return { a: p, ...{ a: 1 } }; }`, idle],
    ["overridden by assign", `function f(p: number) { return Object.assign({ a: p }, { a: 1 }); }`, idle],
    [
      "left out by a rest pattern",
      `function f(p: number) { const { a, ...rest } = { a: p, b: 1 }; return rest; }`,
      idle,
    ],
    ["only its key is listed", `function f(p: number) { return Object.keys({ a: p }); }`, idle],
    [
      "replaced in a helper's copy",
      `const g = (o: object, q: number) => ({ ...o, a: q }); const f = (p: object, q: number) => g(p, q).a;`,
      idle,
    ],
    [
      "kept in a helper's copy",
      `const g = (o: { b: number }) => ({ ...o, a: 1 }); const f = (p: { b: number }) => g(p).b;`,
      used,
    ],
    ["sliced off", `function f(p: number, q: number) { return [p, q].slice(1); }`, idle],
    ["resolved second", `function f(p: number) { return new Promise((r) => { r(1); r(p); }); }`, idle],
    [
      "a callback that the only caller passes ignores it",
      `function g(h: (n: number) => number, n: number) { return h(n); } function f(p: number) { return g(() => 1, p); }`,
      unused,
    ],
    [
      "a callback from a table ignores it",
      `const t = { h: (n: number) => 1 }; function g(h: (n: number) => number, n: number) { return h(n); } function f(p: number) { return g(t.h, p); }`,
      idle,
    ],
    [
      "a callback that a closure calls ignores it",
      `function g(h: (n: number) => number, n: number) { const run = () => h(n); return run(); } function f(p: number) { return g(() => 1, p); }`,
      idle,
    ],
    ["an optional callback", `function f(p: string, h?: (s: string) => void) { h?.(p); }`, acts],
    [
      "a flag of an options object",
      `function f(n: number, o: { up: boolean }, p: number) { return o.up ? n + p : n; } f(1, { up: false }, 2);`,
      used,
    ],
    [
      "a field flag that a method sets",
      `class A { private on = false; start() { this.on = true; } m(p: string) { if (this.on) console.log(p); } } const a = new A(); a.start(); a.m("x");`,
      { fails: ["unused-param A.m p"] },
    ],
    [
      "a table that is changed",
      `const fee = { a: 5, b: 5 }; export function up() { fee.b = 6; } function f(p: "a" | "b") { return fee[p]; }`,
      used,
    ],
    ["a counted loop", `function f(p: number) { let t = 0; for (let i = 0; i < 3; i++) t += p; return t; }`, used],
    ["a count down", `function f(p: number) { let t = 0; while (p > 0) { p--; t++; } return t; }`, used],
    ["a recursion", `function f(p: number): number { return p <= 1 ? 1 : p * f(p - 1); }`, used],
    [
      "a guard, then a use",
      `function f(n: number, p: number) { if (n < 0) throw new Error("no"); if (n > 10) return p; return n; }`,
      used,
    ],
    [
      "a check of its type",
      `function f(p: unknown) { if (typeof p !== "string") throw new TypeError("no"); return 1; }`,
      acts,
    ],
    [
      "a check that its type makes needless",
      `function f(p: string) { if (!p) throw new TypeError("no"); return 1; }`,
      acts,
    ],
    ["a shadowed global", `const console = { log(x: number) {} }; function f(p: number) { console.log(p); }`, unused],
    ["a field only compared", `${S} console.log(s.b === 2 ? "y" : "n");`, read],
    [
      "a field of a list that is pushed after the read",
      `${S} const all: { b: number }[] = []; console.log(all.map((x) => x.b)); all.push(s);`,
      perhapsDead,
    ],
    [
      "a field of the instance's other argument",
      `${S} class Box { constructor(private v: { b: number }, w: { b: number }) {} m() { return this.v.b; } } console.log(new Box({ b: 1 }, s).m());`,
      perhapsDead,
    ],
    [
      "a method that is replaced on an object",
      `const api = { m(p: number) { return 1; } }; api.m = (p) => p; console.log(api.m(2));`,
      { false: ["literal-result api.m", "unused-param api.m p"] },
    ],
    ["yielded", `function* f(p: number) { yield p; }`, used],
    [
      "given to a generator that never runs",
      `function* g(n: number) { console.log(n); } function f(p: number) { g(p); return 1; }`,
      idle,
    ],
    [
      "given to a generator that runs",
      `function* g(n: number) { yield n; } function f(p: number) { return [...g(p)]; }`,
      used,
    ],
    ["overridden by finally", `function f(p: number) { try { return p; } finally { return 1; } }`, idle],
    ["thrown and caught", `function f(p: number) { try { throw p; } catch (e) { return e; } }`, used],
    ["thrown and swallowed", `function f(p: string) { try { throw new Error(p); } catch { return 1; } }`, idle],
    [
      "an ignored tag value",
      `function tag(s: TemplateStringsArray, v: number) { return s[0]; } function f(p: number) { return tag\`a\${p}\`; }`,
      unused,
    ],
    [
      "bound and called",
      `function g(a: number, b: number) { return a + b; } function f(p: number) { return g.bind(null, p)(1); }`,
      used,
    ],
    [
      "bound and ignored",
      `function g(a: number, b: number) { return b; } function f(p: number) { return g.bind(null, p)(1); }`,
      idle,
    ],
    [
      "applied",
      `function g(a: number, b: number) { return b; } function f(p: number) { return g.apply(null, [p, 1]); }`,
      idle,
    ],
    [
      "a local instance",
      `class B { constructor(public v: number) {} get() { return this.v; } } function f(p: number) { return new B(p).get(); }`,
      used,
    ],
    [
      "another field of a local instance",
      `class B { constructor(public v: number, public w: number) {} } function f(p: number) { return new B(p, 1).w; }`,
      idle,
    ],
    [
      "a setter that ignores it",
      `class B { set v(n: number) {} } function f(p: number) { const b = new B(); b.v = p; return b; }`,
      idle,
    ],
    [
      "a setter that prints it",
      `const o = { set v(n: number) { console.log(n); } }; function f(p: number) { o.v = p; }`,
      acts,
    ],
    [
      "a proxy's trap",
      `const o = new Proxy({} as any, { get(_, k) { console.log(k); return 1; } }); function f(p: string) { o[p]; }`,
      { false: ["unused-param f p"] },
    ],
    [
      "a proxy's trap on a local",
      `function f(p: number) { const o = new Proxy({} as any, { set(_, k, v) { console.log(v); return true; } }); o.x = p; }`,
      { false: ["unused-param f p"] },
    ],
    [
      "a getter by a computed key",
      `const o = { get a() { console.log("a"); return 1; }, b: 2 }; function f(p: "a" | "b") { o[p]; }`,
      { false: ["unused-param f p"] },
    ],
    [
      "a defined getter",
      `function f(p: number) { const o: any = {}; Object.defineProperty(o, "v", { get: () => p }); return o.v; }`,
      live,
    ],
    ["in a toString", `function f(p: string) { return \`\${{ toString: () => p }}\`; }`, live],
    ["in a valueOf", `function f(p: number) { const o = { valueOf() { return p; } }; return +o; }`, live],
    ["in a toJSON", `function f(p: number) { return JSON.stringify({ toJSON: () => p }); }`, live],
    ["hidden by toJSON", `function f(p: number) { return JSON.stringify({ a: p, toJSON: () => 1 }); }`, idle],
    [
      "an effect in toString",
      `function f(p: number) { const o = { toString() { console.log(p); return ""; } }; String(o); }`,
      { false: ["unused-param f p"] },
    ],
    [
      "an iterator's effect",
      `function f(p: Iterable<number>) { for (const _ of p) {} } f((function* () { console.log(1); yield 1; })());`,
      { false: ["unused-param f p"] },
    ],
    ["a thenable", `async function f(p: number) { return await { then(r: (n: number) => void) { r(p); } }; }`, live],
    [
      "a disposer",
      `function f(p: string) { using x = { [Symbol.dispose]() { console.log(p); } }; }`,
      { false: ["unused-param f p"] },
    ],
    [
      "a regular expression's position",
      `const re = /a/g; function f(p: string) { re.test(p); } f("a"); console.log(re.lastIndex);`,
      { false: ["unused-param f p"] },
    ],
    [
      "a date that is moved",
      `function f(p: number) { const d = new Date(0); d.setFullYear(p); return d.getTime(); }`,
      used,
    ],
    ["a frozen argument", `function f(p: object) { Object.freeze(p); }`, { false: ["unused-param f p"] }],
    ["a sorted argument", `function f(p: number[]) { p.sort(); }`, acts],
    ["voided", `function f(p: number) { void p; return 1; }`, unused],
    ["only in a type", `function f(p: number) { const x: typeof p = 1; return x; }`, unused],
    [
      "an overload",
      `function f(a: string): string; function f(a: number, p: number): number; function f(a: any, p?: number) { return a; }`,
      unused,
    ],
    [
      "a sloppy alias of arguments",
      { "a.cjs": `function f(p, q) { arguments[1] = p; return q; } module.exports = { f };` },
      live,
    ],
    ["the count of arguments", `function f(p?: number) { return arguments.length; }`, { false: ["literal-result f"] }],
    [
      "a known callee that ignores it, or a library",
      `import { log } from "lib"; const quiet = (n: number) => {}; const pick = { quiet, log }; function f(p: number) { pick.quiet(p); }`,
      unused,
    ],
    [
      "a callee that is only possibly unseen",
      `import { ext } from "lib"; function id<T>(x: T) { return x; } id(ext); const quiet = id((n: number) => {}); function f(p: number) { quiet(p); }`,
      { true: ["unused-param f p"] },
    ],
    [
      "a closure that is only possibly called",
      `import { ext } from "lib"; function id<T>(x: T) { return x; } const keep = id({ run(g: () => void) {} }); id(ext); function f(p: number) { keep.run(() => console.log(p)); }`,
      { true: ["unused-param f p"] },
    ],
    [
      "a method of an object that has escaped",
      `import { ext } from "lib"; const o = { m(n: number) {} }; ext(o); function f(p: number) { o.m(p); }`,
      { true: ["unused-param f p"] },
    ],
    [
      "a method that only an override uses",
      `class A { m(p: number) { return 0; } } class B extends A { m(p: number) { return p; } } function f(a: A) { return a.m(1); } f(new A()); f(new B());`,
      { holds: ["unused-param A.m p"], false: ["discarded-argument f A.m p"] },
    ],
    [
      "passed to super",
      `class A { constructor(p: number) {} } class B extends A { constructor(p: number) { super(p); } } new B(1);`,
      { holds: ["unused-param B.constructor p", "discarded-argument B.constructor A.constructor p"] },
    ],
    [
      "a static method",
      `class A { static m(a: number, p: number) { return a; } } function f() { return A.m(1, 2); }`,
      { holds: ["discarded-argument f A.m p"] },
    ],
    [
      "a patched method",
      `class A { m(p: number) { return 0; } } A.prototype.m = (p) => p; function f() { return new A().m(1); }`,
      { false: ["discarded-argument f A.m p"] },
    ],
    [
      "an option that is ignored",
      `function g({ a, b }: { a: number; b: number }) { return a; } function f() { return g({ a: 1, b: 2 }); }`,
      { holds: ["discarded-argument f g b"], fails: ["discarded-argument f g a"] },
    ],
    [
      "an argument that this call turns off",
      `function g(on: boolean, p: number) { return on ? p : 0; } function f(p: number) { return g(false, p); }`,
      unused,
    ],
    [
      "an unused prop",
      {
        "a.tsx": `interface S { a: string; b: string } function C({ a, b }: S) { return <p>{a}</p>; } export function f() { return <C a="x" b="y" />; }`,
      },
      { holds: ["unused-param C b"], fails: ["unused-param C a", "dead-field S a"] },
    ],
    [
      "a prop that nothing reads",
      {
        "a.tsx": `interface S { a: string; b: string } function C(props: S) { return <p>{props.a}</p>; } export const f = () => <C a="x" b="y" />;`,
      },
      dead,
    ],
    [
      "props spread on an element",
      {
        "a.tsx": `interface S { a: string; b: string } function C(props: S) { return <p {...props} />; } export const f = () => <C a="x" b="y" />;`,
      },
      read,
    ],
    [
      "a handler's capture",
      { "a.tsx": `export function f(p: string) { return <a onClick={() => alert(p)} />; }` },
      acts,
    ],
    [
      "CommonJS exports",
      {
        "a.js": `exports.g = function (a, p) { return a; }; function f(p) { return exports.g(1, p); } module.exports.f = f;`,
        "b.js": `console.log(require("./a").f(1));`,
      },
      unused,
    ],
    [
      "a CommonJS export that is replaced",
      {
        "a.js": `exports.g = function (p) { return 1; }; function f(p) { return exports.g(p); } exports.f = f;`,
        "b.js": `const a = require("./a"); a.g = (p) => p; console.log(a.f(1));`,
      },
      { ...live, false: ["unused-param f p", "literal-result f"] },
    ],
    [
      "a renamed re-export",
      {
        "a.ts": `import { h } from "./b"; export function f(p: number) { return h(1, p); }`,
        "b.ts": `export { g as h } from "./c";`,
        "c.ts": `export function g(a: number, b: number) { return a; }`,
      },
      { holds: ["discarded-argument f g b", "unused-param f p"] },
    ],
    [
      "a field behind an entry point",
      {
        "src/a.ts": `export interface S { a: number; b: number } export const make = (): S => ({ a: 1, b: 2 });`,
        "src/index.ts": `export * from "./a";`,
        "package.json": `{ "name": "entry", "exports": { ".": { "import": "./dist/index.js" } } }`,
      },
      perhapsRead,
    ],
    [
      "a field that an entry point keeps inside",
      {
        "src/a.ts": `${S} export const n = () => s.a;`,
        "src/index.ts": `export * from "./a";`,
        "package.json": `{ "name": "inside", "main": "dist/index.js" }`,
      },
      dead,
    ],
    [
      "a field behind a dynamic import",
      { "a.ts": `${S} export { s };`, "b.ts": `import("./a").then((m) => console.log(m.s.b));` },
      read,
    ],
    [
      "a field in a printed namespace",
      { "a.ts": `${S} export { s };`, "b.ts": `import * as all from "./a"; console.log(all);` },
      perhapsRead,
    ],
    [
      "a JSDoc field",
      {
        "a.js": `/** @typedef {{ a: number, b: number }} S */\n/** @param {S} s */\nexport function f(s) { return s.a; }\nconsole.log(f({ a: 1, b: 2 }));`,
      },
      dead,
    ],
    ["a field behind a proxy", `${S} const p: any = new Proxy(s, {}); console.log(p.b);`, perhapsRead],
    ["a field by Reflect.get", `${S} console.log(Reflect.get(s, "b"));`, read],
    ["a field by hasOwn", `${S} console.log(Object.hasOwn(s, "b"));`, read],
    ["another field by hasOwn", `${S} console.log(Object.hasOwn(s, "a"));`, perhapsDead],
    [
      "a field left out by toJSON",
      `class S { a = 1; b = 2; toJSON() { return { a: this.a }; } } console.log(JSON.stringify(new S()));`,
      perhapsDead,
    ],
    [
      "a field printed despite toJSON",
      `class S { a = 1; b = 2; toJSON() { return 1; } } console.log(new S());`,
      perhapsRead,
    ],
    ["a field left out by a list of keys", `${S} console.log(JSON.stringify(s, ["a"]));`, perhapsDead],
    ["a field serialised with an indent", `${S} console.log(JSON.stringify(s, null, 2));`, read],
    ["a field of an object in a template", `${S} console.log(\`\${s}\`);`, perhapsDead],
    [
      "a field read by toString",
      `class S { a = 1; b = 2; toString() { return "" + this.b; } } console.log(\`\${new S()}\`);`,
      read,
    ],
    [
      "a field read by a subclass",
      `class S { a = 1; protected b = 2; } class T extends S { m() { return this.b; } } console.log(new T().m());`,
      read,
    ],
    [
      "a private field that is only set",
      `class S { #b = 0; m(n: number) { this.#b = n; } } new S().m(1); console.log(JSON.stringify(new S()));`,
      { holds: ["dead-field S #b"] },
    ],
    [
      "a field through a generator",
      `${S} function* g() { yield s; } for (const x of g()) console.log((x as any).b);`,
      read,
    ],
    [
      "a field through a map",
      `${S} const m = new Map<string, { b: number }>(); m.set("k", s); console.log(m.get("k")?.b);`,
      perhapsRead,
    ],
    [
      "a field through a pushed list",
      `${S} const all: { b: number }[] = []; all.push(s); console.log(all.map((x) => x.b));`,
      read,
    ],
    ["a field through a promise", `${S} Promise.resolve(s).then((x: { b: number }) => console.log(x.b));`, read],
    [
      "a field through a callback",
      `${S} function each(g: (x: { b: number }) => void) { g(s); } each((x) => console.log(x.b));`,
      read,
    ],
    [
      "a field through an instance",
      `${S} class Box { constructor(private v: { b: number }) {} m() { return this.v.b; } } console.log(new Box(s).m());`,
      read,
    ],
    ["a field of a thrown value", `${S} try { throw s; } catch (e: any) { console.log(e.b); }`, perhapsRead],
    ["a field by for-in", `${S} for (const k in s) console.log(k);`, read],
    ["a field by a built key", `${S} const k = "B".toLowerCase(); console.log((s as any)[k]);`, perhapsRead],
    ["a field by a key of an enum", `enum K { A = "a", B = "b" } ${S} console.log(s[K.A]);`, dead],
    ["a field kept out of a rest", `${S} const { a } = s; console.log(a);`, dead],
    ["a field of a prototype", `${S} console.log(Object.create(s).b);`, perhapsRead],
    ["a field of a nested object that is printed", `${S} console.log({ list: [s] });`, read],
    ["a field of a shallowly listed holder", `${S} console.log(Object.keys({ s }));`, perhapsDead],
    [
      "a field of the other member",
      `interface S { k: "s"; b: number } interface T { k: "t"; b: number } function f(x: S | T) { return x.k === "t" ? x.b : 0; } f({ k: "s", b: 1 });`,
      perhapsDead,
    ],
    [
      "a field of the other argument",
      `${S} interface T { b: number } function second<A, B>(x: A, y: B) { return y; } const t: T = { b: 1 }; console.log(second(s, t).b);`,
      perhapsDead,
    ],
    [
      "a field in a replaced holder",
      `${S} const box: { v: { b: number } } = { v: s }; box.v = { b: 3 }; console.log(box.v.b);`,
      perhapsDead,
    ],
    [
      "a field that is deleted before printing",
      `interface S { a: number; b?: number } const s: S = { a: 1, b: 2 }; delete s.b; console.log(s.a);`,
      dead,
    ],
    ["a field on the global object", `${S} (globalThis as any).s = s;`, perhapsRead],
    [
      "a field sent to a client",
      `${S} export function f() { return Response.json(s); } console.log(s.a);`,
      { holds: ["boundary-field S b"], fails: ["boundary-field S a", "dead-field S b"] },
    ],
    ["a promise of one literal", `async function f(p: number) { return 3; }`, { true: ["literal-result f"] }],
    ["a promise of two literals", `async function f(p: number) { return p ? 3 : 4; }`, varying],
    ["a literal or nothing", `function f(p: number) { if (p > 0) return 1; }`, varying],
    ["zero and minus zero", `function f(p: boolean) { return p ? 0 : -0; }`, { false: ["literal-result f"] }],
    ["a number and its text", `function f(p: boolean) { return p ? 1 : "1"; }`, varying],
    [
      "a member of an enum",
      `enum E { A = 3, B } function f(p: number) { return E.B; }`,
      { holds: ["literal-result f"] },
    ],
    ["a constant template", `const N = 2; function f() { return \`v\${N}\`; }`, { holds: ["literal-result f"] }],
    [
      "a literal after a print",
      `function f(p: string) { console.log(p); return true; }`,
      { holds: ["literal-result f"] },
    ],
    ["a literal after a parse", `function f(p: string) { JSON.parse(p); return true; }`, varying],
    [
      "a literal after a helper's throw",
      `function check(n: number) { if (n < 0) throw new Error("no"); } function f(p: number) { check(p); return 1; }`,
      varying,
    ],
    [
      "a literal whether or not it throws",
      `function f(p: string) { try { JSON.parse(p); return 1; } catch { return 1; } }`,
      { holds: ["literal-result f"] },
    ],
    [
      "whether it parses",
      `function f(p: string) { try { JSON.parse(p); return true; } catch { return false; } }`,
      { ...used, fails: ["literal-result f", "unused-param f p"] },
    ],
    ["a counter", `let n = 0; function f() { return ++n; }`, varying],
    [
      "a counter in a closure",
      `function make() { let n = 0; return function f() { n += 1; return n; }; }`,
      { false: ["literal-result make.f"] },
    ],
    ["a random choice", `function f() { return Math.random() < 0.5 ? "heads" : "tails"; }`, varying],
    ["a random number, floored", `function f() { return Math.floor(Math.random()); }`, { true: ["literal-result f"] }],
    ["a die", `function f() { return Math.floor(Math.random() * 6) + 1; }`, varying],
    [
      "a constant object that is changed",
      `const c = { n: 1 }; export function set() { Object.assign(c, { n: 2 }); } function f() { return c.n; }`,
      { false: ["literal-result f"] },
    ],
    [
      "a field that is always one literal",
      `class A { readonly n = 5; m() { return this.n; } } new A().m();`,
      { true: ["literal-result A.m"] },
    ],
    [
      "a method that returns a literal method",
      `class A { k() { return 1; } m() { return this.k(); } } new A().m();`,
      { true: ["literal-result A.m"] },
    ],
    [
      "a method whose helper is overridden",
      `class A { k() { return 1; } m() { return this.k(); } } class B extends A { k() { return 2; } } new A().m(); new B().m();`,
      { false: ["literal-result A.m"] },
    ],
    [
      "a function that is replaced",
      `let f = () => 1; export function swap() { f = () => 2; } console.log(f());`,
      { false: ["literal-result f"] },
    ],
    [
      "a constant read before it is set",
      `function f() { return N; } console.log(f()); var N = 1;`,
      { false: ["literal-result f"] },
    ],
    [
      "a variable set on a condition",
      `if (Date.now() > 5) { var N = 1; } function f() { return N; }`,
      { false: ["literal-result f"] },
    ],
    [
      "a decorated method",
      `function twice(m: any, c: any) { return (n: number) => n * 2; } class A { @twice m(p: number) { return 1; } } function f(p: number) { return new A().m(p); }`,
      { false: ["literal-result f", "unused-param f p", "discarded-argument f A.m p"] },
    ],
    [
      "the same cases of a switch",
      `function f(k: string, n: number) { switch (k) { case "a": return n + 1; case "b": return n + 1; default: return n + 1; } }`,
      { holds: ["identical-branches f", "unused-param f k"] },
    ],
    [
      "two of three cases",
      `function f(k: string, n: number) { switch (k) { case "a": return n; case "b": return n; default: return 0; } }`,
      { fails: ["identical-branches f"] },
    ],
    [
      "the same calls in another order",
      `function f(c: boolean) { if (c) { console.log(1); console.log(2); } else { console.log(2); console.log(1); } }`,
      { false: ["identical-branches f", "unused-param f c"] },
    ],
    [
      "joined in another order",
      `function f(c: boolean, a: string, b: string) { return c ? a + b : b + a; }`,
      { fails: ["identical-branches f", "unused-param f c"] },
    ],
    [
      "different methods",
      `function f(c: boolean, s: string) { return c ? s.toUpperCase() : s.toLowerCase(); }`,
      { fails: ["identical-branches f"] },
    ],
    [
      "different positions",
      `function f(c: boolean, xs: number[]) { return c ? xs[0] : xs[1]; }`,
      { fails: ["identical-branches f", "unused-param f c"] },
    ],
    [
      "different patterns",
      `function f(c: boolean, s: string) { return c ? /a/.test(s) : /a/i.test(s); }`,
      { fails: ["identical-branches f"] },
    ],
    [
      "different positions are set",
      `function f(c: boolean, xs: number[]) { if (c) xs[0] = 1; else xs[1] = 1; }`,
      { false: ["identical-branches f", "unused-param f c"] },
    ],
    [
      "the same object",
      `function f(c: boolean, n: number) { return c ? { n, ok: true } : { ok: true, n: n }; }`,
      { true: ["identical-branches f"] },
    ],
    [
      "a template and a sum",
      `function f(c: boolean, s: string) { return c ? \`\${s}!\` : s + "!"; }`,
      { true: ["identical-branches f", "unused-param f c"] },
    ],
    [
      "a helper and its body",
      `const twice = (n: number) => n * 2; function f(c: boolean, n: number) { return c ? twice(n) : n * 2; }`,
      { true: ["identical-branches f", "unused-param f c"] },
    ],
    [
      "a test with an effect",
      `function f(g: () => boolean) { return g() ? 1 : 1; }`,
      { holds: ["identical-branches f"], fails: ["unused-param f g"] },
    ],
    [
      "an increment",
      `class A { n = 0; m() { this.n += 1; } reset() { this.n = 0; } get() { return this.n; } }`,
      { fails: ["blind-write A.m", "detached-read A.get"], holds: ["blind-write A.reset"] },
    ],
    [
      "a read that is dropped before a write",
      `let n = 0; export function f(v: number) { const old = n; n = v; } export const g = () => n;`,
      { holds: ["blind-write f", "detached-read f"] },
    ],
    [
      "an update through a getter",
      `let n = 0; const get = () => n; export function f() { n = get() + 1; }`,
      { fails: ["blind-write f"] },
    ],
    [
      "an update by a spread",
      `let st = { a: 1, b: 2 }; export function f(a: number) { st = { ...st, a }; }`,
      { fails: ["blind-write f"] },
    ],
    [
      "an update by a filter",
      `let xs = [1]; export function f(x: number) { xs = xs.filter((y) => y !== x); }`,
      { fails: ["blind-write f"] },
    ],
    [
      "an update after an await",
      `let n = 0; export async function f() { const old = n; await null; n = old + 1; }`,
      { fails: ["blind-write f", "detached-read f"] },
    ],
    [
      "a lazy first value",
      `let c: number | undefined; export function f() { c ??= 5; return c; }`,
      { fails: ["blind-write f"] },
    ],
    [
      "state methods",
      `import { store } from "lib"; export function f() { store.set("n", store.get("n") + 1); } export function g() { store.get("n"); store.set("n", 0); } export function h() { store.set("n", store.get("m")); }`,
      {
        fails: ["blind-write f", "detached-read f"],
        holds: ["blind-write g", "detached-read g"],
        true: ["blind-write h"],
      },
    ],
  ],
  { read: ["store.get"], write: ["store.set"] },
);
