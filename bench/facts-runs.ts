// A million states under `facts spec`, and the speed of `facts test`: npx tsx bench/facts-runs.ts [states|evaluator]…
import { readFile, scratchFolder, writeFile } from "./support/folders.ts";
import { interleave, measure } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { toolCommand } from "./support/process.ts";
import { costColumns, printTable, printTargets } from "./support/report.ts";
import { trueupCommand } from "./support/trueup.ts";

const { parts, counts } = readOptions(["states", "evaluator"], { repeats: 1, dials: 6 });
const DIALS = Array.from({ length: counts.dials }, (_, index) => `dial${index}`);
const STATES = 10 ** DIALS.length;

const FILES = {
  // Dials of ten places, each with an action that turns it. The invariant reads them all, so no proof cuts it short.
  "dials.mjs": `export const init = [{ ${DIALS.map((dial) => `${dial}: 0`).join(", ")} }];
export const actions = { ${DIALS.map((dial) => `${dial}: (s) => ({ ...s, ${dial}: (s.${dial} + 1) % 10 })`).join(", ")} };
export const invariants = { bounded: (s) => ${DIALS.map((dial) => `s.${dial}`).join(" + ")} <= ${9 * DIALS.length} };
`,
  "dials.bosatsu": `package Dials

struct State(${DIALS.join(", ")})

init = [State(${DIALS.map(() => 0).join(", ")})]
actions = [${DIALS.map((dial) => `("${dial}", (State { ${dial}, ... } as s) -> State { ${dial}: ${dial}.add(1).mod_Int(10), ..s })`).join(", ")}]
invariants = [("bounded", State(${DIALS.join(", ")}) -> ${DIALS.reduce((sum, dial) => `${sum}.add(${dial})`)}.cmp_Int(${9 * DIALS.length}) matches LT | EQ)]
`,
  "floor.mjs": `import { init, actions, invariants } from "./dials.mjs";
const seen = new Set(init.map((state) => JSON.stringify(state)));
for (const text of seen) {
  const state = JSON.parse(text);
  if (!invariants.bounded(state)) process.exit(1);
  for (const act of Object.values(actions)) seen.add(JSON.stringify(act(state)));
}
if (seen.size !== ${STATES}) process.exit(1);
`,
  "fib.bosatsu": `package Fib

def fib(n): n if n.cmp_Int(2) matches LT else fib(n.sub(1)).add(fib(n.sub(2)))

test = Assertion(fib(35) matches 9227465, "30 million calls")
`,
  "fib.py": "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nassert fib(35) == 9227465\n",
};

const root = scratchFolder();
for (const [file, text] of Object.entries(FILES)) writeFile(root, file, text);

async function compare<Subject extends { name: string; command: Parameters<typeof measure>[0] }>(
  title: string,
  subjects: Subject[],
) {
  const rows = await interleave(subjects, counts.repeats, ({ command }) => measure(command));
  printTable(
    title,
    rows.map((row) => ({ tool: row.subject.name, ...costColumns(row) })),
  );
  return rows;
}

if (parts.includes("evaluator")) {
  await compare("fib(35) by plain recursion", [
    { name: "trueup facts test", command: trueupCommand(root, "facts", "test", "fib.bosatsu") },
    { name: "CPython", command: toolCommand(root, ["python3", "fib.py"]) },
  ]);
}

if (parts.includes("states")) {
  const specs = ["dials.bosatsu", "dials.mjs"];
  const flags = ["--require-holds", "bounded", "--max-states", String(STATES)];
  const rows = await compare(`${STATES} states, ${DIALS.length} actions`, [
    ...specs.map((name) => ({
      name,
      command: trueupCommand(root, "facts", "spec", name, ...flags, "--output", `${name}.json`),
    })),
    {
      name: "a bare loop on Node, with no sandbox and no traces",
      command: toolCommand(root, [process.execPath, "floor.mjs"]),
    },
  ]);
  printTargets(
    rows.slice(0, specs.length).map(({ subject: { name }, peakMiB }) => {
      const [{ states }] = JSON.parse(readFile(root, `${name}.json`)).specs;
      const measured = `${states} states in ${Math.round(peakMiB.max)} MiB`;
      return { target: `${name}: a million states in under 1 GiB`, measured, met: states >= 1e6 && peakMiB.max < 1024 };
    }),
  );
}
