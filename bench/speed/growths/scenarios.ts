import { join } from "node:path";
import { findRuns } from "../../../src/app/agent/find-runs.ts";
import { openProject } from "../../../src/app/agent/project.ts";
import { saveRun } from "../../../src/app/agent/save-runs.ts";
import type { CheckResult } from "../../../src/app/check.ts";
import { commitAll } from "../../support/corpora.ts";
import { readFile, remove, scratchFolder, writeFile } from "../../support/folders.ts";
import { type Cost, measure, measureProven } from "../../support/measure.ts";
import { run, withEnv } from "../../support/process.ts";
import { trueupCommand } from "../../support/trueup.ts";
import type { Growth, Step } from "../growth.ts";
import { promptOf, withInstantModel } from "../programs/instant-model.ts";

const SHARDS = 4;
/** The prompt of one scenario in this many is changed after recording. */
const CHANGED_EVERY = 25;

/** The cheapest agent that there is, so that the time is trueup's own. */
const AGENT = `exec curl -fsS -o /dev/null -H 'content-type: application/json' -d "@$1" "$OPENAI_BASE_URL/chat/completions"\n`;

/** One real recording, stored again for each scenario, which gets its own command, prompt file and link. */
async function recordedCorpus(names: readonly string[]): Promise<string> {
  const root = scratchFolder();
  const [first = "", ...others] = names;
  await run(trueupCommand(root, "init"));
  writeFile(root, "agent.sh", AGENT);
  for (const name of names) writeFile(root, `prompts/${name}.json`, promptOf("Refund the order."));
  const launch = (name: string): string[] => ["sh", "agent.sh", `prompts/${name}.json`];
  await withInstantModel((env) =>
    run(withEnv(trueupCommand(root, "agent", "record", "--name", first, "--", ...launch(first)), env)),
  );
  await run(trueupCommand(root, "link", `scenario:${first}`, `prompts/${first}.json`));
  const project = await openProject({ cwd: root });
  const [{ recording }] = findRuns(project, first);
  const links = readFile(root, `.trueup/scenarios/${first}.md`);
  for (const [index, name] of others.entries()) {
    saveRun(project, { ...recording, id: String(index).padStart(12, "a"), command: launch(name) }, { scenario: name });
    writeFile(root, `.trueup/scenarios/${name}.md`, links.replaceAll(first, name));
  }
  await commitAll(root);
  return root;
}

export const scenarios: Growth = {
  name: "scenarios",
  unit: "scenarios",
  sizes: [1000, 10_000],
  async prepare(size) {
    const names = Array.from({ length: size }, (_, index) => `order-${index}`);
    const root = await recordedCorpus(names);
    const changed = names.filter((_, index) => index % CHANGED_EVERY === 0);
    for (const name of changed) writeFile(root, `prompts/${name}.json`, promptOf("Cancel the order."));
    const plain = (label: string, proof: RegExp | string, ...args: string[]): Step => ({
      label,
      sample: () => measureProven(trueupCommand(root, ...args), proof, [0, 1]),
    });
    /** It must find the changed prompts, and nothing else. */
    const judged = async (...args: string[]) => {
      const cost = await measure(trueupCommand(root, ...args, "--json"), [1]);
      const { findings }: CheckResult = JSON.parse(cost.stdout);
      const found = findings.map(({ rule, subject }) => `${rule} ${subject}`).sort();
      if (String(found) === String(changed.map((name) => `needs-live-diff scenario:${name}`).sort())) return cost;
      throw new Error(`${args.join(" ")} found: ${String(found).slice(0, 500)}`);
    };
    let whole = "";
    return [
      plain("`agent list`", `order-${size - 1}`, "agent", "list", "--json"),
      plain("`status`", /\d/, "status"),
      plain("`check --no-commands`", /scenarios/, "check", "--no-commands"),
      { label: "`check --since`, with one prompt in 25 changed", sample: () => judged("check", "--since", "HEAD") },
      {
        label: "`check`, which starts every agent",
        async sample() {
          const cost = await judged("check");
          whole = cost.stdout;
          return cost;
        },
      },
      { label: `${SHARDS} shards of it, in all`, sample: () => allShards(root) },
      {
        label: "`merge`, which equals one run byte for byte",
        async sample() {
          const cost = await judged("merge", "reports");
          if (cost.stdout !== whole) throw new Error("The merged shards differ from one run.");
          return cost;
        },
      },
      { label: "`agent gate`", sample: () => gate(root, size) },
      plain("`agent accept`, after that", "order-0", "agent", "accept", "order-0"),
    ];
  },
};

async function allShards(root: string): Promise<Cost> {
  const total = { wallMs: 0, cpuMs: 0, peakMiB: 0 };
  for (let index = 1; index <= SHARDS; index++) {
    const cost = await measure(trueupCommand(root, "check", "--shard", `${index}/${SHARDS}`, "--json"), [0, 1]);
    writeFile(root, `reports/${index}.json`, cost.stdout);
    total.wallMs += cost.wallMs;
    total.cpuMs += cost.cpuMs;
    total.peakMiB = Math.max(total.peakMiB, cost.peakMiB);
  }
  return total;
}

function gate(root: string, size: number): Promise<Cost> {
  remove(join(root, ".trueup/.local/runs"));
  const proof = new RegExp(`"n_runs": ?${size},.*"requests": ?${size},`, "s");
  return withInstantModel((env) => measureProven(withEnv(trueupCommand(root, "agent", "gate", "--json"), env), proof));
}
