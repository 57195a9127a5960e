import { type Case, testCases } from "./cases.ts";

const [DETACHED, BLIND, P] = ["detached-read f", "blind-write f", "unused-param f p"];
let cells = 0;
const io = (name: string, code: string, expected: Case[2]): Case => [
  name,
  `stock = named_cell("stock${++cells}", 0)
other = named_cell("other${cells}", 0)
current = stock.flat_map(c -> c.read())
def put(c, v): c.write(v)
def then(a, b): a.flat_map(_ -> b)
def bind(a, k): a.flat_map(k)

${code}`,
  expected,
];
const steps = (...lines: string[]) => `def f(p: Int):\n  c <- stock.flat_map()\n  ${lines.join("\n  ")}`;

testCases("bosatsu", [
  io("a read through a helper, dropped", steps("_ <- current.flat_map()", "pure(p)"), {
    holds: [DETACHED],
    fails: ["detached-read current", P],
  }),
  io("a read that a helper drops", steps("then(c.read(), pure(1))"), { holds: [DETACHED, P] }),
  io("a read that a helper passes on", steps("bind(c.read(), n -> pure(add(n, p)))"), { fails: [DETACHED, P] }),
  io("an update through helpers", steps("n <- current.flat_map()", "put(c, add(n, p))"), {
    fails: [DETACHED, BLIND, P],
    false: ["blind-write put"],
  }),
  io("an update through a helper's bind", steps("bind(c.read(), n -> c.write(add(n, 1)))"), {
    false: [BLIND, DETACHED],
  }),
  io("a write through a helper", steps("put(c, p)"), { holds: [BLIND] }),
  io(
    "a write decided by a read",
    steps("n <- c.read().flat_map()", "match cmp_Int(n, 0):", "  case GT: c.write(0)", "  case _: pure(())"),
    { fails: [BLIND, DETACHED] },
  ),
  io("a write decided by an argument", steps("match cmp_Int(p, 0):", "  case GT: c.write(0)", "  case _: pure(())"), {
    holds: [BLIND],
    fails: [P],
  }),
  io("a write from another cell", steps("d <- other.flat_map()", "n <- d.read().flat_map()", "c.write(n)"), {
    holds: [BLIND],
    fails: [DETACHED],
  }),
  io("one cell, named twice", steps("d <- stock.flat_map()", "n <- d.read().flat_map()", "c.write(n)"), {
    fails: [BLIND],
  }),
  io("work that is never run", steps("_ = c.write(p)", "pure(1)"), { holds: [P] }),
  io("a cell as a parameter", "def f(c):\n  n <- c.read().flat_map()\n  c.write(add(n, 1))", {
    fails: [BLIND, DETACHED],
  }),
  [
    "closures, folds and recursion",
    `def apply(g, x): g(x)
def drop(g, x):
  _ = g(x)
  1
def f(p: Int, xs: List[Int]): xs.foldl_List(0, (t, x) -> add(t, x))
def g(p: Int, xs: List[Int]): xs.map_List(x -> add(x, p))
def h(p: Int): apply(_ -> 3, p)
def count(xs: List[Int], p: Int) -> Int:
  recur xs:
    case []: 0
    case [_, *rest]: add(count(rest, p), 1)
def second(p: Int, q: Int):
  (_, b) = (p, q)
  b`,
    {
      holds: [
        P,
        "unused-param h p",
        "unused-param count p",
        "unused-param drop x",
        "unused-param second p",
        "reaches apply x",
        "reaches g p",
        "literal-result drop",
      ],
      fails: ["unused-param f xs", "unused-param count xs", "literal-result count", "literal-result g"],
    },
  ],
  [
    "constructors as literals, and matches",
    `enum Shape: Dot, Line(length: Int, colour: Int)
def f(s: Shape):
  match s:
    case Dot: None
    case Line(n, _): None
def g(s: Shape):
  match s:
    case Dot: Some(0)
    case Line(n, _): Some(n)
def h(s: Shape):
  match s:
    case Dot: Some(1)
    case _: None`,
    {
      holds: ["literal-result f", "identical-branches f", "unused-param f s", "dead-field Line colour"],
      fails: [
        "literal-result g",
        "identical-branches g",
        "literal-result h",
        "identical-branches h",
        "dead-field Line length",
      ],
    },
  ],
  [
    "a field of one name in two variants",
    "enum E: A(x: Int), B(x: Int)\ndef f(v: E):\n  match v:\n    case A(x): x\n    case B(x): x",
    { fails: ["identical-branches f"] },
  ],
  [
    "what is served, at any depth",
    `struct Item(sku: Int)
struct Page(items: List[Item], size: Int)
struct Ask(size: Int, token: Int)
struct Note(text: String)
def wrap(x): pure(x)
def page(n: Int): Page([Item(1)], n)
def handle(ask: Ask):
  Ask(size, _) = ask
  _ <- wrap(Note("x")).flat_map()
  wrap(page(size))
routes = [serve("/", handle)]`,
    {
      holds: ["boundary-field Item sku", "boundary-field Page size", "dead-field Ask token"],
      fails: ["dead-field Item sku", "boundary-field Ask token"],
      true: ["dead-field Note text"],
      false: ["boundary-field Note text"],
    },
  ],
]);
