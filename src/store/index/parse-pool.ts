import type { Worker } from "node:worker_threads";
import { assetPath } from "../../system/assets.ts";
import { type FileRecord, type IndexJob, recordOf } from "./file-record.ts";

/** A thread takes about as long to start and warm up as this much source takes to parse. */
const BYTES_PER_THREAD = 600_000;
const MAX_THREADS = 8;
const BATCH_BYTES = 60_000;
/** A worker keeps batches in hand, so that it does not idle while this thread parses or writes. */
const BATCHES_IN_FLIGHT = 8;

/** Parses on this thread, and on workers too if there is enough to do. Records arrive in no fixed order. */
export async function parseAll(jobs: readonly IndexJob[], receive: (records: FileRecord[]) => void): Promise<void> {
  const batches = inBatches(jobs);
  const bytes = jobs.reduce((sum, job) => sum + job.bytes, 0);
  const workers = await startWorkers(Math.min(Math.floor(bytes / BYTES_PER_THREAD), MAX_THREADS));
  const arrived: FileRecord[][] = [];
  const finished = Promise.all(workers.map((worker) => feed(worker, batches, arrived)));
  const drain = async (): Promise<void> => {
    for (let batch = batches.shift(); batch; batch = batches.shift()) {
      const records: FileRecord[] = [];
      for (const job of batch) records.push(await recordOf(job));
      receive([records, ...arrived.splice(0)].flat());
      if (workers.length > 0) await new Promise(setImmediate);
    }
  };
  try {
    await drain();
    await finished;
    // Whatever a failed worker handed back.
    await drain();
    receive(arrived.flat());
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

async function startWorkers(usefulThreads: number): Promise<Worker[]> {
  if (usefulThreads <= 1) return [];
  const [os, threads, { startRuntime }] = await Promise.all([
    import("node:os"),
    import("node:worker_threads"),
    import("../../languages/tree-sitter.ts"),
  ]);
  startRuntime("long");
  const length = Math.min(usefulThreads, os.availableParallelism()) - 1;
  return Array.from({ length }, () => new threads.Worker(assetPath("workers/parse.js"), { execArgv: [] }));
}

/** Largest first. Workers take from the other end, so only this thread grows to the memory that a huge file needs. */
function inBatches(jobs: readonly IndexJob[]): IndexJob[][] {
  const batches: IndexJob[][] = [];
  let size = BATCH_BYTES;
  for (const job of [...jobs].sort((a, b) => b.bytes - a.bytes)) {
    if (size >= BATCH_BYTES) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(job);
    size += job.bytes + 500;
  }
  return batches;
}

function feed(worker: Worker, batches: IndexJob[][], arrived: FileRecord[][]): Promise<void> {
  return new Promise((done) => {
    const inFlight: IndexJob[][] = [];
    const topUp = (): void => {
      while (inFlight.length < BATCHES_IN_FLIGHT && batches.length > 2 * inFlight.length) {
        const batch = batches.pop() as IndexJob[];
        inFlight.push(batch);
        worker.postMessage(batch);
      }
      if (inFlight.length === 0) done();
    };
    const giveBack = (): void => {
      batches.push(...inFlight.splice(0));
      done();
    };
    worker.on("message", (records: FileRecord[]) => {
      inFlight.shift();
      arrived.push(records);
      topUp();
    });
    worker.on("error", giveBack).on("exit", giveBack);
    topUp();
  });
}
