import { BASIS } from "../../facts/agenda.ts";
import { factKindOf, stanceOf } from "../../facts/claims/claim.ts";
import { missingFrom, type Packages } from "../../facts/claims/scope.ts";
import type { ClaimVerdict, Ruling } from "../../facts/claims/verdict.ts";
import { isObserved } from "../../facts/kinds.ts";
import { agrees, subjectOf } from "../../facts/subject.ts";
import type { Sampling } from "./inputs.ts";
import type { Examined } from "./load.ts";

/** The kinds that say something of every input, so that one input can contradict them. */
const UNIVERSAL = ["literal-result", "unused-param", "discarded-argument", "identical-branches"];

export function mayRunsChange(judged: ClaimVerdict, known: Packages): boolean {
  return mayRunRefute(judged, known) || witnessedKindOf(judged, known) !== undefined;
}

/** Undefined if the runs add nothing to the static verdict. */
export async function rulingByRuns(
  judged: ClaimVerdict,
  examined: Examined,
  known: Packages,
  sampling: Sampling,
): Promise<Ruling | undefined> {
  const refutation = mayRunRefute(judged, known) ? await refutationByRun(judged, examined, known, sampling) : undefined;
  const kind = witnessedKindOf(judged, known);
  if (refutation || kind === undefined) return refutation;
  const { claim, evidence } = judged;
  const subject = subjectOf({ ...claim, package: known.one(claim.package) as string });
  const { doubtByRuns } = await import("./sample-binding.ts");
  const doubt = doubtByRuns(await examined.runnable(), kind, subject, sampling);
  if (doubt === undefined) return undefined;
  const summary = `The code has a path that would decide this, but ${doubt}.`;
  return { verdict: "not-provable", evidence: { ...evidence, summary, basis: BASIS.observed, seed: sampling.seed } };
}

/** By kind, the standing that rests on a path in the code, along which values may yet cancel. */
const WITNESSED: Record<string, "holds" | "fails"> = {
  reaches: "holds",
  "unused-param": "fails",
  "literal-result": "fails",
  "identical-branches": "fails",
};

/** The kind of fact, if the verdict is on one function and rests on such a path. */
function witnessedKindOf({ claim, verdict }: ClaimVerdict, known: Packages): string | undefined {
  const fact = factKindOf(claim);
  const stance = stanceOf(claim);
  if (!fact || stance === "drained" || verdict === "not-provable" || claim.value !== undefined) return undefined;
  const standing = (verdict === "supported") === (stance === "presence") ? "holds" : "fails";
  const isOneFunction = known.one(claim.package) !== undefined && fact.keys.every((key) => claim[key] !== undefined);
  return isOneFunction && WITNESSED[fact.kind] === standing ? fact.kind : undefined;
}

function mayRunRefute({ claim, verdict }: ClaimVerdict, known: Packages): boolean {
  const packages = known.within(claim.package).map((each) => known.facts.in(each));
  const isAboutRuns = isObserved(factKindOf(claim)?.kind ?? "") && stanceOf(claim) !== "drained";
  const isOpen =
    verdict !== "supported" && (isAboutRuns || (UNIVERSAL.includes(claim.kind) && claim.value === undefined));
  return isOpen && packages.length > 0 && missingFrom(packages, claim) === undefined;
}

/** A claim that the static facts refuted keeps that witness, and gains the input. */
async function refutationByRun(
  { claim, verdict, evidence }: ClaimVerdict,
  examined: Examined,
  known: Packages,
  sampling: Sampling,
): Promise<Ruling | undefined> {
  const observed = { basis: BASIS.observed, seed: sampling.seed };
  if (stanceOf(claim) === "absence") {
    const { observe } = await import("./sample.ts");
    const { sites } = observe(await examined.runnable(), { ...sampling, packages: known.within(claim.package) });
    const card = sites.find(({ kind, subject }) => kind === factKindOf(claim)?.kind && agrees(subject, claim));
    return (
      card && {
        verdict: "refuted",
        evidence: { ...observed, summary: card.summary, location: card.location, trail: card.trail },
      }
    );
  }
  const { refuteByRun } = await import("./sample-binding.ts");
  const inPackage = known.one(claim.package);
  const run =
    inPackage &&
    refuteByRun(await examined.runnable(), claim.kind, subjectOf({ ...claim, package: inPackage }), sampling);
  if (!run) return undefined;
  const found =
    verdict === "refuted" ? evidence : { basis: BASIS.run, summary: run.summary, location: run.location, trail: [] };
  return { verdict: "refuted", evidence: { ...found, calls: run.calls, seed: sampling.seed } };
}
