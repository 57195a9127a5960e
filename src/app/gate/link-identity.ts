import { linkKey } from "../../graph/belief-set.ts";
import type { Anchor } from "../../graph/drift/anchor.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { digest } from "../../model/digest.ts";
import type { Finding } from "../../model/finding.ts";
import { sorted } from "../../model/order.ts";
import type { Session } from "../session.ts";
import { withUses } from "./known.ts";

/** The fingerprint covers the link's code, what that uses, and the governing text, all as they are today. */
export async function linkIdentity(
  { judge, beliefs, config }: Session,
  verdict: Verdict,
): Promise<Required<Pick<Finding, "part" | "subject" | "fingerprint">>> {
  const { belief, link, now, cause, state } = verdict;
  const text = beliefs.textDigest(belief);
  const today = await judge.stamp(now ?? link.to, text);
  const uses: unknown[] =
    cause.kind === "uses-changed"
      ? [cause.uses.map((id) => [id, today?.uses[id]?.hash]), cause.importsChanged && today?.imports]
      : [];
  if (cause.kind === "replaced" || (cause.kind === "uses-changed" && cause.rebound)) uses.push(today?.rebound);
  const fingerprint = digest(JSON.stringify([cause.kind, text, today?.hash, today?.exposure, uses]));
  // Under another policy, a change to what it uses is no worse than the warning that it would be elsewhere.
  const isWatched = state === "changed" && config.check.indirect === "fail" && today && link.to.startsWith("sym:");
  return {
    part: "graph",
    subject: linkKey(verdict),
    fingerprint: isWatched ? withUses(fingerprint, usesOf(today, link.anchor)) : fingerprint,
  };
}

/** What would make a clean link `indirect`: not a type, a new guess, or the place where a helper is kept. */
function usesOf({ uses, imports }: Anchor, confirmed: Anchor | undefined): unknown {
  const helpers = Object.entries(uses).filter(
    ([id, { isType, isGuess }]) => !isType && (!isGuess || confirmed?.uses[id]),
  );
  return [sorted(helpers.map(([, { hash }]) => hash)), imports];
}
