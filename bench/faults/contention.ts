import { readFile } from "../support/folders.ts";
import { type Indexer, installYigraf, trueupIndexer } from "../support/indexers.ts";
import { attempt, run } from "../support/process.ts";
import { printTable, type Target } from "../support/report.ts";
import { linksIn } from "../support/trueup.ts";
import { createProject } from "./project.ts";

const PROCESSES = 32;

interface Linker {
  tool: Indexer;
  /** The belief that every process links from, and the arguments that create it. */
  from: string;
  create: readonly string[];
  linked(root: string): Promise<string[]>;
}

export async function linkAtOnce(repeats: number): Promise<Target[]> {
  const own = await race(repeats, {
    tool: trueupIndexer,
    from: "int:shared",
    create: ["intent", "shared", "-s", "Every unit scales its values."],
    linked: async (root) => (await linksIn(root)).filter(({ state }) => state === "clean").map(({ to }) => to),
  });
  // yigraf links code from tasks only.
  const peer = await race(repeats, {
    tool: await installYigraf(),
    from: "task:shared/1",
    create: ["plan", "shared", "--title", "Shared", "--task", "Scale the values"],
    linked: async (root) => readFile(root, "yigraf/plans/active/shared.md").match(/sym:\S+#\w+/g) ?? [],
  });
  printTable(
    `${PROCESSES} processes linking from one belief at once, by round`,
    [own, peer].map(({ tool, succeeded, kept }) => ({
      tool,
      "exited with 0": succeeded.join(", "),
      "links kept": kept.join(", "),
    })),
  );
  const worst = Math.min(...own.kept, ...own.succeeded);
  return [
    { target: `all ${PROCESSES} links succeed and are kept, every round`, measured: worst, met: worst === PROCESSES },
  ];
}

async function race(
  repeats: number,
  { tool, from, create, linked }: Linker,
): Promise<{ tool: string; succeeded: number[]; kept: number[] }> {
  const result = { tool: tool.name, succeeded: [] as number[], kept: [] as number[] };
  for (let round = 0; round < repeats; round++) {
    console.error(`Linking at once with ${tool.name}`);
    const { root, units } = await createProject(PROCESSES);
    await tool.reset(root);
    await run(tool.command(root, ...create));
    const outcomes = await Promise.all(units.map(({ id }) => attempt(tool.command(root, "link", from, id))));
    const targets = await linked(root);
    result.succeeded.push(outcomes.filter(({ status }) => status === 0).length);
    result.kept.push(units.filter(({ id }) => targets.includes(id)).length);
  }
  return result;
}
