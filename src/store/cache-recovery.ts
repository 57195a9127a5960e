import { SqliteError } from "../system/sqlite.ts";
import { SealedDatabase } from "./sealed-database.ts";

/**
 * Runs `use` with the path of a SQLite cache. If the cache is damaged, it is discarded and `use` runs again; if it cannot
 * be written at all, `use` gets undefined, for one in memory. `use` closes what it opened before it fails.
 */
export async function recovering<Result>(
  stored: string,
  use: (path: string | undefined) => Promise<Result>,
  /** Whether a failure outside SQLite came from the cache's files. */
  isFileFault: (error: unknown) => boolean,
): Promise<Result> {
  for (let tries = 0; tries < 2; tries++) {
    try {
      return await use(stored);
    } catch (error) {
      if (!(error instanceof SqliteError || isFileFault(error))) throw error;
      if (!(error instanceof SqliteError) || error.isStorage) break;
      SealedDatabase.discard(stored);
    }
  }
  return use(undefined);
}
