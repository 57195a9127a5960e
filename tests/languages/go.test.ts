import { describe, expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";

const file = (code: string): string => `package a\n\n${code}\n`;
const files = (before: string, after: string): [string, string] => [file(before), file(after)];
const bodies = (before: string, after: string) => files(`func f() {\n${before}\n}`, `func f() {\n${after}\n}`);

async function symbolOf(code: string, name: string) {
  const symbol = (await factsOf("a.go", file(code))).symbols.find((each) => each.name === name);
  expect(symbol).toBeDefined();
  return symbol;
}

describe("symbols", () => {
  test("outline", async () => {
    const source = file(`const ( A = iota; _; B )
var x, y = 1, 2
var _ Store = Cart{}
type Cart[T any] struct{}
type ( Store interface { Save() }
  Id = int
)
func (c *Cart[T]) Add() { const local = 1 }
func init() {}
func init() {}`);
    expect(await outlineOf("a.go", source)).toEqual([
      "constant A",
      "constant B",
      "variable x",
      "variable y",
      "struct Cart",
      "interface Store",
      "method Store.Save",
      "type Id",
      "method Cart.Add",
      "function init",
    ]);
  });

  test("signatures and docs", async () => {
    const code =
      "// Add adds.\n//\n//go:noinline\nfunc (c *Cart) Add(\n\tn int,\n) error {}\n// A cart.\ntype Cart struct{}";
    expect(await symbolOf(code, "Cart.Add")).toMatchObject({
      signature: "func (c *Cart) Add(n int) error",
      doc: "Add adds.",
    });
    expect(await symbolOf(code, "Cart")).toMatchObject({ signature: "type Cart struct", doc: "A cart." });
  });

  test.each([
    "type Set[T comparable] = map[T]bool",
    "var p = new(1 + 2)",
    "var p = new(count())",
    "const ( A = 1 )",
    "func f() { switch ; a {} }",
  ])("accepts %s", async (code) => {
    expect((await factsOf("a.go", file(code))).errorLines).toEqual([]);
  });
});

describe("fingerprints", () => {
  sameMeaning("a.go", {
    "semicolons and parentheses": bodies("if (a>1) { g(); };;", "if a > 1 {\ng()\n}"),
    "trailing commas": bodies("g(a, []int{1})", "g(\na,\n[]int{\n1,\n},\n)"),
    numbers: bodies("g(0XFF, 1E3, 012i, 0755)", "g(0xFF, 1e3, 12i, 0o755)"),
    "loop headers": bodies("for ;; {}\nfor ; a; {}", "for {}\nfor a {}"),
    "blank range variables": bodies(
      "for i, _ := range a {}\nfor _ = range a {}",
      "for i := range a {}\nfor range a {}",
    ),
    "slice to the end": bodies("g(s[1:len(s)])", "g(s[1:])"),
    "implied element types": bodies("g([][]*T{[]*T{&T{1}}}, map[K]V{K{}: V{}})", "g([][]*T{{{1}}}, map[K]V{{}: {}})"),
    "short declaration": bodies("var a = 1", "a := 1"),
    results: files("func f() (int) {}\nfunc g() () {}", "func f() int {}\nfunc g() {}"),
    "merged parameters": files("func f[A any, B any](a int, b int) {}", "func f[A, B any](a, b int) {}"),
    "bare return": files("func f() (n int) { return }", "func f() (n int) { return n }"),
    groups: files("const A = 1\nvar b = 2\ntype C int", "const (\nA = 1\n)\nvar (\nb = 2\n)\ntype (\nC int\n)"),
    "go:generate": files("type A int", "//go:generate stringer\ntype A int"),
  });

  differentMeaning("a.go", {
    precedence: bodies("g((a + b) * c)", "g(a + b*c)"),
    "space in a string": bodies('g("a \\n")', 'g("a\\n")'),
    "indentation in a raw string": bodies("g(`\n a`)", "g(`\n  a`)"),
    "loop clause": bodies("for g(); ; {}", "for ; ; g() {}"),
    "range key or value": bodies("for _, v := range a {}", "for v := range a {}"),
    "range assigns or declares": bodies("for v = range a {}", "for v := range a {}"),
    "another slice's length": bodies("g(s[1:len(t)])", "g(s[1:])"),
    "element of another type": bodies("g([]any{T{}})", "g([]any{U{}})"),
    "address of an element": bodies("g([]any{&T{}})", "g([]any{T{}})"),
    "channel direction": files("var c chan<- int", "var c <-chan int"),
    "pointer receiver": files("func (c *C) f() {}", "func (c C) f() {}"),
    "struct tag": files('type T struct { A int `json:"a"` }', 'type T struct { A int `json:"-"` }'),
    alias: files("type A = int", "type A int"),
    "generic alias": files("type A[T any] = []T", "type A[T any] []T"),
    "constant or variable": files("const A = 1", "var A = 1"),
    "iota position": files("const (\nA = iota\nB\n)", "const (\nA = iota\n_\nB\n)"),
    "iota in a local group": bodies("const (\nA = iota\nB = iota\n)", "const A = iota\nconst B = iota"),
    embed: files("//go:embed a.txt\nvar s string", "//go:embed b.txt\nvar s string"),
    "embed in a group": files("var (\n//go:embed a\ns string\n)", "var (\n//go:embed b\ns string\n)"),
    "distant linkname": files("func f()\n//go:linkname f a.b", "func f()\n//go:linkname f a.c"),
    "build constraint": [`//go:build linux\n\n${file("func f() {}")}`, `//go:build darwin\n\n${file("func f() {}")}`],
    "cgo preamble": files('// #define N 1\nimport "C"\nvar n = C.N', '// #define N 2\nimport "C"\nvar n = C.N'),
  });

  test("a constant repeats the value above it", async () => {
    const before = await symbolOf("const (\nA = iota\nB\n)", "B");
    expect((await symbolOf("const (\nA = 1 << iota\nB\n)", "B"))?.hash).not.toBe(before?.hash);
    expect((await symbolOf("const (\nFirst = iota\nB\nC\n)", "B"))?.hash).toBe(before?.hash);
  });

  test("the order of imports does not count, and their names do", async () => {
    const hashOf = async (code: string) => (await factsOf("a.go", file(code))).hash;
    const sorted = await hashOf('import (\n"a"\n"b"\n)');
    expect(await hashOf('import "b"\nimport "a"')).toBe(sorted);
    expect(await hashOf('import "b"\nimport _ "a"')).not.toBe(sorted);
  });
});

describe("edges", () => {
  test("siblings, receivers, fields and embedding", async () => {
    const edges = await edgesOf({
      "a.go": file("type Base struct{}\nfunc (b Base) Log() {}\ntype Repo interface { Save() }\nfunc help() {}"),
      "b.go": file(
        "type Cart struct { *Base; repo Repo }\nfunc (c *Cart) Add(help int) { c.Log(); c.repo.Save(); g(help) }",
      ),
      "c.go": file("func run() { c := &Cart{}; c.Add(1); help(); fixture() }"),
      "c_test.go": file("func fixture() {}"),
    });
    expect(edges).toEqual([
      "a.go#Base.Log uses a.go#Base",
      "b.go#Cart inherits a.go#Base",
      "b.go#Cart uses a.go#Repo",
      "b.go#Cart.Add calls a.go#Base.Log",
      "b.go#Cart.Add calls a.go#Repo.Save",
      "b.go#Cart.Add uses b.go#Cart",
      "c.go#run calls a.go#help",
      "c.go#run calls b.go#Cart",
      "c.go#run calls b.go#Cart.Add",
    ]);
  });

  test.each([
    ["its own module", '"x.org/app/lib"', "lib.F()", "app/lib"],
    ["an alias", 'l "x.org/app/lib"', "l.F()", "app/lib"],
    ["a dot import", '. "x.org/app/lib"', "F()", "app/lib"],
    ["a package named unlike its folder", '"x.org/app/odd"', "lib.F()", "app/odd"],
    ["another module", '"x.org/lib/v2"', "lib.F()", "second"],
    ["a replaced module", '"y.org/lib"', "lib.F()", "fork"],
    ["a vendored module", '"z.org/lib"', "lib.F()", "app/vendor/z.org/lib"],
    ["the standard library", '"net/lib"', "lib.F()", "go/src/net/lib"],
  ])("imports from %s", async (_, spec, call, folder) => {
    const edges = await edgesOf({
      "app/go.mod": "module x.org/app // main\nreplace (\n\ty.org/lib v1.0.0 => ../fork\n)\n",
      "second/go.mod": "module x.org/lib/v2\n",
      "go/src/go.mod": "module std\n",
      "app/main.go": `package main\nimport ${spec}\nfunc main() { ${call} }\n`,
      [`${folder}/f.go`]: "package lib\nfunc F() {}\n",
    });
    expect(edges).toEqual([`app/main.go imports ${folder}/f.go`, `app/main.go#main calls ${folder}/f.go#F`]);
  });
});
