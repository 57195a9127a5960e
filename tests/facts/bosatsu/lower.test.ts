import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lowerBosatsu } from "../../../src/facts/bosatsu/lower/program.ts";
import { resolveWorkspace } from "../../../src/facts/bosatsu/workspace.ts";
import { examine } from "../../../src/facts/examine.ts";
import type { Site, Subject } from "../../../src/facts/site.ts";
import { agrees, subjectName } from "../../../src/facts/subject.ts";
import { sharedFile } from "../../support/optional.ts";

function sitesIn(...texts: string[]): Site[] {
  const workspace = resolveWorkspace(texts.map((text, index) => ({ file: `${index}.bosatsu`, text })));
  expect(workspace.failures).toEqual([]);
  return examine(lowerBosatsu(workspace)).flatMap(({ sites }) => sites);
}

const IO = "from Trueup/IO import IO, pure, flat_map, named_cell, read, write, serve\n";

/** Expects each "kind subject" to have that standing in the package `code`. */
function check(code: string, wanted: Record<string, Site["standing"] | "none">) {
  const sites = sitesIn(`package P\n${code}`);
  const found = Object.keys(wanted).map((key) => {
    const standings = sites
      .filter(({ kind, subject }) => `${kind} ${subjectName({ ...subject, state: undefined })}` === key)
      .map(({ standing }) => standing);
    return [key, (["holds", "unknown", "fails"] as const).find((each) => standings.includes(each)) ?? "none"];
  });
  expect(Object.fromEntries(found)).toEqual(wanted);
}

const pricing = sharedFile("facts/pricing");
if (pricing) {
  test("the pricing example gives every static card, and no absent one", () => {
    const text = (name: string) => fs.readFileSync(join(pricing, name), "utf8");
    const cards = sitesIn(text("pricing.bosatsu"), text("report.bosatsu")).filter(
      ({ standing }) => standing === "holds",
    );
    const expected: Record<"cards" | "absent", { kind: string; subject: Subject }[]> = JSON.parse(
      text("expected.json"),
    );
    const isCard = ({ kind, subject }: (typeof expected.cards)[number]) =>
      cards.some(
        (card) => card.kind === kind && card.subject.package === subject.package && agrees(card.subject, subject),
      );
    expect(expected.cards.filter((card) => !card.kind.startsWith("observed-") && !isCard(card))).toEqual([]);
    expect(expected.absent.filter(isCard)).toEqual([]);
  });
}

test("every argument of every function of the Predef reaches its result", () => {
  const { exports } = resolveWorkspace([]).predef;
  const calls = [...exports.values].flatMap(([name, { params, value }]) => {
    const names = (params ?? (value?.kind === "lambda" ? value.params : [])).map((_, index) => `a${index}`);
    return names.length > 0 ? [`def via_${name}(${names}): ${name}(${names})`] : [];
  });
  const sites = sitesIn(`package P\n${calls.join("\n")}`);
  expect(calls.length).toBeGreaterThan(65);
  const unsure = sites.filter(
    ({ kind, standing }) => ["unused-param", "literal-result"].includes(kind) && standing !== "fails",
  );
  expect(unsure.map(({ kind, subject, standing }) => `${kind} ${subjectName(subject)} ${standing}`)).toEqual([]);
});

test("callbacks of the Predef are followed in place", () => {
  check(
    `def folded(xs, start, k, unused): xs.foldl_List(start, (total, _) -> total.add(k))
def replaced(xs, k): [1 for _ in xs.map_List(x -> x.add(0))]
def filtered(xs, k): [x for x in xs if eq_Int(x, k)]
def looped(n, k, unused): int_loop(n, 0, (i, total) -> (i.sub(1), total.add(k)))
def looked_up(key, value): {"a": value}.get_key(key)
def counted(xs): xs.foldl_List(0, (n, _) -> n.add(1))
def same(xs): xs.foldl_List(3, (_, _) -> 3)
def shortened(x): and(False, x)
def traced(label): trace(label, 1)
def calls_traced(label): (_ -> 1)(traced(label))
total = [1, 2].foldl_List(0, add)`,
    {
      "unused-param folded(xs)": "fails",
      "unused-param folded(start)": "fails",
      "unused-param folded(k)": "fails",
      "unused-param folded(unused)": "holds",
      "unused-param replaced(xs)": "fails",
      "unused-param filtered(k)": "fails",
      "unused-param looped(n)": "fails",
      "unused-param looped(k)": "fails",
      "unused-param looped(unused)": "holds",
      "unused-param looked_up(key)": "fails",
      "unused-param looked_up(value)": "fails",
      "literal-result counted": "fails",
      "literal-result same": "holds",
      "unused-param shortened(x)": "holds",
      "unused-param traced(label)": "fails",
      "unused-param calls_traced(label)": "fails",
      "blind-write total": "none",
    },
  );
});

