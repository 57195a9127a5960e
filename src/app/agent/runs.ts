import fs from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Recording } from "../../agent/recording.ts";
import { TrueupError } from "../../model/errors.ts";
import { compareText } from "../../model/order.ts";
import { isWithin } from "../../model/paths.ts";
import { command } from "../../model/wording.ts";
import { damagedLog } from "../../store/log/event-log.ts";
import { LOG_FILE } from "../../store/runs/format.ts";
import { meantFor } from "../../store/runs/publishing.ts";
import { foldersIn, isRunFolder, LOCAL_RUNS, runFoldersIn } from "../../store/runs/run-folders.ts";
import { readRun } from "../../store/runs/run-reader.ts";
import { CORPUS } from "../../store/workspace/layout.ts";
import { confinedEntry, pathWithin } from "../../system/confinement.ts";
import type { AgentProject } from "./project.ts";

export interface StoredRun {
  id: string;
  folder: string;
  /** For people: from the repository's root, if it lies inside. */
  path: string;
  scenario?: string;
  recording: Recording;
}

export function placeOf({ root }: AgentProject, folder: string): Pick<StoredRun, "path" | "scenario"> {
  const path = pathWithin(root, folder) ?? folder;
  const inCorpus = pathWithin(join(root, CORPUS), folder)?.split("/")[0];
  return { path, scenario: inCorpus ?? (isWithin(path, LOCAL_RUNS) ? meantFor(folder) : undefined) };
}

/** Throws if the run is damaged. */
export function openRun(project: AgentProject, folder: string): StoredRun {
  const place = placeOf(project, folder);
  if (!fs.existsSync(join(folder, LOG_FILE))) throw damagedLog(place.path, LOG_FILE, "the file is missing");
  const recording = readRun(folder, project.root);
  return { id: recording.id, folder, ...place, recording };
}

/** The trials in a scenario's folder, oldest first. */
export function runsIn(project: AgentProject, folder: string): StoredRun[] {
  const order = ({ recording, id }: StoredRun): string => `${recording.startedAt} ${id}`;
  return runFoldersIn(folder)
    .map((each) => openRun(project, each))
    .sort((a, b) => compareText(order(a), order(b)));
}

/** Scratch runs that cannot be opened are left out: they stand for nothing. */
export function localRuns(project: AgentProject): StoredRun[] {
  return runFoldersIn(join(project.root, LOCAL_RUNS)).flatMap((folder) => {
    try {
      return [openRun(project, folder)];
    } catch (error) {
      if (error instanceof TrueupError) return [];
      throw error;
    }
  });
}

/** The folders of a corpus that hold runs. `corpus` is a path from where the command was typed. */
export function scenariosIn(project: AgentProject, corpus?: string): { name: string; folder: string }[] {
  const top = corpus === undefined ? confinedEntry(join(project.root, CORPUS)) : resolve(project.cwd, corpus);
  return (isRunFolder(top) ? [top] : foldersIn(top))
    .filter((folder) => runFoldersIn(folder).length > 0)
    .map((folder) => ({ name: basename(folder).normalize("NFC"), folder }));
}

/** The command that records a run again. */
export function recordAgain({ scenario, recording }: StoredRun): string {
  const words = recording.command.length > 0 ? recording.command : ["COMMAND"];
  const place = recording.cwd === "" ? [] : ["-C", recording.cwd];
  return command(...place, "agent", "record", ...(scenario === undefined ? [] : ["--name", scenario]), "--", ...words);
}

export function requireComplete(run: StoredRun): void {
  const [gap] = run.recording.gaps ?? [];
  if (run.recording.exit && gap === undefined) return;
  throw new TrueupError({
    code: "incomplete-run",
    message: `Run ${run.id} is incomplete: ${run.recording.exit ? gap : "its recording was killed, or its log was cut short"}.`,
    hint: `Delete ${run.path}, and record it again with: ${recordAgain(run)}`,
  });
}
