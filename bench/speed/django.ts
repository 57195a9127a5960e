import { remembered } from "../../src/model/memo.ts";
import { CORPORA, checkOut } from "../support/corpora.ts";
import { type Indexer, installCodegraph, installYigraf, trueupIndexer } from "../support/indexers.ts";
import { type Cost, measureProven } from "../support/measure.ts";

export interface Indexed {
  tool: Indexer;
  root: string;
}

export const DJANGO = CORPORA.django.name.replace("django==", "Django ");
export const LARGE_FILE = "django/db/models/query.py";

const checkouts = new Map<string, Promise<Indexed>>();

export async function coldBuild({ tool, root }: Indexed): Promise<Cost> {
  await tool.reset(root);
  return measureProven(tool.command(root, ...tool.coldBuild), tool.proofs.coldBuild);
}

/** A tool's own checkout, made once and shared by the comparisons. Its first build also warms the machine's caches. */
export function indexedDjango(tool: Indexer): Promise<Indexed> {
  return remembered(checkouts, tool.name, async () => {
    const indexed = { tool, root: await checkOut(CORPORA.django) };
    await coldBuild(indexed);
    return indexed;
  });
}

export async function allIndexed(): Promise<[own: Indexed, yigraf: Indexed, codegraph: Indexed]> {
  return [
    await indexedDjango(trueupIndexer),
    await indexedDjango(await installYigraf()),
    await indexedDjango(await installCodegraph()),
  ];
}
