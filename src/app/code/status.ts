import * as z from "zod/mini";
import { type BeliefCounts, countBeliefs } from "../../graph/belief-counts.ts";
import { beliefProblems } from "../../graph/belief-problems.ts";
import { countStates, type StateCounts } from "../../graph/drift/anchor.ts";
import type { Finding } from "../../model/finding.ts";
import { scenarioProblems } from "../evidence/scenario-links.ts";
import { operation } from "../operation.ts";
import { withSession } from "../session.ts";
import { type Coverage, coverageOf } from "./coverage.ts";
import { judgeEverything } from "./last-known.ts";
import { type IndexSummary, summarise } from "./summary.ts";

export interface StatusResult extends IndexSummary, BeliefCounts {
  links: StateCounts;
  problems: Finding[];
  coverage: Coverage;
}

export const status = operation({
  input: z.strictObject({}),
  readOnly: true,
  run: (_, environment) =>
    withSession(environment, async (session): Promise<StatusResult> => {
      const verdicts = await judgeEverything(session);
      return {
        ...summarise(session.index),
        ...countBeliefs(session.beliefs),
        links: countStates(verdicts),
        problems: [...beliefProblems(session.beliefs), ...(await scenarioProblems(session))],
        coverage: await coverageOf(session, verdicts),
      };
    }),
});
