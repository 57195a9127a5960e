#!/usr/bin/env node
// Built as CommonJS: starting Node's module loader costs half as much again as starting Node.
import { join } from "node:path";
import { loadCompiled } from "../system/compiled-cache.ts";
import { quickCall, quickResponse } from "./quick-call.ts";

/** The commands that agents run again and again, and whose own work is shorter than loading the program as modules. */
const READING_COMMANDS = ["context", "check", "drift", "show", "impact", "status", "symbols"];

/** Runs one of the plain scripts beside this file. Each command has a compiled cache of its own. */
async function runScript<Exports extends object>(
  script: string,
  name: string,
  run: (exports: Exports) => Promise<void>,
): Promise<void> {
  const { exports, saveIfLacking } = loadCompiled<Exports & { exercised?: Set<string> }>(
    join(__dirname, script),
    name,
    require,
  );
  await run(exports);
  // A run that stopped early has compiled too little to be worth keeping.
  if (process.exitCode !== 2) saveIfLacking([name, ...(exports.exercised ?? [])]);
}

const args = process.argv.slice(2);
const quick = quickCall(args);
const first = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-C") ?? "";
const response = quickResponse(args);
if (response) {
  void runScript<typeof import("./respond.ts")>("respond.js", "respond", ({ respondQuickly }) =>
    respondQuickly(response),
  );
} else if (quick) {
  // Whatever happens, the host must see neither a failure nor a process that lingers.
  const leave = (): never => process.exit(0);
  process.on("uncaughtException", leave);
  runScript<typeof import("./quick.ts")>("quick.js", quick.words[0] ?? "", ({ runQuick }) => runQuick(quick)).then(
    leave,
    leave,
  );
} else if (READING_COMMANDS.includes(first)) {
  void runScript<typeof import("./program.ts")>("reading.js", first, ({ runProgram }) => runProgram(args));
} else {
  void import("./program.ts").then(({ runProgram }) => runProgram(args));
}
