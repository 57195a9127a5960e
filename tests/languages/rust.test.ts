import { describe, expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";

const bodies = (before: string, after: string): [string, string] => [`fn f() { ${before} }`, `fn f() { ${after} }`];

async function symbolOf(source: string, name: string) {
  const symbol = (await factsOf("a.rs", source)).symbols.find((each) => each.name === name);
  expect(symbol).toBeDefined();
  return symbol;
}

describe("symbols", () => {
  test("outline", async () => {
    const source = `mod file; const _: () = ();
      pub struct Cart<T>(T); enum Size { Big } trait Priced { fn price(&self); }
      impl<T> Cart<T> { const MAX: u8 = 1; fn add() { fn local() {} } }
      impl Priced for &[u8] { fn price(&self) {} }
      mod inner { type Id = u8; static mut N: u8 = 0; }
      macro_rules! twice { () => { fn hidden() {} } }
      extern "C" { fn abs(); }
      cfg_if! { if #[cfg(unix)] { fn open() {} } else { fn open() {} } }
      lazy_static! { static ref TABLE: u8 = 1; }`;
    expect(await outlineOf("a.rs", source)).toEqual([
      "struct Cart",
      "enum Size",
      "trait Priced",
      "method Priced.price",
      "constant Cart.MAX",
      "method Cart.add",
      "method slice.price",
      "module inner",
      "type inner.Id",
      "variable inner.N",
      "macro twice",
      "function abs",
      "function open",
      "variable TABLE",
    ]);
  });

  test("signature, doc and exposure", async () => {
    const symbol = await symbolOf("/// Halves.\n#[inline]\npub(crate) fn half(\n  n: u8,\n) -> u8 { n / 2 }", "half");
    expect(symbol).toMatchObject({
      signature: "pub(crate) fn half(n: u8) -> u8",
      doc: "Halves.",
      exposure: "pub(crate)",
    });
    expect((await symbolOf("#[inline] fn half(n: u8) -> u8 { n / 2 }", "half"))?.hash).toBe(symbol?.hash);
  });
});

describe("syntax", () => {
  test.each([
    "let Some(a) = b else { return };",
    "if let A = b && let C { d, .. } = e && f < g {}",
    "match a { | ..0 | 1..=2 | 3.. if let B = c => {} &[x @ .., _] => 1, -1 => -2 }",
    'let a: Vec<Vec<u8>>= <T as U>::f::<{ 1 }, -2>(&raw const b, &&c, c"d", br##""#"##);',
    "'a: { break 'a 'b'; } const { 1 }; async move || a.0.1.await?;",
    "for a in 0..b {} (a as usize) < b; a = |_| -> u8 { 1 }; 1.max(2); 1..2; /* a /* b */ c */",
    "trait A { type B<'a>: C<D: E> where Self: 'a; fn f(mut self, _: u8) -> impl Sized + use<'a>; }",
    'unsafe extern "C" { pub safe fn f(a: u8, ...); } type F = for<\'a> unsafe extern "C" fn(&\'a dyn A) -> !;',
    "let union = default + auto; union.raw(r#fn); m! { <a href=$b> # ~ } impl<T> !Send for A<T> {}",
  ])("accepts %s", async (code) => {
    expect((await factsOf("a.rs", `fn f() { ${code} }`)).errorLines).toEqual([]);
  });

  test.each(["fn f() { a b }", "fn f() {", "fn f() {} }", 'fn f() { "a }', "fn f() {} /* a", "fn f() { m!(a] }"])(
    "refuses %s",
    async (source) => {
      expect((await factsOf("a.rs", source)).errorLines).not.toEqual([]);
    },
  );

  test("an error stays inside its symbol", async () => {
    const { symbols, errorLines } = await factsOf("a.rs", "fn f() {\n let = 1;\n}\nfn g() {}");
    expect(errorLines).toEqual([2]);
    expect(symbols.map(({ name }) => name)).toEqual(["f", "g"]);
  });

  test("nested macros are parsed once", async () => {
    const source = `fn f() { ${"m!(a(".repeat(40)}${") => b)".repeat(40)} }`;
    expect((await factsOf("a.rs", source)).errorLines).toEqual([]);
  });
});

describe("fingerprints", () => {
  sameMeaning("a.rs", {
    "trailing commas": bodies("g::<A>((a, b), [c], S { d })", "g::<A,>((a, b,), [c,], S { d, },)"),
    "match arms": bodies("match a { | 0 => { 0 }, _ => { return; } }", "match a { 0 => 0, _ => return, }"),
    "closure braces and parentheses": bodies("g(|x| { ((x + 1)) * 2 })", "g(|x| (x + 1) * 2)"),
    "inside a macro": bodies("assert!(g(|x| { x },), vec!(1,));", "assert!(g(|x| x), vec![1]);"),
    "inside a macro's body": [
      "macro_rules! m { ($a:expr) => (g($a,)) }",
      "macro_rules! m { ($a: expr) => { g($a) }; }",
    ],
    "match arms in a macro": bodies(
      "m!(match a { | 0 => { 0 }, 1 => { if b { 1 } else { 2 } } _ => { return; } })",
      "m!(match a { 0 => 0, 1 => if b { 1 } else { 2 }, _ => return, })",
    ),
    "parentheses and commas in a macro": bodies("m!(((a)) * g::<A,>(b,), (c, d,))", "m!((a) * g::<A>(b), (c, d))"),
    "spacing in a macro": bodies("m!(& &a, | | b.0 .1, A::<B<C> >::D)", "m!(&&a, || b.0.1, A::<B<C>>::D)"),
    "shorthands in a macro": bodies("m!(S { a: a, b: try!(c) })", "m!(S { a, b: c? })"),
    "semicolons without effect": bodies("if a {}; g();; for a in b {};", "if a {} g(); for a in b {}"),
    shorthands: bodies("S { a: a, b: try!(c) }", "S { a, b: c? }"),
    numbers: bodies("g(0xff, 1., 1f32, 1_000)", "g(0xFF, 1.0, 1.0f32, 1000)"),
    "continued string": bodies('g("a b")', 'g("a \\\n     b")'),
    imports: bodies("use b::{d, c}; use a::{self};", "use a; use b::c; use b::d;"),
    derives: ["#[derive(A)] #[derive(B,)] struct S;", "#[derive(A, B)] struct S;"],
    "default ABI": ["extern fn f() {}", 'extern "C" fn f() {}'],
    "empty bounds": ["fn f<T:>(a: A<>, b: B::<T>) where {}", "fn f<T>(a: A, b: B<T>) {}"],
    docs: ['#[doc = "a"] fn f() {}', "/// b\nfn f() {}"],
  });

  differentMeaning("a.rs", {
    "last semicolon": bodies("g()", "g();"),
    "last semicolon in a closure": bodies("g(|| { h(); })", "g(|| h())"),
    "semicolon after a loop's value": bodies("loop { break 1 }", "loop { break 1 };"),
    "one-tuple": bodies("g((a,))", "g((a))"),
    "one-tuple in a macro": bodies('format!("{:?}", (a,))', 'format!("{:?}", (a))'),
    "one-tuple with inner commas": bodies("m!((|a, b| c,), (A<B, C>,))", "m!((|a, b| c,), (A<B, C>))"),
    "one-tuple of a closure": bodies("m!((|a, b| c,))", "m!((|a, b| c))"),
    "one-tuple after a comparison": bodies("m!(a > (b,))", "m!(a > (b))"),
    "one-tuple pattern": bodies("let (a,) = b;", "let (a) = b;"),
    "lazy or strict and in a macro": bodies("m!(a && b)", "m!(a & &b)"),
    "tuple index in a macro": bodies("m!(a.0.1)", "m!(a.0.10)"),
    "block as an operand in a macro": bodies("m!(a | b | { c == d })", "m!(a | b | c == d)"),
    "last semicolon in a macro": bodies("m!(|| { h(); })", "m!(|| h())"),
    "separator of a repetition": ["macro_rules! m { () => { $(a),* } }", "macro_rules! m { () => { $(a);* } }"],
    "modifier that the grammar lacks": ['unsafe extern "C" { safe fn f(); }', 'unsafe extern "C" { fn f(); }'],
    "one-tuple type": ["type A = (u8,);", "type A = (u8);"],
    "tuple pattern of any length": bodies("let [(..)] = a;", "let [..] = a;"),
    precedence: bodies("(a + b) * c", "a + b * c"),
    "field or method call": bodies("(a.b)()", "a.b()"),
    "unsafe block": bodies("g(|| unsafe { a })", "g(|| a)"),
    "moving closure": bodies("g(move || a)", "g(|| a)"),
    "scope of a block": bodies("{ let a = g(); } h();", "let a = g(); h();"),
    "array length": bodies("vec![1; 2]", "vec![1, 2]"),
    "a comma that a macro may match": bodies("m!(a,)", "m!(a)"),
    "parentheses that a macro may match": bodies("m!((a))", "m!(a)"),
    "brackets inside a macro": bodies("m!(a => [b])", "m!(a => {b})"),
    "comma in a matcher": ["macro_rules! m { ($a:tt,) => {} }", "macro_rules! m { ($a:tt) => {} }"],
    "space in a format string": bodies('print!("{a} ")', 'print!("{a}")'),
    "backslash in a raw string": bodies('r"a\\\n b"', 'r"ab"'),
    "escaped backslash before a line break": bodies('"a\\\\\n b"', '"a\\\\\n  b"'),
    "integer or float": bodies("g(1)", "g(1.)"),
    "imported name": bodies("use a::b;", "use a::c as b;"),
    attribute: ["#[cfg(unix)] fn f() {}", "#[cfg(windows)] fn f() {}"],
    "impl header": ["impl<T: A> S<T> { fn f() {} }", "impl<T: B> S<T> { fn f() {} }"],
    "impl attribute": ["#[cfg(a)] impl S { fn f() {} }", "#[cfg(b)] impl S { fn f() {} }"],
    "method's visibility": ["impl S { pub fn f() {} }", "impl S { fn f() {} }"],
    "file's condition": ["#![cfg(a)] fn f() {}", "#![cfg(b)] fn f() {}"],
    "enclosing macro": ["cfg_net! { fn f() {} }", "cfg_io! { fn f() {} }"],
    "condition in cfg_if": ["cfg_if! { if #[cfg(a)] { fn f() {} } }", "cfg_if! { if #[cfg(b)] { fn f() {} } }"],
  });

  test("an item depends on its module's condition, and not on its siblings", async () => {
    const hashOf = async (source: string) => (await symbolOf(source, "m.S.f"))?.hash;
    const before = await hashOf("#[cfg(a)] mod m { impl S { fn f() {} } }");
    expect(await hashOf("#[cfg(a)] mod m { fn g() {} impl S { fn h() {} fn f() {} } }")).toBe(before);
    expect(await hashOf("#[cfg(b)] mod m { impl S { fn f() {} } }")).not.toBe(before);
  });
});

describe("edges", () => {
  const callsOf = async (files: Record<string, string>) =>
    (await edgesOf(files)).filter((edge) => edge.includes(" calls "));

  test.each([
    ["crate", "", "crate::util::help()"],
    ["super twice", "", "super::super::util::help()"],
    ["a use tree", "use crate::{util::{self as u}};", "u::help()"],
    ["a glob", "use super::super::util::*;", "help()"],
    ["a re-export", "use crate::assist;", "assist()"],
    ["a use in the body", "", "use crate::util::help; help()"],
    ["a macro's arguments", "use crate::util;", 'assert!(util::help(), "a")'],
    ["a macro's loose tokens", "use crate::util;", "select! { a = util::help() => {} }"],
  ])("through %s", async (_, header, body) => {
    const calls = await callsOf({
      "src/lib.rs": "mod util; mod shop; pub use util::help as assist;",
      "src/util/mod.rs": "pub fn help() {}",
      "src/shop.rs": "mod cart;",
      "src/shop/cart.rs": `${header} fn f() { ${body} }`,
    });
    expect(calls).toEqual(["src/shop/cart.rs#f calls src/util/mod.rs#help"]);
  });

  test("workspace crates, path attributes and macros in scope", async () => {
    const calls = await callsOf({
      "core/Cargo.toml": '[package]\nname = "shop-core"\nedition = "2021"',
      "core/src/lib.rs": '#[macro_use] mod macros; #[path = "sys/unix.rs"] pub mod os;  mod user;',
      "core/src/macros.rs": "macro_rules! twice { () => { $crate::os::open() } }",
      "core/src/sys/unix.rs": "pub fn open() {}",
      "core/src/user.rs": "fn f() { twice!() }",
      "app/Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n[dependencies]\nbase = { package = "shop-core" }',
      "app/src/main.rs": "fn a() { shop_core::os::open() } fn b() { base::os::open() }",
    });
    expect(calls).toEqual([
      "app/src/main.rs#a calls core/src/sys/unix.rs#open",
      "app/src/main.rs#b calls core/src/sys/unix.rs#open",
      "core/src/macros.rs#twice calls core/src/sys/unix.rs#open",
      "core/src/user.rs#f calls core/src/macros.rs#twice",
    ]);
  });

  test("methods, through Self, fields, locals and traits", async () => {
    const edges = await edgesOf({
      "src/lib.rs": `mod more; trait Priced { fn net(&self) {} } struct Repo; impl Repo { fn save(&self) {} }
        struct Cart { repo: Box<Repo> } impl Priced for Cart {}
        impl Cart { fn new() -> Self { Self::check() } fn add(&self) { self.repo.save(); self.net() } }
        mod tests { use super::*; fn run() { let cart = Cart::new(); cart.add() } }`,
      "src/more.rs": "use crate::Cart; impl Cart { fn check() {} }",
    });
    expect(edges).toEqual(
      expect.arrayContaining([
        "src/lib.rs#Cart inherits src/lib.rs#Priced",
        "src/lib.rs#Cart.add calls src/lib.rs#Priced.net",
        "src/lib.rs#Cart.add calls src/lib.rs#Repo.save",
        "src/lib.rs#Cart.new calls src/more.rs#Cart.check",
        "src/lib.rs#tests.run calls src/lib.rs#Cart.add",
        "src/more.rs imports src/lib.rs",
      ]),
    );
  });

  test("locals hide symbols, and format strings use them", async () => {
    const edges = await edgesOf({
      "a.rs": `const MAX: u8 = 1; fn a() {} fn b() {} fn c() {} fn test() {}
        #[test] fn f(a: u8) { match a { Some(b) => b, _ => |c| c }; print!("{MAX:>3} {{b}}") }`,
    });
    expect(edges).toEqual(["a.rs#f uses a.rs#MAX"]);
  });
});
