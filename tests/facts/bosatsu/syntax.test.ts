import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Expression } from "../../../src/facts/bosatsu/core.ts";
import { lowerBosatsu } from "../../../src/facts/bosatsu/lower/program.ts";
import { resolveWorkspace } from "../../../src/facts/bosatsu/workspace.ts";
import { printed } from "./printed.ts";

const OPERATORS = "+ - * / ** == && | |> =*= ..".split(" ");
const HEAD = `package P
struct S(x, y: Int = 7)
${"a b c d f g xs"
  .split(" ")
  .map((name) => `${name} = 0`)
  .join("\n")}
${OPERATORS.map((operator) => `operator ${operator} = 0`).join("\n")}
`;

const resolved = (text: string) => resolveWorkspace([{ file: "p.bosatsu", text }]);

/** The last binding of `code`, as the core has it. */
function meaning(code: string): string {
  const { packages, failures } = resolved(HEAD + code);
  return failures[0]?.message ?? printed(packages.at(-1)?.globals.at(-1)?.value as Expression);
}

const EXPRESSIONS: [written: string, meant: string][] = [
  [
    "[1_000, -5, +5, 0xFf, -0o17, 0B11, 123456789012345678901234567890]",
    "[1000, -5, 5, 255, -15, 3, 123456789012345678901234567890]",
  ],
  ["[2.5, .5, 2., 1e-3, -1.5E2, ∞, -∞, .NaN]", "[2.5f, 0.5f, 2f, 0.001f, -150f, Infinityf, -Infinityf, NaNf]"],
  [
    "[2.mul(a), -1.f(), 1.eq_Int(2), 1.5.f(), 2.(f)(a), 2.`+`(a)]",
    "[mul(2, a), f(-1), eq_Int(1, 2), f(1.5f), f(2, a), +(2, a)]",
  ],
  [`[.'k', ."'", .'👋', .'\\n', .'$']`, '[."k", ."\'", ."👋", ."\\n", ."$"]'],
  ["'\\x41\\u00e9\\U0001F44B\\o11\\${\\`\\\\ $a # \\\nb\nc'", '"Aé👋\\t${`\\\\ $a # b\\nc"'],
  ['"x ${f(a, "}")}$.{b}"', `'x '~String:f(a, "}")~Char:b`],
  ["[f(), a.f(), f(a)(b), a.f(b).g(), operator +(a, b)]", "[f(Unit), f(a), f(a)(b), g(f(a, b)), +(a, b)]"],
  ["a \\\n  .f() \\ # why\n  .g()", "g(f(a))"],
  [
    "[a * b / c, a + b - c, a - b - c, a == b && c, a + b * c ** d]",
    "[*(a, /(b, c)), +(a, -(b, c)), -(-(a, b), c), ==(a, &&(b, c)), +(a, **(*(b, c), d))]",
  ],
  ["[a -1, a - -1, a +\n  b, a =*= b, a .. b]", "[-(a, 1), -(a, -1), +(a, b), =*=(a, b), ..(a, b)]"],
  ["a + b matches 0", "+(a, b?{0: True; _: False})"],
  ["a matches 1 | 2 |> f", "|>(a?{(1 | 2): True; _: False}, f)"],
  ["a matches Some(n) if f(n)", "a?{Some(n) if f(n): True; _: False}"],
  ["a matches Some(n) if n else b", "a?{Some(n) if n: True; _: b}"],
  ["n if a matches Some(n) if f(n) else b", "a?{Some(n) if f(n): n; _: b}"],
  ["a if b else c if d else f", "b?{True: a; _: d?{True: c; _: f}}"],
  ["[(a: Int), f(b: forall t: * -> *, u. exists v: 👻*. t[u] -> (v, v,) ->\n ())]", "[a, f(b)]"],
  [
    "[x -> x, (x, y) -> x, ((x, y)) -> y, () -> a, (n: Int) -> n, S(x, _) -> _ -> x]",
    "[<x => x>, <x, y => x>, <Tuple2(x, y) => y>, <Unit => a>, <n => n>, <S(x, _) => <_ => x>>]",
  ],
  [
    "[\\x -> x, \\x, y -> y, \\(x, y) -> x, \\x: Int, y -> x]",
    "[<x => x>, <x, y => y>, <Tuple2(x, y) => x>, <x, y => x>]",
  ],
  ["[(), (a), (a,), (\n  a, # first\n  b,\n)]", "[Unit, a, Tuple1(a), Tuple2(a, b)]"],
  ["[ a, *xs, *(xs), ]", "[a, *xs, *xs]"],
  ["[[x for x in xs], [*x for x in xs]]", "[map_List(xs, <x => x>), flat_map_List(xs, <x => x>)]"],
  ["[x\n  for (x, _) in xs\n  if f(x)\n]", "flat_map_List(xs, <Tuple2(x, _) => f(x)?{True: [x]; _: []}>)"],
  ["[{}, {a: b, c: d}]", "[dict_keeping_first([]), dict_keeping_first([Tuple2(a, b), Tuple2(c, d)])]"],
  ["{x: a for x in xs}", "dict_keeping_last(map_List(xs, <x => Tuple2(x, a)>))"],
  [
    "[S, S(a, b), a.(S)(b), S { y: a, x: b }, S {\n x: a }, S { y: a, ..b }]",
    "[&S, S(a, b), S(a, b), S(b, a), S(a, S.y), S(_, a ..b)]",
  ],
  ["x -> S { x }", "<x => S(x, S.y)>"],
  ["if a: b\nelif c:\n    d\n# why\nelse: f", "a?{True: b; _: c?{True: d; _: f}}"],
  ["f(\n  if a:\n    b\n  else:\n    c,\n  d)", "f(a?{True: b; _: c}, d)"],
  ["f(x -> match x:\n  case 1: a\n  case _: b, c).g()", "g(f(<x => x?{1: a; _: b}>, c))"],
  [
    "match a:\n  case []: match b:\n    case 1: c\n    case _: d\n\n  # why\n  case _: f",
    "a?{[]: b?{1: c; _: d}; _: f}",
  ],
  ["match a:\n  None: b\n  Some(n) if n: n\n  _: c", "a?{None: b; Some(n) if n: n; _: c}"],
  ["match a:\n  case x if x matches Some(n): n\n  case _: b", "a?{x if x?{Some(n): True; _: False}: n; _: b}"],
  ["(\n  x = a\n  def h(y)(z): x\n  (p: Int, _) =\n    h\n  p\n)", "{x = a; h = <y => <z => x>>; Tuple2(p, _) = h; p}"],
  ["(x = a\n     x)", "{x = a; x}"],
  [
    "(\n  x <- a.f()\n  (y, z) <- (g(x))\n  w = y\n  _ <- f\n  w)",
    "f(a, <x => g(x, <Tuple2(y, z) => {w = y; f(<_ => w>)}>)>)",
  ],
  [
    "(as, is, loop, type, in) -> loop as:\n  case _: [loop(as), loop if is else type, [i for i in in]]",
    "<as, is, loop, type, in => as?{_: [loop(as), is?{True: loop; _: type}, map_List(in, <i => i>)]}>",
  ],
  ["[xs.reverse, a.f.g(b), f(a).not]", "[reverse(xs), g(f(a), b), not(f(a))]"],
  ["from -> (a, from )", "<from => Tuple2(a, from)>"],
  ["(\n  from = a\n  [ b, from ])", "{from = a; [b, from]}"],
  ["(\n  x <- a.uncurry2()\n  x)", "uncurry2(a)(<x => x>)"],
  ["[times, foldLeft, `a`]", "[mul, foldl_List, a]"],
];

