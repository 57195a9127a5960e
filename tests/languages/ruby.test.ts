import { expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";
import { describeSample, sampleProject } from "../support/samples.ts";

const FILE = "a.rb";
const inBody = (code: string) => `def f\n${code}\nend\n`;

test("the sample's symbols, signatures and docs", async () => {
  expect(await describeSample("ruby")).toMatchInlineSnapshot(`
    [
      "module Shop | module Shop",
      "class Shop.Line | Line = Struct.new(:name, :cents, :count)",
      "class Shop.Cart | class Cart < Priced | The lines that a customer means to buy.",
      "constant Shop.Cart.MAX_LINES | MAX_LINES = 1_000",
      "constant Shop.Cart.SIZES | SIZES = %i[empty small large].freeze",
      "constant Shop.Cart.HELP | HELP = <<~TEXT",
      "method Shop.Cart.of | def self.of(*lines)",
      "method Shop.Cart.initialize | def initialize",
      "method Shop.Cart.add | def add(line)",
      "method Shop.Cart.total | def total",
      "method Shop.Cart.full? | def full?",
      "constant TAX_PERCENT | TAX_PERCENT = 20",
      "function with_tax | def with_tax(net, percent: TAX_PERCENT) | Adds tax to a net price.",
      "class Priced | class Priced",
      "method Priced.<=> | def <=>(other)",
    ]
  `);
});

test("the sample's edges", async () => {
  expect(await edgesOf(sampleProject("ruby"))).toMatchInlineSnapshot(`
    [
      "lib/cart.rb imports lib/pricing.rb",
      "lib/cart.rb#Shop.Cart inherits lib/pricing.rb#Priced (guess)",
      "lib/cart.rb#Shop.Cart uses lib/cart.rb#Shop.Cart.MAX_LINES",
      "lib/cart.rb#Shop.Cart.HELP uses lib/cart.rb#Shop.Cart.MAX_LINES",
      "lib/cart.rb#Shop.Cart.add calls lib/cart.rb#Shop.Cart.full?",
      "lib/cart.rb#Shop.Cart.full? uses lib/cart.rb#Shop.Cart.MAX_LINES",
      "lib/cart.rb#Shop.Cart.of calls lib/cart.rb#Shop.Cart",
      "lib/cart.rb#Shop.Cart.of calls lib/cart.rb#Shop.Cart.add (guess)",
      "lib/cart.rb#Shop.Cart.total calls lib/pricing.rb#with_tax (guess)",
      "lib/pricing.rb#Priced.<=> calls lib/cart.rb#Shop.Cart.total (guess)",
      "lib/pricing.rb#with_tax uses lib/pricing.rb#TAX_PERCENT",
    ]
  `);
});

test.each([
  [
    "class A::B\n  class << self\n    def f; end\n  end\n  private def g=(v) end\nend\n",
    ["class A.B", "method A.B.f", "method A.B.g="],
  ],
  ["A = Struct.new(:a) do\n  def f; end\nend\n", ["class A", "method A.f"]],
  ["module A\n  class_methods do\n    def f; end\n  end\nend\n", ["module A", "method A.f"]],
])("declarations in %j", async (source, outline) => {
  expect((await factsOf(FILE, source)).errorLines).toEqual([]);
  expect(await outlineOf(FILE, source)).toEqual(outline);
});

test.each(["def f(", "class A"])("a syntax error in %j", async (source) => {
  expect((await factsOf(FILE, source)).errorLines).not.toEqual([]);
});

sameMeaning(FILE, {
  quotes: [inBody("g 'it\\'s', %q(a)"), inBody('g("it\'s", "a")')],
  "joined strings": [inBody("g('a' \\\n 'b')"), inBody('g("ab")')],
  "hash syntax": [inBody("g(:a => 1, 'b': 2)"), inBody("g(a: 1, b: 2,)")],
  blocks: [inBody("xs.each { |x| a; b }"), inBody("xs.each do |x|\n a\n b\nend")],
  modifiers: [inBody("b if a"), inBody("if (a) then\n b\nend")],
  "the ternary": [inBody("a ? b : c"), inBody("if a\n b\nelse\n c\nend")],
  "word lists": [inBody("g(%w[a b], %i[c])"), inBody("g(['a', 'b'], [:c])")],
  "regex delimiters": [inBody("g(/a\\/b/mi)"), inBody("g(%r{a/b}im)")],
  "empty arguments": [inBody("a.b()\nc()"), inBody("a.b\nc")],
  numbers: [inBody("g(1000, 0xff)"), inBody("g(1_000, 0xFF)")],
  "a heredoc's indentation": [inBody("g(<<~A)\n  a\n   #{b}\nA"), inBody("g(<<~B)\n    a\n     #{b}\n  B")],
  "parameter brackets": ["def f a, b\nend", "def f(a, b); end"],
});

differentMeaning(FILE, {
  interpolation: [inBody("'#{a}'"), inBody('"#{a}"')],
  "an escape": [inBody("'\\n'"), inBody('"\\n"')],
  "a byte is no character": [inBody('"\\xe9"'), inBody('"\\u00e9"')],
  "a space in a string": [inBody('"#{a} #{b}"'), inBody('"#{a}  #{b}"')],
  "a space in a regex": [inBody("/a b/"), inBody("/a  b/")],
  grouping: [inBody("(a + b) * c"), inBody("a + b * c")],
  "and against &&": [inBody("x = a and b"), inBody("x = a && b")],
  "where a block binds": [inBody("g h { a }"), inBody("g h do a end")],
  "bare super": [inBody("super"), inBody("super()")],
  "a call past a local": [inBody("a = 1\na()"), inBody("a = 1\na")],
  "a hash is no keywords": [inBody("g({ a: 1 })"), inBody("g(a: 1)")],
  "a string key": [inBody("g('a' => 1)"), inBody("g('a': 1)")],
  "a block's trailing comma": [inBody("g { |a,| a }"), inBody("g { |a| a }")],
  "a loop that tests last": [inBody("begin\n a\nend while b"), inBody("while b\n a\nend")],
  "safe navigation's reach": [inBody("(a&.b).c"), inBody("a&.b.c")],
  "the reach of defined?": [inBody("defined?(a) && b"), inBody("defined? a && b")],
  unless: [inBody("b if a"), inBody("b unless a")],
  "a heredoc's text": ["A = <<~B\n  a\nB\n", "A = <<~B\n  b\nB\n"],
  "a plain heredoc's indentation": ["A = <<-B\n  a\nB\n", "A = <<-B\n   a\nB\n"],
  "a heredoc's blank line": ["A = <<~B\n\n  a\nB\n", "A = <<~B\n  a\nB\n"],
  "a quoted heredoc": ["A = <<~'B'\n  \\n\nB\n", "A = <<~B\n  \\n\nB\n"],
  "a private section": ["def f; end\n", "private\ndef f; end\n"],
  "private by name": ["def f; end\n", "def f; end\nprivate :f\n"],
  "a singleton method": ["def f; end", "def self.f; end"],
  "a singleton class": ["def f; end", "class << self\ndef f; end\nend"],
  "a condition": ["if a\ndef f; end\nend", "if b\ndef f; end\nend"],
});
