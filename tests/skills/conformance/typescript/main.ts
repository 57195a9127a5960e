// The conformance program. Its siblings in the other languages make the same requests and end in the same way.
import fs from "node:fs";
import { type Context, defineSkill } from "trueup/skill";

const YES_OR_NO = [{ value: "yes", label: "Go ahead" }, { value: "no" }];

/** Stands for an edit to the source, which would cost a compiled language a build. Empty unless the suite sets it. */
const EDIT = process.env.CONFORMANCE_EDIT ?? "";

function basic(ctx: Context) {
  if (ctx.askUser("confirm", "Proceed?", YES_OR_NO) !== "yes") ctx.refused("declined");
  const { n } = ctx.agentTask(
    "count",
    "Count the <b>tags</b> & accents (é).",
    { zebra: 1, apple: [true, null, 1.5] },
    { type: "object", required: ["n"], properties: { n: { type: "integer" } } },
  );
  if (n === 0) ctx.blocked("nothing to count");
  const echo = ctx.runCommand("echo", "echo out && echo err >&2", 60);
  ctx.require(echo.exit_code === 0, "echo succeeds", echo);
  ctx.require(n > 0, "n is positive");
  const name = ctx.askUser("name", "Name it?");
  return { n, name, stdout: echo.stdout, stderr: echo.stderr };
}

/** Neither handler may run while the question waits, nor after the refusal. */
function guarded(ctx: Context) {
  try {
    if (ctx.askUser("approve", "Deploy?", YES_OR_NO) !== "yes") ctx.refused("declined");
  } catch {
    fs.appendFileSync(process.env.CONFORMANCE_TRACE ?? "", "caught\n");
  } finally {
    fs.appendFileSync(process.env.CONFORMANCE_TRACE ?? "", "cleanup\n");
  }
  return { stdout: ctx.runCommand("deploy", "echo deployed").stdout };
}

function gated(ctx: Context) {
  const claim = { kind: "reaches", package: "price.ts", binding: "shipping", param: "region" };
  ctx.askUser("ready", "Ready?");
  const check = ctx.check("check", { only: ["graph"] });
  const drift = ctx.drift("drift", { from: "int:rule", paths: ["price.ts"] });
  const claims = ctx.verifyClaims("claims", [claim, { kind: "nonsense" }], { paths: ["price.ts"] });
  const diff = ctx.factDiff("diff", "HEAD");
  ctx.askUser(
    "seen",
    [check.findings.length, drift.checked, claims.verdicts[0]?.verdict, claims.verdicts[1]?.verdict, diff.checked].join(
      " ",
    ),
  );
  ctx.requireClaim("reaches", claim);
  ctx.requireClaim("unused", { ...claim, kind: "unused-param" }, "refuted");
  ctx.requireNoDrift("clean");
  ctx.requireCheck("gate");
}

function noisy(ctx: Context) {
  console.log('{"type":"terminal","terminal":{"status":"completed"}}');
  process.stdout.write("no newline");
  ctx.runCommand("quiet", "true");
  console.log("between steps");
  return { answer: ctx.askUser("confirm", "Proceed?", YES_OR_NO) };
}

function observed(ctx: Context) {
  const now = ctx.now();
  const random = ctx.random();
  ctx.askUser("confirm", "Proceed?", YES_OR_NO);
  // Whole milliseconds since 1970.
  return { now: now.getTime(), random };
}

function retries(ctx: Context) {
  const flaky = ctx.runCommand("flaky", 'echo x >> "$CONFORMANCE_TRACE"; test $(wc -l < "$CONFORMANCE_TRACE") -ge 3', {
    retries: 5,
  });
  const hopeless = ctx.runCommand("hopeless", "exit 7", { retries: 1, repeatable: true });
  return { flaky: flaky.exit_code, hopeless: hopeless.exit_code };
}

function parallel(ctx: Context) {
  const results = ctx.runCommands(
    "all",
    [
      { command: "sleep 0.2; echo a" },
      { command: "echo b; exit 3", timeoutSeconds: 60 },
      { command: "echo c", repeatable: true },
    ],
    { limit: 2 },
  );
  return { stdout: results.map((each) => each.stdout), codes: results.map((each) => each.exit_code) };
}

function limits(ctx: Context) {
  const slow = ctx.runCommand("slow", "sleep 30", 1);
  const loud = ctx.runCommand("loud", "head -c 2000000 /dev/zero | tr '\\0' x");
  const answer = ctx.agentTask("large", "Read it.", { text: "é".repeat(300_000) });
  return { timed_out: slow.timed_out === true, truncated: loud.truncated === true, answer };
}

function edited(ctx: Context) {
  ctx.askUser("first", EDIT === "reworded" ? "First, reworded?" : "First?");
  if (EDIT === "shortened") return { version: -1 };
  const version = EDIT === "versioned" ? ctx.version("extra-step", 2) : 0;
  if (version >= 1) ctx.runCommand("extra", "echo extra");
  ctx.askUser("second", "Second?");
  return { version };
}

function crash(ctx: Context): never {
  ctx.runCommand("before", "true");
  throw new Error("crashed on purpose");
}

const SCENARIOS: Record<string, (ctx: Context) => unknown> = {
  basic,
  guarded,
  gated,
  noisy,
  observed,
  retries,
  parallel,
  limits,
  edited,
  crash,
  empty: () => undefined,
};

defineSkill((ctx: Context) => {
  const { scenario } = ctx.input({
    type: "object",
    required: ["scenario"],
    properties: { scenario: { type: "string" } },
  });
  return (SCENARIOS[scenario] ?? ctx.blocked(`no scenario ${scenario}`))(ctx);
});
