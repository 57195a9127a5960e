#!/usr/bin/env node
import { quickCall, runQuick } from "./quick.ts";

const args = process.argv.slice(2);
const quick = quickCall(args);
void (quick ? runQuick(quick) : import("./program.ts").then(({ runProgram }) => runProgram(args)));
