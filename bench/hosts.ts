// Has each host's own CLI load what `trueup install` wrote: npx tsx bench/hosts.ts [claude|codex|gemini]…
import fs from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { CLIS, type HostCli } from "./hosts/clis.ts";
import { startModel } from "./hosts/scripted-model.ts";
import { scratchFolder, writeFile } from "./support/folders.ts";
import { readOptions } from "./support/options.ts";
import { npmProgram } from "./support/packages.ts";
import { attempt, type Outcome, run } from "./support/process.ts";
import { printTable, type Row } from "./support/report.ts";
import { trueupCommand } from "./support/trueup.ts";

const LAUNCHERS = ["path", "dependency", "absolute"] as const;
const INTENT = "A cart holds at most fifty lines.";
const TASK = "Show the refusal";
const TIME_LIMIT_MS = 120_000;

async function check(name: string, cli: HostCli, launcher: (typeof LAUNCHERS)[number]): Promise<Row> {
  const start = cli.start(await npmProgram(cli.spec, name));
  const base = fs.realpathSync(scratchFolder());
  const [root, home, bin] = [join(base, "my shop"), join(base, "home"), join(base, "bin")];
  const [node = "", script = ""] = trueupCommand(root).argv;
  writeFile(root, "cart.py", "def limit():\n    return 50\n");
  fs.mkdirSync(bin);
  fs.symlinkSync(node, join(bin, "node"));
  if (launcher === "path") fs.symlinkSync(script, join(bin, "trueup"));
  if (launcher === "dependency") {
    fs.mkdirSync(join(root, "node_modules"));
    fs.symlinkSync(resolve(dirname(script), "../.."), join(root, "node_modules/trueup"));
  }

  const model = await startModel(cli.api, cli.edit(root));
  const scene = { root, home, modelUrl: model.url };
  for (const [file, text] of Object.entries(cli.homeFiles(scene))) writeFile(home, file, text);
  // Nothing of the caller's environment, which may hold real keys and settings.
  const cleared = Object.fromEntries(Object.keys(process.env).map((variable) => [variable, undefined]));
  const env = { ...cleared, HOME: home, PATH: [bin, "/usr/bin", "/bin"].join(delimiter), ...cli.variables(scene) };
  const trueup = (...args: string[]): Promise<Outcome> =>
    run({ argv: [node, script, ...args], cwd: root, env }, [0, 1]);
  const host = (...args: string[]): Promise<Outcome> =>
    attempt({ argv: [...start, ...args], cwd: root, env }, TIME_LIMIT_MS);
  try {
    await run({ argv: ["git", "init", "-q"], cwd: root, env });
    const installed = JSON.parse((await trueup("install", "--host", name, "--json")).stdout);
    await trueup("intent", "limit", "-s", INTENT);
    await trueup("link", "int:limit", "sym:cart.py#limit");
    await trueup("plan", "checkout", "--task", TASK);
    const list = await host("mcp", "list");
    const conversation = await host(...cli.converse);
    const [first = "", last = ""] = [model.requests[0], model.requests.at(-1)];
    const results = {
      "wired as asked": installed.launcher === launcher,
      "mcp list": cli.listed.test(list.stdout + list.stderr),
      "tools offered": /mcp_+trueup/.test(last),
      "skill offered": /trueup\/SKILL\.md|trueup: Finds code/.test(first),
      "plan at start": first.includes(TASK),
      "drift after edit": !first.includes("return 60") && last.slice(last.indexOf("return 60")).includes(INTENT),
      doctor: (await trueup("doctor")).status === 0,
    };
    if (Object.values(results).includes(false)) {
      process.exitCode = 1;
      writeFile(base, "requests.jsonl", model.requests.join("\n"));
      console.error([list, conversation].map(({ stdout, stderr }) => (stdout + stderr).slice(-1500)).join("\n"));
    }
    const cells = Object.entries(results).map(([heading, holds]) => [heading, holds ? "yes" : "**no**"]);
    return { host: cli.spec, trueup: launcher, ...Object.fromEntries(cells) };
  } finally {
    model.close();
  }
}

const { parts } = readOptions(Object.keys(CLIS), {});
const rows: Row[] = [];
for (const [name, cli] of Object.entries(CLIS).filter(([each]) => parts.includes(each)))
  for (const launcher of LAUNCHERS) rows.push(await check(name, cli, launcher));
printTable("What each host's own CLI did with the wiring", rows);
