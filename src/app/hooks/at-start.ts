import type { Workspace } from "../../store/workspace/workspace.ts";
import { planListing } from "../beliefs/plan-listing.ts";
import { isFailing, judgeEverything } from "../code/last-known.ts";
import type { Environment } from "../operation.ts";
import { withSession } from "../session.ts";
import type { Briefing } from "./briefing.ts";

/** `onFailure` hears why drift could not be counted. The plans are told either way. */
export async function briefAtStart(
  { beliefs }: Workspace,
  environment: Environment,
  onFailure: (error: unknown) => void,
): Promise<Briefing> {
  const plans = beliefs.plans
    .map((plan) => planListing(beliefs, plan))
    .filter((plan) => plan.tasks.some((task) => !task.done));
  const served = new Set(beliefs.tasks.filter((task) => !task.done).flatMap((task) => beliefs.servedBy(task)));
  let drifted = 0;
  try {
    if (beliefs.governingLinks().length > 0) {
      drifted = await withSession(
        environment,
        async (session) => (await judgeEverything(session)).filter((verdict) => isFailing(session, verdict)).length,
      );
    }
  } catch (error) {
    onFailure(error);
  }
  return { kind: "start", plans, served: [...served].filter((belief) => beliefs.isInForce(belief)), drifted };
}
