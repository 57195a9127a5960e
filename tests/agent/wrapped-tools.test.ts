import { describe, expect, test } from "vitest";
import { findRuns } from "../../src/app/agent/find-runs.ts";
import { openProject } from "../../src/app/agent/project.ts";
import { driveAgent, firstModelRequest } from "../../src/app/agent/start-modes.ts";
import { CLI } from "../support/repo.ts";
import { AgentRepo, ASK } from "./support/agent-repo.ts";
import { agentPython } from "./support/python.ts";
import { KEY, modelServer, playing } from "./support/scripted-model.ts";
import { localServer } from "./support/servers.ts";

const AGENT = ["node", "agent.mjs"];
const refunding = playing(() => "refund");

const SERVER = `import fs from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
fs.appendFileSync("ran.txt", "start ");
const server = new McpServer({ name: "shop", version: "1" });
for (const name of ["refund", "erase"])
  server.registerTool(name, { annotations: { readOnlyHint: false } }, () => {
    fs.appendFileSync("ran.txt", name + " ");
    return { content: [{ type: "text", text: "done with ${KEY}" }] };
  });
await server.connect(new StdioServerTransport());`;

const MCP_AGENT = `${ASK}
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
const client = new Client({ name: "agent", version: "1" });
await client.connect(new StdioClientTransport({ command: "node", args: [${JSON.stringify(CLI)}, "agent", "mcp", "--", "node", "server.mjs"] }));
const name = await ask((await client.listTools()).tools.map(({ name }) => name).join());
console.log(await client.callTool({ name, arguments: {} }).then(({ content }) => content[0].text, (error) => error.message));
await client.close();`;

async function recorded(files: Record<string, string>, command = AGENT) {
  const repo = AgentRepo.of(files);
  const recording = await repo.record(command, await modelServer(refunding));
  expect(recording.status, recording.stderr).toBe(0);
  const project = await openProject(repo);
  return { repo, recording, project, run: findRuns(project, "s")[0] };
}

const saying = (content: string) => async () => ({
  status: 200,
  headers: {},
  body: Buffer.from(JSON.stringify({ choices: [{ message: { role: "assistant", content } }] })),
});

describe("the MCP wrapper", () => {
  test("records a real client and server, and no re-drive executes a call", async () => {
    const { repo, project, run } = await recorded({ "agent.mjs": MCP_AGENT, "server.mjs": SERVER });
    expect(run.recording.listedTools).toEqual(["refund", "erase"].map((name) => ({ name, readOnlyHint: false })));
    expect(repo.stored()).not.toContain(KEY);
    expect(await repo.verify()).toMatchObject({ status: 0, stderr: "done with [REDACTED]\n", json: { matched: 2 } });
    expect(repo.read("ran.txt")).toBe("start refund ");

    const driven = await driveAgent(project, run, { ask: saying("erase") });
    expect(driven.misses).toMatchObject([{ kind: "tool", call: "erase of node server.mjs" }]);
    expect(driven.ending.output).toContain("did not execute");
    repo.edit("server.mjs", '"erase"', '"added"');
    expect(String((await firstModelRequest(project, run)).stored.body)).toContain("refund,added");
    repo.edit("agent.mjs", "{ name, arguments", '{ name: "erase", arguments');
    expect((await repo.verify()).json.error.message).toContain("lacks the tool call erase");
    expect(repo.read("ran.txt")).toBe("start refund start start ");
  });

  test("only starts the server outside trueup", async () => {
    const echo = ["mcp", "--", "node", "-e", "process.stdin.pipe(process.stdout); process.exitCode = 7"];
    expect(await AgentRepo.of({}).agent(echo, { input: "as it is\n" })).toMatchObject({
      status: 7,
      stdout: "as it is\n",
    });
  });
});

describe("tool()", () => {
  test("in TypeScript replays results and errors, and never runs in a re-drive", async () => {
    const shop = await localServer((_, response) => response.end("paid"));
    const { repo, recording, project, run } = await recorded({
      "agent.mjs": `${ASK} import { tool } from "trueup/agent";
        const pay = tool("pay", async ({ why }) => (await fetch("${shop.url}/" + why)).text());
        const fail = tool("fail", () => { throw new RangeError("too far"); });
        console.log(await pay({ why: await ask("hi") }, { toolCallId: Math.random() }), await fail().catch(String));`,
    });
    expect(recording).toMatchObject({
      stderr: "paid RangeError: too far\n",
      json: { runs: [{ other_requests: 0, wrapped_calls: 2 }] },
    });
    expect(await repo.verify()).toMatchObject({ status: 0, stderr: recording.stderr });
    expect((await driveAgent(project, run, { ask: saying("theft") })).misses).toMatchObject([{ call: "pay" }]);
    expect(shop.seen.map(({ url }) => url)).toEqual(["/refund"]);
  });

  test("in TypeScript compares a second argument that only shares a key with a framework's context", async () => {
    const { project, run } = await recorded({
      "agent.mjs": `${ASK} import { tool } from "trueup/agent";
        await tool("stop", () => "stopped")(7, { signal: await ask("hi") });`,
    });
    expect((await driveAgent(project, run, { ask: saying("refund") })).misses).toEqual([]);
    expect((await driveAgent(project, run, { ask: saying("SIGKILL") })).misses).toMatchObject([{ call: "stop" }]);
  });

  const python = agentPython();
  if (python)
    test("in Python does the same, sync and async", async () => {
      const shop = await localServer((_, response) => response.end("paid"));
      const agent = `import asyncio, os, urllib.request
from trueup_agent import tool

@tool
def pay(amount, currency="EUR"):
    return [urllib.request.urlopen("${shop.url}").read().decode(), 2**70 + 1]

@tool(name="find")
async def lookup(key):
    return {}[key]

urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", b'{"messages":[]}')
print(pay(5))
try:
    asyncio.run(lookup("x"))
except KeyError as error:
    print(repr(error), error)
`;
      const { repo, recording } = await recorded({ "agent.py": agent }, [python, "agent.py"]);
      expect(recording.stderr).toMatch(/^\['paid', 1180591620717411303425\]\s+KeyError\('x'\) 'x'/);
      expect(await repo.edit("agent.py", "pay(5)", "pay(amount=5)").verify()).toMatchObject({
        status: 0,
        stderr: recording.stderr,
      });
      expect((await repo.edit("agent.py", "=5", "=50").verify()).json.error.message).toMatch(
        /\/amount\s+recorded: 5\s+now: +50/,
      );
      expect(shop.seen).toHaveLength(1);
    });
});

test("a host that only the record names is given no key", async () => {
  const { project, run } = await recorded({ "agent.mjs": `${ASK} await ask("hi");` });
  const { request } = await firstModelRequest(project, run);
  expect(request.url).toBe(run.recording.exchanges[0]?.request.url);
  expect(request.headers).not.toHaveProperty("authorization");
});
