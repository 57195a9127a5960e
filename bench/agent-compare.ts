// The speed of comparing, beside Vernier's classifier, and the memory for two long runs: npx tsx bench/agent-compare.ts
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { build } from "esbuild";
import { PROFILES, type Profile } from "../src/agent/settings.ts";
import type { Step, Trajectory } from "../src/agent/trajectory.ts";
import type { Verdict } from "../src/agent/verdict.ts";
import { eventsOf } from "../src/agent/vernier/events.ts";
import { settingsFor, type TauPair, tauPairs, tauRuns } from "./agent/tau.ts";
import { installVernier, vernierVerdicts } from "./agent/vernier.ts";
import { REPOSITORY, scratchFolder, writeFile } from "./support/folders.ts";
import { measure, spreadOf } from "./support/measure.ts";
import { Random } from "./support/random.ts";
import { printTable, printTargets, type Target } from "./support/report.ts";
import { trueupCommand } from "./support/trueup.ts";

const PAIRS = 1000;
const ROUNDS = 5;
const LONG_RUN = 20_000;

const scratch = scratchFolder();

/** Bundled as it is shipped. Under tsx, every closure that is created also has its name set, which is slow. */
async function bundledJudge(): Promise<typeof import("../src/agent/judge.ts")> {
  const outfile = join(scratch, "judge.mjs");
  await build({
    entryPoints: [join(REPOSITORY, "src/agent/judge.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
  });
  return import(pathToFileURL(outfile).href);
}

function reworded({ conversations, gaps }: Trajectory): Trajectory {
  const polite = (step: Step): Step =>
    step.kind === "turn" && step.text ? { ...step, text: `Sure. ${step.text}` } : step;
  return { gaps, conversations: conversations.map((each) => ({ ...each, steps: each.steps.map(polite) })) };
}

async function speed(): Promise<Target[]> {
  const runs = tauRuns(join(REPOSITORY, "../shared/data/agent/trajectories"));
  const { judge } = await bundledJudge();
  const all = tauPairs(runs);
  // There are 478 pairs within a task. Each is taken both ways, and the rest pair two runs of neighbouring tasks.
  const neighbours = runs.slice(1).map((run, index): TauPair => [runs[index] ?? run, run]);
  const pairs = [...all, ...all.map(([a, b]): TauPair => [b, a]), ...neighbours].slice(0, PAIRS);
  const events = pairs.map((pair) =>
    pair.map(({ trajectory }) => eventsOf(trajectory, (tool) => pair[0].tools[tool] !== "read")),
  );
  const verdicts = (profile: Profile): Verdict[] =>
    pairs.map((pair) => judge([pair[0].trajectory], pair[1].trajectory, settingsFor(pair, profile)));
  const vernier = await installVernier();
  const times: Record<string, number[]> = { Vernier: [], effects: [], "divergence-v1": [] };
  let equal = 0;
  for (let round = 0; round < ROUNDS; round++) {
    for (const profile of PROFILES) {
      const before = process.cpuUsage();
      verdicts(profile);
      const { user, system } = process.cpuUsage(before);
      times[profile]?.push((user + system) / 1000);
    }
    const peer = await vernierVerdicts(vernier, events, scratch);
    times.Vernier?.push(peer.cpuMs);
    if (round === 0)
      equal = verdicts("divergence-v1").filter((ours, index) =>
        isDeepStrictEqual(ours.vernier, peer.verdicts[index]),
      ).length;
  }
  // No real pair has the same user throughout, so `effects` reads no reply in them. These make it read every one.
  const started = process.cpuUsage();
  for (const run of runs) judge([run.trajectory], reworded(run.trajectory), settingsFor([run, run], "effects"));
  const rewordedMs = process.cpuUsage(started).user / 1000 / runs.length;
  console.log(`With the same user and every reply changed, effects takes ${rewordedMs.toFixed(1)} ms a pair.\n`);
  const median = (name: string): number => spreadOf(times[name] ?? []).median;
  const ratio = (name: string): number => median("Vernier") / median(name);
  printTable(
    `${pairs.length} real pairs, already parsed`,
    Object.entries(times).map(([name, each]) => ({
      classifier: name,
      "median CPU, ms": median(name),
      "first round": each[0] ?? 0,
      "times faster": ratio(name).toFixed(1),
    })),
  );
  return [
    {
      target: "the same verdict as Vernier, to the letter",
      measured: `${equal} of ${pairs.length}`,
      met: equal === pairs.length,
    },
    ...PROFILES.map((profile) => ({
      target: `${profile}: 5 times faster`,
      measured: ratio(profile).toFixed(1),
      met: ratio(profile) >= 5,
    })),
  ];
}

/** Two such runs have nothing in common at either end, so the whole table is filled. */
function longRun(seed: number): object[] {
  const random = new Random(seed);
  const steps = Array.from({ length: Math.floor(LONG_RUN / 3) }, () => [
    { kind: "LlmTurn" },
    {
      kind: "ToolCall",
      tool_name: `tool_${Math.floor(random.fraction() * 40)}`,
      arguments: { id: `A-${Math.floor(random.fraction() * 500)}` },
    },
    { kind: "ToolResult" },
  ]);
  return [
    ...steps.flat(),
    { kind: "LlmTurn" },
    { kind: "Terminal", terminal_kind: "FinalMessage", final_message: `Run ${seed}` },
  ];
}

async function memory(): Promise<Target[]> {
  for (const seed of [1, 2]) writeFile(scratch, `${seed}.json`, JSON.stringify(longRun(seed)));
  writeFile(
    scratch,
    "tools.json",
    JSON.stringify(Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`tool_${index}`, "read"]))),
  );
  const targets: Target[] = [];
  for (const profile of PROFILES) {
    const words = ["agent", "compare", "1.json", "2.json", "--tools", "tools.json", "--profile", profile];
    const { peakMiB, cpuMs } = await measure(trueupCommand(scratch, ...words), [1]);
    const measured = `${Math.round(peakMiB)} MiB, ${(cpuMs / 1000).toFixed(1)} s of CPU`;
    targets.push({
      target: `${profile}: two runs of ${LONG_RUN} events in under 500 MiB`,
      measured,
      met: peakMiB < 500,
    });
  }
  return targets;
}

printTargets([...(await speed()), ...(await memory())]);
