// Kills the supervisor with SIGKILL at seeded moments of a skill's run, and then carries on as an agent would.
// npx tsx bench/skill-faults.ts [--kills 200] [--seed 1]
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { listSkillRuns, skillStatus } from "../src/app/skills/history.ts";
import type { Position } from "../src/app/skills/position.ts";
import { openSkill } from "../src/app/skills/skill-folder.ts";
import { commandsOf } from "../src/skills/protocol.ts";
import { readOptions } from "./support/options.ts";
import { attempt } from "./support/process.ts";
import { Random } from "./support/random.ts";
import { printTable, printTargets } from "./support/report.ts";
import { trueupCommand } from "./support/trueup.ts";

const ROUNDS = 3;
const COMMANDS_PER_ROUND = 6;
/** Each command writes its own text to `effects`, so that its runs are counted outside the log. */
const PROGRAM = `
import { defineSkill } from "trueup/skill";
const effect = (name: string) => "echo " + name + " >> effects; sleep 0.01";
defineSkill((ctx) => Array.from({ length: ${ROUNDS} }, (_, round) => {
  ctx.runCommand("first", effect("first-" + round));
  ctx.runCommand("safe", effect("repeatable-" + round), { repeatable: true });
  ctx.runCommands("three", ["a-", "b-", "c-"].map((name) => effect(name + round)), { limit: 2 });
  ctx.runCommand("last", effect("last-" + round));
  return ctx.askUser("question", "Round " + round + "?");
}));`;

const { counts } = readOptions(["kills"], { kills: 200, seed: 1 });
const random = new Random(counts.seed);
const tally = { kills: 0, runs: 0, acknowledged: 0, lost: 0, ranUnasked: 0, unreadable: 0, wrongEnding: 0 };
const leftBy = new Map<string, number>();
/** How long each verb last took, which is the span that its kills are drawn from. */
const spanMs = new Map<string, number>();

/** The position that it printed, if it lived to print one. */
async function invoke(dir: string, args: string[]): Promise<{ printed?: Position; isKilled: boolean }> {
  const [verb = ""] = args;
  const [mayKill, moment] = [random.fraction() < 0.75, random.fraction()];
  const span = spanMs.get(verb);
  const isTarget = span !== undefined && mayKill && tally.kills < counts.kills;
  const command = trueupCommand(dir, "skill", ...args, "--json");
  const { status, stdout, stderr, wallMs } = await attempt(command, isTarget ? moment * span : undefined);
  const isKilled = status === null;
  if (!isKilled && (status === 2 || stdout === "")) throw new Error(`skill ${verb} could not run: ${stdout}${stderr}`);
  if (isKilled) tally.kills++;
  // A resume that declines to repeat a command is over at once, and would shrink the span.
  else if (status === 0) spanMs.set(verb, wallMs);
  return { printed: stdout.endsWith("\n") ? JSON.parse(stdout) : undefined, isKilled };
}

async function positionIn(dir: string): Promise<Position | undefined> {
  const [run] = (await listSkillRuns.run({}, { cwd: dir })).runs;
  return run && skillStatus.run({ run: run.run_id }, { cwd: dir });
}

function nextArguments(position: Position | undefined): string[] {
  if (!position) return ["run", "."];
  const { run_id, status, request, next } = position;
  if (status !== "waiting") return ["resume", run_id, ...(next[0]?.includes(" --retry") ? ["--retry"] : [])];
  return ["respond", run_id, "--sequence", `${request?.sequence}`, "--value", `answer ${request?.sequence}`];
}

async function playRun(dir: string): Promise<void> {
  const acknowledged = new Set<number>();
  const retried: string[] = [];
  let position: Position | undefined;
  while (!position || position.status === "waiting" || position.status === "interrupted") {
    const args = nextArguments(position);
    if (position?.request && args.includes("--retry")) {
      // A resume without the flag must run nothing, and so adds to no command's allowance.
      if (random.fraction() < 0.3) args.pop();
      else {
        const { finished } = openSkill(".", dir).runs.read(position.run_id).state;
        const unfinished = commandsOf(position.request.request).filter((_, index) => !finished.has(index));
        retried.push(...unfinished.map(({ command }) => command));
      }
    }
    const { printed, isKilled } = await invoke(dir, args);
    if (args[0] === "respond" && printed && !printed.error) acknowledged.add(Number(args[3]));
    try {
      position = await positionIn(dir);
    } catch {
      tally.unreadable++;
      return;
    }
    const left = position
      ? `${position.status}${position.request ? ` at ${position.request.request.kind}` : ""}`
      : "no run";
    if (isKilled) leftBy.set(left, (leftBy.get(left) ?? 0) + 1);
    const answered = position ? openSkill(".", dir).runs.read(position.run_id).state.answered : [];
    tally.lost += [...acknowledged].filter(
      (step) => answered[step - 1]?.result !== `{"value":"answer ${step}"}`,
    ).length;
  }

  const effects = fs.readFileSync(join(dir, "effects"), "utf8").trim().split("\n");
  const names = new Set(effects);
  for (const name of names) {
    const allowed = 1 + retried.filter((command) => command.startsWith(`echo ${name} `)).length;
    if (!name.startsWith("repeatable") && effects.filter((each) => each === name).length > allowed) tally.ranUnasked++;
  }
  const answers = Array.from({ length: ROUNDS }, (_, round) => `answer ${5 * (round + 1)}`);
  if (!isDeepStrictEqual(position.result, answers) || names.size !== ROUNDS * COMMANDS_PER_ROUND) tally.wrongEnding++;
  tally.acknowledged += acknowledged.size;
}

for (; tally.kills < counts.kills; tally.runs++) {
  const dir = fs.mkdtempSync(join(tmpdir(), "trueup-skill-faults-"));
  fs.writeFileSync(join(dir, "skill.json"), '{"version":1,"language":"typescript","run":["node","main.ts"]}');
  fs.writeFileSync(join(dir, "main.ts"), PROGRAM);
  await playRun(dir);
  fs.rmSync(dir, { recursive: true });
  console.error(`${tally.kills} of ${counts.kills} kills`);
}

printTable(
  `What ${tally.kills} kills left, over ${tally.runs} runs`,
  [...leftBy].sort().map(([state, kills]) => ({ state, kills })),
);
printTargets([
  { target: `none of ${tally.acknowledged} acknowledged answers is lost`, measured: tally.lost, met: tally.lost === 0 },
  { target: "no command runs twice unasked", measured: tally.ranUnasked, met: tally.ranUnasked === 0 },
  { target: "no log fails to open", measured: tally.unreadable, met: tally.unreadable === 0 },
  {
    target: "no run ends otherwise than an undisturbed one",
    measured: tally.wrongEnding,
    met: tally.wrongEnding === 0,
  },
]);
