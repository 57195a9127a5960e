import { expect, test } from "vitest";
import { Random } from "../../../bench/support/random.ts";
import type { Site } from "../../../src/facts/site.ts";
import { examineTypeScript } from "./cases.ts";
import { FUNCTIONS, makeProgram, PARAMS } from "./programs.ts";

// For a long run: FACTS_PROGRAMS=5000 FACTS_SEED=5000 npx vitest run tests/facts/engine/differential.test.ts
const PROGRAMS = Number(process.env.FACTS_PROGRAMS ?? 40);
const SEED = Number(process.env.FACTS_SEED ?? 1_000_000);
const BATCH = 250;
const INPUTS = [-1, 0, 1, 2, 3, 5];
const TRIALS = 40;

interface Trial {
  args: number[];
  state: number[];
  /** What a parameter is changed to. */
  other: number;
  /** Negates the condition, or changes the reads of state, on this line. */
  flip?: number;
  disturb?: number;
}

function runnerOf(script: string) {
  const names = Array.from({ length: FUNCTIONS }, (_, index) => `f${index}`);
  const load = new Function(
    "console",
    "read",
    "wrote",
    "flip",
    "watch",
    `${script}\nreturn { ${names}, start, state: () => [n, m] };`,
  );
  const fieldsRead = new Set<string | symbol>();
  let [trial, logs, writes]: [Trial | undefined, string[], Map<number, number>] = [undefined, [], new Map()];
  const program = load(
    { log: (value) => logs.push(JSON.stringify(value)) },
    (line, value) => (line === trial.disturb ? value + 2 : value),
    (line, value) => writes.set(line, value) && value,
    (line, value) => (line === trial.flip ? !value : value),
    (object) => new Proxy(object, { get: (target, key) => fieldsRead.add(key) && target[key] }),
  );
  const run = (binding: string, given: Trial) => {
    [trial, logs, writes] = [given, [], new Map()];
    program.start(...trial.state);
    let end: { result?: string; thrown?: string };
    try {
      end = { result: String(program[binding](...trial.args)) };
    } catch (error) {
      end = { thrown: String(error) };
    }
    return { ...end, writes, seen: JSON.stringify([end, logs, program.state()]) };
  };
  return { run, fieldsRead };
}

/** Whether some run shows that a site's fact is false. Undefined for a site that runs say nothing about. */
function isDisproved(
  site: Site,
  all: Site[],
  { run, fieldsRead }: ReturnType<typeof runnerOf>,
  trials: Trial[],
  source: string,
) {
  const { kind, subject, location } = site;
  if (kind === "dead-field") return subject.struct === "S" ? fieldsRead.has(subject.field as string) : undefined;
  const binding = subject.binding?.split(".")[0];
  const isInner = binding !== subject.binding;
  if (!binding?.match(/^f\d$/)) return undefined;
  const pairs = (change: (trial: Trial) => Partial<Trial>) => ({
    some: (differ: (both: ReturnType<typeof run>[]) => boolean) =>
      trials.some((trial) => differ([run(binding, trial), run(binding, { ...trial, ...change(trial) })])),
  });
  const varyParam = ({ args, other }: Trial) => ({ args: args.with(PARAMS.indexOf(subject.param as string), other) });
  const isAlone = all.every(
    (other) => other.kind !== kind || other.location.line !== location.line || other.standing === "holds",
  );
  if (kind === "identical-branches")
    return pairs(() => ({ flip: location.line })).some(([a, b]) => isAlone && a.seen !== b.seen);
  if (kind === "detached-read")
    return pairs(() => ({ disturb: location.line })).some(([a, b]) => isAlone && a.seen !== b.seen);
  if (kind === "discarded-argument") {
    // Whatever this caller passes, no value for the parameter changes what the callee does.
    const callee = subject.callee as string;
    if (!/^f\d$/.test(callee)) return undefined;
    return trials.some((trial) => run(callee, trial).seen !== run(callee, { ...trial, ...varyParam(trial) }).seen);
  }
  if (isInner) return undefined;
  if (kind === "unused-param") return pairs(varyParam).some(([a, b]) => a.seen !== b.seen);
  if (kind === "reaches")
    return pairs(varyParam).some(([a, b]) => a.result !== undefined && b.result !== undefined && a.result !== b.result);
  if (kind === "literal-result") {
    const results = new Set(trials.map((trial) => run(binding, trial).result));
    return (
      results.size > 1 ||
      results.has(undefined) ||
      (site.value !== undefined && !results.has(String(Number(site.value))) && !results.has(site.value))
    );
  }
  if (
    kind !== "blind-write" ||
    site.trail.length > 1 ||
    !source.split("\n")[location.line - 1]?.startsWith(`${subject.state} =`)
  )
    return undefined;
  const varyState = ({ state }: Trial) => ({ state: state.with(subject.state === "n" ? 0 : 1, 4) });
  return pairs(varyState).some(
    (both) =>
      both.every(({ writes }) => writes.has(location.line)) &&
      !Object.is(both[0].writes.get(location.line), both[1].writes.get(location.line)),
  );
}

