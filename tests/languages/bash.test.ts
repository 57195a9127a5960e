import { expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";
import { describeSample, sampleProject } from "../support/samples.ts";

const FILE = "a.sh";
const inBody = (code: string) => `f() {\n${code}\n}\n`;

test("the sample's symbols, signatures and docs", async () => {
  expect(await describeSample("bash")).toMatchInlineSnapshot(`
    [
      "variable lines | lines=()",
      "function add | function add",
      "function total | total() | Prints what the cart costs.",
      "function main | main()",
      "constant TAX_PERCENT | TAX_PERCENT=20",
      "function with_tax | with_tax() | Adds tax to a net price.",
    ]
  `);
});

test("the sample's edges", async () => {
  expect(await edgesOf(sampleProject("bash"))).toMatchInlineSnapshot(`
    [
      "cart.sh calls cart.sh#main",
      "cart.sh imports lib/pricing.sh",
      "cart.sh#add uses cart.sh#lines",
      "cart.sh#main calls cart.sh#add",
      "cart.sh#main calls cart.sh#total",
      "cart.sh#main uses lib/pricing.sh#TAX_PERCENT (guess)",
      "cart.sh#total calls lib/pricing.sh#with_tax (guess)",
      "cart.sh#total uses cart.sh#lines",
      "lib/pricing.sh#with_tax uses lib/pricing.sh#TAX_PERCENT",
    ]
  `);
});

test.each([
  ["A=1 run\nexport B=2 c=3\nlog::info() (echo)\n", ["constant B", "variable c", "function log::info"]],
  ["if a; then\n  f() { for i do :; done; }\nfi\n", ["function f"]],
  ["A=$(case $1 in a) b ;; esac)\ncat <<A <<B || b\n)\nA\n'\nB\n", ["constant A"]],
])("declarations in %j", async (source, outline) => {
  expect((await factsOf(FILE, source)).errorLines).toEqual([]);
  expect(await outlineOf(FILE, source)).toEqual(outline);
});

test.each(["f() { a", "if a; then b", "a 'b", "cat <<A\nb\n", "a )"])("a syntax error in %j", async (source) => {
  expect((await factsOf(FILE, source)).errorLines).not.toEqual([]);
});

test("refuses a file that is nested too deeply", async () => {
  await expect(factsOf(FILE, "$(".repeat(5000))).rejects.toThrow("too-deep");
});

sameMeaning(FILE, {
  semicolons: [inBody("if a; then b; c; fi"), inBody("if a\nthen\n b # why\n c\nfi")],
  "continued lines": [inBody("a b | c && d"), inBody("a \\\n b |\n c \\\n && d")],
  backquotes: [inBody("a=`b \\`c\\``"), inBody("a=$(b $(c))")],
  "braces around a name": [inBody('a "${b}" ${c}/d'), inBody('a "$b" $c/d')],
  "quotes around plain text": [inBody('a "b \\$c"'), inBody("a 'b $c'")],
  redirections: [inBody("a > b 2>&1 c"), inBody("a c >b 2>&1")],
  arithmetic: [inBody("((a+=b*2))"), inBody("(( a += b * 2 ))")],
  case: [inBody("case $a in (b|c) d;; e) f\nesac"), inBody("case $a in\n b | c)\n d\n ;;\n e) f ;;\nesac")],
  "tabs in an indented document": [inBody("cat <<-A\n\ta $b\n\tA"), inBody("cat <<-B\n\t\ta $b\nB")],
  "idle quotes in a test": [inBody('[[ -n "$a" ]]'), inBody("[[ -n $a ]]")],
  "an empty replacement": [inBody("a ${b//c}"), inBody("a ${b//c/}")],
  "the function keyword": ["function f { a; }", "f()\n{\n a\n}"],
});

differentMeaning(FILE, {
  "quotes around a variable": [inBody('a "$b"'), inBody("a $b")],
  "single quotes": [inBody("a '$b'"), inBody('a "$b"')],
  "a quoted glob": [inBody('a "*"'), inBody("a *")],
  "a quoted pattern": [inBody('[[ $a == "$b" ]]'), inBody("[[ $a == $b ]]")],
  "a space between words": [inBody('a "b""c"'), inBody('a "b" "c"')],
  "a space after an assignment": [inBody("a=b c"), inBody("a= b c")],
  "a line break": [inBody("a b"), inBody("a\nb")],
  "a space in a string": [inBody('a "$b $c"'), inBody('a "$b  $c"')],
  "a space in a default": [inBody("a ${b:-c d}"), inBody("a ${b:-c  d}")],
  "a negative offset": [inBody("a ${b: -1}"), inBody("a ${b:-1}")],
  "a name's end": [inBody("a ${b}c"), inBody("a $bc")],
  "a descriptor": [inBody("a 2>b"), inBody("a 2 >b")],
  "the order of redirections": [inBody("a >b 2>&1"), inBody("a 2>&1 >b")],
  "the background": [inBody("a &"), inBody("a")],
  "a subshell": [inBody("(a)"), inBody("{ a; }")],
  "an empty list": [inBody("for a in; do b; done"), inBody("for a; do b; done")],
  "falling through": [inBody("case a in b) c ;& d) e ;; esac"), inBody("case a in b) c ;; d) e ;; esac")],
  "a document's indentation": [inBody("cat <<A\n a\nA"), inBody("cat <<A\n  a\nA")],
  "a quoted document": [inBody("cat <<A\n$a\nA"), inBody("cat <<'A'\n$a\nA")],
  "a hash inside a word": [inBody("a b#c"), inBody("a b#d")],
  export: ["export A=1", "A=1"],
  "a condition": ["if a; then B=1; fi", "if c; then B=1; fi"],
  "a function's redirection": ["f() { a; } >b", "f() { a; } >c"],
});