const PATTERNS: [written: string, meant: string][] = [
  ["-1.5 | -∞ | .'c' | 'ab' | -3", '(-1.5f | -Infinityf | ."c" | "ab" | -3)'],
  ["((), (x,), (y: Int))", "Tuple3(Unit, Tuple1(x), y)"],
  ["(S(x, ...), S(...), S(y ...))", "Tuple3(S(x, _), S(_, _), S(y, _))"],
  ["(S { y, x: 1 }, S { y: z, ... }, S { x ...})", "Tuple3(S(1, y), S(_, z), S(x, _))"],
  ["[*_, x, *rest, 1]", "[*_, x, *rest, 1]"],
  ['"${user}@$.{_}${_}"', "substring:user~'@'~char:_~substring:_"],
  ["None as x |\n    Some(_) as x", "(x@None | x@Some(_))"],
  ["[x @ Some(_), y@None]", "[x@Some(_), y@None]"],
  ["(1 | 2) as x as y", "y@x@(1 | 2)"],
];

const DECLARATIONS = `package Every/Kind
from Bosatsu/Predef import (add as operator +, Order as Ranking,)
from Bosatsu/Predef import sub as \`take away\`, mul
export Box(), Shape(), Pair, operator +, area,
exposes ()

def area(shape: Shape) -> Int: 1 + size
external size: Int
type Pair[a] = (a, a)
struct Empty
struct Box[f: +* -> *, g: (* -> *) -> *](
  \`max-age\`: f[Int], # a comment
  pair: Pair[Shape],
)
enum Shape:
  Dot, Line(length),

  # a comment
  Any[b](value: b, show: b -> String)
enum Side: Left, Right,
external struct Handle[a: +*]
external type Socket[a]
external def open[a](from: String, rank: Ranking[a]) -> Handle[a]
def first[
  a
]((x, _): Pair[a]) -> a: x
def nothing(): ()
(one, two) = (1, 2)
_ = one
`;

