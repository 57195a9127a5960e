import type { Memory } from "../../graph/beliefs.ts";
import { type Age, type Maturity, maturityOf } from "../../graph/memory/maturity.ts";
import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { parseBeliefFile } from "../../store/workspace/belief-files.ts";
import { confinedPath, MEMORY } from "../../store/workspace/layout.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import { pathWithin } from "../../system/confinement.ts";
import { GitHistory } from "../../system/git-history.ts";

const NO_GIT: Age = { kind: "no-history", reason: "there is no git history here" };
const UNREADABLE: Age = { kind: "no-history", reason: "git could not read the whole history" };

/** Gives the maturity of a workspace's memories. Git is asked only when needed, and each question once. */
export function maturityIn({ root, config, beliefs }: Workspace): (memory: Memory) => Maturity {
  const { settleAfter } = config.memory;
  const ages = once(() => {
    const history = GitHistory.of(root);
    // Git knows a folder that is a symbolic link only by its real path.
    return history
      ? agesIn(history, pathWithin(root, confinedPath(root, MEMORY)) || MEMORY, settleAfter)
      : () => NO_GIT;
  });
  return (memory) => maturityOf(beliefs, memory, settleAfter, () => ages()(memory.id));
}

/** Memories are followed by id, which outlives a new slug or a move to the archive and back. */
function agesIn(history: GitHistory, folder: string, settleAfter: number): (id: string) => Age {
  // Most memories are old, and one listing proves that without a walk through every commit.
  const old = new Set(history.filesBefore(settleAfter, folder).map(idOf));
  const additions = once(() => {
    const found = history.additions(folder);
    return found && groupBy(found, ({ file }) => idOf(file));
  });
  const counts = new Map<string, number | undefined>();
  const { isShallow } = history;
  return (id) => {
    if (old.has(id)) return { kind: "committed", commits: settleAfter, isShallow };
    const byId = additions();
    if (!byId) return UNREADABLE;
    const descendants = byId
      .get(id)
      ?.map(({ commit }) => remembered(counts, commit, () => history.descendantCount(commit)));
    if (!descendants) return { kind: "uncommitted" };
    if (!descendants.every((count) => count !== undefined)) return UNREADABLE;
    // The first addition has the most descendants. Dates would not tell: a rebase or a wrong clock reorders them.
    return { kind: "committed", commits: Math.max(...descendants), isShallow };
  };
}

/** An id follows from the file's name alone. */
function idOf(file: string): string | undefined {
  return parseBeliefFile(file, "").beliefs[0]?.id;
}

function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
