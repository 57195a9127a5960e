import * as z from "zod/mini";
import { judge } from "../../agent/judge.ts";
import type { Usage } from "../../agent/providers/provider.ts";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import { traceToStore } from "../../agent/providers/trace.ts";
import type { Overrides } from "../../agent/redrive/prompts.ts";
import type { RedrivenRun } from "../../agent/redrive/run.ts";
import type { JudgeSettings } from "../../agent/settings.ts";
import { type Judgement, judgementOf, passes } from "../../agent/verdict.ts";
import type { Severity } from "../../model/finding.ts";
import { ModelClient } from "../../system/model-client.ts";
import { type Environment, invalidInput } from "../operation.ts";
import { editedPromptFiles } from "./edited-prompts.ts";
import { textIn } from "./input-file.ts";
import { JUDGE_OPTIONS, settingsFor } from "./judge-settings.ts";
import type { AgentProject } from "./project.ts";
import { driveAgentLoop } from "./redrive-agent.ts";
import { driveLoop } from "./redrive-loop.ts";
import { LiveModel } from "./redrive-model.ts";
import { type Baseline, probe } from "./redrive-probe.ts";
import { recordAgain } from "./runs.ts";
import { newRunId, saveRun } from "./save-runs.ts";

const text = z.optional(z.string().check(z.minLength(1)));

/** The input that `diff` and `gate` share. */
export const REDRIVE_INPUT = {
  model: text,
  promptFile: text,
  drive: z.optional(z.enum(["loop", "agent"])),
  ...JUDGE_OPTIONS,
  maxTurns: z.optional(z.int().check(z.gte(1))),
  failOnMiss: z.optional(z.boolean()),
};
export type RedriveInput = z.output<z.ZodMiniObject<typeof REDRIVE_INPUT>>;

export interface NotJudged {
  code: string;
  message: string;
  hint: string;
}

export interface RedriveResult extends Judgement, Pick<RedrivenRun, "compared" | "withheld" | "notes"> {
  ok: boolean;
  status: "passed" | "failed" | "not-judged";
  /** The scenario, or else the run's id. */
  label: string;
  scenario?: string;
  run_id: string;
  candidate_run_id: string;
  rule_ids: string[];
  max_severity: Severity;
  model: string;
  baseline_model: string;
  /** This run is today's agent, and no trial is, so `check` fails until it is accepted. */
  needs_accept: boolean;
  /** How many conversations ran on a prompt or tools from the record. An edit to those was not tested. */
  unchecked_prompts: number;
  /** How many tools the model called. */
  calls: number;
  tokens: Usage;
  requests: number;
  /** The command that records the scenario again. */
  record: string;
  error?: NotJudged;
}

/** Re-drives runs against the live model, and judges them. */
export class Redriver {
  readonly maxSeverity: Severity;
  readonly overrides: Overrides;
  private readonly settings: JudgeSettings;
  private readonly client: ModelClient;

  constructor(
    private readonly project: AgentProject,
    private readonly input: RedriveInput,
    private readonly environment: Environment,
  ) {
    const config = settingsFor(project, input);
    this.maxSeverity = config.maxSeverity;
    this.overrides = { model: input.model ?? config.model, system: promptIn(project, input.promptFile) };
    this.settings = config;
    this.client = new ModelClient({
      timeoutSeconds: config.timeout,
      onWait: (reason, ms) => environment.onStatus?.(`${reason}; trying again in ${(ms / 1000).toFixed(1)} s`),
    });
  }

