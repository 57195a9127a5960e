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

/** The commands that agents run again and again, and whose own work is shorter than loading the program as modules. */
const READING_COMMANDS = ["context", "check", "drift", "show", "impact", "status", "symbols"];

async function runReading(name: string, args: readonly string[]): Promise<void> {
  const { exports, saveIfLacking } = loadCompiled<typeof import("./program.ts")>(join(__dirname, "reading.js"), name);
  await exports.runProgram(args);
  if (process.exitCode !== 2) saveIfLacking([name]);
}

const args = process.argv.slice(2);
const quick = quickCall(args);
const first = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-C") ?? "";
if (quick) {
  // Whatever happens, the host must see neither a failure nor a process that lingers.
  const leave = (): never => process.exit(0);
  process.on("uncaughtException", leave);
  runQuickly(quick).then(leave, leave);
} else if (READING_COMMANDS.includes(first)) {
  void runReading(first, args);
} else {
  void import("./program.ts").then(({ runProgram }) => runProgram(args));
}
