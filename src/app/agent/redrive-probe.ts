import type { Difference } from "../../agent/capture/differences.ts";
import { type ModelRequest, readModelRequest } from "../../agent/providers/registry.ts";
import { promptDifferences } from "../../agent/redrive/first-request.ts";
import { scriptBegunBy, unseenPrompts } from "../../agent/redrive/prompts.ts";
import { type Trial, trialOf } from "../../agent/redrive/run.ts";
import type { Script } from "../../agent/redrive/script.ts";
import { digest } from "../../model/digest.ts";
import { TrueupError } from "../../model/errors.ts";
import { groupBy } from "../../model/order.ts";
import type { AgentProject } from "./project.ts";
import { recordAgain, requireComplete, type StoredRun } from "./runs.ts";
import { firstModelRequest } from "./start-modes.ts";

export interface Baseline extends Trial {
  run: StoredRun;
}

/** Throws if the run cannot serve as a baseline, before a token is spent on it. */
export function baselineOf(run: StoredRun): Baseline {
  requireComplete(run);
  const trial = trialOf(run.recording);
  const [gap] = trial.scripts.length > 0 ? trial.trace.gaps : ["it holds no call to a model in a known format"];
  if (gap === undefined) return { ...trial, run };
  throw new TrueupError({
    code: "not-judged",
    message: `Run ${run.id} cannot be a baseline: ${gap}.`,
    hint: `Delete ${run.path}, and record it again with: ${recordAgain(run)}`,
  });
}

/** Trials that start the agent in the same way need it started only once. */
export function byLaunch(baselines: readonly Baseline[]): Baseline[][] {
  const launchOf = ({ run: { recording } }: Baseline): string => {
    const input = digest(Buffer.concat((recording.input ?? []).map(({ bytes }) => bytes)));
    return JSON.stringify([recording.command, recording.cwd, input]);
  };
  return [...groupBy(baselines, launchOf).values()];
}

export interface Probe {
  /** The agent's first request, with its key. */
  today: ModelRequest;
  /** The trial whose first request is most like it, and of those the newest. */
  nearest: Baseline;
  differences: Difference[];
  /** How many of its conversations have a prompt or tools that the first request does not show. */
  unseen: number;
  /** What the agent asked for on the way, and the record could not answer. */
  refused: string[];
}

/** Starts the agent as far as its first model request. `trials` share a launch, and are oldest first. */
export async function probe(project: AgentProject, trials: readonly Baseline[]): Promise<Probe> {
  const { ignore } = project.config;
  const { request, stored, misses } = await firstModelRequest(project, (trials.at(-1) as Baseline).run);
  const today = readModelRequest(request) as ModelRequest;
  const scrubbed = readModelRequest(stored) ?? today;
  const compared = trials.map((nearest) => {
    const first = scriptBegunBy(scrubbed, nearest.scripts, ignore) as Script;
    return { nearest, first, differences: promptDifferences(first.opening, scrubbed, ignore) };
  });
  const { first, ...best } = compared.reduce((a, b) => (a.differences.length < b.differences.length ? a : b));
  return {
    today,
    ...best,
    unseen: unseenPrompts(first, best.nearest.scripts),
    refused: [...new Set(misses.map(({ call }) => call))],
  };
}
