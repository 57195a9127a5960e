import fs from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as z from "zod/mini";
import { gapsIn } from "../../agent/judge.ts";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import type { Recording } from "../../agent/recording.ts";
import type { Event } from "../../agent/vernier/events.ts";
import { projected, recordingOf } from "../../agent/vernier/record.ts";
import { TrueupError } from "../../model/errors.ts";
import { withLock } from "../../store/lock.ts";
import { foldersIn, LOCAL_RUNS } from "../../store/runs/run-folders.ts";
import { readProjection, writeProjection } from "../../store/vernier/projection.ts";
import { readVernierRecord, vernierRecordAt } from "../../store/vernier/record.ts";
import { readVernierSettings, VERNIER_TOML, type VernierSettings } from "../../store/vernier/settings.ts";
import { addSettings } from "../../store/workspace/config-edits.ts";
import { CORPUS, confinedPath, findRoot, localPath } from "../../store/workspace/layout.ts";
import { requireSlug, slugOf } from "../../store/workspace/slugs.ts";
import { pathWithin } from "../../system/confinement.ts";
import { type AgentProject, openProject } from "../agent/project.ts";
import { removeRun, saveRun } from "../agent/save-runs.ts";
import { init } from "../init.ts";
import { operation } from "../operation.ts";

export interface ImportedRun {
  run_id: string;
  /** Absent for a run from outside the corpus, which is kept locally. */
  scenario?: string;
  source: string;
}

export interface VernierImportResult {
  from: "vernier";
  dryRun: boolean;
  createdWorkspace: boolean;
  added: ImportedRun[];
  /** How many runs were imported before. */
  unchanged: number;
  /** The keys added to the config. */
  settings: string[];
  notes: { source: string; message: string }[];
}

interface Found extends ImportedRun {
  recording: Recording;
  events: Event[];
}

export const importVernier = operation({
  input: z.strictObject({ corpus: z.optional(z.string()), dryRun: z.optional(z.boolean()) }),
  readOnly: false,
  async run({ corpus, dryRun = false }, environment): Promise<VernierImportResult> {
    const project = await openProject(environment);
    const { root } = project;
    const toml = readVernierSettings(root);
    const notes = toml.dropped.map((key) => ({
      source: VERNIER_TOML,
      message: `${key} is left out: a run records its own model`,
    }));
    // Everything is read and checked before anything is written.
    const found = recordsIn(project, toml, corpus, notes);
    if (found.length === 0 && !(toml.isPresent && corpus === undefined)) {
      throw new TrueupError({
        code: "nothing-to-import",
        message:
          corpus === undefined
            ? `There is no ${VERNIER_TOML}, and no record in ${toml.corpus} or ${toml.runs}.`
            : `${corpus} holds no Vernier record.`,
        hint: "Name the folder of the records: trueup import vernier FOLDER",
      });
    }
    const createdWorkspace = findRoot(root) === undefined;
    const store = async (): Promise<VernierImportResult> => {
      const fresh = found.filter((run) => !readProjection(destinationOf(project, run), run.source));
      if (!dryRun) await init.run({}, { ...environment, cwd: root });
      const added = addSettings(root, toml.settings, { dryRun });
      for (const run of dryRun ? [] : fresh) {
        // A folder without a projection is what a killed import of an earlier release left.
        removeRun(project, { folder: destinationOf(project, run) });
        saveRun(project, run.recording, { scenario: run.scenario, annex: (into) => writeProjection(into, run.events) });
      }
      const kept = toml.settings.filter((setting) => !added.includes(setting));
      return {
        from: "vernier",
        dryRun,
        createdWorkspace,
        added: fresh.map(({ run_id, scenario, source }) => ({ run_id, scenario, source })),
        unchanged: found.length - fresh.length,
        settings: added.map(({ path }) => path.join(".")),
        notes: [
          ...notes,
          ...kept.map(({ path }) => ({
            source: VERNIER_TOML,
            message: `${path.join(".")} is already set, and is kept`,
          })),
        ],
      };
    };
    return dryRun ? store() : withLock(localPath(root, "workspace.lock"), store, environment.lockWaitMs);
  },
});

function destinationOf({ root }: AgentProject, { run_id, scenario }: ImportedRun): string {
  return confinedPath(root, `${scenario === undefined ? LOCAL_RUNS : `${CORPUS}/${scenario}`}/${run_id}`);
}

function recordsIn(
  { root, cwd }: AgentProject,
  toml: VernierSettings,
  corpus: string | undefined,
  notes: VernierImportResult["notes"],
): Found[] {
  const inside = (path: string): string => confinedPath(root, pathWithin(root, resolve(root, path)) ?? escapes(path));
  const recordsBelow = (top: string): string[] =>
    (vernierRecordAt(top) ? [top] : foldersIn(top)).flatMap((each) => vernierRecordAt(each) ?? []);
  const read = (folder: string, scenario?: string): Found => {
    const source = pathWithin(root, folder) ?? folder;
    const record = readVernierRecord(folder, source);
    const recording = recordingOf(record);
    const place = isAbsolute(recording.cwd) ? pathWithin(root, recording.cwd) : undefined;
    if (place === undefined)
      notes.push({ source, message: "it ran outside this repository, so its command will run at the top" });
    for (const gap of gapsIn(trajectoryOf(recording)))
      notes.push({ source, message: `\`effects\` cannot judge it: ${gap}` });
    const id = requireSlug(recording.id, "");
    return {
      run_id: id,
      scenario,
      source,
      recording: { ...recording, id, cwd: place ?? "" },
      events: projected(record),
    };
  };
  const names = new Set<string>();
  const trials = recordsBelow(corpus === undefined ? inside(toml.corpus) : resolve(cwd, corpus)).map((folder) =>
    read(folder, scenarioFor(basename(basename(folder) === "run" ? dirname(folder) : folder), names)),
  );
  const ids = new Set(trials.map(({ run_id }) => run_id));
  const loose =
    corpus === undefined ? recordsBelow(inside(toml.runs)).filter((folder) => !ids.has(basename(folder))) : [];
  // A run that was killed has no manifest. Outside the corpus, nothing depends on it.
  const [whole, killed] = [true, false].map((has) =>
    loose.filter((folder) => fs.existsSync(join(folder, "manifest.json")) === has),
  );
  for (const folder of killed ?? [])
    notes.push({ source: pathWithin(root, folder) ?? folder, message: "it was never finished, and is left out" });
  return [...trials, ...(whole ?? []).map((folder) => read(folder))];
}

/** Two labels never share a scenario, where each would excuse the other's behaviour. */
function scenarioFor(label: string, taken: Set<string>): string {
  const slug = /^[a-z\d](?:[\w.-]{0,80}[a-z\d])?$/i.test(label) ? label : slugOf(label, 60) || "scenario";
  let name = slug;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${slug}-${number}`;
  taken.add(name.toLowerCase());
  return requireSlug(name, "");
}

function escapes(path: string): never {
  const message = `${VERNIER_TOML} names ${path}, which is outside the repository.`;
  throw new TrueupError({ code: "outside-repository", message, hint: "Move the records into the repository." });
}
