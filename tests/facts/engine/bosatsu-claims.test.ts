import { expect, test } from "vitest";
import { type Case, examineBosatsu, sitesOf, standingOf, testCases } from "./cases.ts";

const [P, Q, LITERAL, SAME] = ["unused-param f p", "unused-param f q", "literal-result f", "identical-branches f"];
const [DETACHED, BLIND] = ["detached-read f", "blind-write f"];
let cells = 0;
const withCell = (name: string, code: string, expected: Case[2]): Case => [
  name,
  `stock = named_cell("tricky${++cells}", 0)\n${code}`,
  expected,
];
const handler = (...lines: string[]) => `def f(p: Int):\n  c <- stock.flat_map()\n  ${lines.join("\n  ")}`;

testCases("bosatsu", [
  ["a parameter bound again", "def f(p, q):\n  p = q\n  p", { holds: [P], fails: [Q] }],
  ["a parameter bound again from itself", "def f(p):\n  p = add(p, 1)\n  p", { fails: [P] }],
  ["a closure over the earlier binding", "def f(p):\n  g = _ -> p\n  p = 1\n  g(p)", { fails: [P, LITERAL] }],
  ["a branch's name over a parameter", "def f(p, q):\n  match q:\n    case [p, *_]: p\n    case []: 0", { holds: [P] }],
  ["a name of `matches`, in `else`", "def f(p, q): 0 if q matches Some(p) else p", { fails: [P, Q] }],
  ["a name of `matches`, in its branch", "def f(p, q): p if q matches Some(p) else 0", { holds: [P] }],
  ["a name of a nested `matches`", "def f(p, q): p if not(q matches Some(p) if p) else False", { fails: [P] }],
  ["a comprehension over its own name", "def f(p): [p for p in p]", { fails: [P] }],
  [
    "a function bound again",
    "def g(x): x\ndef f(p): g(p)\ndef g(_): 1\ndef h(p): g(p)",
    { fails: [P, LITERAL], holds: ["unused-param h p", "literal-result h"] },
  ],
  ["the Predef's names, hidden", "def add(a, _): a\ndef f(p, q): add(p, q)", { fails: [P], holds: [Q] }],
  ["`True`, hidden", "enum Mine: True, False\ndef f(p): True if p else False", { fails: [P, SAME, LITERAL] }],
  [
    "a list's constructors, hidden",
    "enum Mine: EmptyList, NonEmptyList(head, tail)\ndef f(p):\n  match p:\n    case NonEmptyList(h, _): h\n    case EmptyList: 0",
    { holds: ["dead-field NonEmptyList tail"], fails: ["dead-field NonEmptyList head"] },
  ],
  ["an operator bound again", "operator + = add\ndef operator +(a, _): a\ndef f(p, q): p + q", { holds: [Q] }],
  [
    "a field copied by `..base`",
    "struct S(a, b, c)\ndef f(p, q): S { a: q, ..p }\ndef g(p, q):\n  S { b, ... } = f(p, q)\n  b\ndef h(p, q):\n  S { a, ... } = f(p, q)\n  a",
    {
      holds: ["dead-field S c"],
      fails: ["dead-field S a", "dead-field S b", P, Q, "unused-param g p", "unused-param h q"],
      true: ["unused-param g q", "unused-param h p"],
      false: ["reaches g q", "reaches h p"],
    },
  ],
  ["a base that gives nothing", "struct S(a)\ndef f(p, q): S { a: q, ..p }", { true: [P], false: ["reaches f p"] }],
  [
    "a list cell with a base",
    "def f(p, q):\n  match NonEmptyList { head: q, ..p }:\n    case [_, x, *_]: x\n    case _: 0",
    { false: [P, LITERAL] },
  ],
  [
    "defaults",
    "k = 1\nstruct S(a, b = k)\nk = 2\ndef f(p):\n  S(_, b) = S { a: p }\n  b\ndef g(p):\n  S(_, b) = S { a: 0, b: p }\n  b",
    { true: [P, LITERAL], fails: ["unused-param g p"], holds: ["dead-field S a"] },
  ],
  [
    "an external",
    "struct In(x)\nstruct S(a: In)\nstruct T(b)\nexternal def show(s: a) -> String\ndef f(p): show([Some(S(In(p)))])\nt = T(1)",
    { false: [P, LITERAL, "dead-field S a", "dead-field In x"], holds: ["dead-field T b"] },
  ],
  [
    "a callback of an external",
    "struct S(a)\nexternal def run(g: Int -> a) -> Int\ndef f(p): run(_ -> S(p))",
    { false: [P, LITERAL, "dead-field S a"] },
  ],
  [
    "an external of a declared struct, never called here",
    "struct In(x)\nstruct S(a: In)\nstruct Out(b)\nexternal def send(s: List[S]) -> Out",
    { false: ["dead-field S a", "dead-field In x"], holds: ["dead-field Out b"] },
  ],
  [
    "an external through a generic helper",
    "struct S(a: Int)\nexternal def send(s: a) -> Int\ndef via(g, x): g(x)\ndef f(p: S): via(send, p)",
    { false: [P, "dead-field S a"] },
  ],
  [
    "an external as a value of map_List",
    "struct S(a: Int)\nexternal def send(s: a) -> Int\ndef f(p: List[S]): p.map_List(send)",
    { false: [P, "dead-field S a"] },
  ],
  [
    "an external whose result is dropped",
    "external def e(x: Int) -> Int\ndef f(p):\n  _ = e(p)\n  1",
    { true: [LITERAL, P] },
  ],
  ["a guard", "def f(p, q):\n  match q:\n    case _ if p: 1\n    case _: 2", { fails: [P, SAME], holds: [Q] }],
  [
    "a guard that decides nothing",
    "def f(p, q):\n  match q:\n    case _ if p: 1\n    case _: 1",
    { holds: [P, SAME, LITERAL] },
  ],
  [
    "a guard that steers a search",
    "def f(p, q):\n  match q:\n    case [*_, x, *_] if eq_Int(x, p): x\n    case [*_, x, *_]: x\n    case []: 0\ndef g(p, q):\n  match [1, *q]:\n    case [*_, x, *_] if eq_Int(x, p): x\n    case [*_, x, *_]: x",
    { false: [P, SAME, "unused-param g p", "identical-branches g"] },
  ],
  [
    "a guard that steers a search of a string",
    'def f(p, q):\n  match q:\n    case "${a}${_}" if eq_String(a, p): a\n    case "${a}${_}": a',
    { false: [P, Q, SAME, LITERAL] },
  ],
  [
    "a search in a list that is written out",
    "def f(p, q):\n  match [p, q]:\n    case [*_, Some(x), *_]: x\n    case _: 0",
    { false: [P, Q, LITERAL] },
  ],
  [
    "a search whose runs depend on the items",
    "def f(p):\n  match [p, True]:\n    case [*a, True, *_]: length_List(a)\n    case _: 0\ndef g(p):\n  match [(p, 1), (True, 2)]:\n    case [*_, (True, x), *_]: x\n    case _: 0",
    { false: [P, LITERAL, "unused-param g p", "literal-result g"] },
  ],
  [
    "the last item, and the first",
    "def f(p, q):\n  match [p, q]:\n    case [*_, x]: x\n    case _: 0\ndef g(p, q):\n  match [*p, q]:\n    case [x, *_]: x\n    case _: 0",
    { false: [Q, "reaches f p", "unused-param g p", "unused-param g q"] },
  ],
  [
    "the tail of a list",
    "def f(p, q):\n  match [p, q]:\n    case [_, *t]: t\n    case _: []",
    { false: [Q, "reaches f p"] },
  ],
  [
    "like names at different places",
    'def f(p):\n  match p:\n    case [x, _]: x\n    case [_, x, *_] | [x]: x\ndef g(p):\n  match p:\n    case "a${x}": x\n    case "${x}": x',
    { false: [SAME, "identical-branches g"] },
  ],
  [
    "a union",
    "enum E: A(x, y), B(x, y)\ndef f(p):\n  A(v, _) | B(_, v) = p\n  v\ndef g(p, q):\n  (Some(v), _) | (None, v) = (p, q)\n  v",
    { holds: ["dead-field A y", "dead-field B x"], fails: ["dead-field A x", "dead-field B y", "unused-param g q"] },
  ],
  [
    "a union that chooses between constants",
    "def f(p):\n  (True, v, _) | (False, _, v) = (p, 1, 2)\n  v",
    { fails: [P, LITERAL] },
  ],
  [
    "a field that is only tested",
    "struct S(a, b)\ndef f(p): p matches S(1, _)",
    { fails: ["dead-field S a"], holds: ["dead-field S b"] },
  ],
  ["a field under `as`", "struct S(a)\ndef f(S(_) as p): p", { holds: ["dead-field S a"], fails: [P] }],
  ["a traced value", 'struct S(a)\ndef f(p):\n  _ = trace("s", S(p))\n  1', { false: [P, "dead-field S a"] }],
  [
    "a struct as a function",
    "struct S(a)\ndef f(p): p.map_List(S).map_List(S(a) -> a)",
    { fails: [P, "dead-field S a"] },
  ],
  [
    "literals of unlike types",
    "def f(p): 0.0 if p else 1.0\ndef g(p): .'a' if p else .'b'",
    { fails: [SAME, LITERAL, "identical-branches g"] },
  ],
  ["floor division", "def f(p): div(-7, 2) if p else -3\ndef g(p): div(p, 0)", { false: [SAME, LITERAL] }],
  [
    "a comparison of constants",
    "base = 4\nlimit = div(base.mul(5), 2)\ndef f(p):\n  match cmp_Int(limit, 5):\n    case GT: 1\n    case _: p\ndef g(p): p if cmp_Int(limit, 10) matches EQ else 0",
    { holds: [P, LITERAL], fails: ["unused-param g p"] },
  ],
  ["a constant that is computed", 'def f(p): int_to_String(1) if p else "1"', { holds: [P, LITERAL] }],
  ["a constant too large to compute", "def f(p): shift_left_Int(1, 99999999999) if p else 1", { false: [P, LITERAL] }],
  [
    "a variant that the caller chooses",
    "def or_else(o, d):\n  match o:\n    case Some(v): v\n    case None: d\ndef f(p, q): or_else(Some(q), p)\ndef g(p): or_else(None, p)\ndef via(o, d): or_else(o, d)\ndef h(p): via(Some(1), p)",
    { holds: [P, "unused-param h p"], fails: [Q, "unused-param g p", "unused-param or_else d"] },
  ],
  [
    "a field of one name in another variant",
    "enum E: A(x), B(x)\ndef g(v):\n  match v:\n    case A(_): 0\n    case B(x): x\ndef f(p): g(A(p))\ndef h(p): g(B(p))",
    { holds: [P], true: [LITERAL], fails: ["unused-param h p"] },
  ],
  [
    "a recursion that always ends in one literal",
    "def f(p, q):\n  recur q:\n    case []: 0\n    case [_, *t]: f(add(p, 1), t)",
    { holds: [P, LITERAL], true: [Q] },
  ],
  ["big integers", "def f(p): 9007199254740993 if p else 9007199254740992", { fails: [SAME, LITERAL] }],
  ["big sums", "def f(p): add(9007199254740992, 1) if p else 9007199254740992", { false: [SAME, LITERAL] }],
  [
    "a dict's key",
    'def f(p, q): get_key({ p: 1, "k": 2 }, q)\ndef g(p): items({ p: 1, "k": 2 }).map_List(((_, v)) -> v)\ndef h(p): length_List(items({ p: 1, "k": 2 }))',
    { false: [P, Q, "unused-param g p", "unused-param h p"] },
  ],
  ["another key's value", 'def f(p, q): get_key({ "a": p, "b": q }, "b")', { false: ["reaches f p", Q] }],
  ["a repeated key's value", 'def f(p): items({ "a": 1, "a": p })', { false: ["reaches f p"] }],
  ["a removed key's value", 'def f(p): items(remove_key({ "a": p }, "a"))', { false: ["reaches f p"] }],
  ["a curried local def", "def f(p):\n  def g(a): b -> add(a, b)\n  g(1, p)", { false: [P, LITERAL] }],
  [
    "a struct in a copied field",
    "struct In(x, y)\nstruct S(a, b: In)\ndef g(p: S): S { a: 1, ..p }\ndef f(p):\n  S(_, In(x, _)) = g(S(0, In(p, 2)))\n  x",
    { fails: [P, "dead-field In x", "dead-field S b"], holds: ["dead-field In y", "dead-field S a"] },
  ],
  [
    "a copied field that is served",
    'struct In(x)\nstruct S(a, b)\nold = S(0, In(1))\nroute = serve("/", n -> pure(S { a: n, ..old }))',
    { holds: ["boundary-field S b", "boundary-field In x"] },
  ],
  [
    "two copies that change different fields",
    "struct S(a, b)\ndef f(p, q): S { a: 1, ..q } if p else S { b: 1, ..q }\ndef g(p, q): S { a: 1, ..q } if p else S { a: 1, ..q }",
    { fails: [SAME], holds: ["identical-branches g"] },
  ],
  ["a dict's order", "def f(p): items(empty_Dict(p).add_key(1, 1).add_key(2, 2))", { false: [P] }],
  ["a filter", "def f(p, q): length_List([1 for x in q if eq_Int(x, p)])", { false: [P, Q, LITERAL] }],
  ["a count", "def f(p, q): length_List(replicate_List(p, q))", { false: [Q, "reaches f p"] }],
  [
    "a later round of a fold",
    "def f(p, q):\n  (a, _) = q.foldl_List((0, 0), ((_, b), _) -> (b, p))\n  a",
    { false: [P, Q, LITERAL] },
  ],
  [
    "arguments that trade places",
    "def f(xs, p, q):\n  recur xs:\n    case []: p\n    case [_, *t]: f(t, q, p)",
    { fails: [P, Q] },
  ],
  [
    "a reversed list",
    "def f(p, q):\n  match reverse([p, q]):\n    case [x, *_]: x\n    case _: 0",
    { false: [Q, "reaches f p"] },
  ],
  [
    "a mapped list",
    "def f(p, q):\n  match [p, q].map_List(x -> x):\n    case [_, x]: x\n    case _: 0",
    { false: [Q, "reaches f p"] },
  ],
  [
    "a partial call of an older program",
    "def g(a, b): add(a, b)\ndef f(p): g(1)(p)\ndef h(p): add(1)(p)",
    { false: [P, "unused-param h p"] },
  ],
  ["a curried def of an older program", "def g(a): b -> add(a, b)\ndef f(p): g(1, p)", { false: [P, LITERAL] }],
  withCell("a local `read`", `def read(c): pure(1)\n${handler("n <- c.read().flat_map()", "c.write(n)")}`, {
    holds: [BLIND],
    false: [DETACHED],
  }),
  withCell("a local `write`", `def write(_, _): pure(())\n${handler("n <- c.read().flat_map()", "c.write(n)")}`, {
    holds: [DETACHED],
    false: [BLIND],
  }),
  withCell("`read` under another name", `get = read\n${handler("n <- c.get().flat_map()", "c.write(add(n, p))")}`, {
    fails: [BLIND, DETACHED],
  }),
  withCell(
    "a flat_map that drops its value",
    `def then(io, k): io.flat_map(_ -> k(0))\n${handler("n <- c.read().then()", "c.write(n)")}`,
    { holds: [BLIND, DETACHED] },
  ),
  withCell(
    "a flat_map in a struct",
    `struct M(bind)\nM(bind) = M(flat_map)\n${handler("n <- c.read().bind()", "c.write(add(n, p))")}`,
    { false: [BLIND, DETACHED, P] },
  ),
  withCell(
    "a curried flat_map of an older program",
    `def await(io): k -> io.flat_map(k)\n${handler("n <- c.read().await()", "c.write(add(n, p))")}`,
    { false: [BLIND, DETACHED, P] },
  ),
  withCell(
    "a field set on what was read",
    `struct S(a, b)\n${handler("s <- c.read().flat_map()", "c.write(S { a: p, ..s })")}`,
    { fails: [BLIND, DETACHED] },
  ),
  withCell("a read that is hidden", handler("n <- c.read().flat_map()", "n = p", "c.write(n)"), {
    holds: [BLIND, DETACHED],
  }),
  withCell(
    "a read in a guard",
    handler("n <- c.read().flat_map()", "match p:", "  case _ if eq_Int(n, 0): c.write(p)", "  case _: pure(())"),
    { fails: [BLIND, DETACHED] },
  ),
  withCell("a read after the write", handler("_ <- c.write(p).flat_map()", "c.read()"), {
    holds: [BLIND],
    fails: [DETACHED],
  }),
  withCell(
    "work that is named before the read",
    handler("w = c.write(p)", "n <- c.read().flat_map()", "w if eq_Int(n, 0) else pure(())"),
    { false: [BLIND, DETACHED] },
  ),
  withCell(
    "work in a list",
    handler(
      "n <- c.read().flat_map()",
      "[c.write(i) for i in range(n)].foldl_List(pure(()), (a, b) -> a.flat_map(_ -> b))",
    ),
    { false: [BLIND, DETACHED] },
  ),
  withCell(
    "work that an external runs",
    `external def run(io: IO[a]) -> IO[a]\n${handler("n <- run(c.read()).flat_map()", "c.write(n)")}`,
    { false: [BLIND, DETACHED] },
  ),
]);

test("what Bosatsu's own tools run is not dead", () => {
  const source = "struct Main(run)\nstruct ProgTest(test_fn)\nstruct Other(run)";
  const standings = examineBosatsu({ a: `package Bosatsu/Prog\n${source}`, b: `package Mine\n${source}` }).map(
    (facts) =>
      ["Main run", "ProgTest test_fn", "Other run"].map((field) => standingOf(sitesOf(facts, `dead-field ${field}`))),
  );
  expect(standings).toEqual([
    ["unknown", "unknown", "holds"],
    ["holds", "holds", "holds"],
  ]);
});
