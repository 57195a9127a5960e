import { basename, join } from "node:path";
import * as z from "zod/mini";
import { gapsIn } from "../../agent/judge.ts";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import { declaredClass } from "../../agent/settings.ts";
import { TrueupError } from "../../model/errors.ts";
import { compareText } from "../../model/order.ts";
import { command } from "../../model/wording.ts";
import { withLock } from "../../store/lock.ts";
import { WHY_FILE } from "../../store/runs/format.ts";
import { runFoldersIn } from "../../store/runs/run-folders.ts";
import { CORPUS, confinedPath, localPath } from "../../store/workspace/layout.ts";
import { requireSlug } from "../../store/workspace/slugs.ts";
import { loadConfig } from "../../store/workspace/workspace.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { requireReason } from "../gate/require-reason.ts";
import { invalidInput, operation } from "../operation.ts";
import { findRuns } from "./find-runs.ts";
import { type AgentProject, openProject, scrubberFor } from "./project.ts";
import { localRuns, openRun, placeOf, recordAgain, type StoredRun, scenariosIn } from "./runs.ts";
import { copyRun, removeRun } from "./save-runs.ts";

export interface AcceptResult {
  scenario: string;
  run_id: string;
  path: string;
  /** False if it was one of the scenario's trials already. */
  added: boolean;
  /** The paths of the trials that it replaced. */
  removed: string[];
  trials: number;
}

export const agentAccept = operation({
  input: z.strictObject({
    /** A run, or a scenario for its latest re-drive. */
    run: z.string(),
    name: z.optional(z.string()),
    replace: z.optional(z.boolean()),
    why: z.optional(z.string().check(z.trim(), z.minLength(1))),
  }),
  readOnly: false,
  async run({ run: typed, name, replace, why }, environment): Promise<AcceptResult> {
    const project = await openProject(environment);
    requireReason(await loadConfig(project.root), why, "agent accept");
    const run = runNamed(project, typed);
    const [followed, another] = scenariosHolding(project, run.recording.redriveOf);
    const named = name ?? run.scenario ?? (another ? undefined : followed);
    if (named === undefined)
      throw invalidInput(
        `Run ${run.id} belongs to no one scenario.`,
        `Name one: ${command("agent", "accept", run.id, "--name", "SCENARIO")}`,
      );
    const scenario = requireSlug(named, "");
    refuseUnfit(project, { ...run, scenario });

    const store = (): AcceptResult => {
      const folder = confinedPath(project.root, `${CORPUS}/${scenario}`);
      const earlier = runFoldersIn(folder);
      const present = earlier.find((each) => each === run.folder || each === join(folder, run.id));
      const keepWhy = (into: string): void => {
        if (why) writeAtomically(join(into, WHY_FILE), `${scrubberFor(project).text(why)}\n`);
      };
      const trial = present ? openRun(project, present) : copyRun(project, run, scenario, keepWhy);
      if (present) keepWhy(present);
      // Last, so that a crash never leaves the scenario without a baseline.
      const replaced = replace ? earlier.filter((each) => each !== trial.folder) : [];
      for (const each of replaced) removeRun(project, { folder: each });
      const removed = replaced.map((each) => placeOf(project, each).path);
      return {
        scenario,
        run_id: trial.id,
        path: trial.path,
        added: !present,
        removed,
        trials: runFoldersIn(folder).length,
      };
    };
    return withLock(localPath(project.root, "workspace.lock"), store, environment.lockWaitMs);
  },
});

function scenariosHolding(project: AgentProject, id: string | undefined): string[] {
  const holding = scenariosIn(project).filter(({ folder }) => runFoldersIn(folder).some((run) => basename(run) === id));
  return holding.map(({ name }) => name);
}

function runNamed(project: AgentProject, typed: string): StoredRun {
  const { name: scenario, folder } = scenariosIn(project).find(({ name }) => name === typed.normalize("NFC")) ?? {};
  if (scenario === undefined || folder === undefined) {
    const [run, ...others] = findRuns(project, typed);
    if (others.length > 0) throw invalidInput(`${typed} holds several runs.`, "Name one of them.");
    return run;
  }
  const trials = new Set(runFoldersIn(folder).map((run) => basename(run)));
  const latest = localRuns(project)
    .filter(({ recording }) => trials.has(recording.redriveOf ?? ""))
    .sort((a, b) => compareText(a.recording.startedAt ?? "", b.recording.startedAt ?? ""))
    .at(-1);
  if (latest) return latest;
  throw new TrueupError({
    code: "nothing-to-accept",
    message: `The scenario ${scenario} has no re-drive to accept.`,
    hint: `Make one with: ${command("agent", "diff", scenario)}`,
  });
}

function refuseUnfit({ config }: AgentProject, run: StoredRun): void {
  const trajectory = trajectoryOf(run.recording);
  const causes = trajectory.conversations.flatMap(({ steps, ending }) => [
    ...steps.flatMap((step) => {
      const call = step.kind === "result" && step.outcome === "withheld" ? steps[step.call] : undefined;
      const isWrite = call?.kind === "call" && declaredClass(call.tool, config, [trajectory]) !== "read";
      return isWrite ? [`its call to ${call.tool} was not executed, so the result is unknown`] : [];
    }),
    ...(ending === "error" || ending === "cut"
      ? [`a conversation ${ending === "cut" ? "was cut short" : "ended on an error"}`]
      : []),
  ]);
  const code = run.recording.exit?.code;
  const [cause] = [...gapsIn(trajectory), ...causes, ...(code ? [`the agent exited with code ${code}`] : [])];
  if (cause === undefined) return;
  throw new TrueupError({
    code: "unfit-baseline",
    message: `Run ${run.id} cannot be a baseline: ${cause}.`,
    hint: `Record the new behaviour with: ${recordAgain(run)}`,
  });
}
