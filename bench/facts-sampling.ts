// What sampling costs beside tsc, and whether Node agrees with its refutations: npx tsx bench/facts-sampling.ts
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { observe, type SampledProgram } from "../src/app/facts/sample.ts";
import { refuteByRun } from "../src/app/facts/sample-binding.ts";
import { sampledTypeScript } from "../src/app/facts/sample-typescript.ts";
import { lowerTypeScript, openTypeScript } from "../src/app/facts/typescript.ts";
import { examine } from "../src/facts/examine.ts";
import { Describer } from "../src/system/sandbox/guest/describe.ts";
import { REPOSITORY } from "./support/folders.ts";
import { measure } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { npmSources } from "./support/packages.ts";
import { printTable, printTargets, type Row } from "./support/report.ts";

const PACKAGES = ["rxjs@7.8.1", "zod@3.25.76", "effect@3.22.6"];
const SETTINGS = { seed: 1, profile: "default" } as const;
const TSC = join(REPOSITORY, "node_modules/typescript-api/bin/tsc");
const TSC_FLAGS = "--noEmit --ignoreConfig --strict --skipLibCheck --target es2022 --module preserve".split(" ");

const { parts, counts } = readOptions(["cost", "replay"], { packages: PACKAGES.length, functions: 200 });

async function opened(spec: string) {
  const root = await npmSources(spec);
  const typescript = fs
    .readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !/tests|benchmarks/.test(file))
    .map((file) => `src/${file.replaceAll("\\", "/")}`)
    .sort();
  const project = openTypeScript({ root, typescript });
  const language = sampledTypeScript(project);
  const program: SampledProgram = { facts: examine(lowerTypeScript(project)), languages: { typescript: language } };
  return { root, files: typescript, language, program };
}

async function cost(spec: string): Promise<Row> {
  const { root, files, language, program } = await opened(spec);
  const [usage, start] = [process.cpuUsage(), performance.now()];
  const { sampled, notSampled, sites } = observe(program, { ...SETTINGS, packages: files });
  const [{ user, system }, wallMs] = [process.cpuUsage(usage), performance.now() - start];
  language.close();
  const tsc = await measure({ cwd: root, argv: [process.execPath, TSC, ...TSC_FLAGS, ...files] }, [0, 1, 2]);
  return {
    package: spec,
    sampled,
    "over budget": notSampled.filter(({ overBudget }) => overBudget).length,
    cards: sites.length,
    "wall, ms": wallMs,
    "tsc wall, ms": tsc.wallMs,
    "CPU, ms": (user + system) / 1000,
    "tsc CPU, ms": tsc.cpuMs,
  };
}

/** Undefined if the call names something that its module does not export. */
async function outcomeInNode(exports: Record<string, unknown>, call: string): Promise<string | undefined> {
  try {
    // zod exports a function named `undefined`.
    const scope = { ...exports, undefined };
    const result = await new Function("exports", `with (exports) return ${call}`)(scope);
    return `gives ${new Describer().describe(result)}`;
  } catch (error) {
    return error instanceof ReferenceError ? undefined : `throws ${new Describer().describe(error)}`;
  }
}

/** Each refutation must hold in Node too: a call that throws, or two that end differently. */
async function replay(spec: string) {
  const { root, files, language, program } = await opened(spec);
  const subjects = files.flatMap((file) =>
    language.functionsOf(file).flatMap(({ binding, promise }) => (promise > 1 ? [{ package: file, binding }] : [])),
  );
  const tally = { package: spec, refuted: 0, replayed: 0, wrong: 0 };
  for (const subject of subjects.slice(0, counts.functions)) {
    const calls = refuteByRun(program, "literal-result", subject, SETTINGS)?.calls;
    if (!calls) continue;
    tally.refuted++;
    const exports = await import(pathToFileURL(join(root, subject.package)).href).catch(() => ({}));
    const outcomes: (string | undefined)[] = [];
    // In turn, since a later call may change the object that an earlier one gave.
    for (const { call } of calls) outcomes.push(await outcomeInNode(exports, call));
    if (outcomes.includes(undefined)) continue;
    tally.replayed++;
    if (new Set(outcomes).size > 1 || outcomes[0]?.startsWith("throws")) continue;
    tally.wrong++;
    console.error(subject, calls, outcomes);
  }
  language.close();
  return tally;
}

const specs = PACKAGES.slice(0, counts.packages);
if (parts.includes("cost")) {
  const rows = [];
  for (const spec of specs) rows.push(await cost(spec));
  printTable("Sampling within its budget, after the static analysis", rows);
}
if (parts.includes("replay")) {
  const rows = [];
  // Loading all of effect's imports for each module would take most of the run.
  for (const spec of specs.slice(0, 2)) rows.push(await replay(spec));
  printTable("Refutations of literal-result, replayed in Node", rows);
  const wrong = rows.reduce((sum, row) => sum + row.wrong, 0);
  const met = wrong === 0 && rows.some(({ replayed }) => replayed > 0);
  printTargets([{ target: "no refutation that Node contradicts", measured: wrong, met }]);
}