test.each(EXPRESSIONS)("reads %j", (written, meant) => {
  expect(meaning(`it = ${written}`)).toBe(meant);
});

test.each(PATTERNS)("reads the pattern %j", (written, meant) => {
  expect(meaning(`it = match a:\n  case ${written}: b`)).toBe(`a?{${meant}: b}`);
});

test("reads every kind of declaration", () => {
  const { packages, failures } = resolved(DECLARATIONS);
  expect(failures).toEqual([]);
  const { types = [], globals = [] } = packages.at(-1) ?? {};
  expect(types.map(({ name, constructors }) => `${name}: ${constructors.map((each) => each.name)}`)).toEqual([
    "Empty: Empty",
    "Box: Box",
    "Shape: Dot,Line,Any",
    "Side: Left,Right",
    "Handle: ",
    "Socket: ",
  ]);
  const shape = { definition: { name: "Shape" } };
  expect(types[1]?.constructors[0]?.fields).toMatchObject([
    { name: "max-age", at: { line: 12, column: 3 } },
    { name: "pair", type: { definition: { name: "Tuple2" }, args: [shape, shape] } },
  ]);
  expect(globals.map(({ name }) => name).join(" ")).toBe("size open area first nothing _ one two _");
});

describe("a fault is located", () => {
  test.each([
    ["x = (1,\n", "2:5 The file ends before a `)` closes this."],
    ['x = "abc\ny = 1', "2:5 This string is not closed."],
    ['x = "a\\qb"', "2:7 This is not an escape."],
    ["x = .'ab'", "2:5 A character literal holds one code point."],
    ["def f(x)\n  x", "2:9 Expected `:`, but found the end of the line."],
    ["def f(x):\nx", "2:9 Nothing follows this"],
    ["def f(x):\n  y = x\nz = 1", "3:3 This block ends with a binding"],
    ["def f(x):\n  y = x\n    y", "4:5 This line is indented further"],
    ["def f(x):\n  x\n  x", "4:3 This line is indented, but belongs to no block."],
    ["def f(x):\n  if x: 1\ny = 2", "3:3 This `if` has no `else`."],
    ["def f(o): o.qty", "2:13 Bosatsu has no `x.field`."],
    ["struct Cart(items)\ndef f(c): c.items", "3:13 Bosatsu has no `x.field`."],
    ["struct Cart(qty)\ndef f(c, qty): c.qty", "3:18 Bosatsu has no `x.field`."],
    ["import Lib", "2:11 Expected `[`"],
    ["x = and(True, 1 + 1 matches 2 if True else False)", "It is unclear what this `if` belongs to."],
    ["x = 1 if True", "2:14 Expected `else`"],
    ["x = 1\nexport x", "3:1 This line is out of place."],
    ["x <- 1", "2:1 `<-` is only allowed in a block."],
    ["x = \u001b[2J", "2:5 Expected an expression, but found the character U+001B."],
    ["x = y\ny = 1", "2:5 `y` is not defined here."],
    ["x = x", "2:5 `x` is not defined here."],
    ["x = and(1 matches n, n)", "2:22 `n` is not defined here."],
    ["x: Itn = 1", "2:4 There is no type `Itn`."],
    ["x = Some(1, 2)", "2:5 `Some` has 1 field, not 2."],
    ["Some { w } = 1", "2:8 `Some` has no field `w`."],
    ["struct S(a, b)\nx = S { a: 1 }", "3:5 `S` needs its field `b`."],
    ["struct S(a = S {})", "2:14 `S` needs its field `a`."],
    ["(a, a) = 1", "2:5 This pattern binds `a` twice."],
    ["x = 1 matches Some(n) | None", "2:25 Only one side of this union binds `n`."],
    ["struct S\nenum E: S", "3:9 The constructor `S` is declared twice."],
    ["type A = List[A]", "2:6 The alias `A` refers to itself."],
    ["export y", "2:8 `y` is not defined here."],
  ])("in %j", (code, wanted) => {
    const [failure] = resolved(`package P\n${code}`).failures;
    expect(`${failure?.at.line}:${failure?.at.column} ${failure?.message}`).toContain(wanted);
  });
});

