import type { Command } from "commander";
import type { evidence } from "../../app/evidence/edit.ts";
import { DEFAULT_TIMEOUT_SECONDS } from "../../graph/evidence/items.ts";
import { action, type Invocation, type Outcome, repeated } from "../action.ts";
import { askYesOrNo, print } from "../terminal.ts";

export function addGateCommands(program: Command): void {
  program
    .command("link")
    .description("anchor an intent, task, decision or agent scenario to symbols or files")
    .argument("<from>", "such as int:session-expiry, task:auth/1 or scenario:refund")
    .argument("<to...>", "such as sym:src/a.py#Session.refresh, file:config.json, or an intent that it serves")
    .action(
      action(async ({ args: [from = "", ...to], environment }) => {
        const result = await (await import("../../app/beliefs/link.ts")).link.run({ from, to }, environment);
        return { result, text: async () => (await import("../../report/beliefs.ts")).linkText(result) };
      }),
    );

  program
    .command("unlink")
    .description("remove links")
    .argument("<from>")
    .argument("<to...>")
    .option("--why <text>", "the reason, kept for reviewers")
    .action(
      action<{ why?: string }>(async ({ args: [from = "", ...to], options: { why }, environment }) => {
        const result = await (await import("../../app/beliefs/link.ts")).unlink.run({ from, to, why }, environment);
        return { result, text: async () => (await import("../../report/beliefs.ts")).unlinkText(result) };
      }),
    );

  program
    .command("evidence")
    .description("name what `check` and `confirm` run when a belief's code drifts; with no option, list it")
    .argument("<from>", "an intent or a decision")
    .option("--claim <claim>", "a standing claim's id, or a claim as JSON (repeatable)", repeated)
    .option("--claims <file>", "a file of claims (repeatable)", repeated)
    .option("--spec <file>", "a spec whose invariants must hold")
    .option("--invariant <name>", "only this invariant of the spec (repeatable)", repeated)
    .option("--command <command>", "a shell command that must exit 0 (repeatable)", repeated)
    .option("--timeout <seconds>", `for the commands; by default, ${DEFAULT_TIMEOUT_SECONDS}`, Number)
    .option("--scenario <name>", "an agent scenario that must still replay (repeatable)", repeated)
    .option("--sufficient", "when all of it holds, drift passes without a confirmation")
    .option("--no-sufficient", "drift needs a confirmation again")
    .option("--remove", "remove the evidence named, instead of adding it")
    .option("--why <text>", "the reason, kept for reviewers")
    .action(
      action<EvidenceOptions>(
        async ({ args: [from = ""], options: { json: _json, C: _folder, ...options }, environment }) => {
          const result = await (await import("../../app/evidence/edit.ts")).evidence.run(
            { from, ...options },
            environment,
          );
          return { result, text: async () => (await import("../../report/evidence.ts")).evidenceText(result) };
        },
      ),
    );

  program
    .command("drift")
    .description("list the links that are not clean; exit 1 if one fails")
    .argument("[from]", "only this belief or plan")
    .option("--all", "list clean links too")
    .option("--path <path>", "only code at or below this path (repeatable)", repeated)
    .action(
      action<{ all?: boolean; path?: string[] }>(async ({ args: [from], options: { all, path }, environment }) => {
        const result = await (await import("../../app/beliefs/drift.ts")).drift.run(
          { from, all, paths: path },
          environment,
        );
        return {
          result,
          ok: result.ok,
          text: async () => (await import("../../report/findings.ts")).driftText(result),
        };
      }),
    );

  program
    .command("confirm")
    .description("record that a belief still holds for the code as it is now, if its evidence does")
    .argument("[from]", "a belief or plan")
    .argument("[to...]", "by default, each of its links that has drifted")
    .option("--why <text>", "the reason, kept beside the link")
    .option("--now <locator>", "move the link to this code")
    .option("--path <path>", "every drifted link at or below this path (repeatable)", repeated)
    .option("--all", "every drifted link")
    .option("--proposed", "accept proposed links, instead of confirming drifted ones")
    .option("--accept-syntax-errors", "confirm even though the file does not parse in full")
    .option("--dry-run", "only list them")
    .option("-y, --yes", "on a terminal, do not ask before confirming many")
    .action(action(runConfirm));
}

type EvidenceOptions = Omit<Parameters<typeof evidence.run>[0], "from"> & { C?: string };

interface ConfirmOptions {
  why?: string;
  now?: string;
  path?: string[];
  all?: boolean;
  proposed?: boolean;
  acceptSyntaxErrors?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

async function runConfirm({ args: [from, ...to], options, environment }: Invocation<ConfirmOptions>): Promise<Outcome> {
  const { why, now, path, all, proposed, acceptSyntaxErrors, dryRun, yes, json } = options;
  const request = { from, to, why, now, paths: path, all, proposed, acceptSyntaxErrors, dryRun };
  const { confirm } = await import("../../app/beliefs/confirm.ts");
  const { confirmText } = await import("../../report/beliefs.ts");
  if (to.length === 0 && process.stdin.isTTY && process.stdout.isTTY && !yes && !json && !dryRun) {
    const preview = await confirm.run({ ...request, dryRun: true }, environment);
    if (preview.confirmed.length > 1) {
      print(confirmText(preview));
      if (!(await askYesOrNo("Confirm them?")))
        return { result: preview, ok: false, text: () => "Nothing was confirmed." };
    }
  }
  const result = await confirm.run(request, environment);
  return { result, ok: result.refused.length === 0, text: () => confirmText(result) };
}
