import { describe, expect, test } from "vitest";
import { test as factsTest } from "../../src/app/facts/test.ts";
import { Evaluator } from "../../src/facts/bosatsu/evaluate/evaluator.ts";
import { testPackage } from "../../src/facts/bosatsu/evaluate/package-test.ts";
import { resolveWorkspace } from "../../src/facts/bosatsu/workspace.ts";
import { type Files, Repo } from "../support/repo.ts";
import { filesIn } from "../support/samples.ts";

const PROGRAMS = filesIn("tests/data/bosatsu-programs");
const PASSING = 'good = Assertion(True, "good")';

const run = (files: Files) => factsTest.run({ paths: ["."] }, new Repo().write(files));

/** The result for a package with this body, among `others`. */
function resultOf(body: string, { others = [] as string[], fuel = 1_000_000, memoryMib = 16 } = {}) {
  const texts = [`package Main\n\n${body}\n`, ...others];
  const workspace = resolveWorkspace(texts.map((text, index) => ({ file: `${index}.bosatsu`, text })));
  expect(workspace.failures).toEqual([]);
  const evaluator = new Evaluator(workspace);
  evaluator.meter.refill({ fuel, memoryMib });
  const [main] = workspace.packages.filter(({ name }) => name === "Main");
  return { ...testPackage(main as NonNullable<typeof main>, workspace, evaluator), spent: evaluator.meter.spent };
}

test("programs that use every construct and every Predef function pass", { timeout: 60_000 }, async () => {
  const { ok, packages } = await run(PROGRAMS);
  expect(packages.map((each) => `${each.package} ${each.status} ${each.assertions} ${each.failures}`)).toEqual([
    "Own/Check skipped 0 ",
    "Own/Depth passed 8 ",
    "Own/Expressions passed 14 ",
    "Own/Patterns passed 21 ",
    "Own/Predef passed 54 ",
  ]);
  expect(ok).toBe(true);
});

test("the programs call every value that the Predef exports", () => {
  const words = new Set(Object.values(PROGRAMS).join("\n").match(/\w+/g));
  expect([...resolveWorkspace([]).predef.exports.values.keys()].filter((name) => !words.has(name))).toEqual([]);
});

test("a failure names its suites", () => {
  const body = `${PASSING}\nall = TestSuite("outer", [good, TestSuite("inner", [Assertion(False, "bad")])])`;
  expect(resultOf(body)).toMatchObject({ status: "failed", assertions: 2, failures: ["outer > inner > bad"] });
});

describe("the test is the last value of type Test", () => {
  const BAD = 'Assertion(False, "bad")';
  test.each([
    ["after a passing one", `${PASSING}\nlater = ${BAD}`, "failed"],
    ["after a failing one", `earlier = ${BAD}\n${PASSING}`, "passed"],
    ["bound again", `${PASSING}\ngood = ${BAD}`, "failed"],
    ["from a generic function", `${PASSING}\ndef same(x): x\nlater = same(${BAD})`, "failed"],
    ["from a pattern", `${PASSING}\n(later, count) = (${BAD}, 1)`, "failed"],
    ["not one in a list or a function", `${PASSING}\nlist = [${BAD}]\ndef make(): ${BAD}`, "passed"],
    ["not a field's default", `${PASSING}\nstruct Holder(test: Test = ${BAD})`, "passed"],
    ["not a look-alike", 'struct Assertion(value: Bool, message: String)\nmine = Assertion(True, "")', "skipped"],
    ["before a value that needs an external", `${PASSING}\nexternal def now(u: Unit) -> Int\nlater = now()`, "passed"],
    ["not guessed past one that might be it", `${PASSING}\nexternal def any(x: a) -> a\nlater = any(good)`, "skipped"],
  ])("%s", (_, body, status) => expect(resultOf(body).status).toBe(status));

  test("a ProgTest takes precedence, wherever it stands", () => {
    const prog = "package Bosatsu/Prog\n\nexport ProgTest(), wrap\n\nstruct ProgTest(run)\ndef wrap(x): x\n";
    for (const value of ["ProgTest(_ -> 1)", "wrap(ProgTest(_ -> 1))"]) {
      const result = resultOf(`from Bosatsu/Prog import ProgTest, wrap\n\nfirst = ${value}\n${PASSING}`, {
        others: [prog],
      });
      expect(result).toMatchObject({ status: "skipped", reason: expect.stringContaining("ProgTest") });
    }
  });
});

test("an external is missed only when it is called, and is named with its place", () => {
  const head = "external def root(x: Int) -> Int\n";
  expect(resultOf(`${head}t = Assertion([root] matches [_], "held")`).status).toBe("passed");
  expect(resultOf(`${head}t = Assertion([4].map_List(root) matches [2], "called")`)).toMatchObject({
    status: "skipped",
    reason: "it needs the external `root` of Main, which trueup does not supply",
    location: { line: 4 },
  });
  expect(resultOf('from Far/Away import f\n\nt = Assertion(f(1), "")').reason).toBe(
    "it needs `f` from Far/Away, which was not found",
  );
});

