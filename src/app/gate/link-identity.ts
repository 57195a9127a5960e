import { linkKey } from "../../graph/belief-set.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { digest } from "../../model/digest.ts";
import type { Finding } from "../../model/finding.ts";
import type { Session } from "../session.ts";

/** The fingerprint covers the link's code, what that uses, and the governing text, all as they are today. */
export async function linkIdentity(
  { judge, beliefs }: Session,
  verdict: Verdict,
): Promise<Required<Pick<Finding, "part" | "subject" | "fingerprint">>> {
  const { belief, link, now, cause } = verdict;
  const text = beliefs.textDigest(belief);
  const today = await judge.stamp(now ?? link.to, text);
  // Where the code itself is at fault, a change to what it uses is no worse than the warning that it would be elsewhere.
  const uses =
    cause.kind === "uses-changed"
      ? [cause.uses.map((id) => [id, today?.uses[id]?.hash]), cause.importsChanged && today?.imports]
      : [];
  const fingerprint = digest(JSON.stringify([cause.kind, text, today?.hash, today?.exposure, uses]));
  return { part: "graph", subject: linkKey(verdict), fingerprint };
}
