// The same program in four languages must make the same requests and end in the same ways.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchPlan } from "../../src/app/skills/launch/plan.ts";
import { available } from "../support/optional.ts";
import { PROJECT, Repo, scratchFolder } from "../support/repo.ts";
import { BUILD_TIMEOUT } from "./compiled.ts";
import { copyProgram, hasToolchain, Run, TOOLCHAINS } from "./conformance/run.ts";
import { expectToFit, jsonLines } from "./conformance/schemas.ts";

const answerSchema = (value: object) => ({
  type: "object",
  required: ["value"],
  additionalProperties: false,
  properties: { value },
});

const BASIC_REQUESTS = [
  {
    id: "input",
    kind: "observe",
    payload: { what: "input" },
    output_schema: { type: "object", required: ["scenario"], properties: { scenario: { type: "string" } } },
  },
  {
    id: "confirm",
    kind: "ask_user",
    payload: { question: "Proceed?", options: [{ value: "yes", label: "Go ahead" }, { value: "no" }] },
    output_schema: answerSchema({ type: "string", enum: ["yes", "no"] }),
  },
  {
    id: "count",
    kind: "agent_task",
    payload: { instruction: "Count the <b>tags</b> & accents (é).", context: { zebra: 1, apple: [true, null, 1.5] } },
    output_schema: { type: "object", required: ["n"], properties: { n: { type: "integer" } } },
  },
  { id: "echo", kind: "run_command", payload: { command: "echo out && echo err >&2", timeout_seconds: 60 } },
  { id: "name", kind: "ask_user", payload: { question: "Name it?" }, output_schema: answerSchema({ type: "string" }) },
];

