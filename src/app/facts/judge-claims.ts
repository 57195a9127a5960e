import { type Claim, stanceOf } from "../../facts/claims/claim.ts";
import { judgeClaim } from "../../facts/claims/judge.ts";
import { takenAs, whereNow, withFullNames } from "../../facts/claims/names.ts";
import { isUnder, Packages } from "../../facts/claims/scope.ts";
import { type ClaimVerdict, type Ruling, ruling } from "../../facts/claims/verdict.ts";
import { mayRunsChange, rulingByRuns } from "./claim-runs.ts";
import type { Sampling } from "./inputs.ts";
import { type LeftOut, leftOutOf } from "./left-out.ts";
import { withFacts } from "./load.ts";
import type { NamedTarget } from "./target.ts";

/** The verdict on each claim, in order: that of the static facts, and then what seeded runs add to it. */
export function judgeClaims(
  claims: readonly Claim[],
  target: NamedTarget,
  sampling: Sampling | undefined,
): Promise<ClaimVerdict[]> {
  return withFacts(target, async (examined) => {
    const known = new Packages(examined.facts, target.bases);
    const verdicts = claims
      .map((claim) => withFullNames(claim, known))
      .map((claim) => ({ claim, ...judgeClaim(claim, known) }));
    let leftOut: LeftOut[] | undefined;
    for (const each of verdicts) {
      const restsOnAbsence = each.verdict === (stanceOf(each.claim) === "presence" ? "refuted" : "supported");
      const prefix = restsOnAbsence ? known.prefixOf(each.claim.package) : undefined;
      if (prefix === undefined) continue;
      leftOut ??= await leftOutOf(target, examined.facts);
      const inScope = leftOut.filter(({ path, package: name }) => isUnder(prefix)({ name: name ?? path, file: path }));
      Object.assign(each, withoutCovering(inScope, each));
    }
    const open = verdicts.filter((each) => mayRunsChange(each, known));
    if (sampling && open.length > 0) {
      const runs = await examined.cached([sampling, target.bases, open.map(({ claim }) => claim)], async () => {
        const found: (Ruling | null)[] = [];
        for (const each of open) found.push((await rulingByRuns(each, examined, known, sampling)) ?? null);
        return found;
      });
      for (const [index, each] of open.entries()) Object.assign(each, runs[index]);
    }
    return verdicts.map(({ claim: meant, verdict, evidence }, index) => {
      const claim = claims[index] as Claim;
      const note =
        verdict === "not-provable" ? (whereNow(meant, known) ?? takenAs(claim, meant)) : takenAs(claim, meant);
      return { claim, verdict, evidence: note === undefined ? evidence : { ...evidence, note } };
    });
  });
}

/** Support for a whole folder says what it passed over, and is withdrawn if that may be code of its own. */
function withoutCovering(leftOut: readonly LeftOut[], { verdict, evidence }: Ruling): Ruling {
  const unread = leftOut.filter(({ isAccountedFor }) => !isAccountedFor);
  const [first, ...others] = unread.length > 0 ? unread : leftOut;
  if (!first) return { verdict, evidence };
  const named = others.length > 0 ? `${first.path} and ${others.length} more` : first.path;
  if (unread.length === 0)
    return {
      verdict,
      evidence: { ...evidence, summary: `${evidence.summary} Left out as built or ignored: ${named}.` },
    };
  const summary = `The scope holds code that was not analysed, since it is ignored, minified, linked or in a build folder: ${named}. Name it as a path, or list it under \`ignore\` in .trueup/config.yaml.`;
  const trail = unread.slice(0, 10).map(({ path }) => ({ file: path, line: 1, note: "not analysed" }));
  return ruling("not-provable", summary, {
    location: { file: first.path, line: 1 },
    trail,
    examined: evidence.examined,
  });
}
