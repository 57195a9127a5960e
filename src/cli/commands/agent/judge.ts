import { type Command, Option } from "commander";
import { PROFILES, type Profile } from "../../../agent/settings.ts";
import type { Severity } from "../../../model/finding.ts";
import { action, repeated } from "../../action.ts";

interface CompareOptions {
  profile?: Profile;
  tools?: string;
  maxSeverity?: string;
  baseline?: string[];
  full?: boolean;
}

const report = () => import("../../../report/agent-compare.ts");

export function addJudgeCommands(parent: Command): void {
  parent
    .command("compare")
    .description("say how one run's behaviour differs from another's, and run nothing")
    .argument(
      "<baseline>",
      "a run, a scenario, a skill run, a Claude Code or Codex transcript, a Vernier record, or a JSON file of messages or divergence-v1 events",
    )
    .argument("<candidate>", "the same")
    .addOption(new Option("--profile <name>", "the rules to judge by; effects unless configured").choices(PROFILES))
    .option("--tools <file>", 'tool classes, as {"tool name": "read" or "write"}')
    .option("--max-severity <severity>", "the highest severity that passes; MEDIUM unless configured")
    .option("--baseline <run>", "one more baseline trial; can be repeated", repeated)
    .option("--full", "show every step, not only those around a difference")
    .action(
      action<CompareOptions>(async ({ args: [first = "", candidate = ""], options, environment }) => {
        const { agentCompare } = await import("../../../app/agent/compare.ts");
        const { profile, tools, baseline = [], full } = options;
        const maxSeverity = options.maxSeverity?.toUpperCase() as Severity | undefined;
        const result = await agentCompare.run(
          { baselines: [first, ...baseline], candidate, profile, tools, maxSeverity },
          environment,
        );
        const text = async () => (await report()).compareText(result, { full, width: process.stdout.columns });
        return { result, text, ok: result.ok, couldNotRun: result.gaps.length > 0 };
      }),
    );

  parent
    .command("accept")
    .description("make a run one of a scenario's baselines")
    .argument("<run>", "a run, or a scenario for its latest re-drive")
    .option("--name <scenario>", "the scenario, if not the one that the run re-drove")
    .option("--replace", "remove the scenario's other baselines")
    .option("--why <text>", "why the new behaviour is right, kept beside the run for reviewers")
    .action(
      action<{ name?: string; replace?: boolean; why?: string }>(async ({ args: [run = ""], options, environment }) => {
        const { agentAccept } = await import("../../../app/agent/accept.ts");
        const result = await agentAccept.run(
          { run, name: options.name, replace: options.replace, why: options.why },
          environment,
        );
        return { result, text: async () => (await report()).acceptText(result) };
      }),
    );

  parent
    .command("init")
    .description("propose a class, read or write, for each tool that the config does not have")
    .argument("[runs...]", "anything that compare takes; every stored run by default")
    .option("--dry-run", "show the proposals, and write nothing")
    .action(
      action<{ dryRun?: boolean }>(async ({ args: runs, options: { dryRun }, environment }) => {
        const result = await (await import("../../../app/agent/init.ts")).agentInit.run({ runs, dryRun }, environment);
        return { result, text: async () => (await report()).agentInitText(result) };
      }),
    );
}
