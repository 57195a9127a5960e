// The time of a `context` query on Django, beside its peers: npx tsx bench/context.ts [words] [report] [--repeats N]
import { join } from "node:path";
import { readReports } from "./localisation/reports.ts";
import { CORPORA, checkOut } from "./support/corpora.ts";
import { readFile, remove, writeFile } from "./support/folders.ts";
import { type Indexer, installCodegraph, installYigraf, trueupIndexer } from "./support/indexers.ts";
import { interleave, measure } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { run } from "./support/process.ts";
import { costColumns, printTable, printTargets, type Target } from "./support/report.ts";

const LIMIT = 0.5;
const EDITED_FILE = "django/db/models/query.py";
const WORDS = ["queryset union ordering", "session expiry", "csrf token rotation", "rename a field in a migration"];
const TOPICS: Record<string, () => string[]> = {
  words: () => WORDS,
  report: () => readReports().flatMap(({ project, query }) => (project === "django" ? query : [])),
};

const { counts, parts } = readOptions(Object.keys(TOPICS), { repeats: 11 });

async function indexed(tool: Indexer): Promise<{ tool: Indexer; root: string }> {
  console.error(`Building with ${tool.name}`);
  const root = await checkOut(CORPORA.django);
  await tool.reset(root);
  await run(tool.command(root, ...tool.coldBuild));
  await run(tool.command(root, "context", "warm up"));
  return { tool, root };
}

const own = await indexed(trueupIndexer);
const contenders = [own, await indexed(await installYigraf()), await indexed(await installCodegraph())];

const targets: Target[] = [];
for (const part of parts) {
  const topics = TOPICS[part]?.() ?? [];
  const results = await interleave(contenders, counts.repeats, ({ tool, root }, round) =>
    measure(tool.command(root, "context", "--", topics[round % topics.length] ?? "")),
  );
  printTable(
    `A query (${part}): ${CORPORA.django.name}`,
    results.map((result) => ({ tool: result.subject.tool.name, ...costColumns(result) })),
  );
  const [ownMs = Number.NaN, ...peers] = results.map(({ wallMs }) => wallMs.median);
  const ratio = ownMs / Math.min(...peers);
  const target = `A query (${part}): at most ${LIMIT} of the faster peer's wall time`;
  targets.push({ target, measured: ratio.toFixed(2), met: ratio <= LIMIT });
}

const preparations: Record<string, (round: number) => void> = {
  "the first, which makes the search index": () => remove(join(own.root, ".trueup/.local/search.db")),
  "after one edit": (round) =>
    writeFile(own.root, EDITED_FILE, `${readFile(own.root, EDITED_FILE)}\nADDED = ${round}\n`),
};
const slower = await interleave(Object.entries(preparations), counts.repeats, ([, prepare], round) => {
  prepare(round);
  return measure(own.tool.command(own.root, "context", "session expiry"));
});
printTable(
  "trueup's slower queries",
  slower.map((result) => ({ query: result.subject[0], ...costColumns(result) })),
);
printTargets(targets);
