import type { Command } from "commander";
import { TrueupError } from "../../model/errors.ts";
import { action } from "../action.ts";

export function addContextCommands(program: Command): void {
  program.commandsGroup("Retrieval:");

  program
    .command("context")
    .description("the code, intents, decisions, tasks and drift that bear on a topic")
    .argument("<topic...>", "words, a bug report, a stack trace, a path or a locator; - reads it from stdin")
    .option(
      "--budget <tokens>",
      "the most that the answer may cost (default: context.budget in config.yaml, or 700)",
      Number,
    )
    .action(
      action<{ budget?: number }>(async ({ args, options, environment }) => {
        const typed = args.join(" ");
        const input = { topic: typed === "-" ? await topicOnStdin() : typed, budget: options.budget };
        const result = await (await import("../../app/context/context.ts")).context.run(input, environment);
        return { result, text: async () => (await import("../../report/context.ts")).contextText(result) };
      }),
    );
}

async function topicOnStdin(): Promise<string> {
  const [{ buffer }, { decodeText }] = await Promise.all([
    import("node:stream/consumers"),
    import("../../model/text.ts"),
  ]);
  const decoded = decodeText(await buffer(process.stdin));
  if (decoded) return decoded.text;
  throw new TrueupError({
    code: "invalid-input",
    message: "The topic on stdin is not text.",
    hint: "Pipe in words, a report or a stack trace.",
  });
}
