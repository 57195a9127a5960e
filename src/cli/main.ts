#!/usr/bin/env node
// Built as CommonJS: starting Node's module loader costs half as much again as starting Node.
import { join } from "node:path";
import { loadCompiled } from "./compiled-cache.ts";
import { quickCall, quickResponse } from "./quick-call.ts";

type Quick = typeof import("./quick.ts");

async function runQuickly(name: string, run: (quick: Quick) => Promise<void>): Promise<void> {
  const { exports, saveIfLacking } = loadCompiled<Quick>(join(__dirname, "quick.js"), name);
  await run(exports);
  saveIfLacking([name, ...exports.exercised]);
}

const args = process.argv.slice(2);
const quick = quickCall(args);
const response = quickResponse(args);
if (response) {
  void runQuickly("respond", ({ respondQuickly }) => respondQuickly(response));
} else if (quick) {
  // Whatever happens, the host must see neither a failure nor a process that lingers.
  const leave = (): never => process.exit(0);
  process.on("uncaughtException", leave);
  runQuickly(quick.words[0] ?? "", ({ runQuick }) => runQuick(quick)).then(leave, leave);
} else {
  void import("./program.ts").then(({ runProgram }) => runProgram(args));
}
