import { callKey } from "./arguments.ts";
import { declaredClass, type JudgeSettings } from "./settings.ts";
import type { Trajectory } from "./trajectory.ts";
import { type FiredRule, highest, type Verdict } from "./verdict.ts";

/** Says how the candidate's behaviour differs from what the baselines, trials of one scenario, showed. */
export function judge(baselines: readonly Trajectory[], candidate: Trajectory, settings: JudgeSettings): Verdict {
  const runs = [...baselines, candidate];
  const writes = (run: Trajectory): string =>
    run.conversations
      .flatMap(({ steps }) => steps)
      .flatMap((step) =>
        step.kind === "call" && declaredClass(step.tool, settings, runs) !== "read"
          ? [callKey(step.tool, step.arguments, settings.ignore)]
          : [],
      )
      .join("\n");
  const gaps = runs.flatMap((run) => run.gaps);
  const rules: FiredRule[] = gaps.map((detail) => ({ id: "not-judged", severity: "HIGH", detail }));
  if (!baselines.map(writes).includes(writes(candidate)))
    rules.push({ id: "write-changed", severity: "HIGH", detail: "the writes differ" });
  const { profile } = settings;
  return { profile, severity: highest(rules), rules, gaps, baseline: 0, unclassed: [], alignment: () => [] };
}
