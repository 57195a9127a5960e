import { describe, expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";

const inFunction = (body: string): string => `def f():\n${body.replace(/^/gm, "    ")}\n`;
const bodies = (before: string, after: string): [string, string] => [inFunction(before), inFunction(after)];
const cases = (before: string, after: string) =>
  bodies(`match a:\n  case ${before}: pass`, `match a:\n  case ${after}: pass`);
const handlers = (before: string, after: string) =>
  bodies(`try: a\nexcept${before}: pass`, `try: a\nexcept${after}: pass`);

describe("symbols", () => {
  test("outline", async () => {
    const source = `MAX, low = 1, 2
type Id = int
class Color(Enum):
    RED = 1
class Cart:
    class Line: pass
    @property
    def size(self): pass
    @size.setter
    def size(self, n):
        def local(): pass
try:
    async def load(): pass
except ImportError:
    load = None
type(low).name = 1
`;
    expect(await outlineOf("a.py", source)).toEqual([
      "constant MAX",
      "variable low",
      "type Id",
      "enum Color",
      "constant Color.RED",
      "class Cart",
      "class Cart.Line",
      "method Cart.size",
      "function load",
    ]);
  });

  test("signature and doc", async () => {
    const { symbols } = await factsOf("a.py", '@cache\ndef half(\n    n: int,\n) -> int:\n    """Halves."""\n');
    expect(symbols[0]).toMatchObject({ signature: "def half(n: int) -> int", doc: "Halves.", spans: [[1, 5]] });
  });

  test.each([
    "def f[T = int, *U = *tuple[int]](): pass",
    'a = t"{b}"',
    "try: a\nexcept A, b.B, C: pass",
    "match['a'] = 1",
    "def f():\n    a = (b and\n  c.\nd)\n    return a",
  ])("accepts %s", async (source) => {
    expect((await factsOf("a.py", `${source}\n`)).errorLines).toEqual([]);
  });

  test.each(["def f():\npass", "def f():\n    a\n      b", "def f(:\n    a"])("refuses %s", async (source) => {
    expect((await factsOf("a.py", `${source}\n`)).errorLines).not.toEqual([]);
  });
});

describe("fingerprints", () => {
  sameMeaning("a.py", {
    "quotes and escapes": bodies("g('it\\'s', U'\\xAB')", 'g("it\'s", "\\xab")'),
    "joined strings": bodies("g('a' f'{b}' 'c')", 'g(f"a{b}c")'),
    "f-string expressions": bodies("f'{a+b}'", 'f"{a + b}"'),
    numbers: bodies("g(0XFF, 1E+5, .5, 5.)", "g(0xFF, 1e5, 0.5, 5.0)"),
    "commas and parentheses": bodies("return (g((a), b,), c)", "return g(a, b), c"),
    "semicolons and continuations": bodies("a = 1; b = \\\n  2", "a = 1\nb = 2"),
    "with items": bodies("with (a as b, c as d,): pass", "with a as b, c as d: pass"),
    "an edited docstring": bodies('"""One."""\nreturn 1', "'''Two,\n\n  longer.'''\nreturn 1"),
    "an added docstring": ["class A:\n  x = 1\n", 'class A():\n  "Doc."\n  x = 1\n'],
    "wrapped annotation": bodies("a: dict[A, B] | c.D | None = 1", "a: (\n  dict[A, B]\n  | c.D\n  | None\n) = 1"),
    "wrapped type parameters": ["type A[T] = T\n", "type A[\n  T,\n] = T\n"],
    "case tuple": cases("b, c", "(b, c)"),
    "exceptions without parentheses": handlers(" (A, B, C)", " A, B, C"),
    "exception groups without parentheses": handlers("* (A, B)", "* A, B"),
  });

  differentMeaning("a.py", {
    indentation: bodies("if a:\n  b\n  c", "if a:\n  b\nc"),
    precedence: bodies("(a + b) * c", "a + b * c"),
    "grouping of a union": bodies("a | (b | c)", "a | b | c"),
    "one-tuple": bodies("return (a,)", "return (a)"),
    "one-tuple index": bodies("a[1,]", "a[1]"),
    "one-tuple in an annotation": bodies("a: B[c,]", "a: B[c]"),
    "one-tuple case": cases("b,", "b"),
    "asserted tuple": bodies("assert (a, b)", "assert a, b"),
    "union of exceptions": handlers(" A | B", " A, B"),
    "raw string": bodies("g(r'\\n')", "g('\\n')"),
    bytes: bodies("g(b'a')", "g('a')"),
    template: bodies("g(t'{a}')", "g(f'{a}')"),
    "space in a format": bodies("f'{a: }'", "f'{a:}'"),
    "space in a self-describing field": bodies("f'{a = }'", "f'{a=}'"),
    "a first string that runs code": bodies("f'{a()}'", "f'{b()}'"),
    "bound or default": ["def f[T: int](): pass\n", "def f[T = int](): pass\n"],
    decorator: ["@a\ndef f(): pass\n", "@b\ndef f(): pass\n"],
    "enclosing condition": ["if a:\n  X = 1\n", "if b:\n  X = 1\n"],
  });
});

describe("edges", () => {
  test.each([
    ["from .util import helper", "helper()"],
    ["from . import util as u", "u.helper()"],
    ["import shop.util", "shop.util.helper()"],
    ["from shop import assist", "assist()"],
    ["from shop.util import *", "f'{helper()}'"],
    ["", "from .util import helper; helper()"],
  ])("%s: %s", async (header, body) => {
    const edges = await edgesOf({
      "src/shop/__init__.py": "from .util import helper as assist\n",
      "src/shop/util.py": "def helper(): pass\n",
      "src/shop/cart.py": `${header}\n${inFunction(body)}`,
    });
    expect(edges).toContain("src/shop/cart.py#f calls src/shop/util.py#helper");
  });

  test("methods, fields, patterns and locals", async () => {
    const edges = await edgesOf({
      "a.py": `def total(): pass
class Repo:
    FULL = 1
    def save(self): pass
class Base:
    def log(self): pass
class Cart(Base):
    def __init__(self, repo: Repo): self.repo = repo
    def add(self, total):
        self.repo.save(total=total)
        match super().log():
            case Repo.FULL: pass
`,
    });
    expect(edges).toEqual([
      "a.py#Cart inherits a.py#Base",
      "a.py#Cart.__init__ uses a.py#Repo",
      "a.py#Cart.add calls a.py#Base.log",
      "a.py#Cart.add calls a.py#Repo.save",
      "a.py#Cart.add uses a.py#Repo",
      "a.py#Cart.add uses a.py#Repo.FULL",
    ]);
  });
});
