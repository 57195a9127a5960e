import { type Command, Option } from "commander";
import { INTENT_STATUSES, INTENT_TYPES, type Intent } from "../../graph/beliefs.ts";
import { action, repeated } from "../action.ts";

const report = (): Promise<typeof import("../../report/beliefs.ts")> => import("../../report/beliefs.ts");

interface IntentOptions extends Partial<Pick<Intent, "statement" | "type" | "status">> {
  supersedes?: string[];
}

export function addBeliefCommands(program: Command): void {
  program.commandsGroup("Intents and plans:");

  program
    .command("intent")
    .description("write down what must stay true, or reword it")
    .argument("<slug>")
    .option("-s, --statement <text>", "what it states")
    .addOption(new Option("--type <type>", "by default, requirement").choices(INTENT_TYPES))
    .addOption(new Option("--status <status>", "an archived intent gates nothing").choices(INTENT_STATUSES))
    .option("--supersedes <intent>", "an intent that this one replaces (repeatable)", repeated)
    .action(
      action<IntentOptions>(
        async ({ args: [slug = ""], options: { statement, type, status, supersedes }, environment }) => {
          const { intent } = await import("../../app/beliefs/intent.ts");
          const result = await intent.run({ slug, statement, type, status, supersedes }, environment);
          return { result, text: async () => (await report()).intentText(result) };
        },
      ),
    );

  program
    .command("plan")
    .description("write a plan, or add tasks to one")
    .argument("<slug>")
    .option("--task <text...>", "a task (repeatable)")
    .option("-t, --title <text>", "the plan's title")
    .option("--serves <intent>", "an intent that these tasks serve (repeatable)", repeated)
    .action(
      action<{ task?: string[]; title?: string; serves?: string[] }>(
        async ({ args: [slug = ""], options: { task, title, serves }, environment }) => {
          const result = await (await import("../../app/beliefs/plan.ts")).plan.run(
            { slug, tasks: task, title, serves },
            environment,
          );
          return { result, text: async () => (await report()).planText(result) };
        },
      ),
    );

  program
    .command("list")
    .description("list the intents, open tasks and decisions, with their proposed links")
    .option("--all", "include done tasks, and what is superseded or archived")
    .action(
      action<{ all?: boolean }>(async ({ options: { all }, environment }) => {
        const result = await (await import("../../app/beliefs/list.ts")).listBeliefs.run({ all }, environment);
        return { result, text: async () => (await report()).listText(result) };
      }),
    );

  const task = program.command("task").description("tick, reopen or list tasks");
  for (const [verb, done] of [
    ["done", true],
    ["reopen", false],
  ] as const) {
    task
      .command(verb)
      .description(done ? "tick tasks; a plan with none left moves to completed/" : "untick tasks")
      .argument("<task...>", "such as task:auth/1")
      .action(
        action(async ({ args, environment }) => {
          const result = await (await import("../../app/beliefs/plan.ts")).markTasks.run(
            { tasks: args, done },
            environment,
          );
          return { result, text: async () => (await report()).plansText(result) };
        }),
      );
  }
  task
    .command("list")
    .description("list the tasks of the active plans")
    .argument("[plan]")
    .option("--all", "include completed plans")
    .action(
      action<{ all?: boolean }>(async ({ args: [plan], options: { all }, environment }) => {
        const result = await (await import("../../app/beliefs/plan.ts")).listTasks.run({ plan, all }, environment);
        return { result, text: async () => (await report()).plansText(result) };
      }),
    );
}
