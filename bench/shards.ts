// Four shards merged against one run, on a corpus of scenarios: npx tsx bench/shards.ts [--scenarios 1000] [--shards 4]
// The agent is a shell script that calls curl, so the time is trueup's own. Needs sh, curl and git.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { agentRecord } from "../src/app/agent/record.ts";
import type { CheckResult } from "../src/app/check.ts";
import { mapInParallel } from "../src/system/parallel.ts";
import { scratchFolder, writeFile } from "./support/folders.ts";
import { readOptions } from "./support/options.ts";
import { run } from "./support/process.ts";
import { printTable, printTargets } from "./support/report.ts";
import { trueupCommand } from "./support/trueup.ts";

const { counts } = readOptions([], { scenarios: 1000, shards: 4 });
/** The prompt of one scenario in this many is changed after recording. */
const CHANGED_EVERY = 25;

const AGENT = `exec curl -fsS -o /dev/null -H 'content-type: application/json' -d "@prompts/$1.json" "$OPENAI_BASE_URL/chat/completions"\n`;
const ANSWER = { choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "Done." } }] };

const root = scratchFolder();
const names = Array.from({ length: counts.scenarios }, (_, index) => `order-${index}`);
const changed = names.filter((_, index) => index % CHANGED_EVERY === 0);

function writePrompt(name: string, content: string): void {
  writeFile(root, `prompts/${name}.json`, JSON.stringify({ model: "m", messages: [{ role: "user", content }] }));
}

async function recordAll(): Promise<void> {
  const model = createServer((request, response) => {
    request
      .resume()
      .on("end", () => response.setHeader("content-type", "application/json").end(JSON.stringify(ANSWER)));
  }).listen(0, "127.0.0.1");
  await once(model, "listening");
  process.env.OPENAI_BASE_URL = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  await mapInParallel(names, 4, async (name) => {
    writePrompt(name, `Refund ${name}.`);
    const { ok } = await agentRecord.run({ name, command: ["sh", "agent.sh", name] }, { cwd: root });
    if (!ok) throw new Error(`The agent failed while ${name} was recorded.`);
  });
  model.close();
}

const trueup = (...args: string[]) => run(trueupCommand(root, ...args), [0, 1]);
const git = (...args: string[]) =>
  run({ argv: ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], cwd: root });

await git("init", "-q");
await trueup("init");
writeFile(root, "agent.sh", AGENT);
console.error(`Recording ${names.length} scenarios`);
await recordAll();
await git("add", "-A");
await git("commit", "-q", "--no-gpg-sign", "-m", "Record");
for (const name of changed) writePrompt(name, `Cancel ${name}.`);

const rows: { run: string; scenarios: number; findings: number; "wall, ms": number }[] = [];
async function timed(label: string, ...args: string[]): Promise<string> {
  console.error(label);
  const { stdout, wallMs } = await trueup(...args, "--json");
  const { checked, findings } = JSON.parse(stdout) as CheckResult;
  rows.push({ run: label, scenarios: checked, findings: findings.length, "wall, ms": wallMs });
  return stdout;
}

const whole = await timed("one run", "check");
for (let index = 1; index <= counts.shards; index++) {
  const shard = `${index}/${counts.shards}`;
  writeFile(root, `reports/${index}.json`, await timed(`shard ${shard}`, "check", "--shard", shard));
}
const merged = await timed("merge", "merge", "reports");

const { checked, findings } = JSON.parse(whole) as CheckResult;
const found = findings.filter(
  ({ rule, subject }) => rule === "needs-live-diff" && changed.some((name) => subject === `scenario:${name}`),
);
printTable("Shards, one after another", rows);
printTargets([
  {
    target: "merged equals one run, byte for byte",
    measured: `${Buffer.byteLength(merged)} bytes`,
    met: merged === whole,
  },
  { target: `${names.length} scenarios are checked`, measured: checked, met: checked === names.length },
  {
    target: `the ${changed.length} changed prompts are found, and nothing else`,
    measured: `${found.length} of ${findings.length} findings`,
    met: found.length === changed.length && findings.length === changed.length,
  },
]);
