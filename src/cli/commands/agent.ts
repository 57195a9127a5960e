import type { Command } from "commander";
import { addJudgeCommands } from "./agent/judge.ts";
import { addRecordCommands } from "./agent/record.ts";
import { addRedriveCommands } from "./agent/redrive.ts";

export function addAgentCommands(program: Command): void {
  program.commandsGroup("Agent behaviour:");
  const agent = program
    .command("agent")
    .description("record an agent, re-drive it, and gate on changes in its behaviour");
  for (const add of [addRecordCommands, addRedriveCommands, addJudgeCommands]) add(agent);
}
