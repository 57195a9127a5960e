import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { Recording } from "../../agent/recording.ts";
import { TrueupError } from "../../model/errors.ts";
import { BLOBS, LOG_FILE } from "../../store/runs/format.ts";
import { publishFilled, withdraw } from "../../store/runs/publishing.ts";
import { LOCAL_RUNS, newRunFolder } from "../../store/runs/run-folders.ts";
import { writeRun } from "../../store/runs/run-writer.ts";
import { confinedPath } from "../../store/workspace/layout.ts";
import { requireSlug } from "../../store/workspace/slugs.ts";
import { confinedEntry, pathWithin } from "../../system/confinement.ts";
import { ifPossible } from "../../system/files.ts";
import { type AgentProject, scrubberFor } from "./project.ts";
import { openRun, placeOf, type StoredRun } from "./runs.ts";

export function newRunId(): string {
  return randomBytes(6).toString("hex");
}

/** Adds files to a run's folder, before it is in its place. */
type Annex = (folder: string) => void;

/** Stores a run that was put together in memory, without its secrets. */
export function saveRun(
  project: AgentProject,
  recording: Recording,
  { scenario, annex }: { scenario?: string; annex?: Annex } = {},
): StoredRun {
  const folder = vacantFolder(project, recording.id, scenario);
  publishFilled(project.root, folder, (draft) => {
    writeRun(draft, recording, scrubberFor(project));
    annex?.(draft);
  });
  return openRun(project, folder);
}

/** Makes a run one of a scenario's trials. */
export function copyRun(project: AgentProject, run: StoredRun, scenario: string, annex?: Annex): StoredRun {
  const folder = vacantFolder(project, run.id, scenario);
  publishFilled(project.root, folder, (draft) => {
    fs.mkdirSync(draft);
    for (const name of [BLOBS, LOG_FILE].filter((each) => fs.existsSync(join(run.folder, each))))
      fs.cpSync(join(run.folder, name), join(draft, name), {
        recursive: true,
        dereference: true,
        filter: (source) => fs.existsSync(confinedEntry(source)),
      });
    annex?.(draft);
  });
  return openRun(project, folder);
}

function vacantFolder(project: AgentProject, id: string, scenario: string | undefined): string {
  const folder = newRunFolder(project.root, requireSlug(id, ""), scenario && requireSlug(scenario, ""));
  if (!fs.existsSync(folder)) return folder;
  const message = `${placeOf(project, folder).path} already exists.`;
  throw new TrueupError({ code: "run-exists", message, hint: "See the runs with: trueup agent list" });
}

/** Also removes its scenario's folder, if that is left empty. */
export function removeRun({ root }: AgentProject, { folder }: Pick<StoredRun, "folder">): void {
  withdraw(root, confinedPath(root, pathWithin(root, folder) ?? ".."));
  if (dirname(folder) !== join(root, LOCAL_RUNS)) ifPossible(() => fs.rmdirSync(dirname(folder)));
}
