import { describe, expect, test } from "vitest";
import { spec } from "../../src/app/facts/spec.ts";
import { Repo } from "../support/repo.ts";
import { filesIn } from "../support/samples.ts";
import { judge, outline } from "./spec-support.ts";

const CLASSICS = filesIn("examples/facts/classics");

describe.each([
  ["ts", "typescript", '["raise", "yield",', '["yield", "raise",'],
  ["bosatsu", "bosatsu", "[Raise, Yield,", "[Yield, Raise,"],
])("in %s", (extension, folder, rightOrder, wrongOrder) => {
  const classic = (name: string, edit = (text: string) => text) =>
    judge({ [`${name}.${extension}`]: edit(CLASSICS[`${name}.${extension}`] ?? "") });

  test("the Die Hard jugs take six steps", async () => {
    const { verdicts, specs } = await classic("die-hard");
    const steps = [undefined, "fill big", "big to small", "empty small", "big to small", "fill big", "big to small"];
    expect(verdicts).toMatchObject([
      { trace: steps.map((action) => (action ? { action } : {})) },
      { verdict: "holds" },
    ]);
    expect(specs[0]?.states).toBe(16);
  });

  test("two-phase commit with three managers has 288 states", async () => {
    const result = await classic("two-phase-commit");
    expect([outline(result), result.specs[0]?.states]).toEqual([["holds exhausted"], 288]);
  });

  test("Peterson's lock holds, and does not with two lines swapped", async () => {
    expect(outline(await classic("peterson"))).toEqual(["holds exhausted"]);
    expect(outline(await classic("peterson", (text) => text.replace(rightOrder, wrongOrder)))).toEqual(["violated 6"]);
  });

  test("the lost update is found, and then fixed", async () => {
    const repo = new Repo().write(filesIn(`examples/facts/lost-update/${folder}`));
    const run = (name: string) => spec.run({ paths: [`${name}.${extension}`], requireHolds: ["no lost update"] }, repo);
    const [racy, fixed] = [await run("racy"), await run("fixed")];
    expect([racy.ok, outline(racy), fixed.ok, outline(fixed)]).toEqual([
      false,
      ["violated 4"],
      true,
      ["holds exhausted"],
    ]);
    expect((await spec.run({ paths: ["."] }, repo)).specs).toHaveLength(2);
  });
});
