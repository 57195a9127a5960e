import type { Command } from "commander";
import { addRunCommands } from "./facts/run.ts";
import { addStaticCommands } from "./facts/static.ts";

export function addFactsCommands(program: Command): void {
  program.commandsGroup("Facts about a program:");
  const facts = program.command("facts").description("facts about a program, and verdicts on claims about it");
  addStaticCommands(facts);
  addRunCommands(facts);
}
