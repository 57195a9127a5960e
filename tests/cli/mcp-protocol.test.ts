import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { AgentRepo, ASK } from "../agent/support/agent-repo.ts";
import { modelServer, playing } from "../agent/support/scripted-model.ts";
import { cite, INTENT, refactor, shop } from "../evidence/shop.ts";
import { eventually, GATE, isAlive, Skill } from "../skills/supervisor-support.ts";
import { connect } from "../support/mcp.ts";
import { CLI, type Repo } from "../support/repo.ts";

/** Cancels a call once a process has written its id to `started`, and returns the client when that has died. */
async function cancelled(repo: Repo, name: string, input: Record<string, unknown>) {
  const connection = await connect(repo);
  const unexpected: unknown[] = [];
  // The SDK reports here a response to a call that it has given up.
  connection.client.onerror = (error) => unexpected.push(error);
  onTestFinished(() => expect(unexpected).toEqual([]));
  const controller = new AbortController();
  const call = connection.client.callTool({ name, arguments: input }, { signal: controller.signal });
  await eventually(() => expect(repo.read("started")).toMatch(/^\d+\s*$/));
  controller.abort();
  await expect(call).rejects.toThrow();
  await eventually(() => expect(isAlive(Number(repo.read("started")))).toBe(false));
  return connection;
}

describe("a cancelled call", () => {
  test("kills its evidence, starts no more, and confirms nothing", async () => {
    const repo = await shop();
    const { id } = await trueup.intent({ slug: "other", statement: "It needs no evidence." }, repo);
    await trueup.link({ from: id, to: ["sym:src/price.ts#shipping"] }, repo);
    await cite(repo, { command: [GATE, "echo ran > second"] });
    const before = refactor(repo).snapshot(".trueup");
    const { call } = await cancelled(repo, "confirm", { all: true, why: "Same result." });
    expect(await call("drift")).toContain("changed");
    expect([repo.has("second"), repo.snapshot(".trueup")]).toEqual([false, before]);
    repo.write({ go: "" });
    await call("confirm", { all: true, why: "Same result." });
    expect(repo.read(INTENT)).toContain("Same result.");
  });

  test("leaves a skill's run unlocked, to be resumed", async () => {
    const skill = Skill.of(`ctx.runCommand("wait", ${JSON.stringify(GATE)}); return "done";`);
    const { call } = await cancelled(skill, "skill", { action: "run", skill: "." });
    const run = /run_\w+/.exec(await call("skill_log", { action: "list", skill: "." }))?.[0];
    expect(await call("skill", { action: "resume", skill: ".", run })).toContain("interrupted");
    skill.write({ go: "" });
    expect(await call("skill", { action: "resume", skill: ".", run, retry: true })).toContain("completed");
  });

  test("kills a skill's program, and still runs a test's teardown", async () => {
    const skill = Skill.of(`(await import("node:fs")).writeFileSync("started", String(process.pid)); for (;;);`, {
      "fixtures/test.json": JSON.stringify({ version: 1, teardown: [["sh", "-c", "echo x >> torn"]] }),
      "fixtures/responses.json": "{}",
    });
    await cancelled(skill, "skill", { action: "test", skill: "." });
    await eventually(() => expect(skill.linesOf("torn")).toEqual(["x"]));
  });

  test("kills the agent that a check started", async () => {
    const hang = `if (fs.existsSync("hang")) { fs.writeFileSync("started", String(process.pid)); for (;;); }`;
    const repo = new AgentRepo().write({ "agent.mjs": `import fs from "node:fs"; ${ASK} ${hang} await ask("hi");` });
    await trueup.init({}, repo);
    await repo.record(["node", "agent.mjs"], await modelServer(playing(() => "hello")));
    await cancelled(repo.write({ hang: "" }), "check", {});
  });
});

test("a batch is answered with one array, without its notifications and what is cancelled", async () => {
  const skill = Skill.of(`ctx.runCommand("wait", ${JSON.stringify(GATE)});`);
  const child = spawn(process.execPath, [CLI, "mcp"], { cwd: skill.cwd });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message: unknown) => child.stdin.write(`${JSON.stringify(message)}\r\n`);
  const answer = async (message: unknown) => JSON.parse(send(message) && (await lines.next()).value);
  const rpc = (method: string, id?: number | string, params?: object) => ({ jsonrpc: "2.0", id, method, params });
  const pong = (id: number | string) => ({ jsonrpc: "2.0", id, result: {} });
  const invalid = { id: null, error: { code: -32600 } };

  const clientInfo = { name: "old", version: "1" };
  await answer(rpc("initialize", 0, { protocolVersion: "2025-03-26", capabilities: {}, clientInfo }));
  send([rpc("notifications/initialized")]);
  expect(await answer([rpc("ping", 1), rpc("ping", "1")])).toEqual([pong(1), pong("1")]);
  expect(await answer([])).toMatchObject(invalid);
  expect(await answer([7, rpc("nothing", 2)])).toMatchObject([invalid, { id: 2, error: { code: -32601 } }]);

  send([rpc("tools/call", 3, { name: "skill", arguments: { action: "run", skill: "." } }), rpc("ping", 4)]);
  expect(await answer(rpc("ping", 5))).toEqual(pong(5));
  expect(await answer(rpc("notifications/cancelled", undefined, { requestId: 3 }))).toEqual([pong(4)]);
});
