// `trueup facts` on the TypeScript sources of real packages, beside the compiler that it is built on:
// npx tsx bench/facts-packages.ts [rxjs|zod|effect]… [--repeats 3] [--claims 400] [--seed 1]
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { openTypeScript } from "../src/app/facts/typescript.ts";
import { examine } from "../src/facts/examine.ts";
import { lowerProgram } from "../src/facts/typescript/lower.ts";
import { cachedFolder, filesIn, readFile, remove, scratchFolder, writeFile } from "./support/folders.ts";
import { interleave, measure, type Summary } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { npmSources } from "./support/packages.ts";
import { run, toolCommand } from "./support/process.ts";
import { Random } from "./support/random.ts";
import { costColumns, printTable, printTargets, type Row, type Target } from "./support/report.ts";
import { trueup, trueupCommand } from "./support/trueup.ts";

const PACKAGES: Record<string, { spec: string; types: string[] }> = {
  rxjs: { spec: "rxjs@7.8.1", types: [] },
  zod: { spec: "zod@3.25.76", types: [] },
  effect: { spec: "effect@3.22.6", types: ["fast-check@3.23.2", "@standard-schema/spec@1.0.0"] },
};
/** Tests need a test runner's types, which the packages do not ship. */
const NOT_THE_PRODUCT = /(?:^|\/)(?:tests|benchmarks)\//;
const TSCONFIG = {
  compilerOptions: { strict: true, target: "es2022", module: "preserve", skipLibCheck: true, noEmit: true, types: [] },
  include: ["src"],
};
const TSC = createRequire(import.meta.url).resolve("typescript-api/bin/tsc");
const EXPLORE = ["facts", "explore", "src", "--agenda"];

/** A project of the package's sources and its package.json, with its dependencies' types. */
async function checkOut(name: string): Promise<{ root: string; files: string[] }> {
  const { spec, types } = PACKAGES[name] as (typeof PACKAGES)[string];
  const from = await npmSources(spec);
  const root = scratchFolder();
  const sources = filesIn(join(from, "src"), [".ts"]).filter((path) => !NOT_THE_PRODUCT.test(path));
  const files = sources.map((path) => `src/${path}`);
  for (const path of files) writeFile(root, path, readFile(from, path));
  writeFile(root, "package.json", readFile(from, "package.json"));
  writeFile(root, "tsconfig.json", JSON.stringify(TSCONFIG));
  if (types.length > 0) {
    const installed = await cachedFolder(`npm/${spec}-dependencies`, (cwd) =>
      run({ cwd, argv: ["npm", "install", "--prefix", cwd, "--ignore-scripts", "--no-audit", "--no-fund", ...types] }),
    );
    fs.cpSync(join(installed, "node_modules"), join(root, "node_modules"), { recursive: true });
  }
  await run(trueupCommand(root, "init"));
  return { root, files };
}

async function costs(root: string, repeats: number): Promise<Record<"tsc" | "cold" | "repeat", Summary>> {
  const [tsc, cold] = await interleave(["tsc", "cold"], repeats, (subject) => {
    if (subject === "tsc") return measure(toolCommand(root, [process.execPath, TSC, "--noEmit"]), [0, 1, 2]);
    remove(join(root, ".trueup/.local"));
    return measure(trueupCommand(root, ...EXPLORE));
  });
  const [repeat] = await interleave(["repeat"], repeats, () => measure(trueupCommand(root, ...EXPLORE)));
  if (!tsc || !cold || !repeat) throw new Error("A measurement is missing.");
  return { tsc, cold, repeat };
}

/** Of claims that a random parameter is unused, and that a random field is dead: how many get each verdict. */
async function verdicts(root: string, files: string[], count: number, seed: number): Promise<Map<string, string[]>> {
  const packages = examine(lowerProgram(openTypeScript({ root, typescript: files })));
  const params = packages.flatMap(({ name, bindings }) =>
    bindings.flatMap((each) => each.params.map((param) => ({ package: name, binding: each.name, param }))),
  );
  const fields = packages.flatMap(({ name, structs }) =>
    structs.flatMap((each) => each.fields.map((field) => ({ package: name, struct: each.name, field }))),
  );
  const random = new Random(seed);
  const found = new Map<string, string[]>();
  for (const [kind, subjects] of [
    ["unused-param", params],
    ["dead-field", fields],
  ] as const) {
    const claims = random
      .shuffled<object>(subjects)
      .slice(0, count / 2)
      .map((subject) => ({ kind, ...subject }));
    writeFile(root, "claims.json", JSON.stringify(claims));
    const answer = await trueup<{ verdicts: { verdict: string }[] }>(root, "facts", "verify", "claims.json", "src");
    found.set(
      kind,
      answer.verdicts.map(({ verdict }) => verdict),
    );
  }
  return found;
}

function decidedShare(all: readonly string[]): number {
  return (100 * all.filter((verdict) => verdict !== "not-provable").length) / all.length;
}

const { parts, counts } = readOptions(Object.keys(PACKAGES), { repeats: 3, claims: 400, seed: 1 });
const costRows: Row[] = [];
const claimRows: Row[] = [];
const targets: Target[] = [];
for (const name of parts) {
  const { root, files } = await checkOut(name);
  const lines = files.reduce((sum, path) => sum + readFile(root, path).split("\n").length, 0);
  console.error(`Measuring ${name}`);
  const { tsc, cold, repeat } = await costs(root, counts.repeats);
  const commands = { "tsc --noEmit": tsc, "explore, cold": cold, "explore, repeated": repeat };
  for (const [command, cost] of Object.entries(commands))
    costRows.push({ package: name, lines, command, ...costColumns(cost) });
  const ratio = (target: string, ours: number, theirs: number, limit: number): void => {
    targets.push({ target: `${name}: ${target}`, measured: (ours / theirs).toFixed(2), met: ours <= limit * theirs });
  };
  ratio("at most twice the time of tsc", cold.wallMs.median, tsc.wallMs.median, 2);
  ratio("at most twice the memory of tsc", cold.peakMiB.median, tsc.peakMiB.median, 2);
  ratio("a repeat in a tenth of the cold time", repeat.wallMs.median, cold.wallMs.median, 0.1);
  ratio("a repeat in a tenth of the time of tsc", repeat.wallMs.median, tsc.wallMs.median, 0.1);

  const found = await verdicts(root, files, counts.claims, counts.seed);
  for (const [kind, all] of found) {
    const count = (verdict: string): number => all.filter((each) => each === verdict).length;
    const tally = { supported: count("supported"), refuted: count("refuted"), "not provable": count("not-provable") };
    claimRows.push({ package: name, kind, ...tally, "decided, %": decidedShare(all) });
  }
  const share = decidedShare([...found.values()].flat());
  targets.push({ target: `${name}: 80% of claims decided`, measured: `${share.toFixed(1)}%`, met: share >= 80 });
}
printTable("Time and memory", costRows);
printTable("Claims about random parameters and fields", claimRows);
printTargets(targets);
