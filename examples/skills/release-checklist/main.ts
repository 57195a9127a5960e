// A deploy gated by a person: what is deployed is the commit that was tested and that they approved.
import { type Context, defineSkill } from "trueup/skill";

const PLAN = {
  type: "object",
  required: ["project", "version", "test", "deploy", "verify"],
  additionalProperties: false,
  properties: {
    project: { type: "string", minLength: 1, description: "The absolute path of the git repository" },
    version: { type: "string", minLength: 1 },
    test: { type: "string", minLength: 1, description: "The command that runs the tests" },
    deploy: { type: "string", minLength: 1, description: "The command that deploys" },
    verify: { type: "string", minLength: 1, description: "A command that succeeds only if the release is live" },
  },
} as const;

const NOTES = {
  type: "object",
  required: ["notes", "risk"],
  additionalProperties: false,
  properties: { notes: { type: "string", minLength: 10 }, risk: { enum: ["low", "medium", "high"] } },
} as const;

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

defineSkill((ctx: Context) => {
  const plan =
    ctx.input({ ...PLAN, type: ["object", "null"] }) ??
    ctx.agentTask("plan", "Find how this project is tested, deployed and verified. Run none of it.", null, PLAN);
  const inProject = (command: string): string => `cd ${quoted(plan.project)} || exit\n${command}`;
  const read = (id: string, command: string): string => {
    const result = ctx.runCommand(id, inProject(command), { repeatable: true });
    ctx.require(result.exit_code === 0, `git can read ${plan.project}`, result);
    return result.stdout.trim();
  };

  const uncommitted = read("status", "git status --porcelain");
  ctx.require(uncommitted === "", "everything is committed", uncommitted);
  const commit = read("commit", "git rev-parse HEAD");
  const tests = ctx.runCommand("tests", inProject(plan.test), { repeatable: true });
  ctx.require(tests.exit_code === 0, "the tests pass", tests);

  const commits = read(
    "changes",
    'tag=$(git describe --tags --abbrev=0 2>/dev/null); git log -50 --format=%s ${tag:+"$tag..HEAD"}',
  );
  const { notes, risk } = ctx.agentTask(
    "notes",
    `Draft the notes of ${plan.version}, and rate its risk.`,
    { commits },
    NOTES,
  );

  const question = `Deploy ${plan.version} (${commit.slice(0, 12)}, ${risk} risk) with \`${plan.deploy}\`?\n\n${notes}`;
  const answer = ctx.askUser("approve", question, [
    { value: "yes", label: "Deploy it" },
    { value: "no", label: "Do not deploy" },
  ]);
  if (answer !== "yes") ctx.refused("the deploy was declined");

  // The answer may come days later, and it was given for that commit only.
  const now = read("unchanged", "git rev-parse HEAD && git status --porcelain");
  ctx.require(now === commit, "the project has not changed since it was tested", now);

  // Not repeatable: after a crash, a person decides whether it runs again.
  const deploy = ctx.runCommand("deploy", inProject(plan.deploy), 1800);
  ctx.require(deploy.exit_code === 0, "the deploy succeeds", deploy);
  const verify = ctx.runCommand("verify", inProject(plan.verify), { retries: 2, repeatable: true });
  ctx.require(verify.exit_code === 0, "the release is live", verify);
  return { version: plan.version, commit, notes };
});
