// The model writes the new skill. Whether it works is decided by running its scenarios, not by what the model says.
import { type CommandResult, type Context, defineSkill } from "trueup/skill";
import { shell, TRUEUP } from "./shell.ts";

const ATTEMPTS = 3;
const LANGUAGES = ["typescript", "python", "go", "rust"];
/** Commands run in this folder, so a relative path would not mean what the person meant. */
const ABSOLUTE = "^([A-Za-z]:)?[/\\\\]";

const PLACES = {
  type: "object",
  required: ["source", "destination"],
  additionalProperties: false,
  properties: {
    source: { type: "string", pattern: ABSOLUTE, description: "The absolute path of the prose SKILL.md" },
    destination: {
      type: "string",
      pattern: ABSOLUTE,
      description: "The absolute path of a new folder, such as skills/NAME",
    },
  },
} as const;

const FLOW = {
  type: "object",
  required: ["description", "steps"],
  properties: {
    description: { type: "string", minLength: 10, maxLength: 1024, description: "What it does, and when to use it" },
    steps: {
      type: "array",
      minItems: 1,
      items: {
        type: "object",
        required: ["id", "kind", "purpose"],
        properties: {
          id: { type: "string", pattern: "^[a-z][a-z0-9-]*$" },
          kind: { enum: ["run_command", "agent_task", "ask_user"] },
          purpose: { type: "string", minLength: 1 },
        },
      },
    },
  },
} as const;

const REPORT = { type: "object", required: ["summary"], properties: { summary: { type: "string" } } } as const;

const EXTRACT = `List the steps of this skill in order. What a shell command can do or check is a run_command, what needs
judgement is an agent_task, and each approval or choice of the person is an ask_user. Do not carry them out.`;

const WRITE = `The destination holds a starter skill. Rewrite its program to follow the flow, with the same ids and kinds, and
carry the prose's guidance into the instructions. Replace the files in fixtures/scenarios/, so that together they reach
every step, one completes and, if the flow asks the person, one does not. Stub every command: none is run.`;

interface Step {
  id: string;
  kind: string;
}

/** What `trueup skill test --json` prints. */
interface TestRun {
  scenarios?: { name: string; status: string | null; problems: string[]; steps: Step[] }[];
  error?: { message: string };
}

function parsed(test: CommandResult): TestRun {
  try {
    return JSON.parse(test.stdout);
  } catch {
    return { error: { message: `The test did not run: ${test.stderr.slice(-500)}` } };
  }
}

/** The starter passes its own scenarios too, so a pass counts only if it covers the flow. */
function faultsOf(test: CommandResult, flow: readonly Step[]): string[] {
  const { scenarios = [], error } = parsed(test);
  if (error) return [error.message];
  if (test.exit_code !== 0)
    return [
      "Its scenarios fail.",
      ...scenarios.flatMap(({ name, problems }) => problems.map((problem) => `${name}: ${problem}`)),
    ];
  const reached = scenarios.flatMap(({ steps }) => steps);
  const faults = flow
    .filter(({ id, kind }) => !reached.some((step) => step.kind === kind && step.id.split(/[#[]/)[0] === id))
    .map(({ id, kind }) => `No scenario reaches the ${kind} step ${id}.`);
  if (!scenarios.some(({ status }) => status === "completed")) faults.push("No scenario completes.");
  if (flow.some(({ kind }) => kind === "ask_user") && scenarios.every(({ status }) => status === "completed"))
    faults.push("No scenario shows the skill stopping.");
  return faults;
}

defineSkill((ctx: Context) => {
  const { source, destination } =
    ctx.input({ ...PLACES, type: ["object", "null"] }) ??
    ctx.agentTask("places", "Say which skill is to be converted, and where the new one goes.", null, PLACES);

  const prose = ctx.runCommand("read", shell("cat", "--", source), { repeatable: true });
  ctx.require(prose.exit_code === 0 && prose.stdout.trim() !== "", `${source} can be read, and is not empty`, prose);
  const vacant = ctx.runCommand("vacant", shell("test", "!", "-e", destination), { repeatable: true });
  ctx.require(vacant.exit_code === 0, `${destination} does not exist yet`, vacant);

  const flow = ctx.agentTask("flow", EXTRACT, { prose: prose.stdout }, FLOW);
  const language = ctx.askUser(
    "language",
    "Which language should the program be in?",
    LANGUAGES.map((value) => ({ value })),
  );

  const init = shell("skill", "init", "--language", language, "--description", flow.description, "--", destination);
  const scaffold = ctx.runCommand("scaffold", `${TRUEUP} ${init}`, { repeatable: true });
  ctx.require(scaffold.exit_code === 0, "the starter skill is written", scaffold);
  ctx.agentTask("write", WRITE, { destination, language, flow, prose: prose.stdout }, REPORT);

  for (let attempt = 1; ; attempt++) {
    // Stubbed only, so that converting a deploy skill deploys nothing.
    const command = `${TRUEUP} ${shell("skill", "test", "--stubbed-only", "--json", "--", destination)}`;
    const test = ctx.runCommand("test", command, { repeatable: true });
    const faults = faultsOf(test, flow.steps);
    if (faults.length === 0) {
      ctx.require(test.exit_code === 0, "the new skill passes its own scenarios", test);
      return { destination, language, scenarios: parsed(test).scenarios?.map(({ name }) => name) };
    }
    if (attempt === ATTEMPTS) ctx.blocked(`the new skill still fails after ${ATTEMPTS} attempts. ${faults.join(" ")}`);
    ctx.agentTask(
      "fix",
      "Correct the program or its scenarios. Keep every step of the flow.",
      { destination, faults },
      REPORT,
    );
  }
});
