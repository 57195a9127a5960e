import fs from "node:fs";
import { join } from "node:path";
import { GRAPH_FILE } from "../../store/workspace/layout.ts";
import { exportGraph } from "../code/export.ts";
import { judgeEverything } from "../code/last-known.ts";
import type { Environment } from "../operation.ts";
import { withSession } from "../session.ts";

/** Refreshes the index, and graph.json where a team keeps one. */
export async function refreshAfterCommit(root: string, environment: Environment): Promise<void> {
  await withSession(environment, judgeEverything);
  if (fs.existsSync(join(root, GRAPH_FILE))) await exportGraph.run({}, environment);
}
