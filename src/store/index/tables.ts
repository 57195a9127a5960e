import { remembered } from "../../model/memo.ts";
import type { Database } from "../../system/sqlite.ts";
import type { FileRecord } from "./file-record.ts";

export const SCHEMA = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, digest TEXT NOT NULL, skipped TEXT,
    hash TEXT, errors INTEGER NOT NULL, imports INTEGER NOT NULL, symbols INTEGER NOT NULL
  );
  CREATE INDEX files_by_hash ON files (hash);
  CREATE TABLE facts (file INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE mentions (file INTEGER PRIMARY KEY, names TEXT NOT NULL);
  CREATE TABLE symbols (
    file INTEGER NOT NULL, name TEXT NOT NULL, owner TEXT NOT NULL, own TEXT NOT NULL, kind TEXT NOT NULL,
    shape TEXT NOT NULL, hash TEXT NOT NULL, twinKey TEXT NOT NULL
  );
  CREATE INDEX symbols_by_file ON symbols (file);
  CREATE INDEX symbols_by_name ON symbols (own);
  CREATE INDEX symbols_by_shape ON symbols (shape);
`;

export function readMeta(db: Database, key: string): string | undefined {
  return db.get<{ value: string }>("SELECT value FROM meta WHERE key = ?", key)?.value;
}

export function writeMeta(db: Database, key: string, value: string): void {
  db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value);
}

/** As JSON. */
export function storedFacts(db: Database, path: string): string | undefined {
  return db.get<{ json: string }>("SELECT json FROM facts JOIN files ON files.id = facts.file WHERE path = ?", path)
    ?.json;
}

/** For each name, the files that mention it, sorted. */
export function filesByMention(db: Database): Map<string, string[]> {
  const files = new Map<string, string[]>();
  const sql = "SELECT path, names FROM mentions JOIN files ON files.id = mentions.file ORDER BY path";
  for (const { path, names } of db.all<{ path: string; names: string }>(sql))
    for (const name of new Set(names.split(" "))) remembered(files, name, () => []).push(path);
  return files;
}

export function removeFile(db: Database, path: string): void {
  const id = db.get<{ id: number }>("SELECT id FROM files WHERE path = ?", path)?.id;
  if (id === undefined) return;
  for (const table of ["facts", "mentions", "symbols"]) db.run(`DELETE FROM ${table} WHERE file = ?`, id);
  db.run("DELETE FROM files WHERE id = ?", id);
}

export function storeRecord(db: Database, { job, digest, parsed, skipped }: FileRecord): void {
  if (!parsed && !skipped) {
    db.run("UPDATE files SET stamp = ? WHERE path = ?", job.stamp, job.path);
    return;
  }
  removeFile(db, job.path);
  const id = db.run(
    "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
    job.path,
    job.stamp,
    digest,
    skipped ?? null,
    parsed?.hash ?? null,
    parsed?.errors ?? 0,
    parsed?.imports ?? 0,
    parsed?.symbols.length ?? 0,
  );
  if (!parsed) return;
  db.run("INSERT INTO facts VALUES (?, ?)", id, parsed.facts);
  db.run("INSERT INTO mentions VALUES (?, ?)", id, parsed.names);
  for (const row of parsed.symbols) db.run("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, ...row);
}
