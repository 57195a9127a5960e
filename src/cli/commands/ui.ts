import { type Command, InvalidArgumentError } from "commander";
import { action } from "../action.ts";

function portNumber(typed: string): number {
  if (/^\d+$/.test(typed) && Number(typed) <= 65_535) return Number(typed);
  throw new InvalidArgumentError("It must be a whole number up to 65535.");
}

export function addUiCommand(program: Command): void {
  program
    .command("ui")
    .description("serve a local page with the findings, the graph, facts and runs")
    .option("--port <number>", "by default, a free one", portNumber)
    .option("--report <file>", "open on a saved `check --json` report")
    .action(
      action<{ port?: number; report?: string }>(async ({ options: { port = 0, report }, environment }) => {
        const { serveUi } = await import("../../app/ui/server.ts");
        const { close, ...result } = await serveUi({ port, report }, environment);
        for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, close);
        return { result, text: () => `Open ${result.url}\nOnly this machine can reach it. Ctrl-C stops it.` };
      }),
    );
}
