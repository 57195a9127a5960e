import type { Starter } from "../starter.ts";

export const python: Starter = {
  run: ["python", "main.py"],
  program: "main.py",
  support: () => ({}),
  source: (
    instruction,
  ) => `"""This runs again from the top whenever a run resumes, so reach the outside world only through ctx."""

from trueup_skill import Context, define_skill

TASK = ${instruction}


def program(ctx: Context) -> object:
    # Commands run in this folder. trueup runs them, so their results cannot be made up.
    check = ctx.run_command("check", "echo ready", 60)
    ctx.require(check.exit_code == 0, "the check passes", check)

    schema = {"type": "object", "required": ["summary"], "properties": {"summary": {"type": "string", "minLength": 1}}}
    summary = ctx.agent_task("work", TASK, {"check": check.stdout}, schema)["summary"]

    if ctx.ask_user("approve", f"Accept this? {summary}", ["yes", "no"]) != "yes":
        ctx.refused("declined")
    return {"summary": summary}


define_skill(program)
`,
};
