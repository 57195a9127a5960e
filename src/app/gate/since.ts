import type { EvidenceResult } from "../../graph/evidence/items.ts";
import type { Finding, Part } from "../../model/finding.ts";
import type { CheckContext } from "./context.ts";
import type { Earlier } from "./earlier.ts";
import type { Opened } from "./parts.ts";
import type { ReviewItem } from "./result.ts";

interface Comparison {
  earlier: Earlier;
  opened: Opened;
  parts: readonly Part[];
  context: CheckContext;
}

/** Such evidence is not run at the earlier commit, where a claim may have made the same link as bad. */
function failsByRunning({ evidenceResults = [] }: Finding & { evidenceResults?: EvidenceResult[] }): boolean {
  return evidenceResults.some(({ name, outcome }) => outcome === "fails" && /^(?:command|scenario) /.test(name));
}

/** Of today's findings, those that the change introduced; and what it did to the gate itself. */
export async function introduced(
  findings: readonly Finding[],
  { earlier, opened, parts, context }: Comparison,
): Promise<{ findings: Finding[]; existing: number; review: ReviewItem[] }> {
  // A scenario is judged by starting its agent, and the earlier commit's is never started.
  const comparable = parts.filter(
    (part) => part !== "agent" && findings.some((finding) => finding.part === part && !finding.couldNotRun),
  );
  const known = await earlier.findings(comparable, context.environment);
  const old = new Set(findings.filter((finding) => known.covering(finding).length > 0 && !failsByRunning(finding)));
  const review = context.isMine("review")
    ? await (await import("./review/review.ts")).reviewOf(earlier, opened, context.environment)
    : undefined;
  const objections = review?.findings.filter(({ part, couldNotRun }) => couldNotRun || parts.includes(part)) ?? [];
  return {
    findings: [...findings.filter((finding) => !old.has(finding)), ...objections],
    existing: [...old].filter(({ severity }) => severity !== "NONE").length,
    review: review?.items ?? [],
  };
}
