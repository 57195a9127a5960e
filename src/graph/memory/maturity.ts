import type { BeliefSet } from "../belief-set.ts";
import type { Memory } from "../beliefs.ts";

export type Maturity =
  | { maturity: "settled" | "superseded" | "archived" }
  | { maturity: "working"; commitsToSettle: number }
  | { maturity: "unknown"; reason: string };

/** What the history shows of one memory. */
export type Age =
  | { kind: "no-history"; reason: string }
  | { kind: "uncommitted" }
  /** At least `commits` descend from the one that added it. A shallow clone may hide more. */
  | { kind: "committed"; commits: number; isShallow: boolean };

/** `ageOf` costs a walk through git, so it is called only for a memory that is in force. */
export function maturityOf(beliefs: BeliefSet, memory: Memory, settleAfter: number, ageOf: () => Age): Maturity {
  if (beliefs.supersededBy(memory).length > 0) return { maturity: "superseded" };
  if (memory.archived) return { maturity: "archived" };
  const age = ageOf();
  if (age.kind === "no-history") return { maturity: "unknown", reason: age.reason };
  // The commit that will add it is one more.
  if (age.kind === "uncommitted") return { maturity: "working", commitsToSettle: settleAfter + 1 };
  if (age.commits >= settleAfter) return { maturity: "settled" };
  return age.isShallow
    ? { maturity: "unknown", reason: "this clone is shallow (git fetch --unshallow gets the rest)" }
    : { maturity: "working", commitsToSettle: settleAfter - age.commits };
}
