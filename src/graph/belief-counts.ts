import type { BeliefSet } from "./belief-set.ts";

export interface BeliefCounts {
  /** Those in force. */
  intents: number;
  memories: number;
  tasks: { open: number; done: number };
  proposedLinks: number;
}

export function countBeliefs(beliefs: BeliefSet): BeliefCounts {
  const inForce = beliefs.all.filter((belief) => beliefs.isInForce(belief));
  const done = beliefs.tasks.filter((task) => task.done).length;
  return {
    intents: inForce.filter((belief) => belief.kind === "intent").length,
    memories: inForce.filter((belief) => belief.kind === "memory").length,
    tasks: { open: beliefs.tasks.length - done, done },
    proposedLinks: inForce.flatMap((belief) => belief.links).filter((link) => link.proposed).length,
  };
}
