import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { WORKFLOWS } from "../../src/hosts/ci/workflows.ts";
import * as trueup from "../../src/index.ts";
import { available } from "../support/optional.ts";
import { CLI, PROJECT, Repo } from "../support/repo.ts";
import { actionlint, validators } from "./tools.ts";

const ours = (file: string) => join(PROJECT, file);
const yamlIn = (path: string) => parse(fs.readFileSync(path, "utf8"));
const tools = validators();
const lint = actionlint();
const hasShell = available("a POSIX shell", process.platform !== "win32");

/** A repository whose last commit changed linked code, and a runner with trueup and a recording `gh` on its path. */
async function pullRequest() {
  const repo = await Repo.with({ "cart.py": "def is_full(n):\n    return n >= 50\n" }, { git: true });
  await repo.govern("cart.py#is_full");
  const base = repo.commit().git("rev-parse", "HEAD").trim();
  repo.edit("cart.py", "50", "60").commit();
  const runner = new Repo().write({
    "bin/trueup": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    "bin/gh":
      '#!/bin/sh\necho "$GH_HOST $*" >>"$RUNNER_TEMP/gh.log"\ncase "$*" in *--jq*) printf %s "$EXISTING";; esac\n',
    summary: "",
  });
  for (const name of ["trueup", "gh"]) fs.chmodSync(runner.path(`bin/${name}`), 0o755);
  const env = {
    ...process.env,
    PATH: runner.path("bin") + delimiter + process.env.PATH,
    RUNNER_TEMP: runner.cwd,
    GITHUB_STEP_SUMMARY: runner.path("summary"),
    GITHUB_OUTPUT: runner.path("output"),
    GITHUB_ACTION_PATH: PROJECT,
    GITHUB_SERVER_URL: "https://git.example",
    GITHUB_REPOSITORY: "team/shop",
    PRE_COMMIT_HOME: runner.path("pre-commit"),
  };
  const shell = (script: string, more = {}) =>
    spawnSync("bash", ["-eo", "pipefail", "-c", script], { cwd: repo.cwd, env: { ...env, ...more }, encoding: "utf8" });
  return { repo, base, runner, shell };
}