describe.each(Object.keys(TOOLCHAINS))("%s", (language: keyof typeof TOOLCHAINS) => {
  if (!available(`the ${language} toolchain`, hasToolchain(language))) return;
  let root: string;
  let dir: string;
  const manifest = () => JSON.parse(fs.readFileSync(join(dir, "skill.json"), "utf8"));

  async function launch(env: NodeJS.ProcessEnv) {
    const plan = await launchPlan(dir, manifest());
    const [program, ...args] = plan.argv;
    const all = { ...process.env, ...plan.env, ...env };
    return spawnSync(program, args, { cwd: dir, env: all, encoding: "utf8" });
  }

  function started(scenario: string) {
    const run = new Run(dir);
    return { run, position: run.start({ scenario }) };
  }

  function rewrite(file: string, text: string) {
    const path = join(dir, file);
    const before = fs.existsSync(path) && fs.readFileSync(path);
    fs.writeFileSync(path, text);
    onTestFinished(() => (before ? fs.writeFileSync(path, before) : fs.rmSync(path)));
  }

  beforeAll(async () => {
    root = fs.mkdtempSync(join(tmpdir(), "trueup-conformance-"));
    dir = copyProgram(root, language);
    await launch({});
  }, BUILD_TIMEOUT.timeout);
  afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

  test("judges the repository that the run was started for, and requires its verdicts", async () => {
    const repo = await Repo.with({ "price.ts": "export const shipping = (region) => region * 2;\n" }, { git: true });
    (await repo.govern("sym:price.ts#shipping")).commit().edit("price.ts", "2", "3");
    const run = new Run(dir);
    run.start({ scenario: "gated" }, "-C", repo.cwd);
    // Every answer is sent from another folder.
    expect(run.say(2, "yes").request.request.payload.question).toBe("1 1 supported invalid 1");
    expect(run.give(8, { ok: true }).error.code).toBe("stale-response");
    expect(repo.run(["confirm", "--all"]).status).toBe(0);
    expect(run.say(7, "yes").status).toBe("completed");

    const observed = run.requests.filter(({ kind }) => kind === "observe").slice(1);
    const claim = { kind: "reaches", package: "price.ts", binding: "shipping", param: "region" };
    expect(observed.map(({ id, payload }) => [id, payload])).toEqual([
      ["check", { what: "check", only: ["graph"] }],
      ["drift", { what: "drift", from: "int:rule", paths: ["price.ts"] }],
      ["claims", { what: "claims", claims: [claim, { kind: "nonsense" }], paths: ["price.ts"] }],
      ["diff", { what: "fact_diff", since: "HEAD" }],
      ["reaches", { what: "claims", claims: [claim] }],
      ["unused", { what: "claims", claims: [{ ...claim, kind: "unused-param" }] }],
      ["clean", { what: "drift" }],
      ["gate", { what: "check" }],
    ]);
    for (const { request_id, result } of run.logged("operation.completed"))
      if (observed.some(({ id }) => id === request_id)) expectToFit("report", result);
    expect(run.logged("requirement.passed").map(({ claim }) => claim)).toEqual([
      "reaches: the claim is supported",
      "unused: the claim is refuted",
      "clean: there is no drift",
      "gate: check passes",
    ]);

    repo.edit("price.ts", "3", "4");
    expect(run.verb("replay").deterministic).toBe(true);
    const drifted = new Run(dir);
    drifted.start({ scenario: "gated" }, "-C", repo.cwd);
    drifted.say(2, "yes");
    expect(drifted.say(7, "yes")).toMatchObject({ status: "blocked", reason: "clean: there is no drift" });
  }, 120_000);

  test("completes, with the same requests, result and requirements", () => {
    const { run, position } = started("basic");
    expect(position).toMatchObject({ exit: 0, status: "waiting", request: { sequence: 2 } });
    run.say(2, "yes");
    run.give(3, { n: 2 });
    const end = run.say(5, "Zoë <&>");
    expect(end).toMatchObject({ exit: 0, status: "completed", request: null });
    expect(end.result).toEqual({ n: 2, name: "Zoë <&>", stdout: "out\n", stderr: "err\n" });
    expect(run.requests).toEqual(BASIC_REQUESTS);
    expect(run.logged("requirement.passed")).toEqual([
      { claim: "echo succeeds", passed: true, evidence_digest: expect.any(String) },
      { claim: "n is positive", passed: true },
    ]);
    expect(run.verb("replay").exit).toBe(0);
  });

  test.each([
    { n: 0, reason: "nothing to count", failed: [] },
    { n: -1, reason: "n is positive", failed: ["n is positive"] },
  ])("is blocked: $reason", ({ n, reason, failed }) => {
    const { run } = started("basic");
    run.say(2, "yes");
    expect(run.give(3, { n })).toMatchObject({ exit: 1, status: "blocked", reason });
    expect(run.logged("requirement.failed").map(({ claim }) => claim)).toEqual(failed);
    expect(run.logged("run.completed")).toEqual([]);
  });

  test("completes with no result", () => {
    expect(started("empty").position).toMatchObject({ exit: 0, status: "completed", result: null });
  });

  test("refuses answers that do not fit, and takes a repeated one once", () => {
    const { run } = started("basic");
    const exits = [
      run.say(2, "maybe"),
      run.say(2, "yes"),
      run.say(2, "yes"),
      run.say(2, "no"),
      run.give(3, { n: "2" }),
    ];
    expect(exits.map(({ exit }) => exit)).toEqual([1, 0, 0, 1, 1]);
    const reasons = run.logged("response.rejected").map(({ reason }) => reason);
    expect(reasons).toEqual(["schema-invalid", "duplicate-response", "schema-invalid"]);
    expect(run.verb("status")).toMatchObject({ status: "waiting", request: { sequence: 3 } });
  });

  test("names the field of an input that does not fit", () => {
    const { exit, stdout } = new Run(dir).start({ scenario: 7 });
    expect(exit).not.toBe(0);
    expect(stdout).toContain("scenario");
  });

  test("runs no handler while an approval waits, or after it is refused", () => {
    const { run, position } = started("guarded");
    expect([position.status, run.trace]).toEqual(["waiting", ""]);
    expect(run.say(2, "no")).toMatchObject({ exit: 1, status: "refused", reason: "declined" });
    expect([run.requests.map(({ id }) => id), run.trace]).toEqual([["input", "approve"], ""]);
  });

  test("runs the cleanup once an approval is given", () => {
    const { run } = started("guarded");
    expect(run.say(2, "yes").result).toEqual({ stdout: "deployed\n" });
    expect(run.trace).toBe("cleanup\n");
  });

  test("never takes a failed response for an approval", () => {
    const { run } = started("guarded");
    const end = run.resume({ sequence: 2, request_id: "approve", status: "failed", result: { value: "yes" } });
    expect([end.exit, end.status, run.requests.length]).toEqual([1, "failed", 2]);
  });

  test("passes what the program prints to stderr", () => {
    const { run, position } = started("noisy");
    expect(position.status).toBe("waiting");
    for (const text of ['"terminal"', "no newline", "between steps"]) expect(position.stderr).toContain(text);
    expect(run.say(3, "no").result).toEqual({ answer: "no" });
  });

  test("replays the recorded time and random number", () => {
    const { run } = started("observed");
    const [, time, random] = run.logged("operation.completed").map(({ result }) => result);
    expect(run.say(4, "yes").result).toEqual({ now: Date.parse(time), random });
    expect(run.requests.map(({ id }) => id)).toEqual(["input", "now", "random", "confirm"]);
  });

  test("retries a command until it passes or the retries run out", () => {
    const { run, position } = started("retries");
    expect([position.result, run.trace]).toEqual([{ flaky: 0, hopeless: 7 }, "x\nx\nx\n"]);
    expect(run.requests.map(({ id }) => id).join(" ")).toBe("input flaky flaky#2 flaky#3 hopeless hopeless#2");
    expect(run.requests.at(-1).payload).toEqual({ command: "exit 7", repeatable: true });
  });

  test("gives the results of parallel commands in order", () => {
    const { run, position } = started("parallel");
    expect(position.result).toEqual({ stdout: ["a\n", "b\n", "c\n"], codes: [0, 3, 0] });
    expect(run.requests[1].payload).toEqual({
      commands: [
        { command: "sleep 0.2; echo a" },
        { command: "echo b; exit 3", timeout_seconds: 60 },
        { command: "echo c", repeatable: true },
      ],
      limit: 2,
    });
  });

  test("reports a timeout and long output, and carries a large envelope whole", () => {
    const { run, position } = started("limits");
    expect(position.request.request.payload.context.text === "é".repeat(300_000)).toBe(true);
    expect(run.give(4, [1, "two"]).result).toEqual({ timed_out: true, truncated: true, answer: [1, "two"] });
  });

  test("fails when the program crashes, and shows why", () => {
    const { run, position } = started("crash");
    expect(position.exit).not.toBe(0);
    expect(position.stderr).toContain("crashed on purpose");
    expect(run.verb("status").status).toBe("failed");
  });

  test("diverges when a step is reworded or removed", () => {
    const { run } = started("edited");
    run.say(2, "a");
    run.say(3, "b");
    for (const [edit, shown] of Object.entries({ reworded: ["First?", "First, reworded?"], shortened: ["Second?"] })) {
      run.env.CONFORMANCE_EDIT = edit;
      const { exit, stdout } = run.verb("replay");
      expect(exit).toBe(1);
      for (const text of shown) expect(stdout).toContain(text);
    }
  });

  test("keeps a waiting run on its old path after a marked edit, and sends the others down the new one", () => {
    const [past, before] = [started("edited").run, started("edited").run];
    past.say(2, "a");
    rewrite("SKILL.md", "Edited.\n");
    for (const run of [past, before]) run.env.CONFORMANCE_EDIT = "versioned";
    expect(past.say(3, "b").stdout).toContain("digest-mismatch");
    expect(past.say(3, "b", "--accept-new-digest").result).toEqual({ version: 0 });
    expect(past.verb("replay").exit).toBe(0);
    expect(before.say(2, "a", "--accept-new-digest").request.sequence).toBe(5);
    expect(before.say(5, "b").result).toEqual({ version: 2 });
  });

  test("exchanges only journals, outputs and responses that fit the schemas", async () => {
    expectToFit("manifest", manifest());
    const kept = scratchFolder();
    const plan = await launchPlan(dir, manifest());
    const tap = [process.execPath, join(PROJECT, "tests/skills/conformance/tap.cjs"), kept, ...plan.argv];
    rewrite("skill.json", JSON.stringify({ ...manifest(), run: tap }));
    const run = new Run(dir, plan.env);
    run.start({ scenario: "edited" });
    run.say(2, "a");
    run.verb("replay");
    new Run(dir, plan.env).start({ scenario: "parallel" });
    run.env.CONFORMANCE_EDIT = "reworded";
    run.verb("replay");

    const linesOf = (name: string) => fs.readFileSync(join(kept, name), "utf8").split("\n").filter(Boolean);
    const tokens = linesOf("tokens");
    const outputs = linesOf("stdout").map((line) =>
      JSON.parse(line.slice(tokens.find((token) => line.startsWith(token))?.length)),
    );
    const [journal, response] = [jsonLines(join(kept, "journal")), jsonLines(join(kept, "response"))];
    for (const [schema, values] of Object.entries({ journal, response, output: outputs }))
      for (const value of values) expectToFit(schema, value);
    expect(new Set(outputs.map(({ type }) => type))).toEqual(new Set(["request", "terminal", "diverged"]));
    expect(journal.some(({ pending }) => pending)).toBe(true);
  });

  test("prints one plain output without a stream, whatever the order of the journal's keys", async () => {
    const path = join(scratchFolder(), "journal.json");
    const reversed = (_: string, value: unknown) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const entries = [{ scenario: "basic" }, { value: "yes" }, { n: 1 }].map((result, index) => ({
      request: BASIC_REQUESTS[index],
      response: { run_id: "r", sequence: index + 1, request_id: BASIC_REQUESTS[index].id, status: "completed", result },
    }));
    const skill = { name: language, digest: `sha256:${"0".repeat(64)}` };
    fs.writeFileSync(path, JSON.stringify({ run_id: "r", skill, entries }, reversed).replaceAll("<", "\\u003c"));
    const { status, stdout } = await launch({ YIELD_JOURNAL: path });
    expect(status).toBe(0);
    expect(JSON.parse(stdout).envelope).toMatchObject({ run_id: "r", skill, sequence: 4, request: BASIC_REQUESTS[3] });
  });

  test("exits with 2 when it is started without a supervisor", async () => {
    const { status, stderr } = await launch({});
    // `go run` turns every failure into 1, and prints the real code.
    expect(status === 2 || stderr.includes("exit status 2")).toBe(true);
    expect(stderr).toContain("trueup skill run");
  });
});
