import * as z from "zod/mini";
import { beliefProblems } from "../../graph/belief-problems.ts";
import type { Finding } from "../../model/finding.ts";
import { groupBy } from "../../model/order.ts";
import { command } from "../../model/wording.ts";
import { highestLinkedTask } from "../../store/workspace/belief-files.ts";
import { tasksIn } from "../../store/workspace/edits.ts";
import { ACTIVE_PLANS } from "../../store/workspace/layout.ts";
import { withNewTasks, withTaskMarks } from "../../store/workspace/plan-tasks.ts";
import { requireSlug } from "../../store/workspace/slugs.ts";
import { loadWorkspace } from "../../store/workspace/workspace.ts";
import { invalidInput, operation } from "../operation.ts";
import { flag, name, names, prose } from "../schemas.ts";
import { editBeliefs, rootOf } from "../session.ts";
import { requireIntents } from "./link.ts";
import { findPlan, type PlanListing, planListing, requirePlan } from "./plan-listing.ts";

export interface PlansResult {
  plans: PlanListing[];
  problems: Finding[];
}

function oneLine(text: string): string {
  return text.replace(/\s*[\n\u2028\u2029]\s*/g, " ");
}

async function plansNamed(root: string, slugs: readonly string[]): Promise<PlanListing[]> {
  const { beliefs } = await loadWorkspace(root);
  return [...new Set(slugs)].map((slug) => planListing(beliefs, requirePlan(beliefs, slug)));
}

export const plan = operation({
  input: z.strictObject({ slug: name, tasks: z._default(z.array(prose), []), title: z.optional(prose), serves: names }),
  readOnly: false,
  run: ({ slug: typed, tasks, title, serves }, environment) =>
    editBeliefs(environment, async ({ root, beliefs }, edits): Promise<PlanListing> => {
      const existing = findPlan(beliefs, typed);
      const slug = existing?.slug ?? requireSlug(typed, "plan:");
      if (!existing && tasks.length === 0)
        throw invalidInput("A new plan needs a task.", `Use: ${command("plan", slug, "--task", "TEXT")}`);
      if (serves.length > 0 && tasks.length === 0)
        throw invalidInput(
          "--serves applies to the tasks given with it.",
          "For an existing task, use: trueup link TASK INTENT",
        );
      const intents = requireIntents(beliefs, serves);
      const file = existing?.file ?? `${ACTIVE_PLANS}/${slug}.md`;
      const document = existing ? edits.open(file) : edits.create(file, `# ${slug}`);
      if (title !== undefined) {
        const heading = `# ${oneLine(title)}`;
        document.body = /^# /m.test(document.body)
          ? document.body.replace(/^# .*/m, () => heading)
          : `\n${heading}\n${document.body}`;
      }
      const lines = tasksIn(document);
      // An agent that repeats a command must not get the task twice.
      const open = new Set(lines.filter(({ done }) => !done).map(({ statement }) => statement));
      const highest = lines.reduce((most, { number }) => Math.max(most, number), highestLinkedTask(document));
      const added = [...new Set(tasks.map(oneLine))]
        .filter((text) => !open.has(text))
        .map((text, index) => ({ number: highest + 1 + index, text, done: false }));
      document.body = withNewTasks(document.body, lines, added);
      for (const { number } of added) for (const to of intents) edits.putLink({ file, number }, { to });
      edits.commit();
      return (await plansNamed(root, [slug]))[0] as PlanListing;
    }),
});

export const markTasks = operation({
  input: z.strictObject({ tasks: z.array(name).check(z.minLength(1)), done: z.boolean() }),
  readOnly: false,
  run: ({ tasks: typed, done }, environment) =>
    editBeliefs(environment, async ({ root, beliefs }, edits): Promise<{ tasks: string[]; plans: PlanListing[] }> => {
      const tasks = typed.map((text) => {
        const task = beliefs.require(text);
        if (task.kind !== "task")
          throw invalidInput(`${task.id} is not a task.`, "List the tasks with: trueup task list");
        return task;
      });
      for (const [file, marked] of groupBy(tasks, (task) => task.file)) {
        const document = edits.open(file);
        const numbers = new Set(marked.map(({ number }) => number));
        document.body = withTaskMarks(
          document.body,
          tasksIn(document).map((line) => (numbers.has(line.number) ? { ...line, done } : line)),
        );
      }
      edits.commit();
      return {
        tasks: tasks.map(({ id }) => id),
        plans: await plansNamed(
          root,
          tasks.map((task) => task.plan),
        ),
      };
    }),
});

export const listTasks = operation({
  input: z.strictObject({ plan: z.optional(name), all: flag }),
  readOnly: true,
  async run({ plan: typed, all }, environment): Promise<PlansResult> {
    const { beliefs } = await loadWorkspace(rootOf(environment));
    const plans = (typed === undefined ? beliefs.plans : [requirePlan(beliefs, typed)]).map((each) =>
      planListing(beliefs, each),
    );
    const files = new Set(plans.map(({ file }) => file));
    return {
      plans: plans.filter((each) => all || typed !== undefined || !each.completed),
      problems: beliefProblems(beliefs).filter((problem) => files.has(problem.location.file)),
    };
  },
});
