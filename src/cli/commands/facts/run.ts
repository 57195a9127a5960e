import type { Command } from "commander";
import { action, repeated } from "../../action.ts";

interface SpecOptions {
  requireHolds?: string[];
  output?: string;
  maxStates?: string;
  maxDepth?: string;
}

const report = () => import("../../../report/facts-runs.ts");
const numberOf = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text));

export function addRunCommands(facts: Command): void {
  facts
    .command("test")
    .description("run the tests of Bosatsu packages")
    .argument("[paths...]", "files or folders; by default, the whole project")
    .option("--max-steps <n>", "for each package; by default, 500 million")
    .action(
      action<{ maxSteps?: string }>(async ({ args, options, environment }) => {
        const { test } = await import("../../../app/facts/test.ts");
        const result = await test.run({ paths: args, maxSteps: numberOf(options.maxSteps) }, environment);
        return { result, ok: result.ok, text: async () => (await report()).renderTests(result) };
      }),
    );

  facts
    .command("spec")
    .description("explore the states of a spec, and judge its invariants")
    .argument("[paths...]", "specs, or folders that hold them; by default, the configured ones")
    .option("--require-holds <name>", "fail unless this invariant holds (repeatable)", repeated)
    .option("--output <file>", "save the verdicts as JSON")
    .option("--max-states <n>", "stop at this many states; by default, 100000")
    .option("--max-depth <n>", "stop at this many steps from an initial state")
    .action(
      action<SpecOptions>(async ({ args, options: { requireHolds, output, maxStates, maxDepth }, environment }) => {
        const { spec } = await import("../../../app/facts/spec.ts");
        const bounds = { maxStates: numberOf(maxStates), maxDepth: numberOf(maxDepth) };
        const result = await spec.run({ paths: args, requireHolds, output, ...bounds }, environment);
        return { result, ok: result.ok, text: async () => (await report()).renderSpecs(result) };
      }),
    );
}
