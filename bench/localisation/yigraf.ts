import fs from "node:fs";
import { basename } from "node:path";
import { commitAll } from "../support/corpora.ts";
import { cachedFolder, readFile, remove, scratchFolder, writeFile } from "../support/folders.ts";
import { installYigraf } from "../support/indexers.ts";
import { run } from "../support/process.ts";
import type { Report } from "./reports.ts";

/** The files in yigraf's default answer to each report, by its id. They are kept, since it is slow and its version is pinned. */
export async function yigrafAnswers(sources: string, reports: readonly Report[]): Promise<Map<string, string[]>> {
  const yigraf = await installYigraf();
  const folder = await cachedFolder(`answers/${yigraf.name}/${basename(sources)}`, async (answers) => {
    const root = scratchFolder();
    fs.cpSync(sources, root, { recursive: true, filter: (path) => basename(path) !== ".trueup" });
    await commitAll(root);
    await yigraf.reset(root);
    await run(yigraf.command(root, ...yigraf.coldBuild));
    for (const { id, query } of reports)
      writeFile(answers, id, (await run(yigraf.command(root, "context", "--", query))).stdout);
    remove(root);
  });
  const filesIn = (answer: string): string[] =>
    [...answer.matchAll(/^ {2}(?:sym|file|module):([^#\s]+)/gm)].map((match) => match[1] as string);
  return new Map(reports.map(({ id }) => [id, filesIn(readFile(folder, id))]));
}
