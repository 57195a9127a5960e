import { Command, CommanderError } from "commander";
import { VERSION } from "../system/build-id.ts";
import { addAgentCommands } from "./commands/agent.ts";
import { addAgentDoorCommands } from "./commands/agent-doors.ts";
import { addBeliefCommands } from "./commands/beliefs.ts";
import { addCheckCommands } from "./commands/check.ts";
import { addCodeCommands } from "./commands/code.ts";
import { addCompletionCommand } from "./commands/completion.ts";
import { addContextCommands } from "./commands/context.ts";
import { addFactsCommands } from "./commands/facts.ts";
import { addGateCommands } from "./commands/gate.ts";
import { addHostCommands } from "./commands/host.ts";
import { addImportCommands } from "./commands/import.ts";
import { addMemoryCommands } from "./commands/memory.ts";
import { addSchemaCommand } from "./commands/schema.ts";
import { addSkillCommands } from "./commands/skill.ts";
import { addUiCommand } from "./commands/ui.ts";
import { addHelp } from "./help.ts";
import { EXIT, printError, tolerateClosedOutput } from "./terminal.ts";
import { inTermsOfFlags, refuseUnknownCommand, usageError } from "./usage-error.ts";

export function createProgram(): Command {
  const program = new Command("trueup")
    .description("Binds what you believe about a codebase to evidence, and says when a belief stops being true.")
    .version(VERSION)
    .option("--json", "print one JSON value")
    .option("-C <dir>", "run as if started in this folder")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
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
    addSchemaCommand,
    addCompletionCommand,
    addHelp,
  ])
    add(program);
  return program;
}

export async function runProgram(args: readonly string[]): Promise<void> {
  tolerateClosedOutput();
  const program = createProgram();
  try {
    refuseUnknownCommand(program, args);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === EXIT.holds) return;
    const asJson = args.includes("--json") || /--format[ =]json\b/.test(args.join(" "));
    printError(
      error instanceof CommanderError ? usageError(error, args, program) : inTermsOfFlags(error, args, program),
      asJson,
    );
  }
}
