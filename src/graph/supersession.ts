import { derived, remembered } from "../model/memo.ts";
import type { BeliefSet } from "./belief-set.ts";
import type { Belief } from "./beliefs.ts";

/** Follows `supersedes`. A line of replacements can be thousands long, so no question walks all of it for each member. */

/** Whatever supersedes a belief, directly or not. */
export function successorsOf(beliefs: BeliefSet, belief: Belief): Set<Belief> {
  const found = new Set(beliefs.supersededBy(belief));
  for (const successor of found) for (const next of beliefs.supersededBy(successor)) found.add(next);
  return found;
}

/** Whether it is superseded by something that it supersedes. */
export function isInCycle(beliefs: BeliefSet, belief: Belief): boolean {
  return (
    !derived(beliefs, "lines that end", () => endingLines(beliefs)).has(belief) &&
    successorsOf(beliefs, belief).has(belief)
  );
}

/** The beliefs whose successors lead into no cycle, found from the newest back. */
function endingLines(beliefs: BeliefSet): Set<Belief> {
  const waiting = new Map(beliefs.all.map((belief) => [belief, beliefs.supersededBy(belief).length]));
  const ending = new Set(beliefs.all.filter((belief) => waiting.get(belief) === 0));
  // A set's iterator visits what is added on the way.
  for (const successor of ending) {
    for (const old of successor.supersedes.flatMap((id) => beliefs.byId.get(id) ?? [])) {
      waiting.set(old, (waiting.get(old) ?? 0) - 1);
      if (waiting.get(old) === 0) ending.add(old);
    }
  }
  return ending;
}

/** The belief itself, or what stands in its place. */
export function inForceFor(belief: Belief, beliefs: BeliefSet): readonly Belief[] {
  if (beliefs.supersededBy(belief).length === 0) return beliefs.isInForce(belief) ? [belief] : [];
  const known = derived(beliefs, "in force for", () => new Map<Belief, readonly Belief[]>());
  // Beliefs that each gave way to one other all have the answer of the last.
  const passed = new Set<Belief>();
  let last = belief;
  while (!known.has(last) && !passed.has(last) && !beliefs.isInForce(last) && beliefs.supersededBy(last).length === 1) {
    passed.add(last);
    last = beliefs.supersededBy(last)[0] as Belief;
  }
  const current = remembered(known, last, () =>
    [...new Set([last, ...successorsOf(beliefs, last)])].filter((each) => beliefs.isInForce(each)),
  );
  for (const each of passed) known.set(each, current);
  return current;
}
