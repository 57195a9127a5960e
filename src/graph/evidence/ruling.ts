import { languageOf } from "../../languages/registry.ts";
import { type Finding, fails } from "../../model/finding.ts";
import { command } from "../../model/wording.ts";
import type { BeliefSet } from "../belief-set.ts";
import type { Belief } from "../beliefs.ts";
import type { Verdict } from "../drift/judge.ts";
import { type EvidenceItem, type EvidenceResult, itemName } from "./items.ts";

export interface Cited {
  belief: Belief;
  item: EvidenceItem;
}

/** A task's code answers to the intents that the task serves, so their evidence is its evidence. */
export function evidenceFor(beliefs: BeliefSet, belief: Belief): Cited[] {
  const citing = belief.kind === "task" ? beliefs.servedBy(belief).filter((each) => beliefs.isInForce(each)) : [belief];
  return citing.flatMap((each) => (each.evidence?.items ?? []).map((item) => ({ belief: each, item })));
}

/** The evidence that `check` runs for a link: none, unless its code is there and may mean something else. */
export function evidenceDue(beliefs: BeliefSet, { belief, state, cause }: Verdict): Cited[] {
  return state === "gone" || cause.kind === "same" ? [] : evidenceFor(beliefs, belief);
}

/** Evidence speaks for the text that it was declared for, and for code that was once confirmed and still parses. */
function isExcusable({ belief, cause, isReworded }: Verdict): boolean {
  return (
    belief.evidence?.sufficient === true &&
    !isReworded &&
    ["edited", "exposure", "replaced", "uses-changed"].includes(cause.kind)
  );
}

export function allHold(results: readonly EvidenceResult[]): boolean {
  return results.length > 0 && results.every(({ outcome }) => outcome === "holds");
}

const ORDER = ["fails", "not-judged", "holds"];

/** Each result with its witness, the worst first. */
export function resultLines(results: readonly EvidenceResult[]): string[] {
  return results
    .toSorted((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome))
    .flatMap(({ name, outcome, summary, witness }) => [
      `${name} ${outcome === "not-judged" ? "was not judged" : outcome}: ${summary}`,
      ...witness.map((line) => `  ${line}`),
    ]);
}

/** What to say and do about evidence that does not hold. */
export function objection(belief: Belief, results: readonly EvidenceResult[]): { message: string; fix: string } {
  const failed = results.find(({ outcome }) => outcome === "fails");
  const { name, of = belief.id } = failed ?? results.find(({ outcome }) => outcome !== "holds") ?? {};
  return failed
    ? {
        message: `The evidence of ${of} fails: ${name}.`,
        fix: `Mend the code, then: ${command("check")}. If ${of} is no longer wanted, supersede it.`,
      }
    : {
        message: `The evidence of ${of} could not be judged: ${name}.`,
        fix: `Mend that evidence, or the code that it is about, then: ${command("check")}. See it with: ${command("evidence", of)}`,
      };
}

/** A scenario that ran no tool may have missed a change to source code, and one that is linked elsewhere any change. */
function mayHaveMissed(
  { name, skipsTools }: EvidenceResult,
  { location, scenarios }: Finding & { scenarios?: string[] },
  beliefs: BeliefSet,
): boolean {
  if (skipsTools && languageOf(location.file)) return true;
  const linked = beliefs.scenarios.find(
    (each) => each.links.length > 0 && itemName({ kind: "scenario", name: each.name }) === name,
  );
  return linked !== undefined && !scenarios?.includes(linked.id);
}

/** A drift finding, after its belief's evidence has been run. */
export function withEvidence(
  finding: Finding,
  beliefs: BeliefSet,
  verdict: Verdict,
  results: EvidenceResult[],
): Finding {
  if (results.length === 0) return finding;
  const { belief } = verdict;
  const told = {
    ...finding,
    evidence: [...resultLines(results), ...(finding.evidence ?? [])],
    evidenceResults: results,
  };
  if (allHold(results)) {
    const isUnseen = results.every((result) => mayHaveMissed(result, finding, beliefs));
    if (isExcusable(verdict) && !isUnseen) {
      const message = `${finding.message} Its evidence holds, and is declared sufficient.`;
      return { ...told, severity: "NONE", message, fix: `None is needed. To stop running it: ${finding.fix}` };
    }
    const limit = isExcusable(verdict) ? "may not have run this code" : "cannot excuse this";
    const lack = belief.evidence?.sufficient ? limit : "is not declared sufficient";
    return { ...told, message: `${finding.message} Its evidence holds, but ${lack}.` };
  }
  const { message, fix } = objection(belief, results);
  const refused = { ...told, message: `${finding.message} ${message}`, fix };
  if (results.some(({ outcome }) => outcome === "fails")) return { ...refused, severity: "CRITICAL" };
  const couldNotRun = results.find((result) => result.couldNotRun)?.couldNotRun;
  return { ...refused, severity: fails(finding) ? finding.severity : "MEDIUM", ...(couldNotRun && { couldNotRun }) };
}

/** For the commands that run nothing. */
export function pendingNote(beliefs: BeliefSet, verdict: Verdict): string {
  if (evidenceDue(beliefs, verdict).length === 0) return "";
  return ` \`${command("check")}\` would run its evidence${isExcusable(verdict) ? ", and pass if that holds" : ""}.`;
}
