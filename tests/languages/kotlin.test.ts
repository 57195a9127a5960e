import { expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";
import { describeSample, sampleProject } from "../support/samples.ts";

const FILE = "a.kt";
const inBody = (code: string) => `fun f() {\n${code}\n}\n`;

test("the sample's symbols, signatures and docs", async () => {
  expect(await describeSample("kotlin")).toMatchInlineSnapshot(`
    [
      "class Line | data class Line(val name: String, val cents: Long, val count: Int = 1)",
      "class Cart | class Cart private constructor(private val lines: MutableList<Line>) : Priced() | The lines that a customer means to buy.",
      "method Cart.isEmpty | val isEmpty: Boolean",
      "method Cart.constructor | constructor() : this(mutableListOf())",
      "method Cart.add | fun add(line: Line)",
      "method Cart.total | override fun total(): Long",
      "constant Cart.MAX_LINES | const val MAX_LINES = 0x40",
      "method Cart.of | fun of(vararg lines: Line): Cart",
      "method Cart.describe | fun Cart.describe(owner: String?): String",
      "constant TAX_PERCENT | const val TAX_PERCENT = 20",
      "type Cents | typealias Cents = Long",
      "function withTax | fun withTax(net: Cents, percent: Int = TAX_PERCENT): Cents | Adds tax to a net price.",
      "interface Discount | fun interface Discount",
      "method Discount.off | fun off(total: Cents): Cents",
      "enum Currency | enum class Currency(val sign: Char)",
      "class Priced | abstract class Priced",
      "method Priced.total | abstract fun total(): Cents",
    ]
  `);
});

test("the sample's edges", async () => {
  expect(await edgesOf(sampleProject("kotlin"))).toMatchInlineSnapshot(`
    [
      "shop/cart/Cart.kt imports shop/price/Pricing.kt",
      "shop/cart/Cart.kt#Cart inherits shop/price/Pricing.kt#Priced (guess)",
      "shop/cart/Cart.kt#Cart uses shop/cart/Cart.kt#Line",
      "shop/cart/Cart.kt#Cart.add uses shop/cart/Cart.kt#Cart.MAX_LINES",
      "shop/cart/Cart.kt#Cart.add uses shop/cart/Cart.kt#Line",
      "shop/cart/Cart.kt#Cart.describe calls shop/cart/Cart.kt#Cart.total",
      "shop/cart/Cart.kt#Cart.describe uses shop/cart/Cart.kt#Cart",
      "shop/cart/Cart.kt#Cart.of calls shop/cart/Cart.kt#Cart",
      "shop/cart/Cart.kt#Cart.of uses shop/cart/Cart.kt#Cart.add",
      "shop/cart/Cart.kt#Cart.of uses shop/cart/Cart.kt#Line",
      "shop/cart/Cart.kt#Cart.total calls shop/price/Pricing.kt#withTax (guess)",
      "shop/price/Pricing.kt#Discount.off uses shop/price/Pricing.kt#Cents",
      "shop/price/Pricing.kt#Priced.total uses shop/price/Pricing.kt#Cents",
      "shop/price/Pricing.kt#withTax uses shop/price/Pricing.kt#Cents",
      "shop/price/Pricing.kt#withTax uses shop/price/Pricing.kt#TAX_PERCENT",
    ]
  `);
});

test.each([
  ['@Deprecated("x")\npublic annotation class A\n', ["class A"]],
  ["class A\n  private constructor(a: Int)\n", ["class A"]],
  ["fun <T> T.f() = 1\nval Cart.size: Int get() = 1\n", ["function f", "method Cart.size"]],
  ["class A {\n  fun `adds two`() {}\n}\n", ["class A", "method A.adds_two"]],
  ["data object A\n@JvmInline value class B(val a: Int)\nsealed interface C\n", ["class A", "class B", "interface C"]],
])("declarations in %j", async (source, outline) => {
  expect((await factsOf(FILE, source)).errorLines).toEqual([]);
  expect(await outlineOf(FILE, source)).toEqual(outline);
});

test.each(["fun f( {", "class A {"])("a syntax error in %j", async (source) => {
  expect((await factsOf(FILE, source)).errorLines).not.toEqual([]);
});

test("the order of imports is not part of a file's fingerprint", async () => {
  const before = await factsOf(FILE, "import a.B\nimport a.A\n");
  expect((await factsOf(FILE, "import a.A\nimport a.B\n")).hash).toBe(before.hash);
});

sameMeaning(FILE, {
  "wrapping and trailing commas": [inBody("g(a, b)"), inBody("g(\n a, // first\n b,\n)")],
  semicolons: [inBody("a(); b();"), inBody("a()\nb()")],
  "optional braces": [inBody("if (a) b() else c()"), inBody("if (a) {\n b()\n} else {\n c()\n}")],
  "idle parentheses": [inBody("val a = (b + (c))"), inBody("val a = b + c")],
  "template braces": [inBody('g("${a} b")'), inBody('g("$a b")')],
  "empty arguments before a lambda": [inBody("g() { it }"), inBody("g { it }")],
  numbers: [inBody("g(0xff, 1000L)"), inBody("g(0xFF, 1_000L)")],
  "trimmed indentation": [
    inBody('g("""\n  a\n   b\n""".trimIndent())'),
    inBody('g("""\n    a\n     b\n    """.trimIndent())'),
  ],
  "a break inside brackets": [inBody("g(a - b)"), inBody("g(a\n - b)")],
  "a comma after conditions": [inBody("when (a) {\n1, 2 -> b\n}"), inBody("when (a) {\n1,\n2,\n-> b\n}")],
  "modifier order": ["open public class A", "public open class A {}"],
  "expression body": ["fun f(): Int { return 1 }", "fun f(): Int = 1"],
  Unit: ["fun f(): Unit { g() }", "fun f() { g() }"],
  "an accessor's line": ["val a: Int get() = 1\n", "val a: Int\n  get() = 1\n"],
  "an annotation's line": ["@A(1) fun f() {}\n", "@A(1)\nfun f() {}\n"],
});

differentMeaning(FILE, {
  grouping: [inBody("g((a + b) * c)"), inBody("g(a + b * c)")],
  "negation's reach": [inBody("g(!(a && b))"), inBody("g(!a && b)")],
  "a break before minus": [inBody("val x = a - b"), inBody("val x = a\n- b")],
  "a break before brackets": [inBody("val x = a(b)"), inBody("val x = a\n(b)")],
  "a break after return": [inBody("return a"), inBody("return\na")],
  "an empty loop": [inBody("while (a) b()"), inBody("while (a);\nb()")],
  "a space in a string": [inBody('g("$a $b")'), inBody('g("$a  $b")')],
  "a space as a character": [inBody("g(' ')"), inBody("g('\t')")],
  "a raw string's indentation": [inBody('g("""\n a""")'), inBody('g("""\n  a""")')],
  "a template's end": [inBody('g("${a}b")'), inBody('g("$ab")')],
  "an open range": [inBody("g(0..<n)"), inBody("g(0..n)")],
  nullability: [inBody("val a: B? = c"), inBody("val a: B = c")],
  "hidden type arguments": [inBody("g(A<B>::c)"), inBody("g(A<D>::c)")],
  "annotation class": ["annotation class A", "class A"],
  "fun interface": ["fun interface A { fun f() }\n", "interface A { fun f() }\n"],
  "an annotation": ["@A(1)\nfun f() {}\n", "@A(2)\nfun f() {}\n"],
  "a getter": ["val a: Int\n  get() = 1\n", "val a: Int\n  get() = 2\n"],
  "the receiver": ["fun List<A>.f() = 1", "fun List<B>.f() = 1"],
});
