import fs from "node:fs";
import { join } from "node:path";
import { sorted } from "../../model/order.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { confinedEntry } from "../../system/confinement.ts";
import { ifPresent } from "../../system/files.ts";
import { CORPUS, confinedPath, localPath, WORKSPACE } from "../workspace/layout.ts";
import { BLOBS, LOG_FILE } from "./format.ts";

/** Runs with no scenario, and re-drives. */
export const LOCAL_RUNS = `${WORKSPACE}/.local/runs`;

export function foldersIn(folder: string): string[] {
  const names = (ifPresent(() => fs.readdirSync(confinedEntry(folder))) ?? []).filter((name) => !name.startsWith("."));
  return sorted(names)
    .map((name) => confinedEntry(join(folder, name)))
    .filter((path) => ifPresent(() => fs.statSync(path))?.isDirectory());
}

/** A folder that has lost its log is still a run, a damaged one: leaving it out would let a check pass without it. */
export function isRunFolder(folder: string): boolean {
  return [LOG_FILE, BLOBS].some((name) => fs.existsSync(confinedEntry(join(folder, name))));
}

/** The folder itself if it is a run, or else the runs directly in it. */
export function runFoldersIn(folder: string): string[] {
  return isRunFolder(folder) ? [folder] : foldersIn(folder).filter(isRunFolder);
}

export function allRunFolders(root: string): string[] {
  return [...foldersIn(join(root, CORPUS)), localPath(root, "runs")].flatMap(runFoldersIn);
}

/** Where a run belongs. `scenario` is a slug. */
export function newRunFolder(root: string, id: string, scenario?: string): string {
  const ignore = confinedPath(root, `${WORKSPACE}/.gitignore`);
  if (!fs.existsSync(ignore)) writeAtomically(ignore, ".local/\n");
  return scenario === undefined ? localPath(root, `runs/${id}`) : confinedPath(root, `${CORPUS}/${scenario}/${id}`);
}
