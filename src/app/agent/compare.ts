import * as z from "zod/mini";
import { callKey } from "../../agent/arguments.ts";
import { judge } from "../../agent/judge.ts";
import type { IgnoreRules } from "../../agent/settings.ts";
import type { Trajectory } from "../../agent/trajectory.ts";
import { comparable } from "../../agent/transcripts/particulars.ts";
import { isAbove, type Judgement, judgementOf, passes, type Verdict } from "../../agent/verdict.ts";
import type { Severity } from "../../model/finding.ts";
import { invalidInput, operation } from "../operation.ts";
import { type Input, inputsNamed } from "./compare-inputs.ts";
import { JUDGE_OPTIONS, settingsFor } from "./judge-settings.ts";
import { openProject } from "./project.ts";

export interface CompareResult extends Judgement {
  ok: boolean;
  maxSeverity: Severity;
  baselines: string[];
  /** Of several, the one that differs most. */
  candidate: string;
  /** Whether `accept` can take the candidate, and the baselines' scenario if they have one. */
  isStored: boolean;
  scenario?: string;
  /** Inputs with no events. divergence-v1 defines a verdict on them, but they do not pass. */
  empty: string[];
  /** What the inputs' format does not hold, so that a change in it cannot show. */
  notCompared: string[];
  /** The writes that it leaves out, as entries for `agent.ignore.arguments`. Until they are there, it does not pass. */
  unseenWrites: string[];
}

export const agentCompare = operation({
  input: z.strictObject({
    baselines: z.array(z.string()).check(z.minLength(1)),
    candidate: z.string(),
    ...JUDGE_OPTIONS,
  }),
  readOnly: true,
  async run(input, environment): Promise<CompareResult> {
    const project = await openProject(environment);
    const settings = settingsFor(project, input);
    const { profile, maxSeverity } = settings;
    const baselines = input.baselines.flatMap((typed) => inputsNamed(project, typed));
    const candidates = inputsNamed(project, input.candidate);
    const all = [...baselines, ...candidates];
    const empty = all.filter(({ trajectory }) => trajectory.events?.length === 0).map(({ name }) => name);
    if (empty.length > 0 && profile === "effects")
      throw invalidInput(
        `${empty[0]} holds no messages.`,
        "Give a run, or a JSON array of OpenAI or Anthropic messages.",
      );

    // Vernier's view of a record has digests for arguments, so it can only be compared with another such view.
    const isAsVernier = profile === "divergence-v1" && all.every(({ projection }) => projection);
    const transcripts = all.flatMap(({ transcript }) => transcript ?? []);
    const runOf = (each: Input): Trajectory => {
      if (each.transcript) return comparable(each.transcript, transcripts);
      return isAsVernier ? vernierView(each) : each.trajectory;
    };
    const verdictOn = (run: Trajectory): Verdict => {
      const verdict = judge(baselines.map(runOf), run, settings);
      return passes(verdict, maxSeverity) ? { ...verdict, gaps: run.unfinished ?? [] } : verdict;
    };
    const worst = candidates
      .map((each) => ({ ...each, verdict: verdictOn(runOf(each)) }))
      .reduce((most, next) => {
        const [a, b] = [most.verdict, next.verdict];
        return a.gaps.length === 0 && (b.gaps.length > 0 || isAbove(b.severity, a.severity)) ? next : most;
      });
    const unseenWrites = unseenWritesOf(all, settings.ignore);
    return {
      ok: passes(worst.verdict, maxSeverity) && empty.length + unseenWrites.length === 0,
      maxSeverity,
      baselines: baselines.map(({ name }) => name),
      candidate: worst.name,
      isStored: worst.stored !== undefined,
      scenario: baselines[0]?.stored?.scenario,
      empty,
      notCompared: [...new Set(transcripts.flatMap(({ omitted }) => [...omitted.keys()]))],
      unseenWrites,
      ...judgementOf(worst.verdict),
    };
  },
});

/** A session wrote the same as itself, whatever its transcript leaves out. */
function unseenWritesOf(inputs: readonly Input[], ignore: IgnoreRules): string[] {
  const [session, ...others] = inputs.map(({ transcript }) => transcript?.session);
  if (session !== undefined && others.every((other) => other === session)) return [];
  const unseen = inputs
    .flatMap(({ transcript }) => [...(transcript?.omitted.values() ?? [])])
    .filter(({ tool, argument }) => callKey(tool, { [argument]: 0 }, ignore) !== callKey(tool, {}, ignore));
  return [...new Set(unseen.map(({ tool, argument }) => `${tool}:${argument}`))];
}

function vernierView({ projection, recording }: Input): Trajectory {
  const gaps = [...(recording?.gaps ?? []), ...(recording?.exit ? [] : ["the record is incomplete: it has no end"])];
  if (projection?.every(({ kind }) => kind === "Terminal")) gaps.push("the record holds no request and no tool call");
  return { conversations: [], events: projection, gaps };
}
