import { parentPort } from "node:worker_threads";
import { type FileRecord, type IndexJob, recordOf } from "./file-record.ts";

parentPort?.on("message", async (jobs: IndexJob[]) => {
  const records: FileRecord[] = [];
  for (const job of jobs) records.push(await recordOf(job));
  parentPort?.postMessage(records);
});
