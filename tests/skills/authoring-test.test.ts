import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { testSkill } from "../../src/app/skills/authoring/test.ts";
import { unmetExpectations } from "../../src/skills/authoring/expectation.ts";
import { Playback } from "../../src/skills/authoring/playback.ts";
import { yieldScenario } from "../../src/skills/authoring/scenario.ts";
import { sharedFile } from "../support/optional.ts";
import type { Repo } from "../support/repo.ts";
import { gitRepo, skillRepo } from "./authoring-support.ts";

const DEPLOY = `
  if (ctx.askUser("approve", "Deploy?", [{ value: "yes" }, { value: "no" }]) !== "yes") ctx.refused("declined");
  const deploy = ctx.runCommand("deploy", "echo live > deployed");
  ctx.require(deploy.exit_code === 0, "it deploys");
  return { said: deploy.stdout, hosts: ["a", "b"], input: ctx.input() };`;
const APPROVED = { answers: { approve: "yes" }, commands: { deploy: {} }, expect: { status: "completed" } };

async function problems(repo: Repo, options = {}): Promise<string[]> {
  const { ok, scenarios } = await testSkill.run({ dir: "s", ...options }, repo);
  const all = scenarios.flatMap((scenario) => scenario.problems);
  expect(ok).toBe(all.length === 0);
  return all;
}

const one = (scenario: unknown, body = DEPLOY): Repo => skillRepo(body, { "scenarios/one": scenario });

test("plays each scenario, exits 1 on a wrong ending, and leaves nothing behind", () => {
  const repo = skillRepo(DEPLOY, {
    "scenarios/a": { ...APPROVED, answers: { approve: "no" } },
    "scenarios/b": APPROVED,
    "scenarios/c": { answers: { approve: { value: "no" } }, expect: { status: "refused", reason: "declined" } },
  });
  const before = repo.snapshot();
  expect(repo.run(["skill", "test", "s"])).toEqual({
    status: 1,
    stderr: "",
    stdout: `FAIL  a (fixtures/scenarios/a.json)
      It ended refused (declined), and should end completed.
ok    b: completed
ok    c: refused
1 of 3 scenarios failed.
`,
  });
  expect(repo.json("skill", "test", "s", "--scenario", "b")).toMatchObject({ status: 0, scenarios: [{ name: "b" }] });
  expect(repo.json("skill", "test", "s", "--scenario", "z")).toMatchObject({ status: 2 });
  expect(repo.snapshot()).toEqual(before);
});

test.each([{}, { test: { version: 1 } }])("a skill with no scenario is an error", (fixtures) => {
  expect(skillRepo(DEPLOY, fixtures).json("skill", "test", "s")).toMatchObject({
    status: 2,
    error: { code: "no-scenarios" },
  });
});

test("passes on the input and the stub, and compares the result", async () => {
  const given = { ...APPROVED, input: { to: "prod" }, commands: { deploy: { stdout: "ok" } } };
  const expecting = (result: unknown) => problems(one({ ...given, expect: { status: "completed", result } }));
  expect(await expecting({ said: "ok", input: { to: "prod" } })).toEqual([]);
  expect(await expecting({ hosts: ["a"], input: { to: "test" }, gone: null })).toEqual([
    'result.hosts is ["a","b"], and should be ["a"].',
    'result.input.to is "prod", and should be "test".',
    "result.gone is absent, and should be null.",
  ]);
});

