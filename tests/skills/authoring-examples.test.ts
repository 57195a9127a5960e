import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { testSkill } from "../../src/app/skills/authoring/test.ts";
import { available } from "../support/optional.ts";
import { PROJECT, Repo } from "../support/repo.ts";
import { ExampleRun, gitRepo } from "./authoring-support.ts";

const hasPython = available("python3", spawnSync("python3", ["-V"]).status === 0);

test.each(["release-checklist", "convert-skill", ...(hasPython ? ["env-doctor"] : [])])(
  "%s passes its scenarios, good and bad",
  async (example) => {
    const { scenarios } = await testSkill.run(
      { dir: `examples/skills/${example}`, stubbedOnly: true },
      { cwd: PROJECT },
    );
    expect(scenarios.flatMap(({ problems }) => problems)).toEqual([]);
    expect(scenarios.map(({ status }) => status)).toEqual(expect.arrayContaining(["completed", "blocked"]));
  },
);

describe("release-checklist, on a real repository", () => {
  function atApproval() {
    const repo = gitRepo({ ".gitignore": "tools/\nlive\n" }).commit();
    repo.git("tag", "v1");
    repo.git("commit", "-q", "--allow-empty", "-m", "Add search");
    const plan = { project: repo.cwd, version: "2", test: "true", deploy: "echo 2 >> live", verify: "grep 2 live" };
    const run = new ExampleRun(repo, "release-checklist", plan);
    expect(run.position.request.request.payload.context).toEqual({ commits: "Add search" });
    run.answer("notes", { notes: "Adds search.", risk: "low" });
    expect(repo.has("live")).toBe(false);
    return { repo, run };
  }

  test("deploys once, after the approval", () => {
    const { repo, run } = atApproval();
    expect(run.answer("approve", "yes").position.status).toBe("completed");
    expect(repo.read("live")).toBe("2\n");
  });

  test.each([
    ["no", {}, "refused"],
    ["yes", { "untested.js": "" }, "blocked"],
  ])("deploys nothing on %s with the new files %j", (answer, files, status) => {
    const { repo, run } = atApproval();
    repo.write(files);
    expect([run.answer("approve", answer).position.status, repo.has("live")]).toEqual([status, false]);
  });
});

describe.runIf(hasPython)("env-doctor, with real probes", () => {
  const ADVICE = { steps: "Install version 2.10." };

  test("believes the probe, not the person", () => {
    const repo = new Repo().write({ version: "s3cmd 2.9.1" });
    const tools = [{ name: "s3cmd", minimum: "2.10.0", probe: "cat ../../version" }, { name: "git" }];
    const run = new ExampleRun(repo, "env-doctor", { tools }).answer("advice", ADVICE).answer("fixed", "done");
    run.answer("advice", ADVICE);
    repo.write({ version: "s3cmd 2.10" });
    expect(run.answer("fixed", "done").position).toMatchObject({
      status: "completed",
      result: { versions: { s3cmd: "2.10" } },
    });
  });

  test("is blocked while a tool is missing", () => {
    const run = new ExampleRun(new Repo(), "env-doctor", { tools: [{ name: "no such tool" }] });
    expect(run.answer("advice", ADVICE).answer("fixed", "stop").position).toMatchObject({
      status: "blocked",
      reason: "no such tool is not installed",
    });
  });
});

describe("convert-skill, with a real init and a real test", () => {
  const DONE = { summary: "Done, and it all passes." };
  const steps = [
    { id: "approve", kind: "ask_user", purpose: "Ask first." },
    { id: "deploy", kind: "run_command", purpose: "Deploy." },
  ];
  const converted = (deploy: unknown) => ({
    "new/main.ts": `import { defineSkill } from "trueup/skill";
      defineSkill((ctx) => {
        if (ctx.askUser("approve", "Deploy?") !== "yes") ctx.refused("declined");
        ctx.runCommand("deploy", "touch deployed");
      });`,
    "new/fixtures/scenarios/yes.json": JSON.stringify({
      answers: { approve: "yes" },
      commands: { deploy },
      expect: { status: "completed" },
    }),
    "new/fixtures/scenarios/no.json": JSON.stringify({ answers: { approve: "no" }, expect: { status: "refused" } }),
  });

  function atWriting() {
    const repo = gitRepo({ "old/SKILL.md": "Ask, then deploy." });
    const run = new ExampleRun(repo, "convert-skill", {
      source: repo.path("old/SKILL.md"),
      destination: repo.path("new"),
    });
    run.answer("flow", { description: "Deploys the shop's $HOME page.", steps }).answer("language", "typescript");
    return { repo, run };
  }

  test("completes once the new skill passes with stubs alone", () => {
    const { repo, run } = atWriting();
    repo.remove("new/fixtures").write(converted("run"));
    run.answer("write", DONE);
    repo.write(converted({}));
    expect(run.answer("fix", DONE).position).toMatchObject({
      status: "completed",
      result: { scenarios: ["no", "yes"] },
    });
    expect(repo.read("new/SKILL.md")).toContain("Deploys the shop's $HOME page.");
    expect(repo.has("new/deployed")).toBe(false);
  });

  test("is blocked when the model writes nothing, though the starter passes", () => {
    const { position } = atWriting().run.answer("write", DONE).answer("fix", DONE).answer("fix", DONE);
    expect(position).toMatchObject({ status: "blocked", reason: expect.stringContaining("step deploy") });
  });
});
