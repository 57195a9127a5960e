import fs from "node:fs";
import { dirname, sep } from "node:path";
import { languageOf } from "../../languages/registry.ts";
import { errorCode } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import { realPathWithin } from "../../system/confinement.ts";
import { stampOf, UNSETTLED } from "../../system/file-stamp.ts";
import type { Database } from "../../system/sqlite.ts";
import type { SealedDatabase } from "../sealed-database.ts";
import type { FileRecord, IndexJob } from "./file-record.ts";
import { readMeta, removeFile, storeRecord, writeMeta } from "./tables.ts";

export interface IndexSettings {
  languages: readonly string[];
  ignore: readonly string[];
  maxFileKB: number;
}

export interface RefreshRequest {
  root: string;
  settings: IndexSettings;
  /** Every file of the tree, as the disk spells it. */
  listing: readonly string[];
  /** Look only at these files, and trust the index for the rest. */
  only?: readonly string[];
  onProgress?: (done: number, total: number) => void;
}

export interface RefreshCounts {
  parsed: number;
  removed: number;
}

/** Large enough to make commits cheap, small enough that an interrupted build keeps most of its work. */
const FILES_PER_COMMIT = 200;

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

/** Brings the index in line with `current`, from `statSources`. It takes no lock when nothing changed. */
export async function refresh(
  cache: SealedDatabase,
  request: RefreshRequest,
  current: ReadonlyMap<string, Source>,
): Promise<RefreshCounts> {
  const counts = { parsed: 0, removed: 0 };
  const listing = request.listing.join("\n");
  const isCurrent = (): boolean => {
    const { jobs, removed } = differences(cache.db, current, request.only);
    const isMarked = request.only !== undefined || readMeta(cache.db, "complete") !== undefined;
    return jobs.length === 0 && removed.length === 0 && isMarked && readMeta(cache.db, "listing") === listing;
  };
  if (isCurrent()) return counts;

  await cache.exclusively(async () => {
    const { jobs, removed } = differences(cache.db, current, request.only);
    const pending: FileRecord[] = [];
    const store = (db: Database): void => {
      for (const record of pending.splice(0)) storeRecord(db, record);
    };
    let done = 0;
    if (jobs.length > 0) {
      const { parseAll } = await import("./parse-pool.ts");
      await parseAll(confined(request.root, jobs), (records) => {
        pending.push(...records);
        counts.parsed += records.filter((record) => record.parsed).length;
        done += records.length;
        request.onProgress?.(done, jobs.length);
        // Smaller towards the end, since no worker can help with the last commit.
        const left = jobs.length - done;
        if (left > 0 && pending.length >= Math.min(FILES_PER_COMMIT, left)) cache.write(store);
      });
    }
    counts.removed = removed.length;
    cache.write((db) => {
      store(db);
      for (const path of removed) removeFile(db, path);
      if (readMeta(db, "listing") !== listing) writeMeta(db, "listing", listing);
      if (!request.only) writeMeta(db, "complete", "yes");
    });
  });
  return counts;
}

/** Git goes on listing the files of a tracked folder after a symbolic link has taken its place. */
function confined(root: string, jobs: IndexJob[]): IndexJob[] {
  const folders = new Map<string, boolean>();
  const isInside = (folder: string): boolean =>
    remembered(folders, folder, () => realPathWithin(root, folder) !== undefined);
  return jobs.map((job) => (isInside(dirname(job.diskPath)) ? job : { ...job, stamp: UNSETTLED, skipped: "symlink" }));
}

/** `early` holds those that this command has looked at already. */
export function statSources(
  { root, settings, listing, only }: RefreshRequest,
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

interface KnownFile {
  path: string;
  stamp: string;
  digest: string;
}

/** The files to read again, and those that are gone. */
export function differences(
  db: Database,
  current: ReadonlyMap<string, IndexJob>,
  only: readonly string[] | undefined,
): { jobs: IndexJob[]; removed: string[] } {
  const rows = only
    ? only.flatMap((path) =>
        db.all<KnownFile>("SELECT path, stamp, digest FROM files WHERE path = ?", repositoryPath(path)),
      )
    : db.all<KnownFile>("SELECT path, stamp, digest FROM files");
  const known = new Map(rows.map((row) => [row.path, row]));
  const jobs: IndexJob[] = [];
  for (const job of current.values()) {
    const row = known.get(job.path);
    if (row?.stamp !== job.stamp || job.stamp === UNSETTLED) jobs.push({ ...job, knownDigest: row?.digest });
  }
  return { jobs, removed: [...known.keys()].filter((path) => !current.has(path)) };
}
