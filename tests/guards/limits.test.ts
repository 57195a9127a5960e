import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as trueup from "../../src/index.ts";
import { digest, digestOfParts } from "../../src/model/digest.ts";
import { MAX_LOG_NESTING, MAX_MB, MAX_NESTING, MAX_SKILL_NESTING, MB } from "../../src/model/limits.ts";
import { hookFailures } from "../../src/store/hook-failures.ts";
import { JsonSource } from "../../src/store/json-source.ts";
import { YamlSource } from "../../src/store/workspace/yaml-fields.ts";
import { chunksOf, readChosen, readFound } from "../../src/system/bounded-read.ts";
import { decompressed, MAX_BODY_MB } from "../../src/system/capture/encodings.ts";
import { CaptureProxy } from "../../src/system/capture/proxy.ts";
import { Skill } from "../skills/supervisor-support.ts";
import { CLI, type Files, PROJECT, Repo } from "../support/repo.ts";
import { startUi } from "../web/browser.ts";

const HEAP_MB = 96;
/** Of all the process's memory, since buffers lie outside the heap. */
const PEAK_MB = 230;
const RUN = ".trueup/corpus/s/8725ae218092";
const CODE = "export function total(a: number, b: number) {\n  return a;\n}\n";
const SKILL = { "s/skill.json": '{"run": ["node", "main.js"]}', "s/main.js": "" };
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

/** Makes a file this long. It takes no room on the disk. */
function stretch(repo: Repo, file: string, bytes: number) {
  if (!repo.has(file)) repo.write({ [file]: "" });
  fs.truncateSync(repo.path(file), bytes);
  return repo.path(file);
}

/** Runs the built CLI with a small heap, and expects that it stays small. */
function capped(repo: Repo, args: string[], stdin: number | "ignore" = "ignore") {
  const peak = new Repo().write({
    "peak.cjs":
      'process.on("exit", () => require("fs").writeFileSync(`${__dirname}/kb`, `${process.resourceUsage().maxRSS}`));',
  });
  const node = [`--max-old-space-size=${HEAP_MB}`, "--require", peak.path("peak.cjs")];
  // The hard cap is for a relapse. `timeout` also forks, and Linux would otherwise count this process in the child's peak.
  const cap = ["sh", "-c", 'ulimit -d 1500000; exec timeout -s KILL 60 "$@"', "sh"];
  const [program, ...rest] = [...(process.platform === "linux" ? cap : []), process.execPath];
  const { status, stdout, stderr } = spawnSync(program, [...rest, ...node, CLI, ...args], {
    cwd: repo.cwd,
    encoding: "utf8",
    stdio: [stdin, "pipe", "pipe"],
    timeout: 120_000,
  });
  expect(Number(peak.read("kb")) / 1024, stderr).toBeLessThan(PEAK_MB);
  return { status, said: stdout + stderr };
}

async function repoWith(files: Files = {}) {
  const repo = await Repo.with({ "a.ts": CODE, ...SKILL, ...files });
  fs.cpSync(join(PROJECT, "tests/formats/agent-run-v1/corpus"), repo.path(".trueup/corpus"), { recursive: true });
  return repo;
}

const BLOB = `${RUN}/blobs/21f51e2b9df79e7dae6a213be148b555439efa5aea05f0cf2c2d716ee8635f12`;
const FILES: [file: string, limitMB: number, command: string][] = [
  [".trueup/intents/a.md", MAX_MB.workspaceFile, "check --only graph"],
  [".trueup/config.yaml", MAX_MB.workspaceFile, "status"],
  [".trueup/claims/a.json", MAX_MB.workspaceFile, "check --only facts"],
  [".trueup/baseline.jsonl", MAX_MB.workspaceFile, "check --only graph"],
  ["a.bosatsu", 16, "facts test a.bosatsu"],
  ["flows.yaml", MAX_MB.otherFile, "facts explore a.ts --flows flows.yaml"],
  [".mcp.json", MAX_MB.otherFile, "install --host claude"],
  ["s/skill.json", MAX_MB.otherFile, "skill run s"],
  ["s/fixtures/scenarios/a.json", MAX_MB.otherFile, "skill test s"],
  ["s/main.js", MAX_MB.skillSource, "skill run s"],
  ["input.json", MAX_MB.skillJson, "skill run s --input input.json"],
  ["s/.yield/runs/run_1.jsonl", MAX_MB.log, "skill status run_1 --skill s"],
  [`${RUN}/events.jsonl`, MAX_MB.log, "agent show s"],
  [BLOB, MAX_MB.blob, "check --only agent"],
  ["messages.json", MAX_MB.messages, "agent compare messages.json s"],
  ["report.json", MAX_MB.report, "merge report.json"],
];

