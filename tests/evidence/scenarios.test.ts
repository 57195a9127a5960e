import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { agentRecord } from "../../src/app/agent/record.ts";
import { touchedScenarios } from "../../src/app/evidence/touched-scenarios.ts";
import { build, check, context, impact, link, show, status, unlink } from "../../src/index.ts";
import { cite, graphFindings, hardCode, REACHES, SHIPPING, shop, TEST } from "./shop.ts";

const FILES = {
  "agent.mjs": `import { readFileSync } from "node:fs";
import { ask } from "./model.mjs";
import { greet } from "./tools/greet.mjs";
import { rate } from "./tools/rate.mjs";
const messages = [{ role: "system", content: readFileSync("prompt.md", "utf8") }, { role: "user", content: greet() }];
messages.push(await ask(messages), { role: "tool", tool_call_id: "1", content: String(rate()) });
await ask(messages);
`,
  "model.mjs": `export async function ask(messages) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ model: "m", messages }) };
  return (await (await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", request)).json()).choices[0].message;
}
`,
  "tools/rate.mjs":
    'import { base } from "./base.mjs";\nexport function rate() {\n  return base("rates.json") + 1;\n}\n',
  "tools/base.mjs": "export function base(table) {\n  return table.length;\n}\nexport const spare = () => 1;\n",
  "tools/greet.mjs": 'export function greet() {\n  return "Hello";\n}\n',
  "prompt.md": "Quote the rate.\n",
};
const RATE = "sym:tools/rate.mjs#rate";

