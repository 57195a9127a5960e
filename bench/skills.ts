// What a step of a skill costs, beside Yield's own supervisor: npx tsx bench/skills.ts [commands|respond]…
import fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { commandsSkill, type Language, questionsSkill } from "./skills/programs.ts";
import { REPOSITORY, readFile, writeFile } from "./support/folders.ts";
import { interleave, measure } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { npmSources, pythonProgram } from "./support/packages.ts";
import { type Command, run, toolCommand } from "./support/process.ts";
import { costColumns, printTable, printTargets, type Target } from "./support/report.ts";
import { trueup, trueupCommand } from "./support/trueup.ts";

const YIELD_VERSION = "0.6.0";
const YIELD_NODE = "24.24.0";
const [FEW, MANY] = [300, 3000];
const { parts, counts } = readOptions(["commands", "respond"], { repeats: 3, responses: 31 });

/** Yield's supervisor, on Yield's own SDK in Python. The wheel holds no TypeScript SDK, so ours stands in there. */
async function underYield(language: Language, name: string, launch?: string[]) {
  const yskill = await pythonProgram(`yieldskill==${YIELD_VERSION}`, "yskill");
  const dir = commandsSkill(language, FEW, YIELD_VERSION, launch);
  if (language === "typescript") {
    const sdk = join(dir, "node_modules/@operatorstack/yield");
    writeFile(dir, "package.json", '{"type":"module"}');
    writeFile(sdk, "package.json", '{"type":"module","exports":"./index.js"}');
    writeFile(sdk, "index.js", readFile(REPOSITORY, "dist/skill/index.js"));
  }
  const env = { PATH: `${dirname(yskill)}${delimiter}${process.env.PATH}` };
  return { supervisor: name, count: FEW, command: toolCommand(dir, [yskill, "run", dir], env) };
}

/** The first is the one to beat. Yield needs a Node that runs main.ts itself; the second shows what that costs it. */
async function peers(language: Language) {
  const name = `Yield ${YIELD_VERSION}`;
  if (language === "python") return [await underYield(language, name)];
  const node = join(await npmSources(`node-${process.platform}-${process.arch}@${YIELD_NODE}`), "bin/node");
  return [
    await underYield(language, `${name}, main.ts on Node ${YIELD_NODE}`, [node, "main.ts"]),
    await underYield(language, `${name}, the same as JavaScript`, [process.execPath, "main.js"]),
  ];
}

/** A run that ended early would be fast, so each must log that all its commands gave the right output. */
async function measureRun({ command, count }: { command: Command; count: number }) {
  const runs = join(String(command.cwd), ".yield/runs");
  fs.rmSync(runs, { recursive: true, force: true });
  const cost = await measure(command);
  const log = fs.readdirSync(runs).find((file) => file.endsWith(".jsonl"));
  if (!fs.readFileSync(join(runs, String(log)), "utf8").includes(`"result":"${count} passed"`))
    throw new Error(`${command.argv.join(" ")} did not complete.`);
  return cost;
}

function ratioTarget(target: string, ratio: number, met: (ratio: number) => boolean): Target {
  return { target, measured: `${ratio.toFixed(1)} times`, met: met(ratio) };
}

async function commands(language: Language): Promise<Target[]> {
  const ours = (count: number) => ({
    supervisor: "trueup",
    count,
    command: trueupCommand(commandsSkill(language, count), "skill", "run", "."),
  });
  const results = await interleave([ours(FEW), ours(MANY), ...(await peers(language))], counts.repeats, measureRun);
  printTable(
    `Commands in ${language}`,
    results.map((each) => ({
      supervisor: each.subject.supervisor,
      commands: each.subject.count,
      ...costColumns(each),
    })),
  );
  const [few = Number.NaN, many = Number.NaN, theirs = Number.NaN] = results.map(({ wallMs }) => wallMs.median);
  return [
    ratioTarget(`${language}: ${FEW} commands at least 10 times faster than Yield`, theirs / few, (it) => it >= 10),
    ratioTarget(`${language}: ${MANY} commands at most 12 times ${FEW}`, many / few, (it) => it <= 12),
  ];
}

async function respond(): Promise<Target[]> {
  const dir = questionsSkill();
  const { run_id } = await trueup<{ run_id: string }>(dir, "skill", "run", ".");
  const answer = (sequence: number): Command =>
    trueupCommand(dir, "skill", "respond", run_id, "--skill", ".", "--sequence", String(sequence), "--value", "yes");
  // The first fills the caches of compiled code.
  await run(answer(1));
  const subjects = [
    { name: "node -e ''", command: () => toolCommand(dir, [process.execPath, "-e", ""]) },
    { name: "trueup skill respond", command: (round: number) => answer(round + 2) },
  ];
  const results = await interleave(subjects, counts.responses, ({ command }, round) => measure(command(round)));
  printTable(
    "One answer to a TypeScript skill",
    results.map((each) => ({ command: each.subject.name, ...costColumns(each) })),
  );
  const [bare = Number.NaN, ours = Number.NaN] = results.map(({ wallMs }) => wallMs.median);
  return [ratioTarget("respond at most 4 times a bare Node start", ours / bare, (it) => it <= 4)];
}

printTargets([
  ...(parts.includes("commands") ? [...(await commands("typescript")), ...(await commands("python"))] : []),
  ...(parts.includes("respond") ? await respond() : []),
]);
