import { type Command, Option } from "commander";
import type { Part } from "../../model/finding.ts";
import { action, repeated } from "../action.ts";

export function addCheckCommands(program: Command): void {
  program.commandsGroup("Links and the gate:");

  program
    .command("check")
    .description("judge every belief; exit 1 if one no longer holds")
    .option("--only <part>", "graph, facts, skills or agent (repeatable)", repeated)
    .addOption(new Option("--format <format>", "by default, text").choices(["text", "json"]))
    .action(
      action<{ only?: string[]; format?: string }>(async ({ options, environment }) => {
        options.json ||= options.format === "json";
        const only = options.only?.flatMap((parts) => parts.split(",")) as Part[] | undefined;
        const result = await (await import("../../app/check.ts")).check.run({ only }, environment);
        return {
          result,
          ok: result.ok,
          text: async () => (await import("../../report/findings.ts")).checkText(result),
        };
      }),
    );
}
