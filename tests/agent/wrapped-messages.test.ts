import { expect, test } from "vitest";
import { trajectoryOf } from "../../src/agent/providers/recorded.ts";
import { CLI } from "../support/repo.ts";
import { AgentRepo, ASK } from "./support/agent-repo.ts";
import { modelServer, playing } from "./support/scripted-model.ts";

test("the MCP wrapper keeps a message whole that holds other line ends than a line feed", async () => {
  const reply = '{"jsonrpc":"2.0",\r"id":1,"result":{"text":"a\u2028b\u2029c"}}';
  const repo = new AgentRepo().write({
    "server.mjs": `process.stdin.once("data", () => console.log(${JSON.stringify(reply)}));`,
    "agent.mjs": `import { execFileSync } from "node:child_process"; ${ASK}
      const input = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read"}}\\n';
      const wrapper = [${JSON.stringify(CLI)}, "agent", "mcp", "--", "node", "server.mjs"];
      await ask(JSON.parse(execFileSync("node", wrapper, { input })).result.text);`,
  });
  const model = await modelServer(playing(() => "hello"));
  expect((await repo.record(["node", "agent.mjs"], model)).status).toBe(0);
  expect(JSON.parse(model.seen[0].body).messages[0].content).toBe("a\u2028b\u2029c");
  expect(repo.stored()).toContain('a\u2028b\u2029c"}}');
});

test("a wrapped tool's failure goes to the call with the same 64-bit id, whichever ran first", () => {
  const ids = ["9007199254740993", "9007199254740995"];
  const tool_calls = ids.map((id) => ({
    id,
    type: "function",
    function: { name: "ban", arguments: `{"user":${id}}` },
  }));
  const json = (value: object) => ({ headers: {}, body: Buffer.from(JSON.stringify(value)) });
  const request = { method: "POST", url: "http://localhost/v1/chat/completions", ...json({ messages: [] }) };
  const response = { status: 200, ...json({ choices: [{ message: { tool_calls }, finish_reason: "tool_calls" }] }) };
  const toolUses = [
    { channel: "function" as const, tool: "ban", arguments: { user: ids[1] }, error: "protected" },
    { channel: "function" as const, tool: "ban", arguments: { user: ids[0] }, result: "done" },
  ];
  const recording = { id: "r", command: [], cwd: "", exchanges: [{ request, response }], toolUses, listedTools: [] };
  const steps = trajectoryOf(recording).conversations[0].steps;
  const failed = steps.flatMap((step) => (step.kind === "result" && step.outcome === "error" ? steps[step.call] : []));
  expect(failed).toMatchObject([{ arguments: { user: `${ids[1]}n` } }]);
});
