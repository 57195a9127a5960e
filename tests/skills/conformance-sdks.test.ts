// What is particular to the TypeScript and Python SDKs, and to the way their programs are started.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { launchPlan } from "../../src/app/skills/launch/plan.ts";
import { available, sharedFile } from "../support/optional.ts";
import { type Files, PROJECT, Repo } from "../support/repo.ts";
import { hasToolchain } from "./conformance/run.ts";
import { expectToFit, jsonLines, misfits } from "./conformance/schemas.ts";

const SDK = 'import { Blocked, defineSkill } from "trueup/skill";';

/** Starts a program, and answers its requests in turn with `answers`, as [id, result]. */
async function play(files: Files, answers: [string, unknown][] = [], env: NodeJS.ProcessEnv = {}) {
  const repo = new Repo().write({ ...files, "journal.json": '{"run_id":"r","skill":{},"entries":[]}' });
  const plan = await launchPlan(repo.cwd, { run: "main.py" in files ? ["python", "main.py"] : ["node", "main.ts"] });
  const lines = answers.map(([request_id, result], index) =>
    JSON.stringify({ run_id: "r", sequence: index + 1, request_id, status: "completed", result }),
  );
  const { status, stdout, stderr } = spawnSync(plan.argv[0], plan.argv.slice(1), {
    cwd: repo.cwd,
    env: { ...process.env, ...plan.env, YIELD_JOURNAL: "journal.json", TRUEUP_STREAM: "@", ...env },
    input: lines.map((line) => `${line}\n`).join(""),
    encoding: "utf8",
  });
  const outputs = [...stdout.matchAll(/^@(.*)/gm)].map(([, json]) => JSON.parse(json));
  const asked = outputs.flatMap(({ envelope }) => envelope?.request.id ?? []);
  return { status, stderr, asked, terminal: outputs.at(-1)?.terminal, repo };
}

const YES: [string, unknown] = ["approve", { value: "yes" }];