test("a field is read by a pattern, and by nothing else in sight", () => {
  check(
    `struct S(bound, tested, nested, in_param, in_guard, in_lambda, in_union, at_top, skipped, copied)
struct Inner(unread)
enum E: A(x, y), B(x)
struct Handed(field)
struct Listed(field)
external def store(value: List[Handed]) -> Int
def f(s, S { in_param, ... }):
  match s:
    case S { tested: 1, bound, nested: Inner(_), ... }: bound
    case S { in_guard, ... } if in_guard: in_param
    case _: 0
def g(xs): [x for S { in_lambda: x, ... } in xs]
def h(s): s matches S { in_union: 1, ... } | S { in_union: 2, ... }
def copy(s): S { skipped: 1, ..s }
def e(value):
  match value:
    case A(x, _): x
    case B(_): 0
S { at_top, ... } = S(1, 1, Inner(1), 1, 1, 1, 1, 1, 1, 1)
stored = store([Handed(1)])
count = length_List([Listed(1)])`,
    {
      ...Object.fromEntries(
        "bound tested nested in_param in_guard in_lambda in_union at_top"
          .split(" ")
          .map((name) => [`dead-field S.${name}`, "fails"]),
      ),
      "dead-field S.skipped": "holds",
      "dead-field S.copied": "holds",
      "dead-field Inner.unread": "holds",
      "dead-field A.x": "fails",
      "dead-field A.y": "holds",
      "dead-field B.x": "holds",
      "dead-field Handed.field": "unknown",
      "dead-field Listed.field": "holds",
    },
  );
});

test("branches are identical only if their variables mean the same", () => {
  const cases = {
    variants: ["A(x): x", "B(x): x"],
    places: ["[x, _]: x", "[_, x, *_]: x", "[x, *_]: x"],
    ends: ["[*_, x, _]: x", "[*_, x]: x"],
    tails: ["[_, _, *x]: x", "[_, *x]: x", "x: x"],
    strings: ['"a${x}": x', '"${x}b": x', "x: x"],
    searches: ["[*_, x, *_] if c(x): x", "[*_, x, *_]: x"],
    folds: ["0: foldl_List(c, 0, sub)", "_: foldr_List(c, (a, b) -> sub(b, a), 0)"],
    same_literal: ["A(_): add(c, 1)", "B(_): c.add(1)"],
    same_guarded: ["A(x) if x: c", "_: c"],
    same_whole: ["A(_) as whole: whole", "other: other"],
  };
  const defs = Object.entries(cases).map(
    ([name, arms]) => `def ${name}(v, c):\n  match v:\n${arms.map((arm) => `    case ${arm}\n`).join("")}`,
  );
  check(
    `enum E: A(x), B(x)\n${defs.join("")}`,
    Object.fromEntries(
      Object.keys(cases).map((name) => [`identical-branches ${name}`, name.startsWith("same_") ? "holds" : "fails"]),
    ),
  );
});

test("parameters, nested functions and rebound names", () => {
  check(
    `struct Pair(a, b)
def apart(x, y):
  match (x, y):
    case (0, _): 1
    case _: 2
def parts(Pair(a, b)):
  _ = b
  a
def outer(x, y):
  def inner(z, w): add(x, z)
  inner(1, y)
def curried(x, y)(z, w): add(x, z)
def again(x): 1
def again(x): x
def compared(a, b): cmp_Int(a, b) matches GT
def passed_on(n, extra):
  recur n:
    case []: 0
    case [_, *rest]: passed_on(rest, extra).add(1)
def nothing(x): None`,
    {
      "unused-param apart(x)": "fails",
      "unused-param apart(y)": "holds",
      "unused-param parts(a)": "fails",
      "unused-param parts(b)": "holds",
      "unused-param outer(x)": "fails",
      "unused-param outer(y)": "holds",
      "unused-param outer.inner(w)": "holds",
      "unused-param curried(x)": "fails",
      "unused-param curried(y)": "holds",
      "unused-param curried()(z)": "fails",
      "unused-param curried()(w)": "holds",
      "literal-result again": "fails",
      "literal-result again#2": "holds",
      "literal-result compared": "fails",
      "unused-param passed_on(extra)": "holds",
      "literal-result nothing": "holds",
    },
  );
});

test("state is recognised by what a name resolves to", () => {
  check(
    `${IO.replace("read,", "read as fetch,")}
cell = named_cell("n", 0)
def read(x): pure(x)
then = flat_map
renamed = cell.flat_map(c -> c.fetch().flat_map(_ -> pure(1)))
hidden = cell.flat_map(c -> c.read().flat_map(_ -> pure(1)))
as_value = cell.flat_map(fetch)
decided = (
  c <- cell.flat_map()
  n <- c.fetch().flat_map()
  c.write(0) if eq_Int(n, 9) else pure(())
)
aliased = cell.then(c -> c.fetch().then(n -> c.write(n.add(1))))
crossed = (
  c <- cell.flat_map()
  other <- named_cell("m", 0).flat_map()
  n <- other.fetch().flat_map()
  c.write(n)
)
struct Reply(items)
struct Item(label)
routes = [serve("/", _ -> pure(Reply([Some(Item("a"))])))]`,
    {
      "detached-read renamed": "holds",
      "detached-read hidden": "none",
      "detached-read as_value": "fails",
      "detached-read decided": "fails",
      "blind-write decided": "fails",
      "blind-write aliased": "fails",
      "blind-write crossed": "holds",
      "boundary-field Item.label": "holds",
    },
  );
});

test("what reaches a package that was not found has escaped", () => {
  check(
    `from Missing import use, Wrap
struct Sent(field)
struct Kept(field)
def f(x, y): use(Sent(x))
def g(w):
  match w:
    case Wrap(1): 1
    case _: 2
kept = Kept(1)`,
    {
      "dead-field Sent.field": "unknown",
      "dead-field Kept.field": "holds",
      "unused-param f(y)": "holds",
      "package-reach -> Missing": "holds",
    },
  );
});
