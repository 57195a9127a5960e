import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import { TrueupError } from "../../model/errors.ts";
import { SEVERITIES } from "../../model/finding.ts";
import { runFoldersIn } from "../../store/runs/run-folders.ts";
import { vernierRecordAt } from "../../store/vernier/record.ts";
import { CORPUS } from "../../store/workspace/layout.ts";
import { operation } from "../operation.ts";
import { findRuns } from "./find-runs.ts";
import { type AgentProject, openProject } from "./project.ts";
import { REDRIVE_INPUT, type RedriveResult, Redriver, spentBy } from "./redrive.ts";
import { baselineOf, byLaunch } from "./redrive-probe.ts";
import { runsIn, type StoredRun } from "./runs.ts";

export type DiffResult = RedriveResult;

/** The runs to follow, and all that they are judged against: a run of a scenario has its other trials too. */
export function baselinesOf(project: AgentProject, runs: StoredRun[]) {
  const { scenario, id, folder } = runs[0] as StoredRun;
  const home = scenario !== undefined && runs.length === 1 && join(project.root, CORPUS, scenario);
  const trials =
    home && runFoldersIn(home).length > 1 && runFoldersIn(home).includes(folder) ? runsIn(project, home) : runs;
  const all = trials.map(baselineOf);
  return { label: scenario ?? id, all, named: all.filter(({ run }) => runs.some((each) => each.id === run.id)) };
}

/** Its log has the same name as ours, and would be reported as damaged. */
export function refuseVernierRecord(folder: string): void {
  if (!vernierRecordAt(folder)) return;
  const message = `${basename(folder)} was recorded by Vernier, and has to be imported first.`;
  throw new TrueupError({ code: "not-imported", message, hint: "Import it with: trueup import vernier" });
}

export const diffAgent = operation({
  input: z.strictObject({ run: z.string().check(z.minLength(1)), ...REDRIVE_INPUT }),
  readOnly: true,
  async run({ run, ...input }, environment): Promise<DiffResult> {
    const project = await openProject(environment);
    const redriver = new Redriver(project, input, environment);
    if (/[\\/]/.test(run)) refuseVernierRecord(resolve(project.cwd, run));
    const { label, named, all } = baselinesOf(project, findRuns(project, run));
    const results: DiffResult[] = [];
    for (const trials of byLaunch(named)) {
      environment.onStatus?.(`Re-driving ${label}`, { isPassing: true });
      results.push(await redriver.redrive(trials, all, label));
    }
    // Trials that start the agent in different ways are each re-driven, and the worst speaks for the scenario.
    const rank = ({ error, severity }: DiffResult): number =>
      error ? SEVERITIES.length : SEVERITIES.indexOf(severity);
    return { ...results.reduce((a, b) => (rank(b) > rank(a) ? b : a)), ...spentBy(results) };
  },
});
