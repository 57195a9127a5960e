import { type Command, Option } from "commander";
import { MEMORY_TYPES, type Memory } from "../../graph/beliefs.ts";
import { action, repeated } from "../action.ts";

interface RememberOptions {
  why: string;
  type?: Memory["type"];
  about?: string[];
  supersedes?: string[];
}

interface RecallOptions {
  all?: boolean;
  limit?: number;
  semantic?: boolean;
  model?: string;
  download?: boolean;
}

export function addMemoryCommands(program: Command): void {
  program.commandsGroup("Memory:");

  program
    .command("remember")
    .description("record a decision or a constraint, with its reason")
    .argument("<text>", "what was decided")
    .requiredOption("--why <text>", "the reason")
    .option("--about <locator>", "code that it governs, or an intent that it serves (repeatable)", repeated)
    .option("--supersedes <id>", "a memory that it replaces (repeatable)", repeated)
    .addOption(new Option("--type <type>", "by default, that of what it supersedes, or decision").choices(MEMORY_TYPES))
    .action(
      action<RememberOptions>(async ({ args: [text = ""], options: { why, type, about, supersedes }, environment }) => {
        const { remember } = await import("../../app/memory/remember.ts");
        const result = await remember.run({ text, why, type, about, supersedes }, environment);
        return { result, text: async () => (await import("../../report/memory.ts")).rememberText(result) };
      }),
    );

  program
    .command("recall")
    .description("find decisions and constraints, with their maturity and drift")
    .argument("<text...>", "words, a name or path in the code, or a memory's id")
    .option("--all", "list superseded and archived memories too")
    .option("--limit <n>", "list at most this many (by default, 5)", Number)
    .option("--semantic", "match by meaning too, with a local embedding model")
    .option("--no-semantic", "match by words only, whatever the configuration says")
    .option("--model <model>", "all-MiniLM-L6-v2, or a folder that holds an ONNX model; implies --semantic")
    .option("--download", "fetch all-MiniLM-L6-v2 from Hugging Face if it is not cached; implies --semantic")
    .action(
      action<RecallOptions>(async ({ args, options: { all, limit, semantic, model, download }, environment }) => {
        const { recall } = await import("../../app/memory/recall.ts");
        const result = await recall.run({ text: args.join(" "), all, limit, semantic, model, download }, environment);
        return { result, text: async () => (await import("../../report/memory.ts")).recallText(result) };
      }),
    );

  program
    .command("gc")
    .description("preview moving superseded memories to the archive; nothing is deleted")
    .option("--apply", "move them")
    .action(
      action<{ apply?: boolean }>(async ({ options: { apply }, environment }) => {
        const result = await (await import("../../app/memory/gc.ts")).gc.run({ apply }, environment);
        return { result, text: async () => (await import("../../report/memory.ts")).gcText(result) };
      }),
    );
}
