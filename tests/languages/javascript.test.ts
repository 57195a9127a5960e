import { describe, expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";

function inFunction(pairs: Record<string, [string, string]>): Record<string, [string, string]> {
  const wrap = (body: string) => `async function f() { ${body} }`;
  return Object.fromEntries(Object.entries(pairs).map(([name, [a, b]]) => [name, [wrap(a), wrap(b)]]));
}

async function hashOf(source: string, name: string) {
  const symbol = (await factsOf("a.js", source)).symbols.find((each) => each.name === name);
  expect(symbol).toBeDefined();
  return symbol?.hash;
}

describe("symbols", () => {
  test("declarations", async () => {
    const source = `
      export const MAX = 1, twice = (x) => x * 2;
      let { a, b: [c] } = load();
      function* walk() { function inner() {} }
      class Cart { static EMPTY = []; n = 0; clear = () => {}; constructor() {} get size() {} set size(v) {} #hide() {}
        [Symbol.iterator]() {} }
      const api = Object.freeze({ url: "/", get() {}, "post": async () => {}, users: { list() {} } });
      if (old) { var shim = function () {}; const hidden = 1; }
      export default () => {};`;
    expect((await outlineOf("a.js", source)).join(", ")).toBe(
      "constant MAX, function twice, variable a, variable c, function walk, class Cart, variable Cart.EMPTY, " +
        "method Cart.clear, method Cart.constructor, method Cart.size, method Cart.#hide, method Cart.[Symbol.iterator], " +
        "constant api, method api.get, method api.post, variable api.users, method api.users.list, function shim, " +
        "function default",
    );
  });

  test("CommonJS", async () => {
    const source = `
      const fs = require("fs");
      function A() {}
      A.prototype.b = function () {};
      A.prototype = { c() {} };
      A.limit = 1;
      process.title = "a";
      exports.d = exports.e = () => {};
      exports.A = A;
      module.exports = { A, f() {}, g: 1, h: A };`;
    expect((await outlineOf("a.cjs", source)).join(", ")).toBe(
      "function A, method A.b, method A.c, variable A.limit, function d, function e, function f, constant g",
    );
  });

  test("signatures and docs", async () => {
    const { symbols } = await factsOf("a.js", "/** Doubles. */\nexport const twice = async (x) => { return x; };");
    expect(symbols).toMatchObject([{ signature: "const twice = async (x)", doc: "Doubles.", exposure: "export" }]);
  });

  test("a declarator does not depend on the others", async () => {
    expect(await hashOf("const a = 1, b = () => 2;", "b")).toBe(await hashOf("const b = () => 2", "b"));
  });

  test("a declaration's own name and its export are not in its fingerprint", async () => {
    expect(await hashOf("export default function a() { x }", "a")).toBe(await hashOf("function b() { x }", "b"));
    expect(await hashOf("@d export class A {}", "A")).toBe(await hashOf("@d class B {}", "B"));
    expect(await hashOf("exports.a = () => 1", "a")).toBe(await hashOf("exports.b = () => 1", "b"));
    expect(await hashOf("const { a } = x", "a")).not.toBe(await hashOf("const { b } = x", "b"));
  });

  test("the order of imports counts only where they are made for their effects", async () => {
    const hash = async (source: string) => (await factsOf("a.js", source)).hash;
    expect(await hash("import {b, a} from 'y'; import c from 'x'")).toBe(
      await hash('import c from "x"; import {a, b,} from "y";'),
    );
    expect(await hash("import 'y'; import 'x'")).not.toBe(await hash("import 'x'; import 'y'"));
  });
});

describe("references", () => {
  test("locals hide symbols, within their scope only", async () => {
    const source = `function f(p, { q = one }) {
      list(a => a); list(b => b.c + b); for (const d of list) d(); try {} catch (e) { e() }
      { let g; var h; } h(p, q, { key: 1 }); g(); d(\`\${two}\`, { three }); return <div id={four}><Five /></div>; }`;
    expect((await factsOf("a.jsx", source)).symbols[0]?.references.join(", ")).toBe(
      "one, list(, <unknown> c, list, g(, d(, two, three, four, Five(",
    );
  });

  test("ES modules and re-exports", async () => {
    const edges = await edgesOf({
      "lib/a.js":
        "export function one() {} export default function two() {} function three() {} export { three as drei };",
      "lib/index.js": `export * from "./a"; export * as all from "./a.js"; export { default as zwei } from "./a";`,
      "main.js": `import { one, zwei, all } from "./lib"; function main() { one(); zwei(); all.drei(); }`,
    });
    expect(edges.filter((edge) => edge.includes("calls"))).toEqual(
      ["one", "three", "two"].map((name) => `main.js#main calls lib/a.js#${name}`),
    );
  });

  test("CommonJS", async () => {
    const edges = await edgesOf({
      "a.js":
        "function A() {} A.prototype.run = function () { this.stop() }; A.prototype.stop = () => {}; module.exports = A;",
      "b.js": "function inner() {} module.exports = { outer: inner, own() {} };",
      "c.js": "var app = module.exports = {}; app.init = function () {};",
      "e.js": "exports.one = () => exports.two(); exports.two = () => {};",
      "d.js": "module.exports = require('./b');",
      "main.js": `const A = require("./a"), { outer: o } = require("./d");
        class B extends A {}
        function main() { const a = new A(); a.run(); o(); const app = require("./c"); app.init(); }
        async function late() { const { own } = await import("./b.js"); (0, own)(); }`,
    });
    expect(edges.filter((edge) => /calls|inherits/.test(edge))).toEqual([
      "a.js#A.run calls a.js#A.stop",
      "e.js#one calls e.js#two",
      "main.js#B inherits a.js#A",
      "main.js#late calls b.js#own",
      "main.js#main calls a.js#A",
      "main.js#main calls a.js#A.run",
      "main.js#main calls b.js#inner",
      "main.js#main calls c.js#app.init",
    ]);
  });
});

sameMeaning("a.jsx", {
  "export list": ["export function f() {}", "function f() {}\nexport { f }"],
  "quoted method": ["class A { 'b'() {}; c = 1 }", "class A { b() {} c = 1; }"],
  ...inFunction({
    quotes: [`g('it\\'s', '\\x41\\u{42}')`, `g("it's", "AB")`],
    numbers: ["g(0XAB, 1E5, 1.50, .5, 2.0, 1_0, 0XFn)", "g(0xab, 1e5, 1.5, 0.5, 2, 10, 0xfn)"],
    semicolons: ["a()\n;[b].c();;", "a(); [b].c();"],
    keys: ["g({ 'a': 1, '2': 2, 'b-c': 3 })", `g({ a: 1, 2: 2, "b-c": 3, })`],
    "arrow parameter": ["g(async x => (x))", "g(async (x,) => x)"],
    "new without arguments": ["(new A).b", "new A().b"],
    "clarifying parentheses": ["a && b || c % d * e", "(a && b) || ((c % d) * e)"],
    "regrouped logic": ["a && (b && c)", "a && b && c"],
    "optional chain that goes on": ["(a?.b)?.c; (a.b).c", "a?.b?.c; a.b.c"],
    "called function": ["(function () {}())", "(function () {})()"],
    braces: ["if (a) b(); else if (c) d(); while (e);", "if (a) { b() } else { if (c) { d() } } while (e) {}"],
    "regex flags": ["/a/ig", "/a/gi"],
    "directive quotes": ["'use strict'; a; 'b'", `"use strict"; a; ("b")`],
    "space in a substitution": ["`a${ b }`", "`a${b}`"],
    "JSX wrapping": ["<p>a b <b/> c</p>", `<p>\n  a\n  b{" "}\n  <b />{' '}\n  c\n</p>`],
    "JSX attribute": [`<a b='&quot;&' />`, `<a b='"&'></a>`],
    "html with a style": ["html`<style>${a}</style>${b}`", "html`<style>\n ${a}</style\n>${b}`"],
    "JSX comment": ["<p>\n{/* a */}\n<b/></p>", "<p><b/></p>"],
    css: [
      "css`a,b{color:#FFF;top:.50px;content:'x'}`",
      'css`\n a,\n b {\n color: #fff;\n top: 0.5px;\n content: "x";\n }\n`',
    ],
    graphql: ["gql`{a(b:1,c:2){...D}}`", "gql`\n {\n a(b: 1\n c: 2) {\n ...D\n }\n }\n`"],
    html: ["html`<div a='b'><b>c d</b></div>`", 'html`\n<div\n a="b"\n>\n <b>c\n d</b>\n</div>\n`'],
  }),
});

differentMeaning("a.jsx", {
  keyword: ["const a = 1", "let a = 1"],
  "later assignment": ["let a = 1; a = 2", "let a = 1; a = 3"],
  condition: ["if (a) exports.b = 1", "if (c) exports.b = 1"],
  branch: ["if (a) { exports.b = 1 } else {}", "if (a) {} else { exports.b = 1 }"],
  "export removed": ["function f() {} export { f }", "function f() {}"],
  "class decorator": ["@a export class A {}", "@b export class A {}"],
  "field named get": ["class A { get; b() {} }", "class A { get b() {} }"],
  ...inFunction({
    "line break after return": ["return a", "return\na"],
    disposal: ["using a = b()", "const a = b()"],
    "awaited disposal": ["await using a = b()", "using a = b()"],
    "last hole": ["g([a,])", "g([a,,])"],
    "only hole": ["g([])", "g([,])"],
    "pattern hole": ["const [a] = b", "const [, a] = b"],
    precedence: ["(a + b) * c", "a + b * c"],
    "and before or": ["a && (b || c)", "a && b || c"],
    "bitwise operator": ["a & b", "a | b"],
    "regrouped sum": ["a + (b + c)", "a + b + c"],
    "regrouped power": ["(a ** b) ** c", "a ** b ** c"],
    "awaited object": ["(await a).b", "await a.b"],
    "two signs": ["- -a", "--a"],
    "end of an optional chain": ["(a?.b).c", "a?.b.c"],
    "call without a receiver": ["(0, a.b)()", "a.b()"],
    "constructor from a call": ["new (a())()", "new a()()"],
    directive: ["'use strict'", "('use strict')"],
    "empty body": ["if (a); b()", "if (a) b()"],
    "loop clause": ["for (a;;) {}", "for (;a;) {}"],
    "last loop clause": ["for (;;a) {}", "for (;a;) {}"],
    "dangling else": ["if (a) { if (b) c() } else d()", "if (a) if (b) c(); else d()"],
    "number key": ["g({ 1e3: a })", "g({ '1e3': a })"],
    "legacy octal": ["010", "10"],
    bigint: ["1n", "1"],
    "string of spaces": ["g(' ')", "g('  ')"],
    "space in a template": ["`${a} ${b}`", "`${a}  ${b}`"],
    "space in a regex": ["/ a/", "/a/"],
    "raw template": ["raw`\\x41`", "raw`A`"],
    "JSX space": ["<p><b/> <i/></p>", "<p><b/>\n<i/></p>"],
    "JSX text like a comment": ["<p>\n// a\n</p>", "<p>\n// b\n</p>"],
    "JSX attribute escape": [`<a b="\\x41" />`, `<a b="A" />`],
    "css descendant": ["css`a :hover {}`", "css`a:hover {}`"],
    "css string": ["css`content: 'a b'`", "css`content: 'a  b'`"],
    "css unit": ["css`top: ${a}px`", "css`top: ${a} px`"],
    "graphql string": ['gql`{ a(b: "c,") }`', 'gql`{ a(b: "c") }`'],
    "html space between words": ["html`<b>a</b> <b>c</b>`", "html`<b>a</b><b>c</b>`"],
    "html preformatted": ["html`<pre>a b</pre>`", "html`<pre>a  b</pre>`"],
  }),
});