test("no run of a generated program contradicts a fact about it", { timeout: 3_600_000 }, async () => {
  const wrong: string[] = [];
  const checked = new Map<string, number>();
  const witnesses = { claimed: 0, seen: 0 };
  for (let first = 0; first < PROGRAMS; first += BATCH) {
    const seeds = Array.from({ length: Math.min(BATCH, PROGRAMS - first) }, (_, index) => SEED + first + index);
    const programs = new Map(
      seeds.map((seed) => {
        const random = new Random(seed);
        return [`p${seed}.ts`, { random, ...makeProgram(() => random.fraction()) }];
      }),
    );
    for (const { file, sites } of await examineTypeScript(
      Object.fromEntries([...programs].map(([name, { source }]) => [name, source])),
    )) {
      const { source, script, random } = programs.get(file);
      const runner = runnerOf(script);
      let drawn = Math.floor(random.fraction() * 2 ** 31) + 1;
      const draw = () => {
        drawn = (drawn * 48271) % (2 ** 31 - 1);
        return INPUTS[drawn % INPUTS.length];
      };
      const numbers = (length: number) => Array.from({ length }, draw);
      const trials = Array.from({ length: TRIALS }, () => ({
        args: numbers(PARAMS.length),
        state: numbers(2),
        other: numbers(1)[0],
      }));
      for (let index = 0; index < FUNCTIONS; index++) for (const trial of trials) runner.run(`f${index}`, trial);
      for (const site of sites) {
        // `reaches` failing says that the parameter changes no result, which a run can disprove.
        const isUniversal = site.standing === (site.kind === "reaches" ? "fails" : "holds");
        const hasWitness =
          site.standing === "fails" &&
          ["unused-param", "discarded-argument", "literal-result", "dead-field"].includes(site.kind);
        const disproved = isUniversal || hasWitness ? isDisproved(site, sites, runner, trials, source) : undefined;
        if (disproved === undefined) continue;
        if (isUniversal) checked.set(site.kind, (checked.get(site.kind) ?? 0) + 1);
        else witnesses.claimed++;
        if (hasWitness && disproved) witnesses.seen++;
        if (isUniversal && disproved)
          wrong.push(
            `${file}:${site.location.line} ${site.kind} ${site.subject.binding}: ${site.summary}\n${source.slice(source.indexOf("export function f0"))}`,
          );
      }
    }
  }
  expect(wrong.sort((a, b) => a.length - b.length).slice(0, 3)).toEqual([]);
  expect([...checked].filter(([, count]) => count > 0).length).toBe(8);
  // A path in the code can be one that no input takes, so not every witness shows in a run.
  expect(witnesses.seen / witnesses.claimed).toBeGreaterThan(0.75);
});
