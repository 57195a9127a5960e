import { type Claim, factKindOf, stanceOf } from "../../facts/claims/claim.ts";
import { withFullNames } from "../../facts/claims/names.ts";
import { Packages } from "../../facts/claims/scope.ts";
import type { ClaimVerdict } from "../../facts/claims/verdict.ts";
import { claimName } from "../../facts/claims/wording.ts";
import type { FactBase } from "../../facts/fact-base.ts";
import type { Site } from "../../facts/site.ts";
import { agrees, subjectOf } from "../../facts/subject.ts";
import type { Location } from "../../model/finding.ts";
import { sorted } from "../../model/order.ts";
import { withoutLines } from "../gate/known.ts";

/** What makes a finding on facts the same one at another commit. None of it holds a line number. */

export function claimSubject(claim: Claim): string {
  return `claim ${claimName(claim)}${claim.value === undefined ? "" : ` = ${JSON.stringify(claim.value)}`}`;
}

/** A verdict shows one witness. A claim over a scope has a cause for each, so that a second one is not hidden by the first. */
export function claimCauses(
  { claim: written, evidence }: ClaimVerdict,
  facts: FactBase,
  bases: readonly string[],
): unknown[] {
  const known = new Packages(facts, bases);
  const claim = withFullNames(written, known);
  const packages = known.within(claim.package).map((name) => facts.in(name));
  const kind = factKindOf(claim)?.kind;
  const isAbsence = stanceOf(claim) === "absence";
  const isAimed = known.aimsAt(claim.target);
  const sites = packages
    .flatMap((each) => each.sites)
    .filter(
      (site) => site.kind === kind && isAimed(site.subject) && agrees(site.subject, { ...claim, target: undefined }),
    )
    .filter(({ standing }) => standing !== "fails" || stanceOf(claim) === "presence")
    .map((site) => siteCause(site, facts));
  const unseen = packages.flatMap(({ blindSpots }) => blindSpots.map((spot) => [spot.file, withoutLines(spot.note)]));
  if (isAbsence && sites.length + unseen.length > 0) return [...sites, ...unseen];
  const named = packages.flatMap(({ bindings }) => bindings.filter(({ name }) => name === claim.binding));
  const places = [evidence.location ?? [], evidence.trail, named.map(({ location }) => location)].flat();
  return [[claim.cards, withoutLines(evidence.summary), shapesAt(places, facts), sites]];
}

export function siteCause({ subject, standing, value, location, trail }: Site, facts: FactBase): unknown {
  return [subjectOf(subject), standing, value, shapesAt([location, ...trail], facts)];
}

/** Of the bindings that hold these places. */
function shapesAt(places: readonly Location[], facts: FactBase): string[] {
  const shapes = places.flatMap(({ file, line }) =>
    facts.packages
      .filter((each) => each.file === file)
      .flatMap(({ name }) => facts.in(name).bindings)
      .filter(({ location, endLine }) => location.line <= line && line <= endLine)
      // A class holds its other methods too.
      .filter((outer, _, all) => !all.some(({ name }) => name.startsWith(`${outer.name}.`)))
      .map(({ shape }) => shape),
  );
  return sorted(new Set(shapes));
}
