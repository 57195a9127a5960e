import { parentPort } from "node:worker_threads";
import { startRuntime } from "../../languages/tree-sitter.ts";
import { claim, parseBatch, type SharedWork } from "./shared-work.ts";

parentPort?.on("message", async (work: SharedWork) => {
  startRuntime("long");
  for (let place = work.batches.length - 1; place >= 0; place--)
    if (claim(work, place)) parentPort?.postMessage(await parseBatch(work, place));
  parentPort?.postMessage("done");
});
