import type { Command } from "commander";
import { LANGUAGES, type Language } from "../../skills/authoring/starter.ts";
import { action, repeated } from "../action.ts";

const report = () => import("../../report/skill-authoring.ts");

export function addSkillAuthoringCommands(skill: Command): void {
  skill
    .command("init")
    .description("scaffold a skill, or wrap a prose SKILL.md in a program; existing files are kept")
    .argument("<dir>", "the skill's folder")
    .option("--language <language>", `${LANGUAGES.join(", ")}; by default, typescript`)
    .option("--description <text>", "what it does and when to use it, for a new SKILL.md")
    .action(
      action<{ language?: Language; description?: string }>(async ({ args: [dir = ""], options, environment }) => {
        const { initSkill } = await import("../../app/skills/authoring/init.ts");
        const result = await initSkill.run(
          { dir, language: options.language, description: options.description },
          environment,
        );
        return { result, text: async () => (await report()).skillInitText(result) };
      }),
    );

  skill
    .command("test")
    .description("play a skill's scenarios; exit 1 if one does not end as expected")
    .argument("<dir>", "the skill's folder")
    .option("--scenario <name>", "only this one (repeatable)", repeated)
    .option("--stubbed-only", "fail on any command that has no stub, whatever the scenario allows")
    .option("--keep-run", "keep the logs among the skill's runs, to inspect them")
    .action(
      action<{ scenario?: string[]; stubbedOnly?: boolean; keepRun?: boolean }>(
        async ({ args: [dir = ""], options: { scenario, stubbedOnly, keepRun }, environment }) => {
          const { testSkill } = await import("../../app/skills/authoring/test.ts");
          const result = await testSkill.run({ dir, scenarios: scenario, stubbedOnly, keepRun }, environment);
          return { result, ok: result.ok, text: async () => (await report()).skillTestText(result) };
        },
      ),
    );

  skill
    .command("register")
    .description("write the thin SKILL.md for Claude Code, Codex and Cursor; exit 1 if another file is in the way")
    .argument("<dir>", "the skill's folder")
    .option("--host <name>", "only this one (repeatable): claude, codex, cursor, or auto for those detected", repeated)
    .option("--agent <name>", "the same as --host", repeated)
    .option("--root <dir>", "the project's folder; by default, the top of the repository")
    .option("--dry-run", "only list what would change")
    .action(
      action<{ host?: string[]; agent?: string[]; root?: string; dryRun?: boolean }>(
        async ({ args: [dir = ""], options: { host = [], agent = [], root, dryRun }, environment }) => {
          const hosts = [...host, ...agent].flatMap((names) => names.split(",")).map((name) => name.trim());
          const { registerSkill } = await import("../../app/skills/authoring/register.ts");
          const result = await registerSkill.run({ dir, hosts, root, dryRun }, environment);
          return { result, ok: result.ok, text: async () => (await report()).skillRegisterText(result) };
        },
      ),
    );
}
