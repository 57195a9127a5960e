// Stands between the supervisor and a program, and keeps what passes: node tap.cjs FOLDER PROGRAM [ARGUMENT…]
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { join } = require("node:path");

const [folder, program, ...args] = process.argv.slice(2);
const keep = (name, text) => fs.appendFileSync(join(folder, name), text);

keep("journal", `${fs.readFileSync(process.env.YIELD_JOURNAL, "utf8")}\n`);
keep("tokens", `${process.env.TRUEUP_STREAM}\n`);
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
process.stdin.on("data", (bytes) => keep("response", bytes)).pipe(child.stdin.on("error", () => {}));
child.stdout.on("data", (bytes) => keep("stdout", bytes)).pipe(process.stdout);
child.on("close", (code) => {
  process.exitCode = code ?? 1;
  process.stdin.destroy();
});
