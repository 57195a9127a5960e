import { type FileRecord, type IndexJob, recordOf } from "./file-record.ts";

/** Every thread has all the batches, and claims each just before it parses it, so that they finish together. */
export interface SharedWork {
  batches: IndexJob[][];
  /** In shared memory: 1 for each batch that some thread has taken. */
  claims: Uint8Array;
}

export interface ParsedBatch {
  place: number;
  records: FileRecord[];
}

export function claim({ claims }: SharedWork, place: number): boolean {
  return Atomics.exchange(claims, place, 1) === 0;
}

export async function parseBatch({ batches }: SharedWork, place: number): Promise<ParsedBatch> {
  const records: FileRecord[] = [];
  for (const job of batches[place] ?? []) records.push(await recordOf(job));
  return { place, records };
}
