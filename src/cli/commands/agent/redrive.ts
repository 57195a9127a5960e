import { resolve } from "node:path";
import type { Command } from "commander";
import type { RedriveInput } from "../../../app/agent/redrive.ts";
import { asTrueupError } from "../../../model/errors.ts";
import type { Severity } from "../../../model/finding.ts";
import { action } from "../../action.ts";

interface Options extends Omit<RedriveInput, "maxTurns" | "maxSeverity"> {
  maxTurns?: string;
  maxSeverity?: string;
  full?: boolean;
  jsonOut?: string;
}

interface GateOptions extends Options {
  corpus?: string;
  baselineModel?: string;
  concurrency?: string;
  commentOut?: string;
}

const report = () => import("../../../report/agent-gate.ts");
const numberIn = (typed?: string): number | undefined => (typed === undefined ? undefined : Number(typed));

function withRedriveOptions(command: Command): Command {
  return command
    .option("--model <name>", "ask this model in place of the agent's own")
    .option("--prompt-file <file>", "use this system prompt in place of the agent's own")
    .option("--max-severity <severity>", "the highest that passes; by default, MEDIUM")
    .option("--profile <name>", "effects (the default) or divergence-v1")
    .option("--tools <file>", 'JSON that classes tools: {"name": "read" or "write"}')
    .option(
      "--drive <who>",
      "loop (the default): trueup runs the loop, and no tool code; agent: the agent runs its own",
    )
    .option("--max-turns <count>", "the cap on model turns in a conversation")
    .option("--fail-on-miss", "do not judge a run that makes a call which the record lacks, even a read")
    .option("--no-fail-on-miss", "judge it (the default)")
    .option("--json-out <file>", "also write the JSON report here")
    .option("--full", "show every step");
}

function inputOf({
  model,
  promptFile,
  profile,
  tools,
  drive,
  failOnMiss,
  maxTurns,
  maxSeverity,
}: Options): RedriveInput {
  const limits = { maxTurns: numberIn(maxTurns), maxSeverity: maxSeverity?.toUpperCase() as Severity | undefined };
  return { model, promptFile, profile, tools, drive, failOnMiss, ...limits };
}

/** Also when the command fails, so that a CI job never publishes an earlier run's report. */
async function withReports<Result>(
  cwd: string,
  { jsonOut, commentOut }: GateOptions,
  work: () => Promise<Result>,
  markdownOf?: (result: Result) => string,
): Promise<Result> {
  const write = async (json: unknown, markdown: string | undefined): Promise<void> => {
    const { writeOutput } = await import("../../../system/atomic-write.ts");
    if (jsonOut) writeOutput(resolve(cwd, jsonOut), `${JSON.stringify(json, undefined, 2)}\n`);
    if (commentOut && markdown) writeOutput(resolve(cwd, commentOut), markdown);
  };
  const result = await work().catch(async (thrown) => {
    const { code, message, hint } = asTrueupError(thrown);
    await write({ ok: false, error: { code, message, hint } }, (await report()).gateErrorMarkdown(message));
    throw thrown;
  });
  await write(result, markdownOf?.(result));
  return result;
}

export function addRedriveCommands(agent: Command): void {
  const diff = agent
    .command("diff")
    .description("re-drive a run with the model live and tools from the record; exit 1 if its behaviour changed")
    .argument("<run>", "a scenario, a run's id, or a path");
  withRedriveOptions(diff).action(
    action<Options>(async ({ args: [run = ""], options, environment }) => {
      const { diffAgent } = await import("../../../app/agent/diff.ts");
      const result = await withReports(environment.cwd, options, () =>
        diffAgent.run({ run, ...inputOf(options) }, environment),
      );
      const view = { width: process.stdout.columns, full: options.full };
      const text = async () => (await report()).diffText(result, view);
      return { result, text, ok: result.ok, couldNotRun: result.error !== undefined };
    }),
  );

  const gate = agent
    .command("gate")
    .description("diff every scenario; exit 1 if one is above the limit, and 2 if one cannot be judged")
    .argument("[runs...]", "only these scenarios or runs")
    .option("--corpus <dir>", "a folder of scenarios; by default, .trueup/corpus");
  withRedriveOptions(gate)
    .option("--concurrency <count>", "how many runs at once; by default, 4")
    .option("--comment-out <file>", "also write a Markdown summary here, for a pull request")
    .option("--baseline-model <name>", "what the reports call the recorded model")
    .action(
      action<GateOptions>(async ({ args: runs, options, environment }) => {
        const { gateAgent } = await import("../../../app/agent/gate.ts");
        const { gateText, gateMarkdown } = await report();
        const { corpus, baselineModel, concurrency } = options;
        const input = { runs, corpus, baselineModel, concurrency: numberIn(concurrency), ...inputOf(options) };
        const work = () => gateAgent.run(input, environment);
        const result = await withReports(environment.cwd, options, work, gateMarkdown);
        const view = { width: process.stdout.columns, full: options.full };
        return { result, text: () => gateText(result, view), ok: result.ok, couldNotRun: result.error !== undefined };
      }),
    );
}
