import * as z from "zod/mini";
import type { Belief } from "../../graph/beliefs.ts";
import { loadWorkspace } from "../../store/workspace/workspace.ts";
import { type PlanListing, planListing } from "../beliefs/plan-listing.ts";
import { operation } from "../operation.ts";
import { rootOf } from "../session.ts";

export interface WrittenBelief extends Pick<Belief, "id" | "kind" | "statement" | "serves"> {
  type: string;
  why?: string;
  inForce: boolean;
  supersededBy: string[];
  links: string[];
}

/** Every plan, intent and decision as it is written. Nothing is judged. */
export const beliefs = operation({
  input: z.strictObject({}),
  readOnly: true,
  async run(_, environment): Promise<{ plans: PlanListing[]; beliefs: WrittenBelief[] }> {
    const { beliefs: set } = await loadWorkspace(rootOf(environment));
    return {
      plans: set.plans.map((plan) => planListing(set, plan)),
      beliefs: set.all
        .filter((belief) => belief.kind === "intent" || belief.kind === "memory")
        .map((belief) => ({
          id: belief.id,
          kind: belief.kind,
          statement: belief.statement,
          serves: belief.serves,
          type: belief.type,
          why: belief.kind === "memory" ? belief.why : undefined,
          inForce: set.isInForce(belief),
          supersededBy: set.supersededBy(belief).map(({ id }) => id),
          links: belief.links.filter((link) => !link.proposed).map((link) => link.to),
        })),
    };
  },
});
