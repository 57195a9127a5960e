import fs from "node:fs";
import { sep } from "node:path";
import { languageOf } from "../../languages/registry.ts";
import { errorCode } from "../../model/errors.ts";
import { stampOf, UNSETTLED } from "../../system/file-stamp.ts";
import type { IndexJob } from "./file-record.ts";

export interface IndexSettings {
  languages: readonly string[];
  ignore: readonly string[];
  maxFileKB: number;
}

export interface SourceRequest {
  root: string;
  settings: IndexSettings;
  /** Every file of the tree, as the disk spells it. */
  listing: readonly string[];
  /** Look only at these files, and trust the index for the rest. */
  only?: readonly string[];
}

/** macOS and Linux can spell one accented name in two ways. Locators always use the composed one. */
export function repositoryPath(diskPath: string): string {
  return /[^ -~]/.test(diskPath) ? diskPath.normalize("NFC") : diskPath;
}

/** How the disk spells a path of the repository. Undefined if it is not listed. */
function spellingOf(path: string, listing: readonly string[]): string | undefined {
  if (listing.includes(path)) return path;
  return /[^ -~]/.test(path) ? listing.find((listed) => repositoryPath(listed) === path) : undefined;
}

/** A source file as it is on disk. */
export interface Source extends IndexJob {
  /** Its `ctime`, unless it is a link or could not be looked at. */
  changedAt?: number;
}

/** `early` holds those that this command has looked at already. */
export function statSources(
  { root, settings, listing, only }: SourceRequest,
  early?: ReadonlyMap<string, Source>,
): Map<string, Source> {
  const languages = new Set(settings.languages);
  const now = Date.now();
  const sources = new Map<string, Source>();
  for (const listed of only ? only.flatMap((path) => spellingOf(path, listing) ?? []) : listing) {
    const seen = early?.get(listed);
    if (seen?.diskPath === root + sep + listed) {
      sources.set(listed, seen);
      continue;
    }
    if (!languages.has(languageOf(listed)?.id ?? "")) continue;
    const job: Source = { path: repositoryPath(listed), diskPath: root + sep + listed, stamp: UNSETTLED, bytes: 0 };
    try {
      const stats = fs.lstatSync(job.diskPath);
      if (stats.isDirectory()) continue;
      job.stamp = stampOf(stats, now);
      if (!stats.isSymbolicLink()) job.changedAt = stats.ctimeMs;
      if (stats.isSymbolicLink()) job.skipped = "symlink";
      else if (!stats.isFile()) job.skipped = "unreadable";
      else if (stats.size > settings.maxFileKB * 1024) job.skipped = "too-large";
      else job.bytes = stats.size;
    } catch (error) {
      if (["ENOENT", "ENOTDIR"].includes(errorCode(error) ?? "")) continue;
      job.skipped = "unreadable";
    }
    sources.set(job.path, job);
  }
  return sources;
}