const VERNIER = { "v/manifest.json": '{"record_version": "vernier-record-v1"}', "v/blobs/a": "" };
const CLAIMS = {
  "c.json": JSON.stringify(["b.ts", "c.ts"].map((file) => ({ kind: "no-unused-param", package: file }))),
};
/** A number is the size of a file that takes no room. */
const PAST: [input: string, files: Record<string, string | number>, command: string, said: RegExp][] = [
  [
    "source for the index",
    { "b.ts": 1024 * MB, "c.py": `a = ${nested(2000)}` },
    "status --skipped",
    /b\.ts.*\n.*c\.py/,
  ],
  [
    "source for facts",
    { ...CLAIMS, "b.ts": 1024 * MB, "c.ts": `let a = ${nested(500)}` },
    "facts verify c.json b.ts c.ts",
    /None refuted: 2 not-provable/,
  ],
  ["a tsconfig.json", { "tsconfig.json": 1024 * MB }, "facts explore a.ts", /larger than 64 MB/],
  ["deep Bosatsu", { "a.bosatsu": `package A\na = ${nested(50_000)}` }, "facts test a.bosatsu", /nest/],
  ["deep folders", { [`.trueup/intents/${"a/".repeat(9)}a.md`]: "A." }, "status", /8 folders deep/],
  ["deep JSON", { "c.json": "[".repeat(8 * MB) }, "facts verify c.json a.ts", /more than 200 deep/],
  ["deep input for a skill", { "in.json": nested(4 * MB) }, "skill run s --input in.json", /more than 1000 deep/],
  [
    "a deep line of a log",
    { "s/.yield/runs/run_1.jsonl": `${nested(4 * MB)}\n` },
    "skill status run_1 --skill s",
    /more than 1500 deep/,
  ],
  ["a document", { "docs/adr/0001-a.md": 1024 * MB }, "import docs", /0001-a\.md.*1 MB/],
  ["a statement", {}, `intent a --statement ${"a".repeat(100_001)}`, /100,?000/],
  [
    "many steps",
    { "m.json": JSON.stringify(Array(60_001).fill({ role: "user", content: "a" })) },
    "agent compare m.json m.json",
    /at most 60000/,
  ],
  ["many events", { ...VERNIER, "v/events.jsonl": "a\n".repeat(8 * MB) }, "import vernier v", /more than 5000 events/],
];

