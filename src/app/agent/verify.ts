import * as z from "zod/mini";
import { missText } from "../../agent/capture/miss-text.ts";
import type { Miss } from "../../agent/capture/playback.ts";
import { ignoreRulesAsYaml } from "../../agent/capture/suggestions.ts";
import { TrueupError } from "../../model/errors.ts";
import { counted } from "../../model/wording.ts";
import { CONFIG_FILE } from "../../store/workspace/layout.ts";
import type { AgentOutput } from "../../system/capture/agent-process.ts";
import { type Environment, operation } from "../operation.ts";
import { findRuns } from "./find-runs.ts";
import { type AgentProject, openProject } from "./project.ts";
import type { AgentTerminal } from "./record.ts";
import { recordAgain, requireComplete, type StoredRun } from "./runs.ts";
import { endingText, restartAgent } from "./start-modes.ts";
import { ReplayPolicy } from "./verify-policy.ts";

export interface RunVerdict {
  run_id: string;
  path: string;
  ok: boolean;
  /** How many of the record's requests and tool calls the agent made again, of `total`. */
  matched: number;
  total: number;
  problems: string[];
  /** Present unless it is `ok`. */
  fix?: string;
}

export interface Verification {
  ok: boolean;
  matched: number;
  total: number;
  runs: RunVerdict[];
}

export const agentVerify = operation({
  input: z.strictObject({ run: z.string().check(z.minLength(1)) }),
  readOnly: true,
  async run({ run }, environment: Environment & AgentTerminal): Promise<Verification> {
    const project = await openProject(environment);
    const stored = findRuns(project, run);
    for (const each of stored) requireComplete(each);
    const runs: RunVerdict[] = [];
    // One at a time: trials share the agent's files and ports.
    for (const each of stored) runs.push(await verifyRun(project, each, environment.output));
    const sum = (key: "matched" | "total"): number => runs.reduce((count, verdict) => count + verdict[key], 0);
    return { ok: runs.every(({ ok }) => ok), matched: sum("matched"), total: sum("total"), runs };
  },
});

/** Runs the agent with every answer taken from the record. Throws if it asks for what the record lacks. */
export async function verifyRun(
  project: AgentProject,
  run: StoredRun,
  output: AgentOutput = "hidden",
): Promise<RunVerdict> {
  requireComplete(run);
  if (run.recording.trace !== undefined) {
    const message = `Run ${run.id} is a re-drive, so the agent itself never made these requests.`;
    throw new TrueupError({ code: "not-a-recording", message, hint: `Record the agent with: ${recordAgain(run)}` });
  }
  const policy = new ReplayPolicy(run.recording, project.config.ignore);
  const ending = await restartAgent(project, run, { policy, output });
  if (policy.miss) throw missError(run, policy.miss);
  if (ending.stoppedBy) {
    const hint = `Mend the agent, or set agent.timeout (in seconds) in ${CONFIG_FILE}.`;
    throw new TrueupError({
      code: "agent-timeout",
      message: `The agent of run ${run.id} ${endingText(project, ending)}.`,
      hint,
    });
  }
  const { matched, unused } = policy.playback.tally();
  const problems: string[] = [];
  const [first] = unused;
  if (first)
    problems.push(`The agent did not make ${counted(unused.length, "recorded call")}, starting with ${first.name}.`);
  else if (policy.disorder) problems.push(policy.disorder);
  const recordedCode = run.recording.exit?.code;
  if (ending.exit.code !== recordedCode)
    problems.push(`The agent ${endingText(project, ending)}, and in the record with code ${recordedCode}.`);
  const ok = problems.length === 0;
  return {
    run_id: run.id,
    path: run.path,
    ok,
    matched,
    total: matched + unused.length,
    problems,
    fix: ok ? undefined : replacing(run),
  };
}

function replacing(run: StoredRun): string {
  return `If the change is meant, delete ${run.path} and run: ${recordAgain(run)}`;
}

function missError(run: StoredRun, miss: Miss): TrueupError {
  const rules = ignoreRulesAsYaml(miss.suggestion ?? {});
  const advice =
    miss.kind === "uncaptured"
      ? `Make that call inside tool(), or list its address under agent.skipUrls in ${CONFIG_FILE}.`
      : rules.length > 0
        ? [`If that text differs on every run, add to ${CONFIG_FILE}:`, ...rules].join("\n")
        : replacing(run);
  return new TrueupError({ code: "replay-miss", message: `Run ${run.id}: ${missText(miss)}`, hint: advice });
}