  /** `trials` share a launch, and one of them is followed. `baselines` are all that the new run is judged against. */
  async redrive(trials: readonly Baseline[], baselines: readonly Baseline[], label: string): Promise<RedriveResult> {
    const { project, input, settings, overrides } = this;
    const found = await probe(project, trials);
    const { run, scripts } = found.nearest;
    const onTurn = (): void => this.environment.onStatus?.(`${label}: turn ${model.requests}`, { isPassing: true });
    const recorded = baselines.flatMap((baseline) => baseline.run.recording.exchanges);
    const model: LiveModel = new LiveModel(project, this.client, recorded, onTurn);
    const maxTurns = input.maxTurns ?? project.config.maxTurns;
    const drive = { project, probe: found, baselines, settings, overrides, maxTurns, model };
    const { recording, trace, compared, withheld, unfinished, notes, unseen } = await (input.drive === "agent"
      ? driveAgentLoop
      : driveLoop)(drive);

    // The agent built its prompt from a refusal, so this is not the prompt that it would really send.
    const refusals = found.refused.map(
      (call) => `before its first model request the agent made a call that the record lacks: ${call}`,
    );
    (found.differences.length > 0 ? trace.gaps : notes).push(...refusals);
    for (const file of unseen > 0 ? editedPromptFiles(project, found) : [])
      unfinished.push(`a later prompt changed in ${file}, and the recorded one was sent (use --drive agent)`);
    if (input.failOnMiss)
      trace.gaps.push(...withheld.map(({ tool }) => `the record has no answer to ${tool} (--fail-on-miss)`));
    const traces = baselines.map((baseline) => baseline.trace);
    const wouldPass = unfinished.length > 0 && passes(judge(traces, trace, settings), this.maxSeverity);
    (wouldPass ? trace.gaps : notes).push(...unfinished);
    if (!wouldPass && unfinished.length > 0) trace.unfinished = unfinished;
    const origin = { redriveOf: run.id, trace: traceToStore(trace) };
    const candidate = saveRun(project, { ...recording, id: newRunId(), startedAt: undefined, ...origin });
    // As it was stored, so that `compare` gives the same verdict later.
    const trajectory = trajectoryOf(candidate.recording);
    const verdict = judge(traces, trajectory, settings);
    const ok = passes(verdict, this.maxSeverity);
    const modelName = overrides.model ?? found.today.prompt.model;
    const isJudged = verdict.gaps.length === 0;
    const steps = trajectory.conversations.flatMap((conversation) => conversation.steps);
    return {
      ok,
      status: isJudged ? (ok ? "passed" : "failed") : "not-judged",
      label,
      scenario: run.scenario,
      run_id: run.id,
      candidate_run_id: candidate.id,
      ...judgementOf(verdict),
      rule_ids: verdict.rules.map(({ id }) => id),
      max_severity: this.maxSeverity,
      model: modelName,
      baseline_model: scripts[0]?.opening.prompt.model ?? "",
      needs_accept:
        found.differences.length > 0 && overrides.system === undefined && modelName === found.today.prompt.model,
      compared,
      unchecked_prompts: unseen,
      calls: steps.filter(({ kind }) => kind === "call").length,
      withheld,
      notes,
      tokens: model.tokens,
      requests: model.requests,
      record: recordAgain(run),
      ...(!isJudged && { error: notJudged(label, verdict.gaps, recordAgain(run)) }),
    };
  }
}

function notJudged(label: string, gaps: string[], record: string): NotJudged {
  const message = `${label} could not be judged: ${gaps.join("; ")}.`;
  const hint = gaps.some((gap) => gap.includes("did not answer"))
    ? "Check the model's name, the key, and the base URL (such as OPENAI_BASE_URL), and run it again."
    : `If the agent is right to behave so, record it again with: ${record}`;
  return { code: "not-judged", message, hint };
}

function promptIn({ cwd }: AgentProject, file: string | undefined): string | undefined {
  if (file === undefined) return undefined;
  const prompt = textIn(cwd, file);
  if (prompt.trim()) return prompt;
  throw invalidInput(`${file} is empty.`, "Give --prompt-file a file that holds the new system prompt.");
}

export function spentBy(results: readonly RedriveResult[]): Pick<RedriveResult, "tokens" | "requests"> {
  const sum = (count: (result: RedriveResult) => number): number => results.reduce((all, each) => all + count(each), 0);
  const tokens = { input: sum((result) => result.tokens.input), output: sum((result) => result.tokens.output) };
  return { tokens, requests: sum(({ requests }) => requests) };
}
