import { groupBy } from "../model/order.ts";
import { analyse } from "./analysis/analysis.ts";
import { blindSpotsOf, fieldUses } from "./analysis/fields/fields.ts";
import { Accesses } from "./analysis/state/accesses.ts";
import { blindWrites } from "./cards/blind-write.ts";
import { boundaryFields } from "./cards/boundary-field.ts";
import { deadFields } from "./cards/dead-field.ts";
import { detachedReads } from "./cards/detached-read.ts";
import { discardedArguments } from "./cards/discarded-argument.ts";
import { identicalBranches } from "./cards/identical-branches.ts";
import { literalResults } from "./cards/literal-result.ts";
import { packageReaches } from "./cards/package-reach.ts";
import { reaches } from "./cards/reaches.ts";
import { unusedParams } from "./cards/unused-param.ts";
import type { Program } from "./form.ts";
import { outlines } from "./outlines.ts";
import type { PackageFacts } from "./site.ts";

/** Everything that is known statically about each package, in the program's order. */
export function examine(program: Program): PackageFacts[] {
  const analysis = analyse(program);
  const fields = fieldUses(analysis);
  const accesses = new Accesses(analysis);
  const sites = groupBy(
    [
      // First, since other cards are less telling where they follow from one of these.
      literalResults(analysis),
      unusedParams(analysis),
      reaches(analysis),
      discardedArguments(analysis),
      identicalBranches(analysis),
      deadFields(fields, analysis),
      boundaryFields(fields),
      detachedReads(accesses, analysis),
      blindWrites(accesses, analysis),
      packageReaches(program),
    ].flat(),
    (site) => site.subject.package,
  );
  return [...outlines(analysis)].map(([owner, outline]) => ({
    name: owner.name,
    file: owner.file,
    language: owner.language,
    ...outline,
    sites: sites.get(owner.name) ?? [],
    blindSpots: blindSpotsOf(owner, analysis),
  }));
}
