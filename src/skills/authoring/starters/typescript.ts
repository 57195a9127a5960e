import type { Starter } from "../starter.ts";

export const typescript: Starter = {
  run: ["node", "main.ts"],
  program: "main.ts",
  support: () => ({}),
  source: (
    instruction,
  ) => `// This runs again from the top whenever a run resumes, so reach the outside world only through ctx.
import { type Context, defineSkill } from "trueup/skill";

const TASK = ${instruction};

defineSkill((ctx: Context) => {
  // Commands run in this folder. trueup runs them, so their results cannot be made up.
  const check = ctx.runCommand("check", "echo ready", 60);
  ctx.require(check.exit_code === 0, "the check passes", check);

  const { summary } = ctx.agentTask(
    "work",
    TASK,
    { check: check.stdout },
    { type: "object", required: ["summary"], properties: { summary: { type: "string", minLength: 1 } } },
  );

  const answer = ctx.askUser("approve", \`Accept this? \${summary}\`, [{ value: "yes" }, { value: "no" }]);
  if (answer !== "yes") ctx.refused("declined");
  return { summary };
});
`,
};