describe.runIf(hasShell)("the Action's steps, run here", () => {
  const action = yamlIn(ours("action.yml"));

  function runAction({ runner, shell, base }, given = {}, more = {}) {
    runner.write({ output: "" });
    const context = { "github.event.pull_request.base.sha": base, "github.event.pull_request.number": "7" };
    const expand = (text) =>
      String(text).replace(/\$\{\{ (.+?) \}\}/g, (_, name) => context[name] ?? expect.unreachable(name));
    for (const [name, input] of Object.entries(action.inputs))
      context[`inputs.${name}`] = given[name] ?? expand(input.default);
    const run = (step) =>
      shell(step.run, {
        ...more,
        ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
      });

    const [gate, comment] = action.runs.steps;
    const { status, stdout } = run(gate);
    for (const [, name, value] of runner.read("output").matchAll(/^([\w-]+)=(.*)$/gm))
      context[`steps.gate.outputs.${name}`] = value;
    if (given["github-token"]) run(comment);
    return {
      status,
      stdout,
      ...Object.fromEntries(Object.entries(action.outputs).map(([name, { value }]) => [name, expand(value)])),
    };
  }

  test("fail on drift, with annotations, a summary, reports and one comment", async () => {
    const pull = await pullRequest();
    const outputs = runAction(pull, { "github-token": "t" });
    expect(outputs).toMatchObject({ status: 1, "exit-code": "1", "worst-severity": "HIGH", "rule-ids": "changed" });
    expect(outputs.stdout).toMatch(/^::error file=cart.py,line=1,/m);
    expect(fs.readdirSync(outputs["reports-folder"])).toEqual(
      ["html", "json", "md", "sarif", "xml"].map((type) => `report.${type}`),
    );
    expect(pull.runner.read("gh.log")).toContain(
      "git.example api --silent --method POST repos/team/shop/issues/7/comments",
    );

    await trueup.confirm({ all: true, why: "Carts grew." }, pull.repo);
    expect(runAction(pull, { "github-token": "t" }, { EXISTING: "41" })).toMatchObject({
      status: 0,
      "worst-severity": "NONE",
    });
    expect(pull.runner.read("summary")).toContain("Carts grew.");
    expect(pull.runner.read("gh.log")).toContain("PATCH repos/team/shop/issues/comments/41");

    const large = new Repo().write({ "report.md": `<!-- -->\n## a\n${"x".repeat(70_000)}`, "agent.md": "\n### b\n" });
    pull.shell(action.runs.steps[1].run, { REPORTS: large.cwd, GH_TOKEN: "t", PULL_REQUEST: "7" });
    expect(pull.runner.read("gh.log")).toContain(`body=@${large.path("comment.md")}`);
    expect(large.read("comment.md")).toMatch(/^<!-- -->\n## a\n### b\n\nThe job's summary/);
  });

  test("cannot pass on a bad input, which stays text", async () => {
    const pull = await pullRequest();
    expect(runAction(pull, { since: "$(touch pwned)" })).toMatchObject({ status: 2, "worst-severity": "ERROR" });
    expect(runAction(pull, { only: "facts", "corpus-path": "no such folder" })).toMatchObject({ status: 2 });
    expect(pull.repo.has("pwned")).toBe(false);
  });

  test("split and merge", async () => {
    const pull = await pullRequest();
    const shards = new Repo();
    const keep = (shard: string) =>
      shards.write({ [`${shard[0]}/report.json`]: fs.readFileSync(runAction(pull, { shard })["report-path"]) });
    keep("1/2");
    expect(runAction(pull, { merge: shards.cwd }).status).toBe(2);
    keep("2/2");
    expect(runAction(pull, { merge: shards.cwd })).toMatchObject({ status: 1, "rule-ids": "changed" });
  });
});

describe.runIf(hasShell)("the jobs' scripts, run here,", () => {
  test("in the workflow that init writes for GitHub", async () => {
    const { repo, base, runner, shell } = await pullRequest();
    const { ci } = await trueup.init({ ci: "github" }, repo);
    const { run } = yamlIn(repo.path(ci.file)).jobs.check.steps.at(-1);
    expect(shell(run, { BASE: base })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("::error file=cart.py"),
    });
    expect(runner.read("summary")).toContain("It must hold.");
    const unknown = shell(run, { BASE: "nowhere" });
    const { hint } = JSON.parse(runner.read("trueup.json")).error;
    expect(unknown).toMatchObject({ status: 2, stderr: expect.stringContaining(hint) });
  });

  test("for GitLab", async () => {
    const { repo, shell } = await pullRequest();
    const { ci } = await trueup.init({ ci: "gitlab" }, repo);
    expect(shell(yamlIn(repo.path(ci.file)).trueup.script[0], { CI_PROJECT_DIR: repo.cwd }).status).toBe(1);
    expect(repo.read("trueup.xml")).toContain("<failure");
  });

  test("for Kubernetes", async () => {
    const { runner, shell } = await pullRequest();
    const [, shards, merge] = parseAllDocuments(fs.readFileSync(ours("ci/kubernetes/indexed-job.yaml"), "utf8")).map(
      (each) => each.toJS(),
    );
    const pod = (job, more = {}) =>
      shell(`set +e\n${job.spec.template.spec.containers[0].command[2]}`, {
        SHARDS: "4",
        REPORTS: runner.cwd,
        ...more,
      });
    for (const index of ["0", "1", "2", "3"]) expect(pod(shards, { JOB_COMPLETION_INDEX: index }).status).toBe(0);
    expect(pod(merge)).toMatchObject({ status: 1, stdout: shell("trueup check").stdout });
  });

  test.runIf(tools)("and the hook under the real pre-commit", async () => {
    const { repo, shell } = await pullRequest();
    const hooks = new Repo().write({ ".pre-commit-hooks.yaml": fs.readFileSync(ours(".pre-commit-hooks.yaml")) });
    hooks.git("init", "-q");
    hooks.commit();
    const tried = () =>
      shell('"$PRE_COMMIT_PROGRAM" try-repo "$HOOKS" trueup', {
        PRE_COMMIT_PROGRAM: tools.preCommit,
        HOOKS: hooks.cwd,
      });
    expect(tried()).toMatchObject({ status: 1, stdout: expect.stringContaining("cart.py:1: changed") });
    await trueup.confirm({ all: true }, repo);
    repo.commit();
    expect(tried().status).toBe(0);
  });
});

