import { BeliefSet } from "../../graph/belief-set.ts";
import { CodeIndex } from "../../store/index/code-index.ts";
import { parseConfig } from "../../store/workspace/config.ts";
import { Edits } from "../../store/workspace/edits.ts";
import { CONFIG_FILE, confinedPath, findRoot } from "../../store/workspace/layout.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { init } from "../init.ts";
import type { Environment } from "../operation.ts";
import { editWithCode, type Session, sessionOf, withSession } from "../session.ts";
import { readLedger, writeLedger } from "./ledger.ts";
import { type Changes, type Importer, Merge } from "./merge.ts";

export interface ImportResult extends Changes {
  from: Importer["name"];
  dryRun: boolean;
  /** There was no workspace before. */
  createdWorkspace: boolean;
}

export interface ImportRequest {
  /** The workspace's folder, or where to create one. */
  root: string;
  dryRun: boolean;
  /** The `config.yaml` of a workspace that has to be created. */
  config?: string;
  read(session: Session): Importer;
}

export async function runImport(
  { root, dryRun, config, read }: ImportRequest,
  outer: Environment,
): Promise<ImportResult> {
  const environment = { ...outer, cwd: root };
  const createdWorkspace = findRoot(root) === undefined;
  const merge = async (session: Session, edits: Edits): Promise<ImportResult> => {
    const importer = read(session);
    const ledger = readLedger(root);
    const changes = await new Merge(session, edits, ledger, importer, dryRun).run();
    if (!dryRun) {
      edits.commit();
      // Last, so that it never names what was not written. Beliefs that it lacks are recognised by their source.
      writeLedger(root, ledger);
    }
    return { from: importer.name, dryRun, createdWorkspace, ...changes };
  };
  if (!dryRun) {
    if (createdWorkspace && config !== undefined) writeAtomically(confinedPath(root, CONFIG_FILE), config);
    await init.run({}, environment);
    return editWithCode(environment, merge);
  }
  if (!createdWorkspace) return withSession(environment, (session) => merge(session, new Edits(root)));

  const workspace = { root, config: parseConfig(config ?? ""), beliefs: new BeliefSet([]), revision: "" };
  const index = await CodeIndex.open({
    root,
    path: undefined,
    settings: workspace.config,
    onProgress: outer.onProgress,
  });
  try {
    return await merge(sessionOf(workspace, index, root), new Edits(root));
  } finally {
    index.close();
  }
}
