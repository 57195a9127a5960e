import { type Passage, passagesOf } from "../../graph/retrieval/passages.ts";
import { withLength } from "../../graph/retrieval/postings.ts";
import { isGenerated } from "../../graph/retrieval/roles.ts";
import { rememberingTermsOf } from "../../graph/retrieval/terms.ts";
import { digest } from "../../model/digest.ts";
import type { Database } from "../../system/sqlite.ts";
import type { CodeIndex, IndexedFile } from "../index/code-index.ts";
import type { SealedDatabase } from "../sealed-database.ts";

/**
 * Posting lists are only ever added to. A changed file gets new passage numbers and a new batch of lists, and its old
 * numbers then belong to no file. `batches` records where the numbers have got to.
 */
export const SCHEMA = `
  CREATE TABLE files (
    path TEXT PRIMARY KEY, digest TEXT NOT NULL, first INTEGER NOT NULL, passages INTEGER NOT NULL,
    length INTEGER NOT NULL, characters INTEGER NOT NULL, generated INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE postings (term TEXT NOT NULL, list BLOB NOT NULL);
  CREATE INDEX postings_by_term ON postings (term);
  CREATE TABLE batches (nextPassage INTEGER PRIMARY KEY);
  CREATE TABLE vocabularies (name TEXT PRIMARY KEY, ranks BLOB NOT NULL);
`;

/** Bounds the memory that indexing takes, and the work that an interruption loses. */
const BATCH_CHARACTERS = 8_000_000;

export function toBlob(numbers: Uint32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

export function fromBlob(blob: Uint8Array): Uint32Array {
  const aligned = blob.byteOffset % 4 === 0 ? blob : Uint8Array.from(blob);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >> 2);
}

export interface StoredFile {
  path: string;
  digest: string;
  passages: number;
}

/** The files that the search index lacks, and those of its own that are changed or gone. */
export function differences<Stored extends StoredFile>(
  stored: readonly Stored[],
  code: CodeIndex,
): { missing: IndexedFile[]; outdated: Stored[] } {
  const sources = code.files().filter((file) => !file.skipped);
  const notIn = (others: readonly Omit<StoredFile, "passages">[]) => {
    const digests = new Map(others.map((file) => [file.path, file.digest]));
    return (file: Omit<StoredFile, "passages">): boolean => digests.get(file.path) !== file.digest;
  };
  return { missing: sources.filter(notIn(stored)), outdated: stored.filter(notIn(sources)) };
}

/** Brings the search index in line with the code index. Call it as the only writer. */
export function update(
  cache: SealedDatabase,
  code: CodeIndex,
  onProgress?: (done: number, total: number) => void,
): void {
  const stored = cache.db.all<StoredFile>("SELECT path, digest, passages FROM files");
  const { missing, outdated } = differences(stored, code);
  const passagesIn = (files: readonly StoredFile[]): number => files.reduce((sum, file) => sum + file.passages, 0);
  const isMostlyWaste = nextPassage(cache.db) > 2 * (passagesIn(stored) - passagesIn(outdated));
  cache.write((db) => {
    if (isMostlyWaste) db.exec("DELETE FROM files; DELETE FROM postings; DELETE FROM batches;");
    else for (const { path } of outdated) db.run("DELETE FROM files WHERE path = ?", path);
  });

  const wanted = isMostlyWaste ? differences([], code).missing : missing;
  const termsOf = rememberingTermsOf();
  let batch = new Batch(nextPassage(cache.db));
  for (const [index, { path }] of wanted.entries()) {
    const text = code.read(path) ?? "";
    batch.add(path, text, passagesOf({ path, text, symbols: code.peek(path)?.symbols ?? [] }, termsOf));
    onProgress?.(index + 1, wanted.length);
    if (batch.characters < BATCH_CHARACTERS && index < wanted.length - 1) continue;
    cache.write((db) => batch.store(db));
    batch = new Batch(nextPassage(cache.db));
  }
}

function nextPassage(db: Database): number {
  return db.get<{ next: number | null }>("SELECT max(nextPassage) AS next FROM batches")?.next ?? 0;
}

class Batch {
  characters = 0;
  private readonly files: (string | number)[][] = [];
  private readonly postings = new Map<string, number[]>();

  constructor(private next: number) {}

  add(path: string, text: string, passages: readonly Passage[]): void {
    const length = passages.reduce((sum, passage) => sum + passage.length, 0);
    // The digest of what was read: a file that is being edited is then indexed again by the next query.
    this.files.push([path, digest(text), this.next, passages.length, length, text.length, Number(isGenerated(text))]);
    this.characters += text.length;
    for (const passage of passages) {
      for (const [term, countAndPlaces] of passage.terms) {
        const occurrence = withLength(countAndPlaces, passage.length);
        const list = this.postings.get(term);
        if (list) list.push(this.next, occurrence);
        else this.postings.set(term, [this.next, occurrence]);
      }
      this.next++;
    }
  }

  store(db: Database): void {
    for (const row of this.files) db.run("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", ...row);
    for (const [term, list] of this.postings)
      db.run("INSERT INTO postings VALUES (?, ?)", term, toBlob(Uint32Array.from(list)));
    db.run("INSERT INTO batches VALUES (?)", this.next);
  }
}
