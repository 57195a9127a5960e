import { SDK_COPY, type Starter } from "../starter.ts";

const MODULE = "trueup.dev/skill";
const DECLARATION = `require ${MODULE} v0.0.0\n\nreplace ${MODULE} => ./${SDK_COPY}\n`;

export const go: Starter = {
  run: ["go", "run", "."],
  program: "main.go",
  sdk: {
    files: /^(?:go\.mod|README\.md|.*(?<!_test)\.go)$/,
    declaredIn: "go.mod",
    name: MODULE,
    declaration: DECLARATION,
  },
  support: (name) => ({
    "go.mod": `module skill-${name}\n\ngo 1.21\n\n${DECLARATION}`,
    "go.work": "// Keeps the skill out of any Go workspace around it.\ngo 1.21\n\nuse .\n",
  }),
  source: (
    instruction,
  ) => `// This runs again from the top whenever a run resumes, so reach the outside world only through ctx.
package main

import "${MODULE}"

const task = ${instruction}

type work struct {
	Summary string \`json:"summary"\`
}

func main() {
	skill.Main(program)
}

func program(ctx *skill.Context) (skill.Outcome, error) {
	// Commands run in this folder. trueup runs them, so their results cannot be made up.
	check := ctx.RunCommand("check", "echo ready", 60)
	ctx.Require(check.OK(), "the check passes", check)

	schema := skill.Schema(\`{"type": "object", "required": ["summary"], "properties": {"summary": {"type": "string", "minLength": 1}}}\`)
	done := skill.Task[work](ctx, "work", task, map[string]string{"check": check.Stdout}, schema)

	if ctx.AskUser("approve", "Accept this? "+done.Summary, skill.Option{Value: "yes"}, skill.Option{Value: "no"}) != "yes" {
		return skill.Outcome{}, ctx.Refused("declined")
	}
	return ctx.Complete(done)
}
`,
};
