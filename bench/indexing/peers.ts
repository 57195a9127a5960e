import { CORPORA, checkOut } from "../support/corpora.ts";
import { readFile, writeFile } from "../support/folders.ts";
import { type Indexer, installCodegraph, installYigraf, trueupIndexer } from "../support/indexers.ts";
import { interleave, measure, type Summary } from "../support/measure.ts";
import { costColumns, printTable, type Target } from "../support/report.ts";

const EDITED_FILE = "django/db/models/query.py";

interface Contender {
  tool: Indexer;
  root: string;
}

export async function compareWithPeers(repeats: number): Promise<Target[]> {
  const contenders: Contender[] = [];
  for (const tool of [trueupIndexer, await installYigraf(), await installCodegraph()])
    contenders.push({ tool, root: await checkOut(CORPORA.django) });

  const cold = await interleave(contenders, repeats, async ({ tool, root }) => {
    console.error(`Building with ${tool.name}`);
    await tool.reset(root);
    return measure(tool.command(root, ...tool.coldBuild));
  });
  const warm = await interleave(contenders, repeats, ({ tool, root }, round) => {
    const added = `\n\ndef added_${round}(model):\n    return QuerySet(model)\n`;
    writeFile(root, EDITED_FILE, readFile(root, EDITED_FILE) + added);
    return measure(tool.command(root, ...tool.rebuild));
  });
  return [report("Cold build", cold, 0.7), report("Rebuild after one edit", warm, 0.5)];
}

function report(title: string, results: readonly (Summary & { subject: Contender })[], limit: number): Target {
  printTable(
    `${title}: ${CORPORA.django.name}`,
    results.map((result) => ({ tool: result.subject.tool.name, ...costColumns(result) })),
  );
  const [own = Number.NaN, ...peers] = results.map(({ wallMs }) => wallMs.median);
  const ratio = own / Math.min(...peers);
  return {
    target: `${title}: at most ${limit} of the faster peer's wall time`,
    measured: ratio.toFixed(2),
    met: ratio <= limit,
  };
}
