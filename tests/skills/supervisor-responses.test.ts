import { execSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { misfit } from "../../src/skills/schema.ts";
import { CLI } from "../support/repo.ts";
import { DEPLOY, Skill } from "./supervisor-support.ts";

const TASK = `return ctx.agentTask("notes", "Write notes.", { from: "v1" }, {
  type: "object", required: ["items"], additionalProperties: false,
  properties: { items: { type: "array", items: { type: "string", format: "email" } } } });`;

test("a run waits with exit 0, and each ending has its status and exit code", () => {
  const skill = Skill.of(DEPLOY);
  expect(skill.begin()).toMatchObject({
    exit: 0,
    status: "waiting",
    result: null,
    request: { protocol: "yield.v1", run_id: skill.id, sequence: 2, request: { id: "stage", kind: "ask_user" } },
  });
  expect(skill.answer(2, "no")).toMatchObject({ exit: 1, status: "refused", reason: "declined", request: null });
  skill.begin();
  skill.answer(2, "yes");
  expect(skill.answer(3, "no")).toMatchObject({ exit: 1, status: "blocked" });
  expect(skill.do("status")).toMatchObject({ exit: 1, status: "blocked", reason: "held", next: [] });
  expect(skill.linesOf("effects")).toEqual(["build", "build"]);
  skill.home.git("init", "-q");
  expect(skill.home.git("status", "--porcelain", "-uall")).not.toContain(".yield");
});

test("the command at the end of a position answers it when pasted into a shell", () => {
  const skill = Skill.of(`return [ctx.askUser("q", "Which?", [{ value: "a" }, { value: "-it's $HOME" }])];`);
  skill.begin();
  const last = skill.text("status").trimEnd().split("\n").at(-1) as string;
  const pasted = last.replace(/^trueup/, `"${process.execPath}" "${CLI}"`);
  expect(execSync(pasted, { cwd: skill.home.cwd, encoding: "utf8" })).toContain(`result: ["-it's $HOME"]`);
});

test("with -C, the printed command names the skill so that it works from where trueup was started", () => {
  const skill = Skill.of(DEPLOY);
  expect(skill.call("run", ".", "-C", "my skill").next[0]).toContain(skill.cwd);
});

test("sending an answer twice does not answer the next question, and changes nothing", () => {
  const skill = Skill.of(DEPLOY);
  skill.begin();
  const first = skill.answer(2, "yes");
  const log = skill.read(skill.logFile);
  expect(skill.answer(2, "yes")).toEqual(first);
  expect(skill.do("respond", "--sequence", "2", "--result-json", '{ "value" : "y\\u0065s" }')).toEqual(first);
  expect(skill.read(skill.logFile)).toBe(log);
  skill.answer(3, "yes");
  expect(skill.answer(3, "yes")).toMatchObject({ exit: 0, status: "completed", result: { shipped: true } });
  expect(skill.linesOf("effects")).toEqual(["build", "deploy"]);
});

test("of racing answers, one wins", async () => {
  const skill = Skill.of(
    `const who = ctx.askUser("q", "Who?"); ctx.runCommand("c", "echo " + who + " >> effects"); ctx.askUser("r", "And?");`,
  );
  skill.begin();
  const names = ["a", "b", "c", "d"];
  const race = names.map(
    (name) => skill.background(...skill.args("respond", "--sequence", "1", "--value", name)).ended,
  );
  const outcomes = await Promise.all(race);
  expect(outcomes.map(({ error }) => error?.code ?? "won").sort()).toEqual([
    ...Array(3).fill("duplicate-response"),
    "won",
  ]);
  expect(skill.linesOf("effects")).toEqual([names[outcomes.findIndex(({ exit }) => exit === 0)]]);
  expect(skill.do("status").request.sequence).toBe(3);
});

test("each refusal exits 1, is logged, and leaves the run where it was", () => {
  const skill = Skill.of(DEPLOY);
  skill.begin();
  skill.answer(2, "yes");
  const yes = { sequence: 3, request_id: "ship", result: { value: "yes" } };
  const refused = {
    "stale-response": skill.answer(4, "yes"),
    "duplicate-response": skill.answer(2, "no"),
    "wrong-run": skill.send({ ...yes, run_id: "run_1_0000000000" }),
    "wrong-request": skill.send({ ...yes, request_id: "stage" }),
    "schema-invalid": skill.answer(3, "maybe"),
    "digest-mismatch": skill.write({ "helper.ts": "" }).answer(3, "yes"),
  };
  for (const [code, position] of Object.entries(refused))
    expect(position).toMatchObject({ exit: 1, error: { code }, status: "waiting", request: { sequence: 3 } });
  const rejections = skill.events().filter(({ type }) => type === "response.rejected");
  expect(rejections.map(({ data }) => data.reason)).toEqual(Object.keys(refused));
  expect(skill.remove("helper.ts").send(yes).status).toBe("completed");
  expect(skill.answer(3, "no")).toMatchObject({ exit: 1, status: "completed", error: { code: "run-closed" } });
});

test("a task's result is checked field by field, and can come from standard input", () => {
  const skill = Skill.of(TASK);
  skill.begin();
  const { error } = skill.do("respond", "--sequence", "1", "--result-json", '{"items":["a",2],"extra":1}');
  expect(error.message).toMatch(/`items\.1`: .*"string".* `extra`: It is not allowed\.$/);
  const args = ["skill", ...skill.args("respond", "--sequence", "1", "--result-json", "-")];
  const { stdout } = skill.home.run(args, { input: '\ufeff{\r\n"items": ["no address"]\r\n}' });
  expect(stdout).toContain('result: {"items":["no address"]}');
});

test("a field that is named as every object's methods are is judged as any other", () => {
  const request = (output_schema) => ({
    id: "a",
    kind: "agent_task" as const,
    payload: { instruction: "Do." },
    output_schema,
  });
  expect(misfit(request({ required: ["constructor"] }), {})).toContain("constructor");
  expect(misfit(request({ properties: { valueOf: { type: "string" } } }), {})).toBeUndefined();
});

test("a mistake in the call exits 2 and logs nothing", () => {
  const skill = Skill.of(TASK);
  skill.begin();
  const log = skill.read(skill.logFile);
  const mistakes = [
    [skill.do("respond", "--result-json", "{}"), "usage"],
    [skill.do("respond", "--sequence", "1"), "invalid-input"],
    [skill.do("respond", "--sequence", "one", "--result-json", "{}"), "invalid-input"],
    [skill.do("respond", "--sequence", "1", "--result-json", "{oops"), "invalid-input"],
    [skill.answer(1, "text"), "invalid-input"],
    [skill.send({ sequence: 1, request_id: "notes", status: "done", result: {} }), "invalid-input"],
    [skill.do("resume", "--response", "absent.json"), "invalid-input"],
    [skill.call("status", `../runs/${skill.id}`, "--skill", "my skill"), "unknown-run"],
    [skill.call("run", "."), "not-a-skill"],
    [skill.call("list"), "not-a-skill"],
  ];
  for (const [outcome, code] of mistakes) expect(outcome).toMatchObject({ exit: 2, error: { code } });
  expect(skill.read(skill.logFile)).toBe(log);
});

test("a failed response ends the run as failed, and the program never sees it", () => {
  const skill = Skill.of(DEPLOY);
  skill.begin();
  skill.answer(2, "yes");
  const failed = { sequence: 3, request_id: "ship", status: "failed", result: { value: "yes" } };
  expect(skill.send(failed)).toMatchObject({ exit: 1, status: "failed" });
  expect(skill.send(failed).error).toBeUndefined();
  expect(skill.answer(3, "yes").error.code).toBe("run-closed");
  expect(skill.do("resume", "--retry").status).toBe("failed");
  expect(skill.do("replay")).toMatchObject({ deterministic: true, status: "failed" });
  expect(skill.linesOf("effects")).toEqual(["build"]);
});

test("a completion with a failed requirement is unproven", () => {
  const skill = Skill.plain(`end([{ claim: "tests pass", passed: false }]);`);
  expect(skill.begin()).toMatchObject({ exit: 1, status: "blocked", error: { code: "completion-unproven" } });
  expect(skill.events().map(({ type }) => type)).toEqual(["run.started", "requirement.failed", "run.blocked"]);
});

test("input reaches the program, however the file was saved, and a misfit names the field", () => {
  const skill = Skill.of(`const input = ctx.input({ type: "object", properties: { n: { type: "integer" } } });
    ctx.askUser("q", "Go?"); return input;`);
  skill.home.write({ "in.json": Buffer.from('\ufeff{\r\n"n": 3, "s": "é"}', "utf16le"), "bad.json": '{"n": "3"}' });
  skill.begin("--input", "in.json");
  skill.home.remove("in.json");
  expect(skill.answer(2, "ok").result).toEqual({ n: 3, s: "é" });
  expect(skill.begin("--input", "bad.json")).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining("`n`") },
  });
  expect(skill.begin().error.message).toContain("needs input");
});

