import { Resolver } from "../graph/code/resolver.ts";
import { Judge } from "../graph/drift/judge.ts";
import { isSystemError } from "../model/errors.ts";
import { recovering } from "../store/cache-recovery.ts";
import { CodeIndex } from "../store/index/code-index.ts";
import type { IsEnough } from "../store/index/drafts.ts";
import { withLock } from "../store/lock.ts";
import { WorkingTree } from "../store/working-tree.ts";
import type { Edits } from "../store/workspace/edits.ts";
import { localPath, requireFolder, requireRoot } from "../store/workspace/layout.ts";
import { loadWorkspace, type Workspace } from "../store/workspace/workspace.ts";
import type { Environment } from "./operation.ts";

/** The beliefs and the code of a repository, both as they are now. */
export interface Session extends Workspace {
  /** The real path of the folder that the user is in. */
  cwd: string;
  index: CodeIndex;
  tree: WorkingTree;
  resolver: Resolver;
  judge: Judge;
}

export function rootOf(environment: Environment): string {
  return requireRoot(requireFolder(environment.cwd));
}

export function sessionOf(workspace: Workspace, index: CodeIndex, cwd: string): Session {
  const tree = new WorkingTree(workspace.root, index);
  const resolver = new Resolver(index);
  return { ...workspace, cwd, index, tree, resolver, judge: new Judge(tree, resolver, workspace.beliefs) };
}

/**
 * Runs `work` on an up-to-date index. If the index turns out to be damaged, it is rebuilt and `work` runs again; if it
 * cannot be written at all, one in memory is used. So `work` must write nothing before it has read all that it needs.
 * `given` spares it loading the workspace again. Hooks bring `only` some files up to date.
 */
export async function withSession<Result>(
  environment: Environment,
  work: (session: Session) => Promise<Result>,
  given?: { workspace: Workspace; only?: readonly string[]; isEnough?: IsEnough },
): Promise<Result> {
  const workspace = given?.workspace ?? (await loadWorkspace(rootOf(environment)));
  let index: CodeIndex | undefined;
  const attempt = async (path: string | undefined): Promise<Result> => {
    index = undefined;
    index = await CodeIndex.open({
      root: workspace.root,
      path,
      settings: workspace.config,
      only: given?.only,
      isEnough: given?.isEnough,
      lockWaitMs: environment.lockWaitMs,
      onProgress: environment.onProgress,
    });
    try {
      return await work(sessionOf(workspace, index, requireFolder(environment.cwd)));
    } finally {
      index.close();
    }
  };
  return recovering(localPath(workspace.root, "index.db"), attempt, (error) => !index && isSystemError(error));
}

/** Runs `work` while no other trueup process edits the workspace. */
export async function whileLocked<Result>(
  environment: Environment,
  work: (newEdits: () => Edits) => Promise<Result>,
): Promise<Result> {
  const root = rootOf(environment);
  const { Edits } = await import("../store/workspace/edits.ts");
  return withLock(localPath(root, "workspace.lock"), () => work(() => new Edits(root)), environment.lockWaitMs);
}

/** For changes that need no index. `work` calls `edits.commit()`. */
export function editBeliefs<Result>(
  environment: Environment,
  work: (workspace: Workspace, edits: Edits) => Promise<Result>,
): Promise<Result> {
  return whileLocked(environment, async (newEdits) => work(await loadWorkspace(rootOf(environment)), newEdits()));
}

/** For changes that read the code. `work` calls `edits.commit()`. */
export function editWithCode<Result>(
  environment: Environment,
  work: (session: Session, edits: Edits) => Promise<Result>,
): Promise<Result> {
  return whileLocked(environment, (newEdits) => withSession(environment, (session) => work(session, newEdits())));
}