/** Two scenarios of one agent, recorded against a scripted model on loopback. */
async function recorded() {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: unknown[] };
    const call = { id: "1", type: "function", function: { name: "rate", arguments: "{}" } };
    const message = { role: "assistant", ...(messages.length === 2 ? { tool_calls: [call] } : { content: "Done." }) };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [{ message }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.stubEnv("OPENAI_BASE_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  onTestFinished(() => void [server.close(), vi.unstubAllEnvs()]);
  const repo = await shop(FILES);
  await agentRecord.run({ name: "quote", command: ["node", "agent.mjs"] }, repo);
  fs.cpSync(repo.path(".trueup/corpus/quote"), repo.path(".trueup/corpus/hello"), { recursive: true });
  await link({ from: "scenario:quote", to: [RATE, "prompt.md"] }, repo);
  await link({ from: "scenario:hello", to: ["tools/greet.mjs#greet"] }, repo);
  return repo;
}

test("a change touches the scenarios whose code leads to it, and all of them when in doubt", async () => {
  const repo = await recorded();
  const touched = async (file: string) =>
    ["quote", "hello", "unlinked"].filter(await touchedScenarios(repo, [file])).join(" ");
  for (const file of ["prompt.md", "tools/rate.mjs", "tools/base.mjs", "data/rates.json", ".trueup/scenarios/quote.md"])
    expect(await touched(file), file).toBe("quote unlinked");
  expect(await touched("tools/greet.mjs")).toBe("hello unlinked");
  for (const file of ["README.md", "src/cart.ts"]) expect(await touched(file), file).toBe("unlinked");
  for (const file of ["agent.mjs", "model.mjs", "package-lock.json", ".trueup/config.yaml"])
    expect(await touched(file), file).toBe("quote hello unlinked");
  repo.remove("tools/base.mjs");
  expect(await touched("tools/base.mjs")).toBe("quote unlinked");
});

test("a scenario holds by its full replay, which sees a tool's change that the first request does not", async () => {
  const repo = await (await recorded()).govern(RATE);
  await cite(repo, { scenario: ["quote"], sufficient: true });
  expect(await graphFindings(repo.edit("tools/rate.mjs", "+ 1", "+ 2 - 1"))).toMatchObject([
    {
      severity: "NONE",
      scenarios: ["scenario:quote"],
      evidenceResults: [{ summary: expect.stringContaining("replay") }],
    },
  ]);
  expect(await graphFindings(repo.edit("tools/rate.mjs", "- 1", "- 0"))).toMatchObject([{ severity: "CRITICAL" }]);

  repo.edit("tools/rate.mjs", "- 0", "- 1").edit("prompt.md", "Quote", "State");
  expect(await graphFindings(repo)).toMatchObject([{ severity: "CRITICAL" }]);
  repo.write({ ".trueup/config.yaml": "check:\n  factDiff: false\nagent:\n  check:\n    live: true\n" });
  expect(await graphFindings(repo)).toMatchObject([
    { severity: "HIGH", message: expect.stringContaining("may not have run this code") },
  ]);
});

test("--since replays a scenario whose linked tool code changed, and lists the loss of its links", async () => {
  const repo = await recorded();
  repo.git("init", "-q", "-b", "main");
  repo.commit().git("checkout", "-q", "-b", "work");
  const since = () => check({ since: "main", only: ["agent"] }, repo);
  repo.edit("tools/base.mjs", "table.length", "table.length + 0");
  expect(await since()).toMatchObject({ ok: true, checked: 1, since: { skipped: 1 } });
  repo.edit("tools/base.mjs", "+ 0", "+ 7");
  expect(await since()).toMatchObject({ findings: [{ rule: "replay-differs", subject: "scenario:quote" }] });
  repo.remove(".trueup/scenarios/quote.md");
  expect((await since()).review?.map(({ kind }) => kind)).toEqual(["unlinked", "unlinked"]);
});

test("a scenario does not excuse code that its links do not lead to", async () => {
  const repo = await recorded();
  await cite(repo, { scenario: ["quote"], sufficient: true });
  expect(await graphFindings(hardCode(repo))).toMatchObject([{ severity: "HIGH" }]);
});

test("a scenario's links follow a rename, and fail when the code or the scenario is lost", async () => {
  const repo = await recorded();
  expect(await graphFindings(repo.edit("tools/rate.mjs", "function rate", "function price"))).toEqual([]);
  expect((await build({}, repo)).renames).toEqual([
    { from: "scenario:quote", to: RATE, now: "sym:tools/rate.mjs#price" },
  ]);
  expect(await graphFindings(repo.remove("prompt.md"))).toMatchObject([{ rule: "gone", severity: "HIGH" }]);
  await unlink({ from: "scenario:quote", to: ["prompt.md"] }, repo);
  expect(await graphFindings(repo.remove(".trueup/corpus/hello"))).toMatchObject([{ rule: "unknown-scenario" }]);
  await expect(link({ from: "scenario:../x", to: [SHIPPING] }, repo)).rejects.toThrow("No scenario");
});

test("show, impact, context and status name claims, evidence and scenarios, and run nothing", async () => {
  const repo = await recorded();
  repo.write({ ".trueup/claims/a.json": JSON.stringify([{ ...REACHES, id: "by-region" }]) });
  await cite(repo, { command: [TEST] });
  const cited = [{ id: "int:rule", evidence: [`command \`${TEST}\``] }];
  const claims = [{ id: "by-region" }];
  expect(await show({ locator: SHIPPING }, repo)).toMatchObject({ governedBy: cited, claims });
  expect(await show({ locator: "src/price.ts#BASE" }, repo)).not.toHaveProperty("claims");
  expect(await impact({ locator: "src/price.ts#BASE" }, repo)).toMatchObject({ beliefs: cited, claims });
  expect(await impact({ locator: "tools/base.mjs#base" }, repo)).toMatchObject({ scenarios: ["scenario:quote"] });
  expect(await impact({ locator: "tools/base.mjs#spare" }, repo)).not.toHaveProperty("scenarios");
  const idsFor = async (topic: string) => (await context({ topic }, repo)).items.map(({ id }) => id);
  expect(await idsFor(SHIPPING)).toContain("claim:by-region");
  expect(await idsFor(RATE)).toContain("scenario:quote");
  expect((await context({ topic: SHIPPING, budget: 60 }, repo)).tokens).toBeLessThanOrEqual(60);

  const { coverage } = await status({}, repo);
  expect(coverage).toMatchObject({
    governed: { symbols: 1 },
    withEvidence: { beliefs: 1 },
    claims: 1,
    scenarios: { linked: 2 },
  });
  expect(coverage.uncovered).toEqual([]);
  repo.write({
    "more.mjs":
      'import { ask } from "./model.mjs";\nexport const again = () => ask([]);\nexport const twice = () => ask([]);\n',
  });
  expect((await status({}, repo)).coverage.uncovered).toMatchObject([{ id: "sym:model.mjs#ask" }]);
  expect(repo.has("runs.log")).toBe(false);
});
