#!/usr/bin/env node
// Built as CommonJS: starting Node's module loader costs half as much again as starting Node.
import { join } from "node:path";
import { loadCompiled } from "./compiled-cache.ts";
import { type QuickCall, quickCall } from "./quick-call.ts";

async function runQuickly(call: QuickCall): Promise<void> {
  const [name = ""] = call.words;
  const { exports, saveIfLacking } = loadCompiled<typeof import("./quick.ts")>(join(__dirname, "quick.js"), name);
  await exports.runQuick(call);
  saveIfLacking([name, ...exports.exercised]);
}

const args = process.argv.slice(2);
const quick = quickCall(args);
if (quick) {
  // Whatever happens, the host must see neither a failure nor a process that lingers.
  const leave = (): never => process.exit(0);
  process.on("uncaughtException", leave);
  runQuickly(quick).then(leave, leave);
} else {
  void import("./program.ts").then(({ runProgram }) => runProgram(args));
}
