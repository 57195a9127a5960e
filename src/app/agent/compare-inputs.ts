import fs from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import type { Recording } from "../../agent/recording.ts";
import type { Trajectory } from "../../agent/trajectory.ts";
import type { Transcript } from "../../agent/transcripts/transcript.ts";
import type { Event } from "../../agent/vernier/events.ts";
import { projected, recordingOf } from "../../agent/vernier/record.ts";
import { isRunFolder, runFoldersIn } from "../../store/runs/run-folders.ts";
import { readProjection } from "../../store/vernier/projection.ts";
import { readVernierRecord, vernierRecordAt } from "../../store/vernier/record.ts";
import { ifPresent } from "../../system/files.ts";
import { findRuns } from "./find-runs.ts";
import { textIn } from "./input-file.ts";
import { trajectoryIn } from "./message-files.ts";
import type { AgentProject } from "./project.ts";
import { type StoredRun, scenariosIn } from "./runs.ts";
import { openTranscript, transcriptWithId } from "./transcript-files.ts";

export interface Input {
  /** A run's id, or a path as it was typed. */
  name: string;
  trajectory: Trajectory;
  recording?: Recording;
  transcript?: Transcript;
  stored?: Pick<StoredRun, "scenario">;
  /** What Vernier's classifier sees of a run that Vernier recorded. */
  projection?: Event[];
}

/** `typed` is a file of messages or events, a transcript, a Vernier record, a run, or a scenario, which gives all its trials. */
export function inputsNamed(project: AgentProject, typed: string): Input[] {
  const path = resolve(project.cwd, typed);
  const isScenario = scenariosIn(project).some(({ name }) => name === typed.normalize("NFC"));
  const stats = isScenario || typed === "" ? undefined : ifPresent(() => fs.statSync(path));
  const folder = basename(path) === "events.jsonl" ? dirname(path) : path;
  const records = stats ? vernierRecordsIn(folder) : [];
  if (records.length > 0)
    return records.map((record) => vernierInput(record, records.length > 1 ? basename(record) : typed));
  const isFile = stats
    ? !stats.isDirectory() && !(folder !== path && isRunFolder(folder))
    : !isScenario && /\.json[lc]?$/i.test(typed);
  const file = isFile ? typed : stats || isScenario ? undefined : transcriptWithId(project, typed);
  if (file !== undefined) {
    const text = textIn(project.cwd, file);
    const transcript = openTranscript(resolve(project.cwd, file), text);
    return [{ name: typed, trajectory: transcript?.trajectory ?? trajectoryIn(text, typed), transcript }];
  }
  return findRuns(project, typed).map(({ id, recording, ...run }) => ({
    name: id,
    recording,
    stored: { scenario: run.scenario },
    trajectory: trajectoryOf(recording),
    projection: readProjection(run.folder, run.path),
  }));
}

function vernierRecordsIn(folder: string): string[] {
  const record = vernierRecordAt(folder);
  return record ? [record] : runFoldersIn(folder).flatMap((each) => vernierRecordAt(each) ?? []);
}

function vernierInput(folder: string, name: string): Input {
  const record = readVernierRecord(folder, name);
  const recording = recordingOf(record);
  return { name, recording, trajectory: trajectoryOf(recording), projection: projected(record) };
}