test.each([
  ['Assertion(add("a", "b") matches _, "")', "Int was expected, and String was found"],
  ['Assertion(1, "")', "Bool was expected, and Int was found"],
  ['Assertion(False if 1 else True, "")', "Bool was expected, and Int was found"],
  ['Assertion(not("1" matches 1), "")', "Int was expected, and String was found"],
  ['Assertion(not(True, True), "")', "`not` takes 1 argument, and was given 2"],
  ["match Some(1):\n  case None: good", "a value fits none of its patterns"],
])("the invalid %s fails", (value, reason) => {
  expect(resultOf(`${PASSING}\nt = ${value}`)).toMatchObject({
    status: "failed",
    reason: expect.stringContaining(reason),
  });
});

test.each([
  ["loops", "def go(n): go(n)", "0", "did not finish within 1000000 steps"],
  ["recurses", "def go(n): add(1, go(n))", "0", "more than 16 MiB"],
  ["builds a list", "def go(list): go([list, *list])", "[]", "more than 16 MiB"],
  ["doubles a text", 'def go(s): go("${s}${s}")', '"a"', "more than 16 MiB"],
  ["squares a number", "def go(n): go(mul(n, n))", "3", "did not finish"],
  ["shifts far", "def go(n): 1.shift_left_Int(n)", "1000000000000000", "more than 16 MiB"],
  ["backtracks", "def go(list): list matches [*_, _, *_, _, *_, _, *_, -1]", "range(1000)", "did not finish"],
])("code that %s without end is stopped at the same step each time", (_, definition, argument, reason) => {
  const body = `${definition}\nt = Assertion(go(${argument}) matches _, "")`;
  const result = resultOf(body);
  expect(result).toMatchObject({ status: "skipped", skipped: "limit", reason: expect.stringContaining(reason) });
  expect(resultOf(body)).toEqual(result);
});

test("garbage does not count as memory", () => {
  const body = 'def go(n): True if n matches 0 else go(n.sub(range(100).length_List()))\nt = Assertion(go(100000), "")';
  expect(resultOf(body, { fuel: 50_000_000, memoryMib: 1 }).status).toBe("passed");
});

describe("the command", () => {
  const good = `package Good\n\n${PASSING}\n`;
  const needy = 'package Needy\n\nexternal now: Int\nt = Assertion(now matches 0, "")\n';

  test("passes with skipped packages beside one that passed", () => {
    const { status, stdout } = new Repo()
      .write({ "a.bosatsu": good, "b.bosatsu": needy, "c.bosatsu": "package Plain\n\nx = 1\n" })
      .run(["facts", "test", "."]);
    expect([status, stdout.split("\n")]).toEqual([
      0,
      [
        "passed   Good: 1 assertion",
        "skipped  Needy: it needs the external `now` of Needy, which trueup does not supply (b.bosatsu:4)",
        "skipped  with no test: Plain",
        "1 passed, 0 failed, 2 skipped.",
        "",
      ],
    ]);
  });

  test.each([
    ["nothing was tested", { "b.bosatsu": needy }],
    ["the only suite is empty", { "b.bosatsu": 'package Empty\n\nt = TestSuite("none", [])\n' }],
    ["a file cannot be parsed", { "a.bosatsu": good, "b.bosatsu": "package Broken\n\nt = (\n" }],
  ])("fails when %s", async (_, files) => {
    const { ok, packages } = await run(files);
    expect([ok, packages.some(({ status }) => status === "failed")]).toEqual([false, false]);
  });

  test("fails when a test is stopped", async () => {
    const repo = new Repo().write({
      "a.bosatsu": good,
      "b.bosatsu": 'package Slow\n\nt = Assertion(range(9999) matches [], "")\n',
    });
    expect((await factsTest.run({ maxSteps: 1000 }, repo)).ok).toBe(false);
  });

  test("cannot run without a readable Bosatsu file", async () => {
    await expect(run({ "a.ts": "" })).rejects.toMatchObject({ code: "no-sources" });
    await expect(run({ "a.bosatsu": "package A\n\nt = (\n" })).rejects.toMatchObject({ code: "bosatsu-syntax" });
  });

  test("keeps what `trace` prints", async () => {
    const { packages } = await run({
      "a.bosatsu": 'package A\n\nt = Assertion(trace("d", {"k": (1, [.5])}) matches _, "")\n',
    });
    expect(packages[0]?.traces).toEqual(['d: {"k": (1, [0.5])}']);
  });
});
