// How many planted defects `trueup facts` puts before a reviewer, beside tsc, knip and oxlint:
// npx tsx bench/facts-planted.ts [bosatsu|typescript|real]… [--seeds 5] [--first 1] [--small 15000] [--large 47000]
import { join } from "node:path";
import { countTokens as countCl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as countO200k } from "gpt-tokenizer/encoding/o200k_base";
import { type Codebase, lineCount } from "./facts/planted/assemble.ts";
import type { Language } from "./facts/planted/code.ts";
import { DEFECTS } from "./facts/planted/defects/index.ts";
import { FLOWS_FILE, generate, TSCONFIG } from "./facts/planted/generate.ts";
import { graft } from "./facts/planted/graft.ts";
import { PEERS } from "./facts/planted/peers.ts";
import { type Finding, findingOf, type KeyEntry, pointsTo, score } from "./facts/planted/score.ts";
import { filesIn, readFile, scratchFolder, writeFile } from "./support/folders.ts";
import { readOptions } from "./support/options.ts";
import { npmSources } from "./support/packages.ts";
import { run } from "./support/process.ts";
import { printTable, printTargets, type Row, type Target } from "./support/report.ts";
import { trueup, trueupCommand } from "./support/trueup.ts";

const PAGE = 50;
const LEAST_ON_PAGE = 24;
const MOST_TOKENS = 10_000;
const REAL = { spec: "rxjs@7.8.1", folder: "src/internal" };
const EXPLORE = ["facts", "explore", "src", "--agenda", "--flows", FLOWS_FILE];

type Located = Parameters<typeof findingOf>[0];

const { parts, counts } = readOptions(["bosatsu", "typescript", "real"], {
  seeds: 5,
  first: 1,
  small: 15_000,
  large: 47_000,
});
const seeds = Array.from({ length: counts.seeds }, (_, index) => index + counts.first);
const targets: Target[] = [];
/** For each tool, and each defect, whether it was found in each of the large TypeScript codebases. */
const comparison = new Map<string, Set<string>[]>();

function written(files: Codebase["files"]): string {
  const root = scratchFolder();
  for (const [path, text] of files) writeFile(root, path, text);
  return root;
}

function record(tool: string, found: Iterable<string>): void {
  comparison.set(tool, [...(comparison.get(tool) ?? []), new Set(found)]);
}

async function agendaOf(root: string): Promise<Finding[]> {
  return (await trueup<{ cards: Located[] }>(root, ...EXPLORE)).cards.map(findingOf);
}

/** By whichever of two encodings counts more. */
async function tokens(root: string, ...flags: string[]): Promise<number> {
  const { stdout } = await run(trueupCommand(root, ...EXPLORE, ...flags));
  return Math.max(countO200k(stdout), countCl100k(stdout));
}

/** A peer finds a defect if a rule fires in its lines, and does not once it is mended. */
async function askPeers(root: string, key: KeyEntry[], sound: Codebase): Promise<void> {
  const soundRoot = written(sound.files);
  for (const [tool, ask] of Object.entries(PEERS)) {
    const [remarks, anyway] = [await ask(root), await ask(soundRoot)];
    if (tool === "tsc --strict" && remarks.length + anyway.length > 0)
      throw new Error(`The generated code does not compile: ${JSON.stringify(remarks[0] ?? anyway[0])}`);
    const found = key.filter((entry, index) => {
      const mended = sound.key[index] as KeyEntry;
      const usual = new Set(anyway.filter((each) => pointsTo(each, mended)).map(({ rule }) => rule));
      return remarks.some((each) => pointsTo(each, entry) && !usual.has(each.rule));
    });
    record(
      tool,
      found.map(({ id }) => id),
    );
  }
}

