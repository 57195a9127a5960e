import { resolve } from "node:path";
import type { Command } from "commander";

/** Less than the two seconds that clients wait before they send a signal. */
const MCP_GRACE_MS = 1000;

export function addAgentDoorCommands(program: Command): void {
  program.commandsGroup("Started by coding agents:");

  program
    .command("mcp")
    .description("serve the MCP tools over standard input and output")
    .action(async () => {
      (await import("../../mcp/server.ts")).serve(resolve(program.opts<{ C?: string }>().C ?? "."));
      // No call is answered once the input has ended. One that is still at work is stopped, with what it started.
      for (const event of ["end", "close"])
        process.stdin.once(event, () => setTimeout(() => process.exit(), MCP_GRACE_MS).unref());
    });

  // These two are run by quick.ts, and are listed here for their help.
  program
    .command("hook")
    .description("answer a host's hook, whose JSON is on standard input; always exits 0")
    .argument("<host>", "claude, codex, cursor, gemini, antigravity, windsurf, devin, vscode or git")
    .argument("<event>", "the host's own name for it, such as PostToolUse");

  program
    .command("statusline")
    .description("print one line: symbols, intents, open tasks, drift, freshness and context used")
    .option("--update-check", "ask npm for a newer release, at most once a day");
}
