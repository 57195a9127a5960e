import { attempt, run } from "../support/process.ts";
import { Random } from "../support/random.ts";
import { printTable, type Row, type Target } from "../support/report.ts";
import { trueupCommand } from "../support/trueup.ts";
import { createWorkspace, inspect, VICTIMS } from "./victims.ts";

/** A command can end before its signal, so there are more tries than kills. */
const MAX_TRIES_PER_KILL = 4;

/** The seed fixes the commands and the share of a run at which each is killed. What it is doing by then varies. */
export async function killAtRandom(kills: number, seed: number): Promise<Target[]> {
  const each = Math.ceil(kills / Object.keys(VICTIMS).length);
  const tallies = [];
  const faults: Row[] = [];

  for (const [name, prepare] of Object.entries(VICTIMS)) {
    console.error(`Killing ${name}`);
    const random = new Random(`${seed} ${name}`);
    const workspace = await createWorkspace(each * 2);
    const tally = { command: name, killed: 0, "of those, had taken effect": 0, "ended first": 0, faults: 0 };
    tallies.push(tally);
    let runMs: number | undefined;
    for (let turn = 0; tally.killed < each && turn < each * MAX_TRIES_PER_KILL; turn++) {
      const step = await prepare(workspace, random);
      const command = trueupCommand(workspace.root, "--json", ...step.args);
      const share = momentOf(random);
      try {
        // The first turn is not killed: it finds how long a run takes.
        const { status, stdout, stderr, wallMs } = await attempt(command, runMs && runMs * share);
        const killed = status === null;
        if (!killed && status !== 0) throw new Error(`It exited with ${status}: ${stdout}${stderr}`);
        tally[killed ? "killed" : "ended first"]++;
        // Follows the machine's load: shorter after a run that ended first, a little longer after a kill.
        runMs = killed ? (runMs ?? wallMs) * 1.01 : wallMs;

        const tookEffect = await inspect(workspace, step);
        if (!tookEffect && (!killed || stdout !== "")) throw new Error("It answered, but did not take effect.");
        if (killed && tookEffect) tally["of those, had taken effect"]++;
        if (!tookEffect) {
          await run(command);
          if (!(await inspect(workspace, step))) throw new Error("It did not take effect when run again.");
        }
        await step.settle?.();
      } catch (error) {
        tally.faults++;
        faults.push({ command: step.args.join(" "), turn, fault: (error as Error).message });
        // Every later turn would report the same damage.
        break;
      }
    }
  }

  printTable(`\`kill -9\` at random moments, seed ${seed}`, tallies);
  printTable("Faults", faults);
  const landed = tallies.reduce((sum, { killed }) => sum + killed, 0);
  return [
    { target: `at least ${kills} kills land`, measured: landed, met: landed >= kills },
    {
      target: "no kill leaves a workspace that does not open, or loses an acknowledged write",
      measured: faults.length,
      met: faults.length === 0,
    },
  ];
}

/** As a share of a whole run. Most of a run is Node starting, so most moments lie near the end, with the writes. */
function momentOf(random: Random): number {
  const earliest = random.fraction() < 0.25 ? 0 : 0.7;
  return earliest + random.fraction() * (1 - earliest);
}