describe("nesting", () => {
  const nested = (depth: number): Record<string, string> => ({
    parentheses: `${"(".repeat(depth)}1${")".repeat(depth)}`,
    unclosed: "([".repeat(depth / 2),
    constructors: `${"Some(".repeat(depth)}f(1)${")".repeat(depth)}`,
    lambdas: `${"x -> ".repeat(depth / 2)}1`,
    strings: `${'"${'.repeat(depth)}a${'}"'.repeat(depth)}`,
    types: `a: ${"List[".repeat(depth)}Int${"]".repeat(depth)}`,
    patterns: `a matches ${"[".repeat(depth)}x${"]".repeat(depth)}`,
    methods: `a${".f()".repeat(depth)}`,
    operators: `a${" | a".repeat(depth)}`,
    matches: `a${" matches True".repeat(depth)}`,
    elifs: `if a: 1\n${"elif a: 1\n".repeat(depth)}else: 1`,
    leftApplies: `(\n${" x <- f()\n".repeat(depth / 2)} x)`,
  });

  test.each(Object.entries(nested(20_000)))("of %s is refused past the limit", (_, code) => {
    expect(resolved(`${HEAD}it = ${code}`).failures[0]?.message).toMatch(/^This is nested more than \d+ deep/);
  });

  test.each(Object.entries(nested(300)).filter(([name]) => name !== "unclosed"))(
    "of %s is taken within it",
    (_, code) => {
      const workspace = resolved(`${HEAD}it = ${code}`);
      expect(workspace.failures).toEqual([]);
      expect(lowerBosatsu(workspace).packages).toHaveLength(1);
    },
  );
});

test("damaged programs give a package or a located fault, and never a crash", () => {
  const programs = [
    DECLARATIONS,
    ...EXPRESSIONS.map(([code]) => `it = ${code}`),
    ...PATTERNS.map(([code]) => `${code} = a`),
  ];
  const pieces = [
    ..."()[]{}\"'`\\.,:|*_#\n $∞\ud83d",
    "\n  ",
    "${",
    "...",
    "->",
    "<-",
    " = ",
    " if ",
    " else ",
    "match ",
    "def ",
    "S",
  ];
  const edit = fc.record({ at: fc.nat(), cut: fc.nat(6), put: fc.constantFrom("", ...pieces) });
  const outcomes = new Set<boolean>();
  fc.assert(
    fc.property(fc.constantFrom(...programs), fc.array(edit, { minLength: 1, maxLength: 3 }), (program, edits) => {
      const damaged = edits.reduce((code, { at, cut, put }) => {
        const start = at % (code.length + 1);
        return code.slice(0, start) + put + code.slice(start + cut);
      }, program);
      const text = program === DECLARATIONS ? damaged : HEAD + damaged;
      const workspace = resolved(text);
      const [failure] = workspace.failures;
      outcomes.add(failure === undefined);
      expect(lowerBosatsu(workspace).packages).toHaveLength(failure ? 0 : 1);
      expect(failure?.at.line ?? 1).toBeLessThanOrEqual(text.split("\n").length);
    }),
    { seed: 6, numRuns: Number(process.env.FUZZ_RUNS ?? 400) },
  );
  expect(outcomes.size).toBe(2);
});
