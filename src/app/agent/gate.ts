import * as z from "zod/mini";
import type { Usage } from "../../agent/providers/provider.ts";
import { highest } from "../../agent/verdict.ts";
import { asTrueupError, TrueupError } from "../../model/errors.ts";
import type { Severity } from "../../model/finding.ts";
import { sorted } from "../../model/order.ts";
import { counted } from "../../model/wording.ts";
import { CORPUS } from "../../store/workspace/layout.ts";
import { mapInParallel } from "../../system/parallel.ts";
import { invalidInput, operation } from "../operation.ts";
import { baselinesOf, refuseVernierRecord } from "./diff.ts";
import { findRuns } from "./find-runs.ts";
import { type AgentProject, openProject } from "./project.ts";
import { type NotJudged, REDRIVE_INPUT, type RedriveResult, Redriver, spentBy } from "./redrive.ts";
import { type Baseline, byLaunch } from "./redrive-probe.ts";
import { runsIn, scenariosIn } from "./runs.ts";

/** A scenario that failed before the model was asked. */
interface Unstarted extends Pick<RedriveResult, "ok" | "status" | "label" | "severity" | "rules" | "rule_ids"> {
  error: NotJudged;
}

export type GateEntry = RedriveResult | Unstarted;

export interface GateResult {
  ok: boolean;
  failed: boolean;
  n_runs: number;
  worst_severity: Severity;
  max_severity: Severity;
  /** Empty where each agent's own is used. */
  model: string;
  baseline_model: string;
  rule_ids: string[];
  tokens: Usage;
  requests: number;
  runs: GateEntry[];
  /** Set if a run could not be judged. */
  error?: NotJudged;
}

/** Opened only when its turn comes, so that a large corpus is never in memory at once. */
interface Subject {
  label: string;
  open(): { named: Baseline[]; all: Baseline[] };
}

export const gateAgent = operation({
  input: z.strictObject({
    runs: z._default(z.array(z.string()), []),
    corpus: z.optional(z.string().check(z.minLength(1))),
    baselineModel: z.optional(z.string()),
    concurrency: z.optional(z.int().check(z.gte(1))),
    ...REDRIVE_INPUT,
  }),
  readOnly: true,
  async run({ runs: typed, corpus, baselineModel, concurrency, ...input }, environment): Promise<GateResult> {
    if (typed.length > 0 && corpus !== undefined) throw invalidInput("Give runs or --corpus, not both.");
    const project = await openProject(environment);
    const redriver = new Redriver(project, input, environment);
    const subjects = typed.length > 0 ? subjectsNamed(project, typed) : subjectsIn(project, corpus);
    let done = 0;
    const entries = await mapInParallel(subjects, concurrency ?? project.config.concurrency, async (subject) => {
      const found = await entriesOf(subject, redriver);
      const statuses = found.map(({ status }) => status.replace("-", " ")).join(", ");
      environment.onStatus?.(`[${++done}/${subjects.length}] ${subject.label}: ${statuses}`, { isPassing: true });
      return found;
    });
    const runs = entries.flat();
    const driven = runs.filter((run) => "compared" in run);
    const ok = runs.every((run) => run.ok);
    return {
      ok,
      failed: !ok,
      n_runs: runs.length,
      worst_severity: highest(runs),
      max_severity: redriver.maxSeverity,
      model: redriver.overrides.model ?? "",
      baseline_model: baselineModel ?? sorted(new Set(driven.map((run) => run.baseline_model))).join(", "),
      rule_ids: sorted(new Set(runs.flatMap((run) => run.rule_ids))),
      ...spentBy(driven),
      runs,
      error: errorOf(runs),
    };
  },
});

function subjectsNamed(project: AgentProject, typed: string[]): Subject[] {
  // Listed once: `findRuns` would list the corpus again for each name.
  const folders = new Map(scenariosIn(project).map(({ name, folder }) => [name, folder]));
  return [...new Set(typed)].map((name) => {
    const folder = folders.get(name);
    const { label, ...baselines } = baselinesOf(project, folder ? runsIn(project, folder) : findRuns(project, name));
    return { label, open: () => baselines };
  });
}

function subjectsIn(project: AgentProject, corpus: string | undefined): Subject[] {
  const scenarios = scenariosIn(project, corpus);
  if (scenarios.length === 0) {
    throw new TrueupError({
      code: "empty-corpus",
      message: `${corpus ?? CORPUS} holds no recorded run, so nothing was judged.`,
      hint: "Record one with: trueup agent record --name SCENARIO -- COMMAND",
    });
  }
  return scenarios.map(({ name, folder }) => ({
    label: name,
    open() {
      refuseVernierRecord(folder);
      return baselinesOf(project, runsIn(project, folder));
    },
  }));
}

/** One scenario's failure must not hide the others' verdicts. */
async function entriesOf({ label, open }: Subject, redriver: Redriver): Promise<GateEntry[]> {
  const entries: GateEntry[] = [];
  try {
    const { named, all } = open();
    for (const trials of byLaunch(named)) entries.push(await redriver.redrive(trials, all, label));
  } catch (thrown) {
    const { code, message, hint } = asTrueupError(thrown);
    const rule = { id: "not-judged", severity: "HIGH" as const, detail: message };
    const verdict = { severity: rule.severity, rules: [rule], rule_ids: [rule.id] };
    entries.push({ ok: false, status: "not-judged", label, ...verdict, error: { code, message, hint } });
  }
  return entries;
}

function errorOf(runs: GateEntry[]): NotJudged | undefined {
  const errors = runs.flatMap(({ error }) => error ?? []);
  const [first] = errors;
  if (!first) return undefined;
  const message = `${errors.length} of ${counted(runs.length, "run")} could not be judged. ${first.message}`;
  return { code: "not-judged", message, hint: first.hint };
}
