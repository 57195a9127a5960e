// Whether `context` finds the file that a real bug's fix touched: npx tsx bench/localisation.ts [trueup] [yigraf]
import fs from "node:fs";
import { join } from "node:path";
import { groupBy } from "../src/model/order.ts";
import { bm25Answers } from "./localisation/bm25.ts";
import { releaseSources } from "./localisation/releases.ts";
import { isLabelled, type Report, readReports } from "./localisation/reports.ts";
import { type CountedAnswer, trueupAnswer } from "./localisation/trueup.ts";
import { yigrafAnswers } from "./localisation/yigraf.ts";
import { filesIn } from "./support/folders.ts";
import { spreadOf } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { printTable, printTargets, type Row, type Target } from "./support/report.ts";

/** The constants in src/graph/retrieval/tuning.ts were chosen on these projects alone. */
const TUNING_PROJECTS = ["django", "scikit-learn", "pytest"];

interface Result {
  report: Report;
  own: CountedAnswer;
  /** Each tool's files, best first. */
  answers: Record<string, readonly string[]>;
}

const { parts } = readOptions(["trueup", "yigraf"], {});
const all = readReports();
const results: Result[] = [];
for (const [release, reports] of groupBy(all, (report) => report.release))
  if (release) results.push(...(await resultsFor(release, reports)));

async function resultsFor(release: string, reports: readonly Report[]): Promise<Result[]> {
  console.error(`Searching ${release}`);
  const root = await releaseSources(release);
  fs.mkdirSync(join(root, ".trueup"), { recursive: true });
  const paths = filesIn(root);
  const answerable = reports.filter((report) => paths.some((path) => isLabelled(report, path)));
  const bm25 = bm25Answers(
    root,
    answerable.map(({ query }) => query),
  );
  const yigraf = parts.includes("yigraf") ? await yigrafAnswers(root, reports) : undefined;
  const found: Result[] = [];
  for (const [index, report] of answerable.entries()) {
    const own = await trueupAnswer(root, report.query);
    const peer = yigraf && { yigraf: yigraf.get(report.id) ?? [] };
    found.push({ report, own, answers: { trueup: own.files, BM25: bm25[index] ?? [], ...peer } });
  }
  return found;
}

/** The percentage of the rows whose file is among a tool's first few. */
function share(rows: readonly Result[], tool: string, first: number): number {
  const isHit = ({ report, answers }: Result): boolean =>
    [...new Set(answers[tool])].slice(0, first).some((path) => isLabelled(report, path));
  return (100 * rows.filter(isHit).length) / rows.length;
}

function rowOf(name: string, rows: readonly Result[]): Row {
  const figures = Object.keys(results[0]?.answers ?? {}).map((tool) => [
    tool,
    `${share(rows, tool, 1).toFixed(1)} / ${share(rows, tool, 5).toFixed(1)}`,
  ]);
  return { reports: name, count: rows.length, ...Object.fromEntries(figures) };
}

function split(yes: string, no: string, holds: (report: Report) => boolean): Row[] {
  return [
    rowOf(
      yes,
      results.filter(({ report }) => holds(report)),
    ),
    rowOf(
      no,
      results.filter(({ report }) => !holds(report)),
    ),
  ];
}

function atLeast(target: string, measured: number, limit: number): Target {
  return { target: `${target}: at least ${limit}`, measured: measured.toFixed(1), met: measured >= limit };
}

printTable(`The fixed file is first / among the first five, in % (${all.length - results.length} reports skipped)`, [
  rowOf("all", results),
  ...split("tuning projects", "held-out projects", ({ project }) => TUNING_PROJECTS.includes(project)),
  ...split("path in the report", "path not in the report", ({ query, file }) => query.includes(file)),
  ...[...groupBy(results, ({ report }) => report.project)].map(([project, rows]) => rowOf(project, rows)),
]);

const savings = spreadOf(results.map(({ own }) => own.fileTokens / own.tokens));
printTable("Default answers", [
  { figure: "tokens (o200k)", ...spreadOf(results.map(({ own }) => own.tokens)) },
  { figure: "files named", ...spreadOf(results.map(({ own }) => own.files.length)) },
  { figure: "times cheaper than those files", ...savings },
]);

const overBudget = results.filter(({ own }) => !own.isWithinBudget).length;
printTargets([
  atLeast("First, %", share(results, "trueup", 1), 50),
  atLeast("Among the first five, %", share(results, "trueup", 5), 75),
  ...[1, 5].map((first) =>
    atLeast(`Points over BM25, top ${first}`, share(results, "trueup", first) - share(results, "BM25", first), 10),
  ),
  atLeast("Times cheaper than the files, at worst", savings.min, 5),
  { target: "Answers over budget: none", measured: overBudget, met: overBudget === 0 },
]);