describe("a command that must not run does not", () => {
  test.each([
    ["it has no stub", { commands: {} }, {}, "has no stub"],
    ["its stub is misspelt", { commands: { deplo: {} } }, {}, 'has "deplo"'],
    [
      "it is forbidden",
      { commands: { deploy: "run" }, expect: { status: "completed", never: ["deploy"] } },
      {},
      "never",
    ],
    ["--stubbed-only overrides run", { commands: { deploy: "run" } }, { stubbedOnly: true }, "has no stub"],
    ["--stubbed-only overrides unstubbed", { commands: {}, unstubbed: "run" }, { stubbedOnly: true }, "has no stub"],
  ])("%s", async (_, fields, options, problem) => {
    const repo = one({ ...APPROVED, ...fields });
    expect(await problems(repo, options)).toEqual([expect.stringContaining(problem)]);
    expect(repo.has("s/deployed")).toBe(false);
  });

  test("in a parallel group, or as a retry", async () => {
    const body = `ctx.runCommand("try", "touch deployed", { retries: 2 });
      return ctx.runCommands("all", ["touch deployed", "touch deployed"]).map((each) => each.stdout);`;
    const commands = { try: { exit_code: 1 }, "all[1]": { stdout: "b" } };
    const partly = one({ commands, expect: { status: "completed" } }, body);
    expect(await problems(partly)).toEqual([expect.stringContaining('"all[0]" has no stub')]);
    const steps = ["try", "try#2", "try#3", "all[0]", "all[1]"];
    const fully = one(
      { commands: { ...commands, all: { stdout: "a" } }, expect: { status: "completed", result: ["a", "b"], steps } },
      body,
    );
    expect(await problems(fully)).toEqual([]);
    expect([partly.has("s/deployed"), fully.has("s/deployed")]).toEqual([false, false]);
  });
});

test.each([{ commands: { deploy: "run" } }, { commands: {}, unstubbed: "run" }])(
  "runs a command when told to",
  async (fields) => {
    const repo = one({ ...APPROVED, ...fields });
    expect(await problems(repo)).toEqual([]);
    expect(repo.read("s/deployed")).toBe("live\n");
  },
);

test.each([
  ["a skipped approval", APPROVED, "ctx.runCommand('deploy', 'x');", 'never asked "approve"'],
  ["a missing answer", { ...APPROVED, answers: {} }, DEPLOY, 'no answer for "approve"'],
  ["an answer that is no option", { ...APPROVED, answers: { approve: "maybe" } }, DEPLOY, "approve"],
  ["another reason", { answers: { approve: "no" }, expect: { status: "refused", reason: "late" } }, DEPLOY, '"late"'],
  [
    "another order",
    { ...APPROVED, expect: { status: "completed", steps: ["deploy", "approve"] } },
    DEPLOY,
    "steps were",
  ],
  ["a crash where a stop is expected", { expect: { status: "blocked" } }, 'throw new Error("oops");', "oops"],
  [
    "an id that every object has",
    { expect: { status: "completed" } },
    'ctx.agentTask("constructor", "Do it.");',
    "no answer",
  ],
])("fails on %s", async (_, scenario, body, problem) => {
  expect(await problems(one(scenario, body))).toEqual([expect.stringContaining(problem)]);
});

test("stops a skill that asks for ever", () => {
  const playback = new Playback(yieldScenario("responses.json", { again: 1 }), false);
  expect(() => {
    for (let use = 0; use < 1000; use++) playback.answer({ id: "again", kind: "agent_task" });
  }).toThrow("again@2");
});

test("a scenario in another format is an error, not one test fewer", async () => {
  const repo = one(APPROVED).write({ "s/fixtures/scenarios/two.yaml": "expect: {status: refused}" });
  await expect(problems(repo)).rejects.toThrow("two.yaml");
});

test("answers each use of an id in turn", async () => {
  const scenario = { answers: { q: "a", "q@2": "b" }, expect: { status: "completed", result: ["a", "b", "a"] } };
  expect(await problems(one(scenario, 'return [1, 2, 3].map(() => ctx.askUser("q", "?"));'))).toEqual([]);
});

test.each([
  ['{\n"expect": {"status": "completed"},\n,}', "one.json:3: this is not valid JSON"],
  ["", "one.json:1: this is not valid JSON"],
  ["{}", "`expect` is missing"],
  [
    '{\n"expect": {"status": "completed",\n"reslt": 1}}',
    "one.json:3: `expect.reslt` is not a known key. Did you mean result?",
  ],
  ['{"expect": {"status": "done"}}', "must be one of: completed, blocked, refused"],
  ['{"expect": {"status": "completed"}, "commands": {"a": {"exit_code": "1"}}}', "`commands.a.exit_code` must be"],
  ['{"expect": {"status": "completed"}, "commands": {"a": true}}', "`commands.a` must be a stub"],
  ['{"expect": {"status": "completed"}, "answers": {"a": 1,\n"a": 2}}', 'one.json:2: "a" is given twice'],
])("explains the bad fixture %j", async (text, message) => {
  await expect(problems(one(text))).rejects.toThrow(message);
});

