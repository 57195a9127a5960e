import type { Belief } from "../../graph/beliefs.ts";
import type { LinkReport } from "../../graph/drift/explain.ts";
import type { SavedRename } from "../beliefs/anchoring.ts";
import type { PlanListing } from "../beliefs/plan-listing.ts";

/** What a hook has to tell the agent. */
export type Briefing =
  | {
      kind: "edit";
      /** Beliefs on the edited code that this conversation has not been told, with the code that each governs. */
      beliefs: { belief: Belief; code: string[] }[];
      drift: LinkReport[];
      renames: SavedRename[];
    }
  | { kind: "start"; plans: PlanListing[]; served: Belief[]; drifted: number };
