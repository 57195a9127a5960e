import type { Command } from "commander";
import type { CiService } from "../../hosts/ci/workflows.ts";
import { counted } from "../../model/wording.ts";
import { action } from "../action.ts";

const report = (): Promise<typeof import("../../report/code.ts")> => import("../../report/code.ts");
const summary = (): Promise<typeof import("../../report/status.ts")> => import("../../report/status.ts");

export function addCodeCommands(program: Command): void {
  program.commandsGroup("The index:");

  program
    .command("init")
    .description("create the .trueup workspace here")
    .option("--ci <service>", "also write the workflow for github or gitlab")
    .action(
      action<{ ci?: CiService }>(async ({ options: { ci }, environment }) => {
        const result = await (await import("../../app/init.ts")).init.run({ ci }, environment);
        return { result, text: async () => (await import("../../report/init.ts")).initText(result) };
      }),
    );

  program
    .command("build")
    .description("update the index, and save followed renames in the links and claims")
    .action(
      action(async ({ environment }) => {
        const result = await (await import("../../app/code/build.ts")).build.run({}, environment);
        return { result, text: async () => (await summary()).buildText(result) };
      }),
    );

  program
    .command("status")
    .description("count the symbols, beliefs and link states")
    .option("--skipped", "list the files that were skipped or have syntax errors")
    .action(
      action<{ skipped?: boolean }>(async ({ options, environment }) => {
        const result = await (await import("../../app/code/status.ts")).status.run({}, environment);
        return { result, text: async () => (await summary())[options.skipped ? "skippedText" : "statusText"](result) };
      }),
    );

  program
    .command("symbols")
    .description("list symbols, with their locators")
    .argument("[path...]", "files or folders; by default, all")
    .action(
      action(async ({ args, environment }) => {
        const result = await (await import("../../app/code/symbols.ts")).symbols.run({ paths: args }, environment);
        return { result, text: async () => (await report()).symbolsText(result) };
      }),
    );

  program
    .command("show")
    .description("describe a symbol, file, intent, plan, task or decision")
    .argument("<locator>")
    .option("--source", "include a symbol's code")
    .action(
      action<{ source?: boolean }>(async ({ args: [locator = ""], options: { source }, environment }) => {
        const result = await (await import("../../app/code/show.ts")).show.run({ locator, source }, environment);
        return { result, text: async () => (await report()).showText(result) };
      }),
    );

  program
    .command("impact")
    .description("list the code and the beliefs that a change could affect")
    .argument("<locator>")
    .option("--depth <n>", "how many calls away to look (default: 3)", Number)
    .action(
      action<{ depth?: number }>(async ({ args: [locator = ""], options: { depth }, environment }) => {
        const result = await (await import("../../app/code/impact.ts")).impact.run({ locator, depth }, environment);
        return { result, text: async () => (await report()).impactText(result) };
      }),
    );

  program
    .command("export")
    .description("write the whole graph as JSON")
    .option("-o, --output <file>", "where to write it (default: .trueup/graph.json)")
    .action(
      action<{ output?: string }>(async ({ options: { output }, environment }) => {
        const result = await (await import("../../app/code/export.ts")).exportGraph.run({ output }, environment);
        return {
          result,
          text: () => `Wrote ${result.file}: ${counted(result.nodes, "node")}, ${counted(result.edges, "edge")}.`,
        };
      }),
    );
}
