import type { Worker } from "node:worker_threads";
import { languageOf } from "../../languages/registry.ts";
import { groupBy } from "../../model/order.ts";
import { assetPath } from "../../system/assets.ts";
import { optimiseLessEagerly, setEngineFlag } from "../../system/engine-flags.ts";
import type { FileRecord, IndexJob } from "./file-record.ts";
import { claim, type ParsedBatch, parseBatch, type SharedWork } from "./shared-work.ts";

/** A thread takes about as long to start and warm up as this much source takes to parse. */
const BYTES_PER_THREAD = 600_000;
const MAX_THREADS = 8;
const BATCH_BYTES = 60_000;
const HUGE_BYTES = 200_000;

const HARMFUL_TO_WALKS = [
  // A large file's tree outlives a collection, after which V8 would make every tree in the old generation.
  "allocation-site-pretenuring",
  // A recursive function that was once optimised in mid-loop can stay unoptimised at its entry for good.
  "use-osr",
];

/** Parses on this thread, and on workers too if there is enough to do. Records arrive in no fixed order. */
export async function parseAll(jobs: readonly IndexJob[], receive: (records: FileRecord[]) => void): Promise<void> {
  const batches = inBatches(jobs);
  const workers = await startWorkers(Math.min(Math.floor(bytesOf(jobs) / BYTES_PER_THREAD), MAX_THREADS));
  const work: SharedWork = { batches, claims: new Uint8Array(new SharedArrayBuffer(batches.length)) };
  const unfinished = new Set(batches.keys());
  const arrived: ParsedBatch[] = [];
  const finished = Promise.all(workers.map((worker) => share(work, worker, arrived)));
  const handOver = (): void => {
    for (const { place, records } of arrived.splice(0)) if (unfinished.delete(place)) receive(records);
  };
  try {
    for (const place of batches.keys()) {
      if (!claim(work, place)) continue;
      arrived.push(await parseBatch(work, place));
      if (workers.length > 0) await new Promise(setImmediate);
      handOver();
    }
    await finished;
    handOver();
    // What a worker took and then failed on.
    for (const place of unfinished) receive((await parseBatch(work, place)).records);
  } finally {
    for (const worker of workers) void worker.terminate();
    if (workers.length > 0) for (const feature of HARMFUL_TO_WALKS) setEngineFlag(`--${feature}`);
  }
}

async function startWorkers(usefulThreads: number): Promise<Worker[]> {
  if (usefulThreads <= 1) return [];
  const [os, threads, { startRuntime }] = await Promise.all([
    import("node:os"),
    import("node:worker_threads"),
    import("../../languages/tree-sitter.ts"),
  ]);
  const length = Math.min(usefulThreads, os.availableParallelism()) - 1;
  const workers = Array.from({ length }, () => new threads.Worker(assetPath("workers/parse.js"), { execArgv: [] }));
  // The workers go first: once V8's flags have changed, they must compile Node's own modules from source.
  optimiseLessEagerly();
  if (length > 0) for (const feature of HARMFUL_TO_WALKS) setEngineFlag(`--no-${feature}`);
  startRuntime("long");
  return workers;
}

/**
 * Workers take from the end and this thread from the start. So only this thread grows to the memory that a huge file
 * needs, and only it loads and warms up the code for the languages that there is little of.
 */
function inOrder(jobs: readonly IndexJob[]): IndexJob[] {
  const bySize = [...jobs].sort((a, b) => b.bytes - a.bytes);
  const groups = groupBy(bySize, ({ path, bytes }) => (bytes >= HUGE_BYTES ? undefined : languageOf(path)));
  const huge = groups.get(undefined) ?? [];
  groups.delete(undefined);
  return [huge, ...[...groups.values()].sort((a, b) => bytesOf(a) - bytesOf(b))].flat();
}

function bytesOf(jobs: readonly IndexJob[]): number {
  return jobs.reduce((sum, job) => sum + job.bytes, 0);
}

function inBatches(jobs: readonly IndexJob[]): IndexJob[][] {
  const batches: IndexJob[][] = [];
  let size = BATCH_BYTES;
  for (const job of inOrder(jobs)) {
    if (size >= BATCH_BYTES) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(job);
    size += job.bytes + 500;
  }
  return batches;
}

function share(work: SharedWork, worker: Worker, arrived: ParsedBatch[]): Promise<unknown> {
  return new Promise((done) => {
    worker.on("message", (batch: ParsedBatch | "done") => (batch === "done" ? done(undefined) : arrived.push(batch)));
    worker.on("error", done).on("exit", done).postMessage(work);
  });
}
