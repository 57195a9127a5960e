import { expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";
import { describeSample, sampleProject } from "../support/samples.ts";

const FILE = "a.scala";
const inBody = (code: string) => `def f() = {\n${code}\n}\n`;

test("the sample's symbols, signatures and docs", async () => {
  expect(await describeSample("scala")).toMatchInlineSnapshot(`
    [
      "class Line | final case class Line(name: String, cents: Long, count: Int = 1)",
      "enum Size | enum Size",
      "class Cart | class Cart(lines: List[Line]) extends Priced | The lines that a customer means to buy.",
      "method Cart.add | def add(line: Line): Cart",
      "method Cart.total | override def total: Long",
      "constant Cart.MaxLines | val MaxLines = 0x40",
      "method Cart.of | def of(lines: Line*): Cart",
      "constant byTotal | given byTotal: Ordering[Cart]",
      "method Cart.size | def size: Size",
      "function describe | def describe(cart: Cart): String",
      "class Pricing | object Pricing",
      "constant Pricing.TaxPercent | val TaxPercent: Int = 20",
      "type Pricing.Cents | type Cents = Long",
      "method Pricing.withTax | def withTax(net: Cents, percent: Int = TaxPercent): Cents | Adds tax to a net price.",
      "trait Priced | trait Priced",
      "method Priced.total | def total: Long",
    ]
  `);
});

test("the sample's edges", async () => {
  expect(await edgesOf(sampleProject("scala"))).toMatchInlineSnapshot(`
    [
      "shop/cart/Cart.scala imports shop/price/Pricing.scala",
      "shop/cart/Cart.scala uses shop/cart/Cart.scala#Cart",
      "shop/cart/Cart.scala#Cart inherits shop/price/Pricing.scala#Priced (guess)",
      "shop/cart/Cart.scala#Cart uses shop/cart/Cart.scala#Line",
      "shop/cart/Cart.scala#Cart.add calls shop/cart/Cart.scala#Cart",
      "shop/cart/Cart.scala#Cart.add uses shop/cart/Cart.scala#Cart.MaxLines",
      "shop/cart/Cart.scala#Cart.add uses shop/cart/Cart.scala#Line",
      "shop/cart/Cart.scala#Cart.of calls shop/cart/Cart.scala#Cart",
      "shop/cart/Cart.scala#Cart.of calls shop/cart/Cart.scala#Cart.add (guess)",
      "shop/cart/Cart.scala#Cart.of uses shop/cart/Cart.scala#Line",
      "shop/cart/Cart.scala#Cart.size uses shop/cart/Cart.scala#Cart",
      "shop/cart/Cart.scala#Cart.size uses shop/cart/Cart.scala#Cart.total",
      "shop/cart/Cart.scala#Cart.size uses shop/cart/Cart.scala#Size",
      "shop/cart/Cart.scala#Cart.total calls shop/price/Pricing.scala#Pricing.withTax (guess)",
      "shop/cart/Cart.scala#Cart.total uses shop/price/Pricing.scala#Pricing (guess)",
      "shop/cart/Cart.scala#byTotal uses shop/cart/Cart.scala#Cart",
      "shop/cart/Cart.scala#describe uses shop/cart/Cart.scala#Cart",
      "shop/cart/Cart.scala#describe uses shop/cart/Cart.scala#Cart.total",
      "shop/price/Pricing.scala#Pricing.withTax uses shop/price/Pricing.scala#Pricing.Cents",
      "shop/price/Pricing.scala#Pricing.withTax uses shop/price/Pricing.scala#Pricing.TaxPercent",
    ]
  `);
});

test.each([
  ["class A { def f = 1 }\nobject A { def g = 2 }\n", ["class A", "method A.f", "method A.g"]],
  ["private enum A:\n  case B\n", ["enum A"]],
  ["given Ord[Int] with\n  def c = 1\n", ["constant given_Ord_Int", "method given_Ord_Int.c"]],
  ["package a.b\npackage c { class D }\n", ["class c.D"]],
])("declarations in %j", async (source, outline) => {
  expect((await factsOf(FILE, source)).errorLines).toEqual([]);
  expect(await outlineOf(FILE, source)).toEqual(outline);
});

test.each(["def f( = {", "object A {"])("a syntax error in %j", async (source) => {
  expect((await factsOf(FILE, source)).errorLines).not.toEqual([]);
});

test("the order of imports is not part of a file's fingerprint", async () => {
  const before = await factsOf(FILE, "import a.{C, B => D}\nimport a._\n");
  expect((await factsOf(FILE, "import a.*\nimport a.B as D\nimport a.C\n")).hash).toBe(before.hash);
});

test("an import opens an object of the same file", async () => {
  const source = "object A { def f() = 1 }\nobject B {\n  import A._\n  def g() = f() + h()\n}\n";
  expect(await edgesOf({ [FILE]: source })).toContain("a.scala#B.g calls a.scala#A.f");
});

sameMeaning(FILE, {
  "wrapping and trailing commas": [inBody("g(a, b)"), inBody("g(\n a, // first\n b,\n)")],
  semicolons: [inBody("a(); b();"), inBody("a()\nb()")],
  "optional braces": [inBody("if (a) b else c"), inBody("if (a) { b } else { c }")],
  "new control syntax": [inBody("if (a) b else c"), inBody("if a then b else c")],
  "a function argument": [inBody("xs.map(x => x + 1)"), inBody("xs.map { (x) => x + 1 }")],
  for: [inBody("for (a <- b; if a > 1) yield a"), inBody("for {\n  a <- b\n  if a > 1\n} yield a")],
  "a leading operator": [inBody("val x = a && b"), inBody("val x = a // why\n  && b")],
  splices: [inBody("g(xs: _*)"), inBody("g(xs*)")],
  "interpolation braces": [inBody('s"${a} b"'), inBody('s"$a b"')],
  margins: [inBody('"""a\n  |b""".stripMargin'), inBody('"""a\n     |b""".stripMargin')],
  numbers: [inBody("g(0xff, 1l)"), inBody("g(0xFF, 1L)")],
  "indentation syntax": [
    "object A {\n  def f = {\n    a\n    b\n  }\n}\n",
    "object A:\n  def f =\n    a\n    b\n  end f\nend A\n",
  ],
  "catch on one line": [
    "def f =\n  try a\n  catch case e: E => b\n",
    "def f =\n  try a\n  catch\n    case e: E => b\n",
  ],
  "modifier order": ["final private class A\n", "private final class A {}\n"],
});

differentMeaning(FILE, {
  grouping: [inBody("(a + b) * c"), inBody("a + b * c")],
  "grouping by braces": [inBody("c * { a + b }"), inBody("c * a + b")],
  "a tuple argument": [inBody("g((a, b))"), inBody("g(a, b)")],
  "a tuple operand": [inBody("xs += ((a, b))"), inBody("xs += (a, b)")],
  "an assignment is no named argument": [inBody("g { a = 1 }"), inBody("g(a = 1)")],
  "a placeholder's reach": [inBody("g((_.a).b)"), inBody("g(_.a.b)")],
  "empty arguments": [inBody("a.b()"), inBody("a.b")],
  "a space in a string": [inBody('s"$a $b"'), inBody('s"$a  $b"')],
  "the interpolator": [inBody('s"$a"'), inBody('"$a"')],
  "an anonymous subclass": [inBody("new A {}"), inBody("new A")],
  yield: [inBody("for (a <- b) yield a"), inBody("for (a <- b) a")],
  indentation: ["def f =\n  if a then\n    b\n    c\n", "def f =\n  if a then\n    b\n  c\n"],
  "an extension's receiver": ["extension (a: List[A])\n  def f = 1\n", "extension (a: List[B])\n  def f = 1\n"],
  "an enum's access": ["private enum A:\n  case B\n", "enum A:\n  case B\n"],
});
