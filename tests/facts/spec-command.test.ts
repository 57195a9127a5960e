import { expect, test } from "vitest";
import { checkSpecs } from "../../src/app/facts/check-specs.ts";
import { loadWorkspace } from "../../src/store/workspace/workspace.ts";
import { Repo } from "../support/repo.ts";
import { filesIn } from "../support/samples.ts";
import { judge } from "./spec-support.ts";

const { "counter.bosatsu": COUNTER = "", "verdicts.json": FROZEN = "" } = filesIn("tests/formats/spec-verdicts-v1");
const UNBROKEN = COUNTER.replace(/.*"below two".*\n/, "");

test("--output writes what the frozen sample holds", () => {
  const repo = new Repo().write({ "counter.bosatsu": COUNTER, "out/verdicts.json": FROZEN });
  const { status, ...printed } = repo.json("facts", "spec", "counter.bosatsu", "--output", "out/verdicts.json");
  expect([status, JSON.parse(repo.read("out/verdicts.json"))]).toEqual([1, printed]);
  expect(printed).toMatchObject(JSON.parse(FROZEN));
});

test.each([
  ["newer.json", "newer-format"],
  ["counter.bosatsu", "invalid-output"],
  [".", "invalid-output"],
])("--output %s is refused", async (output, code) => {
  const files = { "counter.bosatsu": COUNTER, "newer.json": FROZEN.replace('"version": 1', '"version": 2') };
  await expect(judge(files, { output })).rejects.toMatchObject({ code });
});

test("an inconclusive invariant fails the run only when it is required, and an unknown name is an error", () => {
  const repo = new Repo().write({ "counter.bosatsu": UNBROKEN });
  const run = (...names: string[]) =>
    repo.run(["facts", "spec", ".", ...names.flatMap((name) => ["--require-holds", name])]);
  expect([run(), run("cap is set"), run("cap is set", "not negative")].map(({ status }) => status)).toEqual([0, 0, 1]);
  expect(run("cap is sett")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The nearest are: "cap is set"'),
  });
});

test("the text shows each verdict with its basis, and the trace", () => {
  expect(
    new Repo().write({ "counter.bosatsu": COUNTER }).run(["facts", "spec", "counter.bosatsu", "--max-depth", "3"])
      .stdout,
  ).toMatchInlineSnapshot(`
    "Counter: 4 states found, to a depth of 3
      violated: "below two", after 2 steps (counter.bosatsu:9)
          start    State { count: 0, cap: 5 }
          1. step  State { count: 1, cap: 5 }
          2. step  State { count: 2, cap: 5 }
      inconclusive: "not negative", not broken in 4 states, but the search stopped at the bound of 3 steps (counter.bosatsu:10)
      holds (structural): "cap is set", in every initial state, and no action can change what it reads (cap) (counter.bosatsu:11)
    Invariants: 1 held, 1 violated, 1 inconclusive.
    Inconclusive is a bounded observation, not proof. Search further with --max-depth.
    "
  `);
});

test("a folder with no spec is an error", () => {
  const { status, error } = new Repo()
    .write({ "a/store.ts": "export const initialState = {}, actions = {}; // no invariants" })
    .json("facts", "spec", "a");
  expect([status, error.code]).toEqual([2, "no-spec"]);
});

test("for `check`, every invariant of the configured specs must hold", async () => {
  const repo = await Repo.with({ "specs/counter.bosatsu": COUNTER, "plain/a.bosatsu": "package Plain\n\nx = 1\n" });
  const config = repo.read(".trueup/config.yaml");
  const check = async (paths: string) => {
    repo.write({ ".trueup/config.yaml": `${config}\nfacts:\n  specs: [${paths}]\n` });
    return checkSpecs(await loadWorkspace(repo.cwd), { environment: repo, isMine: () => true });
  };
  expect(await check("specs")).toMatchObject({
    checked: 3,
    findings: [
      {
        rule: "invariant-violated",
        severity: "HIGH",
        evidence: { length: 3 },
        fix: expect.stringContaining("facts spec specs/counter.bosatsu"),
      },
      { rule: "invariant-inconclusive", severity: "MEDIUM" },
    ],
  });
  expect(await check("specs, plain")).toMatchObject({ checked: 3, findings: [{ couldNotRun: "no-spec" }, {}, {}] });
});
