import fc from "fast-check";
import { expect, test } from "vitest";
import { sitesOf } from "./support.ts";

const { test: condition, statement } = fc.letrec<{ test: string; statement: string }>((tie) => {
  const [cond, step] = [tie("test"), tie("statement")];
  const steps = fc.array(step, { minLength: 1, maxLength: 2 }).map((all) => all.join(" "));
  const filled = (template: string, ...parts: fc.Arbitrary<string>[]) =>
    fc.tuple(...parts).map((values) => template.replace(/\$(\d)/g, (_, index) => values[index] as string));
  return {
    test: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        "a",
        "b",
        "flag",
        "box.on",
        "allowed()",
        "allowed()",
        "allowed()",
        "(flag = allowed())",
        "round === 2",
      ),
      filled("!$0", cond),
      filled("($0 && $1)", cond, cond),
      filled("($0 || $1)", cond, cond),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        "total += 1;",
        "add();",
        "insist();",
        "insist(); add();",
        "return;",
        "throw 1;",
        "whenAllowed(add);",
      ),
      filled("if ($0) { $1 }", cond, steps),
      filled("if (!allowed()) return; $0", steps),
      filled("if ($0) { $1 } else { $2 }", cond, steps, steps),
      filled("flag = $0;", cond),
      filled("box.on = $0;", cond),
      filled("try { $0 } catch { $1 }", steps, steps),
      filled("try { $0 } finally { $1 }", steps, steps),
      filled("for (const _ of xs) { $0 if ($1) break; round++; }", steps, cond),
      filled("whenAllowed(() => { $0 });", steps),
    ),
  };
});

const HELPERS = `
function add() { total += 1; }
function insist() { if (!allowed()) throw 1; }
function whenAllowed(act) { if (allowed()) act(); }
`;

/** Whether some run writes while the guard's last answer is not a yes. It tries every input, and answers with the fewest refusals first. */
function canMisbehave(body: string): boolean {
  const run = new Function(
    "allowed",
    "write",
    "a",
    "b",
    "xs",
    `${HELPERS} ${body}`.replaceAll("total += 1", "write()"),
  );
  for (const [a, b, length] of [0, 1].flatMap((a) => [0, 1].flatMap((b) => [0, 1, 2, 3, 4].map((n) => [a, b, n])))) {
    const series: boolean[][] = [[]];
    for (let index = 0; index < Math.min(series.length, 3000); index++) {
      const answers = series[index] as boolean[];
      let asked = 0;
      let hasMisbehaved = false;
      const allowed = () => {
        if (asked === answers.length) series.push([...answers, false]);
        answers[asked] ??= true;
        return answers[asked++];
      };
      const write = () => {
        hasMisbehaved ||= answers[asked - 1] !== true;
      };
      try {
        run(allowed, write, a, b, Array.from({ length }));
      } catch (thrown) {
        if (thrown !== 1) throw thrown;
      }
      if (hasMisbehaved) return true;
    }
  }
  return false;
}

test("no run contradicts a verdict on a generated mutation", () => {
  const numRuns = Number(process.env.FUZZ_RUNS ?? 100);
  const bodies = fc
    .sample(fc.tuple(statement, condition, statement), { seed: 7, numRuns })
    .map(
      ([first, when, second]) =>
        `let flag = false, round = 0; const box = { on: false }; ${first} if (${when}) { ${second} }`,
    );
  const sites = sitesOf({
    "all.ts": `let total = 0;
      function allowed() { return Math.random() < 0.5; } ${HELPERS}
      ${bodies.map((body, index) => `export function m${index}(a: boolean, b: boolean, xs: number[]) { ${body} }`).join("\n")}`,
    "flows.yaml": "flows: { name: f, package: all.ts, mutations: m*, guard: allowed }",
  });
  const tally = { safe: 0, unsafe: 0, unknown: 0 };
  for (const [index, body] of bodies.entries()) {
    const own = sites.filter(({ kind, subject }) => kind === "flow-divergence" && subject.binding === `m${index}`);
    const isUnsafe = own.some(({ summary, standing }) => standing === "holds" && /before asking|refused/.test(summary));
    const verdict = own[0]?.standing === "unknown" ? "unknown" : isUnsafe ? "unsafe" : "safe";
    tally[verdict]++;
    if (verdict !== "unknown") expect(canMisbehave(body), body).toBe(isUnsafe);
  }
  expect(Math.min(tally.safe, tally.unsafe)).toBeGreaterThan(numRuns / 5);
  expect(tally.unknown).toBeLessThan(numRuns / 10);
});
