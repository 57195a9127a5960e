import { affectedScenarios } from "../evidence/affected-scenarios.ts";
import { type ClaimListing, claimFinder } from "../evidence/claims-on.ts";
import type { Session } from "../session.ts";

/** What else watches some code, besides the beliefs that are linked to it. A key is absent where there is nothing. */
export interface Checks {
  claims?: ClaimListing[];
  /** The linked scenarios that can run it. */
  scenarios?: string[];
}

/** `dependents` bring in their claims too. */
export async function checksOn(
  session: Session,
  ids: readonly string[],
  dependents: readonly string[] = [],
): Promise<Checks> {
  const claims = (await claimFinder(session))([...ids, ...dependents]);
  const scenarios = (await affectedScenarios(session))(ids);
  return { ...(claims.length > 0 && { claims }), ...(scenarios.length > 0 && { scenarios }) };
}
