import type { Command } from "commander";
import { HOSTS } from "../../hosts/registry.ts";
import { action, repeated } from "../action.ts";

interface WiringOptions {
  host?: string[];
  dryRun?: boolean;
}

function wiringInput({ host = [], dryRun }: WiringOptions): { hosts: string[]; dryRun?: boolean } {
  return { hosts: host.flatMap((names) => names.split(",")).map((name) => name.trim()), dryRun };
}

export function addHostCommands(program: Command): void {
  program.commandsGroup("Coding agents:");

  program
    .command("install")
    .description("wire MCP, hooks and a short guide into each coding agent that is detected")
    .option("--host <name>", `only this one (repeatable): ${HOSTS.map(({ name }) => name).join(", ")}`, repeated)
    .option("--dry-run", "only list what would change")
    .action(
      action<WiringOptions>(async ({ options, environment }) => {
        const result = await (await import("../../app/install/install.ts")).install.run(
          wiringInput(options),
          environment,
        );
        return { result, text: async () => (await import("../../report/hosts.ts")).installText(result) };
      }),
    );

  program
    .command("uninstall")
    .description("undo install; your beliefs stay")
    .option("--host <name>", "only this one (repeatable)", repeated)
    .option("--dry-run", "only list what would change")
    .action(
      action<WiringOptions>(async ({ options, environment }) => {
        const result = await (await import("../../app/install/uninstall.ts")).uninstall.run(
          wiringInput(options),
          environment,
        );
        return { result, text: async () => (await import("../../report/hosts.ts")).uninstallText(result) };
      }),
    );

  program
    .command("doctor")
    .description("check the workspace, the index and each host's wiring, and show hook failures; exit 1 on a problem")
    .option("--clear", "forget the hook failures")
    .action(
      action<{ clear?: boolean }>(async ({ options: { clear }, environment }) => {
        const result = await (await import("../../app/install/doctor.ts")).doctor.run({ clear }, environment);
        return { result, ok: result.ok, text: async () => (await import("../../report/hosts.ts")).doctorText(result) };
      }),
    );
}
