import type { Command } from "commander";
import { action } from "../action.ts";

const IMPORTERS = [
  {
    name: "yigraf",
    description: "bring over a yigraf workspace: intents, plans, memory and links",
    load: async () => (await import("../../app/import/yigraf.ts")).importYigraf,
  },
  {
    name: "docs",
    description: "turn ADRs, AGENTS.md and CLAUDE.md rules, and OpenSpec, spec-kit and Kiro specs into beliefs",
    load: async () => (await import("../../app/import/docs.ts")).importDocs,
  },
];

export function addImportCommands(program: Command): void {
  program.commandsGroup("Adopting:");
  const parent = program.command("import").description("bring in what the repository has already written down");
  for (const { name, description, load } of IMPORTERS) {
    parent
      .command(name)
      .description(description)
      .option("--dry-run", "say what would be imported, and write nothing")
      .action(
        action<{ dryRun?: boolean }>(async ({ options: { dryRun }, environment }) => {
          const result = await (await load()).run({ dryRun }, environment);
          return { result, text: async () => (await import("../../report/import.ts")).importText(result) };
        }),
      );
  }
  parent
    .command("vernier")
    .description("bring over Vernier's records and vernier.toml, and run none of their commands")
    .argument("[folder]", "the corpus, if not the one that vernier.toml names")
    .option("--dry-run", "say what would be imported, and write nothing")
    .action(
      action<{ dryRun?: boolean }>(async ({ args: [corpus], options: { dryRun }, environment }) => {
        const result = await (await import("../../app/import/vernier.ts")).importVernier.run(
          { corpus, dryRun },
          environment,
        );
        return { result, text: async () => (await import("../../report/import.ts")).vernierImportText(result) };
      }),
    );
}
