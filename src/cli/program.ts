import { Command, CommanderError } from "commander";
import { TrueupError } from "../model/errors.ts";
import { VERSION } from "../system/build-id.ts";
import { addAgentCommands } from "./commands/agent.ts";
import { addAgentDoorCommands } from "./commands/agent-doors.ts";
import { addBeliefCommands } from "./commands/beliefs.ts";
import { addCheckCommands } from "./commands/check.ts";
import { addCodeCommands } from "./commands/code.ts";
import { addContextCommands } from "./commands/context.ts";
import { addFactsCommands } from "./commands/facts.ts";
import { addGateCommands } from "./commands/gate.ts";
import { addHostCommands } from "./commands/host.ts";
import { addImportCommands } from "./commands/import.ts";
import { addMemoryCommands } from "./commands/memory.ts";
import { addSkillCommands } from "./commands/skill.ts";
import { addUiCommand } from "./commands/ui.ts";
import { EXIT, printError, tolerateClosedOutput } from "./terminal.ts";

export function createProgram(): Command {
  const program = new Command("trueup")
    .description("Binds what you believe about a codebase to evidence, and says when a belief stops being true.")
    .version(VERSION)
    .option("--json", "print one JSON value")
    .option("-C <dir>", "run as if started in this folder")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText("after", "\nExit codes: 0 it holds; 1 a check failed or was refused; 2 it could not run.");
  for (const add of [
    addCheckCommands,
    addGateCommands,
    addUiCommand,
    addBeliefCommands,
    addContextCommands,
    addMemoryCommands,
    addCodeCommands,
    addFactsCommands,
    addSkillCommands,
    addAgentCommands,
    addHostCommands,
    addImportCommands,
    addAgentDoorCommands,
  ])
    add(program);
  return program;
}

function usageError(error: CommanderError, args: readonly string[], program: Command): TrueupError {
  const [problem = "", suggestion] = error.message.replace(/^error: /, "").split("\n");
  const name = args.find((arg) => program.commands.some((command) => command.name() === arg));
  // Text that was given without its flag.
  const flags =
    error.code === "commander.excessArguments"
      ? program.commands.find((command) => command.name() === name)?.options
      : undefined;
  const valued = flags?.filter((option) => option.required).map((option) => option.flags) ?? [];
  const advice =
    suggestion?.slice(1, -1) ??
    (valued.length > 0 ? `Each value needs its own flag: ${valued.join("; ")}.` : undefined);
  return new TrueupError({
    code: "usage",
    message:
      error.code === "commander.help"
        ? "A command is missing."
        : `${problem.charAt(0).toUpperCase()}${problem.slice(1).replace(/\.?$/, ".")}`,
    hint: `${advice ? `${advice} ` : ""}See: trueup ${name ? `${name} ` : ""}--help`,
  });
}

export async function runProgram(args: readonly string[]): Promise<void> {
  tolerateClosedOutput();
  const program = createProgram();
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === EXIT.holds) return;
    const asJson = args.includes("--json") || /--format[ =]json\b/.test(args.join(" "));
    printError(error instanceof CommanderError ? usageError(error, args, program) : error, asJson);
  }
}