describe("under a memory cap", () => {
  test.each(PAST)("%s is refused or left out", async (_, files, command, said) => {
    const repo = await Repo.with({ "a.ts": CODE, ...SKILL });
    for (const [file, content] of Object.entries(files)) {
      if (typeof content === "number") stretch(repo, file, content);
      else repo.write({ [file]: content });
    }
    expect(capped(repo, command.split(" ")).said).toMatch(said);
  });

  test.skipIf(process.platform === "win32")(
    "of a topic and of a command's output, only the ends are held",
    async () => {
      const flood = "head -c 200000000 /dev/zero; echo last; exit 3";
      const repo = await (await Repo.with({ "a.ts": CODE, topic: "total ".repeat(MB) })).govern("a.ts#total");
      const topic = fs.openSync(repo.path("topic"), "r");
      onTestFinished(() => fs.closeSync(topic));
      expect(capped(repo, ["context", "-"], topic)).toEqual({ status: 0, said: expect.stringContaining("a.ts") });
      const [{ from }] = (await trueup.drift({ all: true }, repo)).links;
      await trueup.evidence({ from, command: [flood] }, repo);
      repo.edit("a.ts", "return a", "return b");
      expect(capped(repo, ["check", "--only", "graph", "--json"])).toEqual({
        status: 1,
        said: expect.stringContaining("last"),
      });
      const skill = Skill.of(`return ctx.runCommand("a", "${flood}").stdout.slice(-5);`);
      expect(capped(skill, ["skill", "run", "."]).said).toContain("last");
    },
  );

  test.each(FILES)("%s is refused past %d MB", async (file, limitMB, command) => {
    const repo = await repoWith();
    stretch(repo, file, limitMB * MB + 1);
    const { status, said } = capped(repo, command.split(" "));
    expect(said).toMatch(new RegExp(`larger than ${limitMB} MB`));
    expect(status).toBe(2);
  });

  test("the page's server refuses a long request, source file or playground", async () => {
    const repo = await Repo.with({});
    stretch(repo, "b.ts", 1024 * MB);
    vi.stubEnv("NODE_OPTIONS", `--max-old-space-size=${HEAP_MB}`);
    const { ask, stop } = await startUi(repo.cwd).finally(() => vi.unstubAllEnvs());
    onTestFinished(async () => void (await stop()));
    const typed = (length: number) => ({ files: [{ name: "a.ts", text: " ".repeat(length) }] });
    expect(await ask("source", { path: "b.ts" })).toMatchObject({ error: { code: "not-text" } });
    expect(await ask("playground", typed(100_001))).toMatchObject({
      error: { message: expect.stringMatching(/100,?000/) },
    });
    expect(await ask("playground", typed(2 * MB))).toMatchObject({ error: { code: "too-large" } });
  });

  test("standard input is refused, and a hook leaves that for doctor", async () => {
    const repo = await repoWith();
    const run = (command: string) => {
      const input = fs.openSync(stretch(repo, "input", 4096 * MB), "r");
      const result = capped(repo, command.split(" "), input);
      fs.closeSync(input);
      return result;
    };
    for (const command of ["context -", "skill run s --input -", "facts verify - a.ts"])
      expect(run(command), command).toEqual({ status: 2, said: expect.stringContaining("is larger than") });
    expect(run("hook claude PostToolUse")).toEqual({ status: 0, said: "" });
    expect(hookFailures(repo.cwd)).toMatchObject([{ message: expect.stringContaining("larger than 64 MB") }]);
    expect(run("mcp").said).toContain("exceeded maximum size");
  });

  test("a link to a source file that has grown too large fails, and a larger file is still compared", async () => {
    const repo = await (await Repo.with({ "a.ts": CODE, "data.bin": "\0" })).govern("a.ts#total", "data.bin");
    for (const file of ["a.ts", "data.bin"]) stretch(repo, file, MAX_MB.linkedText * MB + 1);
    const { status, said } = capped(repo, ["drift", "--json"]);
    expect([status, JSON.parse(said).links.length]).toEqual([1, 2]);
  });

  test("endless nesting is refused at its start", async () => {
    const repo = await Repo.with({});
    repo.write({ ".trueup/config.yaml": `ignore: ${"[".repeat(8 * MB)}` });
    expect(capped(repo, ["status"])).toEqual({
      status: 2,
      said: expect.stringContaining("config.yaml:1: this is nested"),
    });
  });

  test("a Yield program that prints too much fails its step", () => {
    const skill = Skill.plain(`require("fs").ftruncateSync(1, ${MAX_MB.skillOutput * MB + 1});`);
    expect(capped(skill, ["skill", "run", "."]).said).toContain(`printed more than ${MAX_MB.skillOutput} MB`);
  });
});

