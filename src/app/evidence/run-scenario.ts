import { changedParts, differencesText } from "../../agent/redrive/first-request.ts";
import type { Outcome } from "../../graph/evidence/items.ts";
import { TrueupError } from "../../model/errors.ts";
import { command, counted } from "../../model/wording.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import type { AgentProject } from "../agent/project.ts";
import { Redriver } from "../agent/redrive.ts";
import { type Baseline, baselineOf, byLaunch, probe } from "../agent/redrive-probe.ts";
import { recordAgain, runsIn, type StoredRun } from "../agent/runs.ts";
import { verifyRun } from "../agent/verify.ts";
import type { Environment } from "../operation.ts";
import { recordedScenarios, requireScenario } from "./references.ts";

/**
 * An unchanged first request shows nothing of the tools' code, so it never decides. It only chooses between the full
 * replay, which runs that code, and the live diff, which can judge another prompt.
 */
export async function runScenario(
  { root, config }: Pick<Workspace, "root" | "config">,
  name: string,
  environment: Environment,
): Promise<Outcome> {
  const project = { root, cwd: root, config: config.agent };
  const baselines = runsIn(project, requireScenario(recordedScenarios(root), name)).map(baselineOf);
  const judge = async (trials: Baseline[]): Promise<Outcome> => {
    const { differences, nearest } = await probe(project, trials);
    const isReplayable = differences.length === 0 && nearest.run.recording.trace === undefined;
    if (isReplayable) return replayed(project, nearest.run);
    if (config.agent.check.live) return redriven(new Redriver(project, {}, environment), name, trials, baselines);
    if (differences.length === 0) {
      const summary = "Its baseline is an accepted re-drive, which cannot be replayed.";
      return { outcome: "not-judged", summary, witness: [`Set agent.check.live, or run: ${recordAgain(nearest.run)}`] };
    }
    const parts = new Intl.ListFormat("en").format(changedParts(differences));
    return {
      outcome: "fails",
      summary: `It no longer replays: the agent's ${parts} changed.`,
      witness: [...differencesText(differences).split("\n"), `Judge that with: ${command("agent", "diff", name)}`],
    };
  };
  const outcomes: Outcome[] = [];
  for (const trials of byLaunch(baselines)) outcomes.push(await judge(trials).catch(missed));
  const having = (outcome: Outcome["outcome"]) => outcomes.find((each) => each.outcome === outcome);
  return (
    having("fails") ?? having("not-judged") ?? outcomes.find((each) => each.skipsTools) ?? (outcomes[0] as Outcome)
  );
}

async function replayed(project: AgentProject, run: StoredRun): Promise<Outcome> {
  const { ok, problems, total } = await verifyRun(project, run);
  if (!ok) return { outcome: "fails", summary: "Its full replay (verify) differs.", witness: problems };
  const summary = `Its full replay (verify) made the same ${counted(total, "call")}.`;
  if (run.recording.toolUses.length === 0) return { outcome: "holds", summary, witness: [] };
  return { outcome: "holds", summary, witness: ["Wrapped tools were answered from the record."], skipsTools: true };
}

async function redriven(live: Redriver, name: string, trials: Baseline[], all: Baseline[]): Promise<Outcome> {
  const { ok, error, severity, rules } = await live.redrive(trials, all, name);
  if (error) throw new TrueupError(error);
  const summary = `Its live diff is ${severity}.`;
  if (ok) return { outcome: "holds", summary, witness: ["Tools were answered from the record."], skipsTools: true };
  return { outcome: "fails", summary, witness: rules.map(({ id, detail }) => `${id}: ${detail}`) };
}

function missed(error: unknown): Outcome {
  if (!(error instanceof TrueupError) || error.code !== "replay-miss") throw error;
  return { outcome: "fails", summary: "Its full replay (verify) differs.", witness: error.message.split("\n") };
}
