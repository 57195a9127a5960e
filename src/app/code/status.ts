import * as z from "zod/mini";
import { beliefProblems } from "../../graph/belief-problems.ts";
import type { BeliefSet } from "../../graph/belief-set.ts";
import { countStates, type StateCounts } from "../../graph/drift/anchor.ts";
import type { Finding } from "../../model/finding.ts";
import { operation } from "../operation.ts";
import { withSession } from "../session.ts";
import { type IndexSummary, summarise } from "./summary.ts";

export interface BeliefCounts {
  /** Those in force. */
  intents: number;
  memories: number;
  tasks: { open: number; done: number };
  proposedLinks: number;
}

export interface StatusResult extends IndexSummary, BeliefCounts {
  links: StateCounts;
  problems: Finding[];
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

export const status = operation({
  input: z.strictObject({}),
  readOnly: true,
  run: (_, environment) =>
    withSession(
      environment,
      async ({ index, beliefs, judge }): Promise<StatusResult> => ({
        ...summarise(index),
        ...countBeliefs(beliefs),
        links: countStates(await judge.judgeAll()),
        problems: beliefProblems(beliefs),
      }),
    ),
});
