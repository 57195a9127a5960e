import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { ShownRun } from "../../src/app/agent/list.ts";
import { sharedFile } from "../support/optional.ts";
import { AgentRepo } from "./support/agent-repo.ts";
import { agentPython } from "./support/python.ts";
import { KEY, lookups, modelServer, playing } from "./support/scripted-model.ts";
import { NODE_AGENTS, PYTHON_AGENT } from "./support/sdk-agents.ts";
import { localServer } from "./support/servers.ts";

const CALLS = 9;
/** The first makes two calls, and the last answers. */
const TURNS = 9;

/** KT-3: the run verifies with its model gone, and with no key or address. */
async function recordAndVerify(repo: AgentRepo, command: string[], suffix = "") {
  const model = await modelServer(playing(lookups(CALLS)));
  const own = { MODEL: model.url, PYTHONUTF8: "1" };
  const recorded = await repo.record(command, {
    env: { ...model.env, ...own, ANTHROPIC_BASE_URL: model.url + suffix },
  });
  expect(recorded).toMatchObject({ status: 0, stderr: expect.stringContaining("All found, é.") });
  expect(recorded.json.runs).toMatchObject([{ model_calls: TURNS, other_requests: 0 }]);
  expect(model.seen).toHaveLength(TURNS);
  expect(JSON.stringify(model.seen[0]?.headers)).toContain(KEY);
  expect(repo.stored()).not.toContain(KEY);
  model.close();

  const verified = await repo.verify({ env: own });
  expect(verified, verified.stdout).toMatchObject({ status: 0, stderr: expect.stringContaining("All found, é.") });
  expect(verified.json).toMatchObject({ ok: true, matched: TURNS, total: TURNS });
  const [run]: ShownRun[] = (await repo.agent(["show", "s", "--json"])).json.runs;
  expect(run?.conversations.map(({ steps }) => steps.filter(({ kind }) => kind === "call").length)).toEqual([CALLS]);
}

test.for([
  ["openai-chat", "whole"],
  ["openai-chat", "stream"],
  ["openai-responses", "stream"],
  ["anthropic", "whole"],
  ["anthropic", "stream"],
  ["google-genai", "stream"],
  ["ai-openai", "stream"],
  ["ai-anthropic", "whole"],
  ["ai-google", "whole"],
] as const)("KT-3: %s, %s", ([sdk, mode]) =>
  recordAndVerify(
    AgentRepo.of({ "agent.mjs": NODE_AGENTS[sdk] }),
    ["node", "agent.mjs", mode],
    sdk === "ai-anthropic" ? "/v1" : "",
  ),
);

const python = agentPython();
if (python)
  test.for(["sync", "async"])("KT-3: Python's openai, %s", (mode) =>
    recordAndVerify(AgentRepo.of({ "agent.py": PYTHON_AGENT }), [python, "agent.py", mode]),
  );

const wire = sharedFile("agent/wire");
if (wire)
  test("real providers' traffic reaches the agent byte for byte, live and replayed", async () => {
    const files = fs.readdirSync(wire).filter((name) => name.endsWith(".json"));
    const exchanges = files.flatMap((name) => JSON.parse(fs.readFileSync(join(wire, name), "utf8")).exchanges);
    const bodies = exchanges.map(({ response }) => response.text ?? JSON.stringify(response.json));
    const server = await localServer((_, response, number) => {
      const { status, headers } = exchanges[number - 1].response;
      response.writeHead(status, headers).end(bodies[number - 1]);
    });
    const repo = AgentRepo.of({
      "requests.json": JSON.stringify(exchanges.map(({ request }) => request)),
      "agent.mjs": `import fs from "node:fs";
        const bodies = [];
        for (const { method, url, headers, json } of JSON.parse(fs.readFileSync("requests.json"))) {
          const local = url.replace(/^https:..[^/]+/, "${server.url}");
          bodies.push(await (await fetch(local, { method, headers, body: JSON.stringify(json) })).text());
        }
        fs.writeFileSync("heard.json", JSON.stringify(bodies));`,
    });
    expect((await repo.record(["node", "agent.mjs"])).status).toBe(0);
    expect(JSON.parse(repo.read("heard.json"))).toEqual(bodies);
    server.close();
    expect((await repo.remove("heard.json").verify()).json).toMatchObject({ ok: true, matched: 31 });
    expect(JSON.parse(repo.read("heard.json"))).toEqual(bodies);
  });
