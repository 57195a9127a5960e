import { basename, dirname, resolve } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";
import { LOG_FILE } from "../../store/runs/format.ts";
import { allRunFolders, runFoldersIn } from "../../store/runs/run-folders.ts";
import type { AgentProject } from "./project.ts";
import { placeOf, runsIn, type StoredRun, scenariosIn } from "./runs.ts";

/** `typed` is a scenario's name, which gives all its trials; a run's id or the start of one; or a path. */
export function findRuns(project: AgentProject, typed: string): [StoredRun, ...StoredRun[]] {
  const [first, ...rest] = runsIn(project, folderNamed(project, typed));
  return [first as StoredRun, ...rest];
}

function folderNamed(project: AgentProject, typed: string): string {
  const scenarios = scenariosIn(project);
  const scenario = scenarios.find(({ name }) => name === typed.normalize("NFC"));
  if (scenario) return scenario.folder;
  const all = allRunFolders(project.root);
  const exact =
    all.find((folder) => basename(folder) === typed) ??
    all.find((folder) => placeOf(project, folder).scenario === typed.normalize("NFC"));
  if (exact) return exact;
  const path = resolve(project.cwd, basename(typed) === LOG_FILE ? dirname(typed) : typed);
  if (typed !== "" && runFoldersIn(path).length > 0) return path;
  const started = all.filter((folder) => typed !== "" && basename(folder).startsWith(typed.toLowerCase()));
  const ids = [...new Set(started.map((folder) => basename(folder)))];
  if (ids.length === 1) return started[0] as string;
  const near = nearest(typed, [...scenarios.map(({ name }) => name), ...all.map((folder) => basename(folder))]);
  const advice = near.length > 0 ? `The nearest are: ${near.join(", ")}. See all with: trueup agent list` : undefined;
  throw new TrueupError(
    ids.length > 1
      ? {
          code: "ambiguous-run",
          message: `${typed} starts ${ids.length} run ids.`,
          hint: `Use one of: ${ids.join(", ")}`,
        }
      : {
          code: "unknown-run",
          message: `There is no run or scenario named ${typed}.`,
          hint: advice ?? "Record one with: trueup agent record --name SCENARIO -- COMMAND",
        },
  );
}
