import { dirname } from "node:path";
import { remembered } from "../../model/memo.ts";
import { realPathWithin } from "../../system/confinement.ts";
import { UNSETTLED } from "../../system/file-stamp.ts";
import type { Database } from "../../system/sqlite.ts";
import type { SealedDatabase } from "../sealed-database.ts";
import type { FileRecord, IndexJob } from "./file-record.ts";
import { repositoryPath, type Source, type SourceRequest } from "./sources.ts";
import { readMeta, removeFile, storeRecord, writeMeta } from "./tables.ts";

export interface RefreshRequest extends SourceRequest {
  onProgress?: (done: number, total: number) => void;
}

export interface RefreshCounts {
  parsed: number;
  removed: number;
}

/** Large enough to make commits cheap, small enough that an interrupted build keeps most of its work. */
const FILES_PER_COMMIT = 200;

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
