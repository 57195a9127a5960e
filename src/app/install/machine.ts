import fs from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import type { Host } from "../../hosts/host.ts";
import { ifPossible } from "../../system/files.ts";

/** A path as a host's module writes it: from the root, from `~/`, or absolute. */
export function resolvePlace(root: string, place: string): string {
  return isUserLevel(place) ? join(homedir(), place.slice(2)) : resolve(root, place);
}

export function isUserLevel(place: string): boolean {
  return place.startsWith("~/");
}

/** npx and npm scripts add these to PATH for one command. A host will not have them. */
const PASSING_FOLDER = /[\\/]node_modules[\\/]\.bin[\\/]?$/;

export function findOnPath(program: string): string | undefined {
  const endings = process.platform === "win32" ? [".cmd", ".exe", ".bat"] : [""];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !PASSING_FOLDER.test(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, program + ending)))
    .find(isExecutable);
}

export function isOnPath(program: string): boolean {
  return findOnPath(program) !== undefined;
}

export function isExecutable(path: string): boolean {
  const check = (): boolean => {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  };
  return ifPossible(check) === true;
}

export function isDetected({ signs }: Host, root: string): boolean {
  if (!signs) return false;
  const { paths, programs = [], variables = [] } = signs;
  return (
    paths.some((place) => fs.existsSync(resolvePlace(root, place))) ||
    variables.some((name) => process.env[name]) ||
    programs.some(isOnPath)
  );
}
