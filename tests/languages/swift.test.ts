import { expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";
import { describeSample, sampleProject } from "../support/samples.ts";

const FILE = "a.swift";
const inBody = (code: string) => `func f() {\n${code}\n}\n`;

test("the sample's symbols, signatures and docs", async () => {
  expect(await describeSample("swift")).toMatchInlineSnapshot(`
    [
      "struct Line | struct Line",
      "enum CartError | enum CartError: Error",
      "class Cart | final class Cart: Priced | The lines that a customer means to buy.",
      "constant Cart.maxLines | static let maxLines = 0x40",
      "method Cart.isEmpty | var isEmpty: Bool",
      "method Cart.init | init(lines: [Line])",
      "method Cart.add | func add(_ line: Line) throws -> Int",
      "method Cart.total | func total() -> Int",
      "method Cart.describe | func describe(owner: String?) -> String",
      "constant taxPercent | public let taxPercent = 20",
      "type Cents | public typealias Cents = Int",
      "function withTax | public func withTax(_ net: Cents, percent: Int = taxPercent) -> Cents | Adds tax to a net price.",
      "interface Priced | public protocol Priced",
      "method Priced.total | func total() -> Cents",
    ]
  `);
});

test("the sample's edges", async () => {
  expect(await edgesOf(sampleProject("swift"))).toMatchInlineSnapshot(`
    [
      "Sources/Cart/Cart.swift imports Sources/Price/Price.swift",
      "Sources/Cart/Cart.swift#Cart calls Sources/Cart/Cart.swift#Cart.total",
      "Sources/Cart/Cart.swift#Cart calls Sources/Price/Price.swift#withTax (guess)",
      "Sources/Cart/Cart.swift#Cart inherits Sources/Price/Price.swift#Priced (guess)",
      "Sources/Cart/Cart.swift#Cart uses Sources/Cart/Cart.swift#Cart.maxLines",
      "Sources/Cart/Cart.swift#Cart uses Sources/Cart/Cart.swift#CartError",
      "Sources/Cart/Cart.swift#Cart uses Sources/Cart/Cart.swift#Line",
      "Sources/Cart/Cart.swift#Cart.add uses Sources/Cart/Cart.swift#Cart",
      "Sources/Cart/Cart.swift#Cart.add uses Sources/Cart/Cart.swift#Cart.maxLines",
      "Sources/Cart/Cart.swift#Cart.add uses Sources/Cart/Cart.swift#CartError",
      "Sources/Cart/Cart.swift#Cart.add uses Sources/Cart/Cart.swift#Line",
      "Sources/Cart/Cart.swift#Cart.describe calls Sources/Cart/Cart.swift#Cart.total",
      "Sources/Cart/Cart.swift#Cart.init uses Sources/Cart/Cart.swift#Line",
      "Sources/Cart/Cart.swift#Cart.total calls Sources/Price/Price.swift#withTax (guess)",
      "Sources/Price/Price.swift#Priced.total uses Sources/Price/Price.swift#Cents",
      "Sources/Price/Price.swift#withTax uses Sources/Price/Price.swift#Cents",
      "Sources/Price/Price.swift#withTax uses Sources/Price/Price.swift#taxPercent",
    ]
  `);
});

test.each([
  ["extension Array { func f() {} }\n", ["method Array.f"]],
  ["struct A {}\nextension A: P { init() {} }\n", ["struct A", "method A.init"]],
  ["class A {\n  /** A. */\n  #if os(iOS)\n  func f() {}\n  #endif\n}\n", ["class A", "method A.f"]],
  ["let a = b as? Int ?? 0\nfunc f() { return () }\n", ["constant a", "function f"]],
])("declarations in %j", async (source, outline) => {
  expect((await factsOf(FILE, source)).errorLines).toEqual([]);
  expect(await outlineOf(FILE, source)).toEqual(outline);
});

test.each(["func f( {", "class A {"])("a syntax error in %j", async (source) => {
  expect((await factsOf(FILE, source)).errorLines).not.toEqual([]);
});

test("the order of imports is not part of a file's fingerprint", async () => {
  const before = await factsOf(FILE, "import B\nimport A\n");
  expect((await factsOf(FILE, "import A\nimport B\n")).hash).toBe(before.hash);
});

sameMeaning(FILE, {
  "wrapping and trailing commas": [inBody("g([a, b])"), inBody("g([\n a, // first\n b,\n])")],
  semicolons: [inBody("a(); b();"), inBody("a()\nb()")],
  "parentheses around a condition": [inBody("if (a > 1) { b() }"), inBody("if a > 1\n{\n b()\n}")],
  "an implicit return": [inBody("xs.map { return $0 }"), inBody("xs.map { $0 }")],
  "an idle self": [inBody("g(1 + self.a)"), inBody("g(1 + a)")],
  numbers: [inBody("g(0xff, 1000)"), inBody("g(0xFF, 1_000)")],
  "a multi-line string's indentation": [inBody('g("""\n  a\n   b\n  """)'), inBody('g("""\n    a\n     b\n    """)')],
  "spaces in an interpolation": [inBody('g("\\( a+b )")'), inBody('g("\\(a + b)")')],
  Void: ["func f() -> Void {}", "internal func f() {}"],
  "a lone getter": ["var a: Int { get { return 1 } }", "var a: Int { 1 }"],
  "an extension's access": ["public extension A { func f() {} }", "extension A { public func f() {} }"],
  "modifier order": ["final public class A {}", "public final class A {}"],
});

differentMeaning(FILE, {
  grouping: [inBody("g(a && (b || c))"), inBody("g(a && b || c)")],
  "grouping before a call": [inBody("x = (a + g(1)) * 2"), inBody("x = a + g(1) * 2")],
  "a tuple argument": [inBody("g((a, b))"), inBody("g(a, b)")],
  "optional chaining's reach": [inBody("g((a?.b).c)"), inBody("g(a?.b.c)")],
  "a self that a local needs": [inBody("let a = 1\ng(self.a)"), inBody("let a = 1\ng(a)")],
  "an early return": [inBody("if a { return b() }\nc()"), inBody("if a { b() }\nc()")],
  "a space in a string": [inBody('g("\\(a) \\(b)")'), inBody('g("\\(a)  \\(b)")')],
  "indentation past the closing quotes": [inBody('g("""\n  a\n  """)'), inBody('g("""\n   a\n  """)')],
  "a break before brackets": [inBody("let x = a(b)"), inBody("let x = a\n(b)")],
  "a rewritten operator": [inBody("g(a as? B ?? c)"), inBody("g(a as? B || c)")],
  "a directive's place": [inBody("#if A\na()\n#endif\nb()"), inBody("#if A\na()\nb()\n#endif")],
  "a condition": ["#if A\nfunc f() {}\n#endif\n", "#if B\nfunc f() {}\n#endif\n"],
  "the other branch": ["#if A\nfunc f() {}\n#endif\n", "#if A\n#else\nfunc f() {}\n#endif\n"],
  "an extension's constraint": ["extension A where T: B { func f() {} }", "extension A where T: C { func f() {} }"],
  "an extension's access": ["public extension A { func f() {} }", "extension A { func f() {} }"],
  "a result builder": ["func f(@A _ b: () -> C) {}", "func f(_ b: () -> C) {}"],
});
