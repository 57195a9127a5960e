import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sourceDigest } from "../../src/app/skills/source-digest.ts";
import { compact, rawAt } from "../../src/skills/raw-json.ts";
import { available, sharedFile } from "../support/optional.ts";
import { PROJECT, Repo } from "../support/repo.ts";
import { DEPLOY, Skill } from "./supervisor-support.ts";

function copyOf(folder: string) {
  const skill = new Skill({});
  fs.cpSync(folder, skill.cwd, { recursive: true });
  return skill;
}

test("replay runs no command, logs nothing, and fails on deleted, changed or added steps and on another result", () => {
  const skill = Skill.of(DEPLOY);
  skill.begin();
  skill.answer(2, "yes");
  skill.answer(3, "yes");
  const [source, log] = [skill.read("main.ts"), skill.read(skill.logFile)];
  const replayWith = (from: string | RegExp, to: string) =>
    skill.write({ "main.ts": source.replace(from, to) }).do("replay");
  expect(replayWith("return", "/* done */ return")).toMatchObject({
    exit: 0,
    deterministic: true,
    sources_changed: true,
  });
  expect(replayWith(/ctx.runCommand\("deploy".*/, "")).toMatchObject({
    exit: 1,
    deterministic: false,
    divergence: { sequence: 4, expected: { id: "deploy" } },
  });
  expect(replayWith("return", 'ctx.askUser("more", "?"); return').divergence.got.id).toBe("more");
  expect(replayWith("shipped: true", "shipped: false").divergence.detail).toContain('{"shipped":false}');
  expect(replayWith("Ship it?", "Ship?").exit).toBe(1);
  expect(skill.text("replay")).toMatch(/logged: .*Ship it\?.*\n.*now: .*Ship\?/);
  expect([skill.read(skill.logFile), skill.linesOf("effects")]).toEqual([log, ["build", "deploy"]]);
});

test("replay notices deleted steps in a program that does not check for unused answers", () => {
  const skill = Skill.plain(`if (entries.length < 1) ask(1, "a"); if (entries.length < 2) ask(2, "b"); end();`);
  skill.begin();
  skill.answer(1, "x");
  skill.answer(2, "y");
  expect(skill.do("replay").exit).toBe(0);
  skill.edit("main.cjs", 'if (entries.length < 2) ask(2, "b");', "");
  expect(skill.do("replay")).toMatchObject({ exit: 1, divergence: { sequence: 2, expected: { id: "b" }, got: null } });
});

test("a program that is not deterministic fails loudly with both requests", () => {
  const skill = Skill.of(`ctx.askUser("q", (await import("node:fs")).readFileSync("q.txt", "utf8"));`, {
    "q.txt": "A?",
  });
  skill.begin();
  expect(skill.write({ "q.txt": "B?" }).answer(1, "yes")).toMatchObject({
    exit: 1,
    status: "failed",
    divergence: { expected: { payload: { question: "A?" } }, got: { payload: { question: "B?" } } },
  });
  expect(skill.write({ "q.txt": "A?" }).do("resume").status).toBe("completed");
});

test("edited sources are accepted only if they replay the run, its open question included", () => {
  const skill = Skill.of(DEPLOY);
  skill.begin();
  skill.edit("main.ts", "Stage it?", "Delete everything?");
  expect(skill.answer(2, "yes", "--accept-new-digest")).toMatchObject({
    exit: 1,
    status: "waiting",
    error: { code: "diverged" },
  });
  skill.edit("main.ts", "Delete everything?", "Stage it?");
  skill.edit(
    "main.ts",
    'ctx.runCommand("build"',
    'if (ctx.version("lint", 1)) ctx.runCommand("lint", "true"); ctx.runCommand("build"',
  );
  expect(skill.answer(2, "yes").next[0]).toContain("--accept-new-digest");
  expect(skill.do("resume", "--accept-new-digest")).toMatchObject({ exit: 0, request: { sequence: 2 } });
  expect(skill.answer(2, "yes").request.sequence).toBe(3);
  expect(skill.events().filter(({ type }) => type === "digest.migrated")).toHaveLength(1);
});

test("the source digest covers sources in every language, and nothing installed, built or written by a run", () => {
  const base = { "src/main.rs": "fn main() {\n}\n", "Cargo.toml": "" };
  const digest = (files = {}) =>
    sourceDigest(new Repo().write({ ...base, ...files }).cwd, { run: ["sh", "./bin/start"], isYield: false });
  const changes = (path: string) => digest({ [path]: "x" }) !== digest();
  const sources = [
    "src/main.rs",
    "src/target/mod.rs",
    "Cargo.toml",
    "a.mts",
    "a.py",
    "a.go",
    "deploy.sh",
    "SKILL.md",
    "bin/start",
  ];
  const others = [
    "node_modules/a/i.js",
    "lib/node_modules/i.js",
    "target/o.rs",
    ".venv/a.py",
    "fixtures/a.ts",
    "Cargo.lock",
    "out.txt",
  ];
  expect([...sources, ...others].filter(changes)).toEqual(sources);
  expect(digest({ "src/main.rs": "fn main() {\r\n}\r\n" })).toBe(digest());
});

test("JSON keeps its bytes from the program and the response to the journal", () => {
  const odd = '{"2":1.0,"1":12345678901234567890,"s":"\\u003c \\\\"}';
  const request = `{"id":"t","kind":"agent_task","payload":{"instruction":"x","context":${odd}}}`;
  const output = `{"type":"request","envelope":{"protocol":"yield.v1","sequence":1,"request":${request}}}`;
  const skill =
    Skill.plain(`require("fs").writeFileSync("seen", journal + process.env.YIELD_SUPERVISOR_VERSION + process.env.TRUEUP_STREAM);
    entries.length ? end() : say(${JSON.stringify(output)});`);
  skill.begin();
  skill.do("respond", "--sequence", "1", "--result-json", odd.replaceAll(",", " ,\n"));
  expect(skill.read("seen")).toContain(`"request":${request}`);
  expect(skill.read("seen")).toContain(`"result":${odd}}}]}0.2.0undefined`);
});

test("raw JSON is cut and compacted as a parser would", () => {
  const agrees = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
    const spaced = JSON.stringify(value, undefined, "\t");
    expect(compact(spaced)).toBe(JSON.stringify(value));
    for (const [key, member] of Object.entries(value))
      expect(compact(rawAt(spaced, key) ?? "")).toBe(JSON.stringify(member));
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test("logs in the first format open, replay and go on", () => {
  const frozen = join(PROJECT, "tests/formats/skill-log-v1");
  const skill = new Skill({
    "main.ts": fs.readFileSync(join(frozen, "main.ts.txt")),
    "skill.json": fs.readFileSync(join(frozen, "skill.json.txt")),
  });
  fs.cpSync(join(frozen, "runs"), skill.path(".yield/runs"), { recursive: true });
  const { runs } = skill.call("list", "my skill");
  expect(runs.map(({ status }) => status)).toEqual(["completed", "waiting", "cancelled", "failed", "interrupted"]);
  for (const { run_id } of runs)
    expect(skill.call("replay", run_id, "--skill", "my skill")).toMatchObject({
      deterministic: true,
      sources_changed: false,
    });
  skill.id = runs[1].run_id;
  expect(skill.answer(6, "yes").result).toEqual({ name: "café", checks: ["one\n", "two\n"] });
  skill.id = runs[4].run_id;
  expect(skill.do("resume", "--retry").status).toBe("waiting");
});

const sample = sharedFile("skills/cut-release");
describe.skipIf(!sample)("Yield's own logs", () => {
  const [completed, waiting] = ["run_1798183588_fa95d9b497", "run_1798183590_6731644794"];

  test("open, and replay with our SDK standing in", () => {
    const skill = copyOf(sample as string);
    expect(skill.call("list", "my skill").runs).toMatchObject([
      { status: "completed" },
      { status: "waiting", pending: "approve" },
    ]);
    for (const id of [completed, waiting])
      expect(skill.call("replay", id, "--skill", "my skill")).toMatchObject({ exit: 0, sources_changed: false });
    expect(skill.call("status", completed, "--skill", "my skill").result.tag).toBe("release-minor");
  });

  test("go on from where Yield left them", () => {
    const repo = new Repo();
    repo.git("init", "-q");
    repo.commit();
    fs.cpSync(sample as string, repo.path("skills/cut-release"), { recursive: true });
    repo.run(["skill", "respond", waiting, "--skill", "skills/cut-release", "--sequence", "4", "--value", "yes"]);
    expect(repo.git("tag")).toMatch(/^release-\w+\n$/);
    expect(repo.json("skill", "status", waiting, "--skill", "skills/cut-release").status).toBe("completed");
  });
});

// Installed where the tests' own packages are, and kept between runs.
const YIELD_SDK = join(PROJECT, "node_modules/.cache/yieldskill-0.2.0");
const PIP = [
  "-m",
  "pip",
  "install",
  "--quiet",
  "--no-deps",
  "--retries",
  "0",
  "--target",
  YIELD_SDK,
  "yieldskill==0.2.0",
];
const hasYieldSdk = available(
  "yieldskill from PyPI",
  fs.existsSync(join(YIELD_SDK, "yieldskill")) || spawnSync("python3", PIP).status === 0,
);

test.skipIf(!hasYieldSdk)(
  "a skill written with the real yieldskill runs, and its divergence shows both requests",
  () => {
    const skill = new Skill({
      "skill.json": '{"version":1,"yield_version":"0.2.0","language":"python","run":["python","main.py"]}',
      "main.py": `
import yieldskill
def main(ctx):
    print("noise")
    echo = ctx.run_command("echo", "echo '<é>' && true")
    ctx.require(echo.exit_code == 0, "it echoes")
    task = ctx.agent_task("n", "Count.", {"2": 1.0, "1": 2**70, "out": echo.stdout}, {"type": "object"})
    return {"sdk": yieldskill.__file__, "task": repr(task), "said": ctx.ask_user("q", "Go?")}
yieldskill.define_skill(main)
`,
    });
    fs.cpSync(join(YIELD_SDK, "yieldskill"), skill.path("yieldskill"), {
      recursive: true,
      filter: (path) => fs.statSync(path).size < 1e6,
    });
    expect(skill.begin().request.request.payload.context.out).toBe("<é>\n");
    skill.do("respond", "--sequence", "2", "--result-json", '{"n": 2.0}');
    expect(skill.answer(3, "yes").result).toEqual({
      sdk: skill.path("yieldskill/__init__.py"),
      task: "{'n': 2.0}",
      said: "yes",
    });
    expect(skill.do("replay").exit).toBe(0);
    expect(skill.edit("main.py", "Count.", "Guess.").do("replay").divergence).toMatchObject({
      expected: { payload: { instruction: "Count." } },
      got: { payload: { instruction: "Guess." } },
    });
  },
);
