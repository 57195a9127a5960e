import fs from "node:fs";
import { join } from "node:path";
import { CORPORA, checkOut } from "../support/corpora.ts";
import { readFile } from "../support/folders.ts";
import { trueupIndexer } from "../support/indexers.ts";
import { interleave, measure, type Summary } from "../support/measure.ts";
import { run } from "../support/process.ts";
import { Random } from "../support/random.ts";
import { costColumns, formatNumber, printTable, type Target } from "../support/report.ts";
import { linkAll, pathOf, trueupCommand } from "../support/trueup.ts";

const LINKS = 1000;
const LINKS_PER_INTENT = 50;
const MAX_PEAK_MIB = 1024;
const MAX_COST_RATIO = 1.3;

interface Project {
  name: string;
  root: string;
}

interface GraphNode {
  id: string;
  kind: string;
  skipped?: string;
}

type Build = Summary & { megabytes: number };

export async function measureScale(repeats: number): Promise<Target[]> {
  const goVersion = (await run({ argv: ["go", "env", "GOVERSION"] })).stdout.trim();
  const projects: Project[] = [
    { name: CORPORA.django.name, root: await checkOut(CORPORA.django) },
    { name: `${CORPORA.goStandardLibrary.name}, ${goVersion}`, root: await checkOut(CORPORA.goStandardLibrary) },
  ];
  const time = (command: string, prepare?: (root: string) => Promise<void>) =>
    interleave(projects, repeats, async ({ name, root }) => {
      console.error(`Running ${command} on ${name}`);
      await prepare?.(root);
      return measure(trueupCommand(root, command));
    });

  const cold = await time("build", trueupIndexer.reset);
  const exported = await time("export");
  const builds = cold.map((result) => ({ ...result, ...indexedIn(result.subject.root) }));
  for (const { subject, symbols } of builds)
    await linkAll(subject.root, new Random("links").shuffled(symbols).slice(0, LINKS), LINKS_PER_INTENT);
  const checked = await time("check");

  printTable(
    "Cold build, by size",
    builds.map((build) => ({
      project: build.subject.name,
      "files indexed": build.files,
      MB: build.megabytes.toFixed(1),
      symbols: build.symbols.length,
      ...costColumns(build),
      "wall, ms per MB": perMegabyte(build, "wallMs"),
      "CPU, ms per MB": perMegabyte(build, "cpuMs"),
    })),
  );
  for (const [title, results] of [
    ["`trueup export`, which resolves every call edge, after a build", exported],
    [`\`trueup check\` with ${formatNumber(LINKS)} clean links`, checked],
  ] as const)
    printTable(
      title,
      results.map((result) => ({ project: result.subject.name, ...costColumns(result) })),
    );

  const [django, go] = builds;
  if (!django || !go) throw new Error("A project was not measured.");
  return targetsFor(django, go);
}

/** Skipped files cost next to nothing, so their bytes are left out. */
function indexedIn(root: string): { files: number; megabytes: number; symbols: string[] } {
  const { nodes }: { nodes: GraphNode[] } = JSON.parse(readFile(root, ".trueup/graph.json"));
  const files = nodes.filter(({ kind, skipped }) => kind === "file" && !skipped);
  const bytes = files.reduce((sum, { id }) => sum + fs.statSync(join(root, pathOf(id))).size, 0);
  const symbols = nodes.map(({ id }) => id).filter((id) => id.startsWith("sym:"));
  return { files: files.length, megabytes: bytes / 1e6, symbols };
}

function perMegabyte(build: Build, cost: "wallMs" | "cpuMs"): number {
  return build[cost].median / build.megabytes;
}

function targetsFor(django: Build, go: Build): Target[] {
  const costTarget = (label: string, cost: "wallMs" | "cpuMs"): Target => {
    const ratio = perMegabyte(go, cost) / perMegabyte(django, cost);
    return {
      target: `Go: at most ${MAX_COST_RATIO} times Django's ${label} per MB`,
      measured: ratio.toFixed(2),
      met: ratio <= MAX_COST_RATIO,
    };
  };
  return [
    {
      target: `Go: every build peaks under ${formatNumber(MAX_PEAK_MIB)} MiB`,
      measured: go.peakMiB.max,
      met: go.peakMiB.max < MAX_PEAK_MIB,
    },
    costTarget("wall time", "wallMs"),
    costTarget("CPU time", "cpuMs"),
  ];
}
