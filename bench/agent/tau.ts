// The tau-bench runs in the shared data, and the pairs that its SOURCE.md describes.
import fs from "node:fs";
import { join } from "node:path";
import { trajectoryOfMessages } from "../../src/agent/providers/messages.ts";
import { DEFAULT_SETTINGS, type JudgeSettings, type Profile } from "../../src/agent/settings.ts";
import type { ToolClass, Trajectory } from "../../src/agent/trajectory.ts";
import { groupBy, sorted } from "../../src/model/order.ts";

export interface TauRun {
  model: string;
  domain: string;
  task: string;
  trial: number;
  isCorrect: boolean;
  trajectory: Trajectory;
  tools: Record<string, ToolClass>;
}

export type TauPair = [baseline: TauRun, candidate: TauRun];

/** Only what the benchmark calls a `write` is one: its `generic` and `think` tools change nothing. */
export function tauRuns(folder: string): TauRun[] {
  const read = (name: string): string => fs.readFileSync(join(folder, name), "utf8");
  const types = JSON.parse(read("tool_types.json")) as Record<string, Record<string, string>>;
  const files = sorted(fs.readdirSync(folder)).filter((name) => name.endsWith(".jsonl"));
  return files
    .flatMap((name) => read(name).trim().split("\n"))
    .map((line) => {
      const { model, domain, task_id, trial, reward, messages } = JSON.parse(line);
      const classes = Object.entries(types[domain] ?? {}).map(([tool, type]) => [
        tool,
        type === "write" ? type : "read",
      ]);
      const trajectory = trajectoryOfMessages(messages);
      return {
        model,
        domain,
        task: task_id,
        trial,
        isCorrect: reward === 1,
        trajectory,
        tools: Object.fromEntries(classes),
      };
    });
}

/** Every two runs of one task. If only one is correct, it is the baseline. */
export function tauPairs(runs: readonly TauRun[]): TauPair[] {
  return [...groupBy(runs, ({ domain, task }) => `${domain} ${task}`).values()].flatMap((group) =>
    group.flatMap((a, index) =>
      group.slice(index + 1).map((b): TauPair => (b.isCorrect && !a.isCorrect ? [b, a] : [a, b])),
    ),
  );
}

export function settingsFor([baseline]: TauPair, profile: Profile): JudgeSettings {
  return { ...DEFAULT_SETTINGS, profile, tools: baseline.tools };
}