async function generated(language: Language, size: number): Promise<Row[]> {
  const results = [];
  for (const seed of seeds) {
    console.error(`Exploring ${size} lines of ${language}, seed ${seed}`);
    const { files, key } = generate({ language, lines: size, seed });
    const root = written(files);
    const agenda = await agendaOf(root);
    const [all, first] = [score(agenda, key), score(agenda.slice(0, PAGE), key)];
    results.push({
      language,
      seed,
      lines: [...files].reduce((sum, [path, text]) => sum + (path.startsWith("src/") ? lineCount(text) - 1 : 0), 0),
      cards: agenda.length,
      "on the agenda": all.ranks.size,
      "in the first 50": first.ranks.size,
      "tokens, text": await tokens(root),
      "tokens, JSON": await tokens(root, "--json", "--limit", String(PAGE)),
      "not in the first 50": first.missed.map((id) => `${id} (${all.ranks.get(id) ?? "no card"})`).join(", "),
    });
    if (language !== "typescript" || size !== counts.large) continue;
    record("trueup, first 50", first.ranks.keys());
    await askPeers(root, key, generate({ language, lines: size, seed, isSound: true }));
  }
  const listed = Math.min(...results.map((row) => row["on the agenda"]));
  const early = Math.min(...results.map((row) => row["in the first 50"]));
  const cost = Math.max(...results.flatMap((row) => [row["tokens, text"], row["tokens, JSON"]]));
  const name = `${language}, ${size} lines, worst seed`;
  targets.push(
    { target: `${name}: all ${DEFECTS.length} on the agenda`, measured: listed, met: listed === DEFECTS.length },
    { target: `${name}: ${LEAST_ON_PAGE} in the first ${PAGE}`, measured: early, met: early >= LEAST_ON_PAGE },
    { target: `${name}: under ${MOST_TOKENS} tokens`, measured: cost, met: cost < MOST_TOKENS },
  );
  return results;
}

async function diffed(before: string, after: string): Promise<Finding[]> {
  const versions = ["--before", join(before, "src"), "--after", "src", "--flows", FLOWS_FILE];
  const answer = await trueup<Record<"introduced" | "observed", Located[]>>(after, "facts", "diff", ...versions);
  return [...answer.introduced, ...answer.observed].map(findingOf);
}

async function realSources(): Promise<Map<string, string>> {
  const from = await npmSources(REAL.spec);
  const paths = filesIn(join(from, "src"), [".ts"]).map((path) => `src/${path}`);
  const manifest = JSON.parse(readFile(from, "package.json"));
  // It makes every file public, and a field that the package's users can read is not a dead one.
  delete manifest.exports["./internal/*"];
  return new Map(paths.map((path) => [path, readFile(from, path)]))
    .set("package.json", JSON.stringify(manifest))
    .set("tsconfig.json", JSON.stringify(TSCONFIG));
}

async function real(): Promise<Row[]> {
  const sources = await realSources();
  const published = written(sources);
  const results = [];
  for (const seed of seeds) {
    console.error(`Comparing versions of ${REAL.spec}, seed ${seed}`);
    const { files, key } = graft({ sources, folder: REAL.folder, seed });
    const findings = await diffed(published, written(files));
    const { ranks, missed } = score(findings, key);
    results.push({ seed, cards: findings.length, found: ranks.size, missed: missed.join(", ") });
  }
  const share = Math.min(...results.map(({ found }) => found)) / DEFECTS.length;
  const target = `${REAL.spec}, worst seed: 90% in facts diff`;
  targets.push({ target, measured: `${(100 * share).toFixed(1)}%`, met: share >= 0.9 });
  return results;
}

function comparisonRows(): Row[] {
  const families = new Set(DEFECTS.map(({ kinds }) => kinds[0]));
  return [...families, "all"].map((family) => {
    const ids = DEFECTS.filter(({ kinds }) => family === "all" || kinds[0] === family).map(({ id }) => id);
    const tally = (runs: Set<string>[]): number => runs.flatMap((found) => ids.filter((id) => found.has(id))).length;
    const tools = [...comparison].map(([tool, runs]) => [tool, tally(runs)]);
    return { family, planted: ids.length * seeds.length, ...Object.fromEntries(tools) };
  });
}

for (const language of ["bosatsu", "typescript"] as const) {
  if (!parts.includes(language)) continue;
  const rows: Row[] = [];
  for (const size of new Set([counts.small, counts.large])) rows.push(...(await generated(language, size)));
  printTable(`The agenda: ${language}`, rows);
}
if (comparison.size > 0) printTable("Beside other tools, over all seeds of the large TypeScript", comparisonRows());
if (parts.includes("real")) printTable(`facts diff on ${REAL.spec}`, await real());
printTargets(targets);