test("a manifest that cannot be used says why, and leaves no run", () => {
  const skill = Skill.of(DEPLOY);
  const codeWith = (manifest: string) => skill.write({ "skill.json": manifest }).begin().error.code;
  expect(["{", '{"version":2,"run":["x"]}', '{"run":[]}'].map(codeWith)).toEqual(Array(3).fill("invalid-manifest"));
  expect(codeWith('{"version":1,"run":["no-such-program-here"]}')).toBe("cannot-launch");
  expect(skill.call("list", "my skill").runs).toEqual([]);
});

test("logs are not written through a link that leaves the skill", () => {
  const skill = Skill.of(DEPLOY);
  fs.mkdirSync(skill.home.path("elsewhere"));
  fs.symlinkSync(skill.home.path("elsewhere"), skill.path(".yield"), "junction");
  expect(skill.begin().exit).toBe(2);
  expect(fs.readdirSync(skill.home.path("elsewhere"))).toEqual([]);
});

test("list, inspect, cancel and prune", () => {
  const skill = Skill.of(DEPLOY);
  const [waiting, first, second] = [skill.begin(), skill.begin(), skill.begin()].map(({ run_id }) => run_id);
  expect(skill.call("cancel", first, "--skill", "my skill", "--reason", "late").reason).toBe("late");
  expect(skill.do("cancel")).toMatchObject({ exit: 1, status: "cancelled", request: null });
  expect(skill.answer(2, "yes").error.code).toBe("run-closed");
  expect(skill.text("inspect")).toMatch(/^005 run\.cancelled/m);
  skill.write({ ".yield/runs/run_9_damaged.jsonl": "oops\n" });
  const statuses = () => skill.call("list", "--skill", "my skill").runs.map(({ status }) => status);
  expect(statuses()).toEqual(["unreadable", "waiting", "cancelled", "cancelled"]);

  const prune = (...flags: string[]) => skill.call("prune", "my skill", "--older-than", ...flags).pruned;
  expect(prune("1h30m")).toEqual([]);
  expect(prune("0s", "--dry-run")).toEqual([first, second]);
  expect(prune("0s", "--keep-last", "1")).toEqual([first]);
  expect(statuses()).toEqual(["unreadable", "waiting", "cancelled"]);
  expect(skill.call("status", waiting, "--skill", "my skill").exit).toBe(0);
});