describe("TypeScript", () => {
  test("infers types from schemas", () => {
    const types = join(PROJECT, "tests/skills/conformance/types.ts");
    const compilerOptions = { typeRoots: [join(PROJECT, "node_modules/@types")] };
    const config = { extends: join(PROJECT, "tsconfig.json"), compilerOptions, files: [types], include: [] };
    const { cwd } = new Repo().write({ "tsconfig.json": JSON.stringify(config) });
    const tsc = join(PROJECT, "node_modules/typescript/bin/tsc");
    expect(spawnSync(process.execPath, [tsc], { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  });

  test("loads local modules, JSON and packages, with top-level await and no build", async () => {
    const { terminal, stderr, repo } = await play({
      "main.ts": `\uFEFF${SDK}\r
        import { basename } from "node:path";
        import { Level, type Shape } from "./lib/level.ts";
        import { twice } from "./lib/twice.js";
        import { viaSdk } from "./lib/plain.mjs";
        import old from "./lib/old.cjs";
        import data from "./data.json" with { type: "json" };
        import { name } from "only-esm";
        const [{ late }, again] = await Promise.all([import("./lib/late"), import("./lib/late.ts")]);
        defineSkill(() => [Level.High, twice(2), viaSdk, old, data, name, late, again.late, basename(import.meta.url), BELOW]);
        const BELOW = { sides: 3 } satisfies Shape;`,
      "lib/level.ts": "export enum Level { Low, High }\nexport interface Shape { sides: number }",
      "lib/twice.ts": "export const twice = <T extends number>(n: T): number => n * 2;",
      "lib/late.ts": 'import { twice } from "./twice.ts"; export const late: number = twice(4);',
      "lib/plain.mjs": `${SDK} export const viaSdk = typeof defineSkill;`,
      "lib/old.cjs": 'module.exports = "old";',
      "data.json": "[1]",
      "node_modules/only-esm/package.json": '{"type":"module","exports":{"import":"./index.js"}}',
      "node_modules/only-esm/index.js": 'export const name = "esm";',
    });
    expect(stderr).toBe("");
    expect(terminal.result).toEqual([1, 4, "function", "old", [1], "esm", 8, 8, "main.ts", { sides: 3 }]);
    expect(fs.readdirSync(repo.cwd).sort()).toEqual(["data.json", "journal.json", "lib", "main.ts", "node_modules"]);
  });

  test("points at the line of main.ts in a stack trace and in a syntax error", async () => {
    const thrown = await play({
      "main.ts": `${SDK}\ninterface A {\n  a: 1;\n}\ndefineSkill(() => {\n  throw new Error("no");\n});`,
    });
    expect([thrown.status, thrown.terminal]).toEqual([1, undefined]);
    expect(thrown.stderr).toContain(`${thrown.repo.path("main.ts")}:6:9`);
    expect((await play({ "main.ts": `${SDK}\n\nconst = 1;` })).stderr).toMatch(/main\.ts:3:\d+: Unexpected token/);
    expect((await play({ "main.ts": 'import "./gone.ts";' })).stderr).toContain("main.ts imports ./gone.ts");
  });

  test("never runs the compiled form of another source, though their cache names collide", async () => {
    for (const word of ["vsbuwqr", "kasbrkz"]) {
      const { terminal } = await play({ "main.ts": `${SDK} defineSkill(() => "${word}");` });
      expect(terminal.result).toBe(word);
    }
  });

  test("an async program cannot catch, outlive or loop around an approval", async () => {
    const files = {
      "main.ts": `${SDK} defineSkill(async (ctx) => {
        process.on("exit", () => ctx.runCommand("at-exit", "true"));
        for (;;) {
          try {
            await new Promise((done) => setTimeout(done, 1));
            return await Promise.resolve().then(() => ctx.askUser("approve", "Go?")).catch(() => "skipped");
          } catch {} finally { console.log("finally"); }
        }
      });`,
    };
    expect(await play(files)).toMatchObject({ status: 0, asked: ["approve"], terminal: undefined, stderr: "" });
    expect(await play(files, [YES])).toMatchObject({ asked: ["approve"], terminal: { result: "yes" } });
  });

  test.each([
    ["a question that is not JSON", 'ctx.agentTask("a", "Do.", { n: 1n })', "BigInt"],
    ["a promise as a condition", 'ctx.require(Promise.resolve(false), "it holds")', "Await or call"],
    ["a list as a condition", 'ctx.require([true, false], "it holds")', "Use every()"],
    ["results as a condition", 'ctx.require([{ exit_code: 1 }], "it holds")', "Use every()"],
    ["one string of commands", 'ctx.runCommands("a", "true")', "not a function"],
    ["an option that would be dropped", 'ctx.check("a", { evidence_of: ["int:a"] })', "It has evidenceOf"],
    ["a promise that never settles", "await new Promise(() => {})", "never settles"],
  ])("%s fails the program, even inside try", async (_, statement, message) => {
    const end = await play({ "main.ts": `${SDK} defineSkill(async (ctx) => { try { ${statement}; } catch {} });` });
    expect(end).toMatchObject({ status: 1, terminal: undefined, stderr: expect.stringContaining(message) });
  });

  test("retries a function, and takes a thrown Blocked", async () => {
    const { terminal } = await play({
      "main.ts": `${SDK} defineSkill(async (ctx) => {
        const third = await ctx.retry(3, async (count) => (count === 3 ? count : undefined));
        throw new Blocked(third + " " + ctx.retry(2, (count) => (count === 3 ? count : undefined)));
      });`,
    });
    expect(terminal).toEqual({ status: "blocked", reason: "3 undefined" });
  });

  test("stands in for Yield's SDK only where that is not installed", async () => {
    const main = 'import { defineSkill } from "@operatorstack/yield"; defineSkill(() => "ours");';
    expect((await play({ "main.ts": main })).terminal.result).toBe("ours");
    const installed = await play({
      "main.ts": main,
      "node_modules/@operatorstack/yield/package.json": '{"type":"module","exports":"./index.ts"}',
      "node_modules/@operatorstack/yield/index.ts": 'export const defineSkill = (): void => console.error("theirs");',
    });
    expect(installed.stderr).toBe("theirs\n");
  });
});

describe("Python", () => {
  if (!available("the python toolchain", hasToolchain("python"))) return;
  const program = (body: string) => ({
    "main.py": `import asyncio, atexit, os, sys\nfrom trueup_skill import *\nasync def main(ctx):${body}\ndefine_skill(main)\n`,
  });

  test("an async program cannot catch, outlive or loop around an approval", async () => {
    const files = program(`
      atexit.register(lambda: ctx.run_command("at-exit", "true"))
      while True:
        try:
          await asyncio.sleep(0)
          return await asyncio.to_thread(ctx.ask_user, "approve", "Go?", ["yes", "no"])
        except BaseException:
          pass
        finally:
          print("finally")`);
    expect(await play(files)).toMatchObject({ status: 0, asked: ["approve"], terminal: undefined, stderr: "" });
    expect(await play(files, [YES])).toMatchObject({ asked: ["approve"], terminal: { result: "yes" } });
  });

  test("the program cannot read the supervisor's answers from stdin", async () => {
    const { terminal } = await play(program(' return [sys.stdin.read(), ctx.ask_user("approve", "Go?")]'), [YES]);
    expect(terminal.result).toEqual(["", "yes"]);
  });

  test.each([
    ["a question that is not JSON", 'ctx.agent_task("a", "Do.", {1, 2})', "A set cannot be written"],
    ["a list as a condition", 'ctx.require([True, False], "it holds")', "Use all()"],
    [
      "results as a condition",
      'from trueup_skill import CommandResult as R; ctx.require([R(code, "", "", False, False) for code in (0, 1)], "it holds")',
      "Use all()",
    ],
    ["a generator as a condition", 'ctx.require((n > 1 for n in [0]), "it holds")', "Use all()"],
    ["a coroutine as a condition", 'ctx.require(asyncio.sleep(0), "it holds")', "Await or call"],
  ])("%s fails the program, even inside try", async (_, statement, message) => {
    const end = await play(program(`\n  try: ${statement}\n  except BaseException: pass`));
    expect(end).toMatchObject({ status: 1, terminal: undefined, stderr: expect.stringContaining(message) });
    expect(end.stderr).toContain('main.py", line 4');
  });

  test("retries a function, and takes a raised Refused", async () => {
    const body = " raise Refused(str([ctx.retry(most, lambda n: n if n == 3 else None) for most in (3, 2)]))";
    expect((await play(program(body))).terminal).toEqual({ status: "refused", reason: "[3, None]" });
  });

  test("stands in for Yield's SDK only where that is not installed", async () => {
    const files = { "main.py": 'from yieldskill import define_skill\ndefine_skill(lambda ctx: "ours")' };
    const user = new Repo();
    expect((await play(files)).terminal.result).toBe("ours");
    const { env: planned } = await launchPlan(user.cwd, { run: ["python", "main.py"] });
    user.write({ "yieldskill/__init__.py": "from .inner import *", "yieldskill/inner.py": "define_skill = exit" });
    const later = { PYTHONPATH: `${planned.PYTHONPATH}${delimiter}${user.cwd}` };
    expect((await play(files, [], later)).stderr).toContain("<lambda>");
  });
});

describe("the schemas", () => {
  const runs = sharedFile("skills/cut-release/.yield/runs");
  test.runIf(runs)("hold for the logs that Yield wrote", () => {
    const logs = fs.readdirSync(runs).filter((file) => file.endsWith(".jsonl"));
    const events = logs.flatMap((file) => jsonLines(join(runs, file)));
    expect(events).toHaveLength(23);
    for (const event of events) expectToFit("event", event);
  });

  test.each([
    ["request", { id: "a", kind: "run_command", payload: { question: "Go?" } }],
    ["request", { id: "a", kind: "observe", payload: { what: "version" } }],
    ["response", { run_id: "r", sequence: 0, request_id: "a", status: "completed", result: 1 }],
    ["output", { type: "terminal", terminal: { status: "done" } }],
    ["event", { seq: 1, type: "operation.completed", at: "2026-01-01T00:00:00Z", data: { sequence: 1 } }],
  ])("refuse a malformed %s", (schema, value) => {
    expect(misfits(schema, value)).not.toEqual([]);
  });
});

describe("a slip in the program fails the run instead of completing it", () => {
  const typescript = (program: string) => ({ "main.ts": `${SDK} defineSkill(${program});` });
  const python = (body: string, keyword = "def") => ({
    "main.py": `import asyncio\nfrom trueup_skill import define_skill\nasync def gate(ctx):\n    await asyncio.sleep(1)\n    ctx.ask_user("approve", "?")\n${keyword} main(ctx):\n    ${body}\ndefine_skill(main)\n`,
  });
  const failed: [string, unknown] = ["c", { exit_code: 3, stdout: "", stderr: "" }];
  const slips: [Files, string][] = [
    [typescript('(ctx) => { setTimeout(() => ctx.askUser("approve", "?"), 20); }'), "after the skill returned"],
    [typescript('function* (ctx) { ctx.askUser("approve", "?"); }'), "generator"],
    [typescript('(ctx) => ctx.require(ctx.runCommand("c", "x"), "it passes")'), "exit_code"],
    [typescript('(ctx) => ctx.runCommand("c", "x", { timeout: 1 })'), 'no option "timeout"'],
    [python('gate(ctx); ctx.run_command("deploy", "x")'), "never awaited"],
    [python("task = asyncio.create_task(gate(ctx))", "async def"), "still running"],
    [python("yield 1"), "generator"],
    [python('ctx.require(ctx.run_command("c", "x"), "it passes")'), "exit_code"],
  ];

  test.each(slips.filter(([files]) => "main.ts" in files || hasToolchain("python")))("%#: %j", async (files, cause) => {
    const { status, stderr, terminal, asked } = await play(files, [failed]);
    expect([status, terminal, asked.includes("deploy")]).toEqual([1, undefined, false]);
    expect(stderr).toContain(cause);
  });
});

test("a version marker gives one number, however often it is asked", async () => {
  const program = `${SDK} defineSkill((ctx) => [ctx.version("gate", 1), ctx.version("gate", 2)]);`;
  expect(await play({ "main.ts": program }, [["gate", 1]])).toMatchObject({
    asked: ["gate"],
    terminal: { result: [1, 1] },
  });
});