describe("at the limit", () => {
  test("a file of just that size is read, and hashed in parts as it is whole", () => {
    const path = stretch(new Repo().write({ a: "A" }), "a", MB);
    for (const read of [readFound, readChosen]) expect(read(path, 1)).toHaveLength(MB);
    expect(digestOfParts(chunksOf(path))).toBe(digest(fs.readFileSync(path)));
  });

  test("a belief of just that size opens", async () => {
    const repo = await Repo.with({
      ".trueup/intents/a.md": "It holds.\n\n## Notes\n".padEnd(MAX_MB.workspaceFile * MB, "x"),
    });
    expect((await trueup.check({ only: ["graph"] }, repo)).error).toBeUndefined();
  });

  test("JSON and YAML may nest that deep, and no deeper", () => {
    const indented = (depth: number) => `${Array.from({ length: depth }, (_, n) => `${" ".repeat(n)}a:`).join("\n")} b`;
    for (const read of [
      (depth: number) => new JsonSource("a", nested(depth)),
      (depth: number) => new YamlSource("a", nested(depth).replace("[]", "[a]"), 1),
      (depth: number) => new YamlSource("a", indented(depth), 1),
    ]) {
      read(MAX_NESTING);
      expect(() => read(MAX_NESTING + 1)).toThrow(`nested more than ${MAX_NESTING} deep`);
    }
  });

  test("a response may nest that deep, and its log then opens", async () => {
    const skill = Skill.of('return await ctx.agentTask("a", "Look.");');
    const { run_id: run } = await trueup.runSkill({ skill: "." }, skill);
    const respond = (depth: number) =>
      trueup.respondToSkill({ skill: ".", run, sequence: 1, resultJson: nested(depth) }, skill);
    await expect(respond(MAX_SKILL_NESTING + 1)).rejects.toThrow(`nested more than ${MAX_SKILL_NESTING} deep`);
    expect((await respond(MAX_SKILL_NESTING)).status).toBe("completed");
    expect((await trueup.replaySkillRun({ skill: ".", run }, skill)).deterministic).toBe(true);
    skill.edit(`.yield/runs/${run}.jsonl`, nested(MAX_SKILL_NESTING), nested(MAX_LOG_NESTING + 1));
    await expect(trueup.skillStatus({ skill: ".", run }, skill)).rejects.toThrow(
      `nested more than ${MAX_LOG_NESTING} deep`,
    );
  });

  test("a compressed body is unpacked up to it", () => {
    const members = Array<Buffer>(MAX_BODY_MB).fill(gzipSync(Buffer.alloc(MB)));
    expect(decompressed(Buffer.concat(members), "gzip")?.length).toBe(MAX_BODY_MB * MB);
    expect(decompressed(Buffer.concat([...members, gzipSync("a")]), "gzip")).toBeUndefined();
  });
});

test("a report that nests too deeply is refused, and a base tsconfig that does is no crash", async () => {
  const deep = `{"a": ${nested(50_000)}}`;
  const repo = await Repo.with({ "a.ts": CODE, "deep.json": deep, "tsconfig.json": '{"extends": "./deep.json"}' });
  await expect(trueup.merge({ reports: ["deep.json"] }, repo)).rejects.toThrow("deep.json is nested more than");
  expect((await trueup.explore({ sampling: "off" }, repo)).cards).not.toEqual([]);
});

test("the proxy drops a request that never ends", async () => {
  const failures: unknown[] = [];
  const hold = async () => ({ kind: "hold" as const });
  const proxy = new CaptureProxy({ request: hold, message: hold, stray() {}, failed: (error) => failures.push(error) });
  await proxy.listen();
  onTestFinished(() => proxy.close());
  const chunks = Array<Buffer>(MAX_MB.proxiedRequest + 64).fill(Buffer.alloc(MB));
  await expect(pipeline(chunks, http.request(`${proxy.address}/call`, { method: "POST" }))).rejects.toThrow();
  expect(failures[0]).toMatchObject({ code: "too-large" });
});

test("aliases do not multiply a file", async () => {
  const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}, *k${n}]\n`);
  const front = `---\nk0: &k0 a\n${levels.join("")}supersedes: *k30\n---\nA.\n`;
  const repo = await Repo.with({ ".trueup/intents/a.md": front, "yigraf/intents/a.md": front });
  await expect(trueup.status({}, repo)).rejects.toMatchObject({ code: "invalid-file" });
  await expect(trueup.importYigraf({}, repo)).rejects.toThrow(/yigraf\/intents\/a.md:\d+: .*alias/);
});

describe.skipIf(process.platform === "win32")("a pipe or a device", () => {
  test("where a file is expected is never waited for", async () => {
    const repo = await repoWith();
    for (const [file, command] of [
      [".trueup/config.yaml", "status"],
      [".trueup/claims/a.json", "check --only facts"],
      ["s/skill.json", "skill run s"],
      [`${RUN}/events.jsonl`, "agent compare s s"],
    ]) {
      repo.write({ [file]: "" }).remove(file);
      execFileSync("mkfifo", [repo.path(file)]);
      expect(capped(repo, command.split(" ")), file).toEqual({ status: 2, said: expect.stringContaining("is a pipe") });
      repo.remove(file);
    }
  });

  test("that the user names is read up to the limit", async () => {
    const repo = await repoWith();
    expect(capped(repo, ["skill", "run", "s", "--input", "/dev/zero"]).said).toContain("larger than 64 MB");
    expect(capped(repo, ["facts", "verify", "/dev/zero", "a.ts"]).said).toContain("larger than 16 MB");
  });
});
