import type { Hits, PostingList, SearchedFile } from "../../graph/retrieval/postings.ts";
import { isSystemError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import { BUILD_ID } from "../../system/build-id.ts";
import type { Database } from "../../system/sqlite.ts";
import { recovering } from "../cache-recovery.ts";
import type { CodeIndex } from "../index/code-index.ts";
import { SealedDatabase } from "../sealed-database.ts";
import { localPath } from "../workspace/layout.ts";
import { loadRankTables, type RankTables } from "./encodings.ts";
import { differences, fromBlob, SCHEMA, type StoredFile, update } from "./tables.ts";

export interface SearchRequest {
  root: string;
  code: CodeIndex;
  terms: readonly string[];
  onProgress?: (done: number, total: number) => void;
}

export interface SearchResult {
  hits: Hits;
  rankTables: RankTables;
}

/**
 * Looks terms up in the search index, after bringing it in line with the code index. A damaged one is made again, and
 * one that cannot be written is made in memory.
 */
export function search(request: SearchRequest): Promise<SearchResult> {
  const attempt = async (path: string | undefined): Promise<SearchResult> => {
    const cache = await SealedDatabase.open({ path, schema: SCHEMA, key: BUILD_ID });
    try {
      return { rankTables: await loadRankTables(cache), hits: await currentHits(cache, request) };
    } finally {
      cache.close();
    }
  };
  return recovering(localPath(request.root, "search.db"), attempt, isSystemError);
}

async function currentHits(cache: SealedDatabase, { code, terms, onProgress }: SearchRequest): Promise<Hits> {
  let hits = lookUp(cache.db, terms);
  const { missing, outdated } = differences(hits.files, code);
  if (missing.length + outdated.length > 0) {
    await cache.exclusively(async () => {
      update(cache, code, onProgress);
      hits = lookUp(cache.db, terms);
    });
  }
  return hits;
}

/** One transaction, since another process may renumber the passages at any moment. */
function lookUp(db: Database, terms: readonly string[]): Hits & { files: (SearchedFile & StoredFile)[] } {
  db.exec("BEGIN");
  const files = db.all<SearchedFile & StoredFile>("SELECT * FROM files ORDER BY path");
  const rows = db.all<{ term: string; list: Uint8Array }>(
    "SELECT term, list FROM postings WHERE term IN (SELECT value FROM json_each(?))",
    JSON.stringify(terms),
  );
  db.exec("COMMIT");
  const postings = new Map<string, PostingList[]>();
  for (const { term, list } of rows) remembered(postings, term, () => []).push(fromBlob(list));
  return { files, postings };
}
