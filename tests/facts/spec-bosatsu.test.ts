import { describe, expect, test } from "vitest";
import { bosatsuSpec, judge, outline } from "./spec-support.ts";

const below = (limit: number) => `[("low", n -> n.cmp_Int(${limit}) matches LT)]`;
const UP = '[("up", n -> n.add(1))]';

test.each([
  ["a state", "0", UP, below(2), ""],
  ["options, in a dict", "[0]", '{"up": n -> Some(n.add(1)), "never": _ -> None}', below(2), ""],
  ["named defs", "[0]", "[up]", below(2), "def up(n): [n, n.add(1)]"],
  ["structs", "[0]", '[Action("up", n -> [n.add(1)])]', below(2), "struct Action(name, step)"],
])("actions may be or give %s", async (_, init, actions, invariants, before) => {
  expect(outline(await judge(bosatsuSpec(init, actions, invariants, before)))).toEqual(["violated 2"]);
});

test("the parts may be the fields of `spec`", async () => {
  const text = `package Whole\n\nstruct Spec(initial, actions, invariants)\nspec = Spec([0], ${UP}, ${below(2)})\n`;
  expect(outline(await judge({ "spec.bosatsu": text }))).toEqual(["violated 2"]);
});

test.each([
  ["[]", UP, below(2), "no initial state"],
  ["[0]", UP, "[]", "no invariant"],
  ["[[0]]", UP, below(2), "cannot be List"],
  ["[0]", "[n -> n]", below(2), "Item 1 of `actions`"],
  ["[0]", UP, "n -> True", "must be a list"],
])("init %s, actions %s, invariants %s is refused with the right shape", async (init, actions, invariants, message) => {
  await expect(judge(bosatsuSpec(init, actions, invariants))).rejects.toMatchObject({
    code: "invalid-spec",
    message: expect.stringContaining(message),
    hint: expect.stringContaining("invariants = [("),
  });
});

test("dicts are equal by their contents, and states may hold texts, floats and functions", async () => {
  const actions = '[(key, ((dict, f, rest)) -> (dict.add_key(key, f(1)), f, rest)) for key in ["a,", "b", "c", "d"]]';
  const init = "[({}, n -> n.add(by), (.'🐝', -0.5)) for by in [1, 2]]";
  const { specs, verdicts } = await judge(
    bosatsuSpec(init, actions, '[("all", _ -> True), ("few", ((d, _, _)) -> d.items() matches [])]'),
  );
  expect(specs[0]?.states).toBe(32);
  expect(verdicts[1]).toMatchObject({ trace: { 1: { state: '({"a,": 2}, <function>, (."🐝", -0.5))' } } });
});

test.each([
  ['[("act", n -> "text")]', "Int was expected, and String was found"],
  ['[("act", n -> root(n))]', "the external `root`"],
])("the action %s is a fault", async (actions, message) => {
  const result = await judge(bosatsuSpec("[0]", actions, below(9), "external def root(n: Int) -> Int"));
  expect([result.ok, outline(result), result.specs[0]?.faults[0]?.message]).toEqual([
    false,
    ["inconclusive bounded"],
    expect.stringContaining(message),
  ]);
});

describe("a structural proof", () => {
  const HELPERS = `struct Config(cap: Int, seen: Int)
struct State(n: Int, config: Config, spare: Config)
def count(State(n, ...)): n
def bump(s): State { n: count(s).add(1), ..s }
def late(s, changed): changed if count(s).cmp_Int(500) matches GT else bump(s)
def repeat(times, f, s): s if times matches 0 else repeat(times.sub(1), f, f(s))`;
  const CAP = "State(_, Config(cap, _), _) -> cap.cmp_Int(10) matches LT";
  const verdictOf = async (action: string, invariant = CAP) =>
    outline(
      await judge(
        bosatsuSpec(
          "[State(0, Config(5, 0), Config(99, 0))]",
          `[("act", ${action})]`,
          `[("safe", ${invariant})]`,
          HELPERS,
        ),
        { maxStates: 20 },
      ),
    )[0];

  test.each([
    "bump",
    "State(n, Config(cap, _), spare) -> Some(State(n.add(cap), Config(cap, n), spare))",
    "s -> [State { n: count(s).add(by), ..bump(s) } for by in [1, 2] if by matches 1]",
  ])("is found for %s", async (action) => expect(await verdictOf(action)).toBe("holds structural"));

  test.each([
    ["(State(n, a, b) as s) -> late(s, State(n, b, a))", CAP],
    ["s -> late(s, State { config: Config(99, 0), ..s })", CAP],
    ["s -> repeat(2, t -> late(t, State(0, Config(99, 0), Config(0, 0))), s)", CAP],
    ["bump", "s -> [1].foldl_List(True, (_, _) -> count(s).cmp_Int(500) matches LT)"],
    ["bump", "s -> not(s matches State(500, Config(5, _), _))"],
    ["bump", "State(n, Config(cap, _), _) -> repeat(2, m -> m.add(n), cap).cmp_Int(500) matches LT"],
  ])("is not claimed for %s and %s", async (action, invariant) => {
    expect(await verdictOf(action, invariant)).toBe("inconclusive bounded");
  });
});
