// Runs a skill's main.ts on any Node from 20 on: node --experimental-vm-modules run.cjs main.ts [arguments]
import fs from "node:fs";
import { inspect } from "node:util";
import { abort } from "../channel.ts";
import { runFile } from "./modules.ts";

const { emitWarning } = process;
// The flag is ours, so the author should not be warned about it at every step.
process.emitWarning = (warning, ...rest: unknown[]) => {
  if (!String(warning).startsWith("VM Modules")) Reflect.apply(emitWarning, process, [warning, ...rest]);
};

// The program sees the arguments that `node main.ts` would give it.
const entry = fs.realpathSync(process.argv[2] ?? "main.ts");
process.argv.splice(1, 2, entry);
runFile(entry).catch((error) => abort(1, inspect(error)));