test("init --ci offers owners, follows the project's package manager, and replaces nothing", async () => {
  const repo = new Repo().write({
    "web app/package.json": '{"devDependencies": {"trueup": "1"}}',
    "web app/pnpm-lock.yaml": "",
    ".gitlab-ci.yml": "build: {script: [make]}\n",
  });
  repo.git("init", "-q");
  const inApp = { cwd: repo.path("web app") };
  const { ci } = await trueup.init({ ci: "github" }, inApp);
  expect(ci.codeowners.lines[0]).toBe("/web\\ app/.trueup/ @your-team");
  expect(repo.read(ci.file)).toMatch(
    /working-directory: "web app".*package-manager-cache: false.*pnpm install.*npx --no-install trueup check/s,
  );
  expect((await trueup.init({ ci: "github" }, inApp)).ci.written).toBe(false);
  await expect(
    trueup.init({ ci: "github" }, { cwd: repo.edit(ci.file, "24", "22").path("web app") }),
  ).rejects.toMatchObject({ code: "file-exists" });
  expect((await trueup.init({ ci: "gitlab" }, inApp)).ci).toMatchObject({
    file: ".gitlab/trueup.yml",
    include: expect.any(String),
  });
  expect(repo.read(".gitlab-ci.yml")).toBe("build: {script: [make]}\n");
});

test.each([
  ["build: {script: [make]}", { stage: "test" }],
  ["# merge_request\nstages: [build]\na: {script: !reference [b]}", { stage: ".post", needs: [] }],
  ["stages: [test]\na: {only: [merge_requests]}", { stage: "test", rules: expect.any(Array) }],
])("the GitLab job fits the stages and the kind of pipeline that %j has", async (main, expected) => {
  const repo = new Repo().write({ ".gitlab-ci.yml": main });
  const { ci } = await trueup.init({ ci: "gitlab" }, repo);
  const { stage, needs, rules } = yamlIn(repo.path(ci.file)).trueup;
  expect({ stage, needs, rules }).toEqual(expected);
});

const FROM_NPM = { install: ["npm ci"], trueup: "npx --no-install trueup", folder: "" };

test("the GitLab template is the job that init writes", async () => {
  await expect(WORKFLOWS.gitlab(FROM_NPM)).toMatchFileSnapshot(ours("ci/gitlab/trueup.yml"));
});

test.runIf(lint)("actionlint accepts the workflows, and the Action's inputs", () => {
  const using = (input: string) =>
    `on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: ./\n        with: { corpus-path: c, ${input}: LOW }\n`;
  const repo = new Repo().write({
    "action.yml": fs.readFileSync(ours("action.yml")),
    ".github/workflows/init.yml": WORKFLOWS.github({ ...FROM_NPM, folder: "web app" }),
    ".github/workflows/sharded.yml": fs.readFileSync(ours("ci/github/sharded.yml")),
    ".github/workflows/using.yml": using("max-severity"),
  });
  repo.git("init", "-q");
  expect(lint(repo.cwd)).toEqual({ status: 0, output: "" });
  expect(lint(repo.write({ ".github/workflows/using.yml": using("severity") }).cwd).status).toBe(1);
});

test.runIf(tools)("the definitions are valid by their services' schemas", () => {
  expect(tools.vendor("github-actions", ours("action.yml"))).toBe("");
  expect(tools.vendor("gitlab-ci", ours("ci/gitlab/trueup.yml"))).toBe("");
  expect(tools.kubernetes(ours("ci/kubernetes/indexed-job.yaml"))).toBe("");
});