test("reads a fixture saved as UTF-16 with CRLF", async () => {
  const text = `\ufeff${JSON.stringify(APPROVED, undefined, 2).replaceAll("\n", "\r\n")}`;
  expect(await problems(one(Buffer.from(text, "utf16le")))).toEqual([]);
});

test("keeps the logs on request", () => {
  const repo = one(APPROVED);
  const { run_id } = repo.json("skill", "test", "s", "--keep-run").scenarios[0];
  expect(repo.run(["skill", "status", run_id, "--skill", "s"]).stdout).toContain("completed");
});

describe("Yield's fixtures", () => {
  const note = (word: string) => ["sh", "-c", `echo ${word} $YIELD_FIXTURE $(cat) >> trace`];
  const responses = { approve: { value: "yes" }, spare: 1 };

  test("run their commands and hooks, in order", async () => {
    const hooks = {
      version: 1,
      setup: [note("up")],
      after_response: { approve: [note("got")] },
      teardown: [note("down")],
    };
    const repo = skillRepo(DEPLOY, { responses, test: hooks });
    expect(await problems(repo)).toEqual([]);
    expect(repo.read("s/trace")).toBe('up 1\ngot 1 {"value":"yes"}\ndown 1\n');
    expect(repo.has("s/deployed")).toBe(true);
  });

  test("must complete", async () => {
    expect(await problems(skillRepo(DEPLOY, { responses: { approve: { value: "no" } } }))).toHaveLength(1);
  });

  test("fail on a hook that fails, and still tear down", async () => {
    const hooks = {
      version: 1,
      setup: [["sh", "-c", "echo no database >&2; exit 3"]],
      teardown: [["./absent"], note("down")],
    };
    const repo = skillRepo(DEPLOY, { responses, test: hooks });
    expect(await problems(repo)).toEqual([expect.stringContaining("no database"), expect.stringContaining("./absent")]);
    expect([repo.read("s/trace"), repo.has("s/deployed")]).toEqual(["down 1\n", false]);
  });

  const sample = sharedFile("skills/cut-release");
  test.runIf(sample)("of a skill written for Yield pass", () => {
    const repo = gitRepo({ "test.js": "" }).commit();
    fs.cpSync(sample ?? "", repo.path("skills/cut-release"), { recursive: true });
    expect(repo.run(["skill", "test", "skills/cut-release"]).status).toBe(0);
    expect(repo.git("tag")).toBe("release-patch\n");
  });
});

test("a misspelt stub does not let the real command run", async () => {
  const repo = one({ ...APPROVED, commands: { deplyo: {} }, unstubbed: "run" });
  expect((await problems(repo))[0]).toContain("has no stub, and was not run");
  expect(repo.has("s/deployed")).toBe(false);
});

test("a run that completes without a stubbed command fails, and so does one that cannot be replayed", async () => {
  expect(await problems(one({ ...APPROVED, commands: { deploy: {}, tests: {} } }))).toEqual([
    'It never ran "tests", which the scenario stubs.',
  ]);
  const unstable = one(
    { commands: { stamp: {} }, expect: { status: "completed" } },
    "ctx.runCommand('stamp', 'echo ' + Math.random());",
  );
  expect((await problems(unstable))[0]).toContain("cannot be replayed");
});

test("a long crash report keeps its last line, where Python names the exception", () => {
  const reason = `The program exited.\n${'  File "main.py", line 10, in program\n'.repeat(30)}KeyError: 'region'`;
  const played = { steps: [], unusedAnswers: [], unusedStubs: [] };
  expect(unmetExpectations({ status: "completed" }, { status: "failed", reason }, played)).toEqual([
    expect.stringMatching(/^It ended failed \(The program exited\..{200,300}… KeyError: 'region'\), and should/),
  ]);
});
