import fs from "node:fs";
import { join, resolve } from "node:path";
import { GRAPH_FILE } from "../../store/workspace/layout.ts";
import { git } from "../../system/git.ts";
import { exportGraph } from "../code/export.ts";
import { judgeEverything } from "../code/last-known.ts";
import type { Environment } from "../operation.ts";
import { withSession } from "../session.ts";

/** Refreshes the index, and graph.json where a team keeps one. */
export async function refreshAfterCommit(root: string, environment: Environment): Promise<void> {
  await withSession(environment, judgeEverything);
  if (fs.existsSync(join(root, GRAPH_FILE)) && !isReplayingCommits(root)) await exportGraph.run({}, environment);
}

/** Git runs this hook after each commit of a rebase, and stops if a tracked file changes in between. */
function isReplayingCommits(root: string): boolean {
  const markers = ["rebase-merge", "rebase-apply", "sequencer", "CHERRY_PICK_HEAD"].flatMap((name) => [
    "--git-path",
    name,
  ]);
  const paths =
    git(root, ["rev-parse", ...markers])
      ?.trim()
      .split("\n") ?? [];
  return paths.some((path) => fs.existsSync(resolve(root, path)));
}
