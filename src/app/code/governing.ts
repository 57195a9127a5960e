import type { SymbolRef } from "../../graph/code/code-base.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { evidenceListing } from "../../graph/evidence/items.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { derived } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import type { CodeTarget } from "../locators.ts";

/** Where a link's code is today. */
export function placeOf({ link, now }: Pick<Verdict, "link" | "now">): CodeLocator {
  return parseCodeLocator(now ?? link.to) as CodeLocator;
}

/** Whether an edit to one would be an edit to the other: a class holds its methods, and a file everything in it. */
export function overlaps(place: CodeLocator, { path, ref }: Pick<CodeTarget, "path" | "ref">): boolean {
  if (place.path !== path) return false;
  return place.kind === "file" || !ref || isNested(place.name, ref);
}

function isNested(name: string, { symbol }: SymbolRef): boolean {
  return name === symbol.name || symbol.name.startsWith(`${name}.`) || name.startsWith(`${symbol.name}.`);
}

/** Gives the verdicts whose code overlaps a target, in their order. One file may have thousands. */
export function overlapFinder(verdicts: readonly Verdict[]): (target: CodeTarget) => Verdict[] {
  const byPath = groupBy(verdicts, (verdict) => placeOf(verdict).path);
  const outermost = (name: string): string | undefined => name.split(".", 1)[0];
  return (target) => {
    const inFile = byPath.get(target.path) ?? [];
    if (!target.ref) return inFile;
    const byOutermost = derived(inFile, "by outermost name", () =>
      groupBy(inFile.entries(), ([, verdict]) => {
        const place = placeOf(verdict);
        return place.kind === "sym" ? outermost(place.name) : undefined;
      }),
    );
    return [undefined, outermost(target.ref.symbol.name)]
      .flatMap((name) => byOutermost.get(name) ?? [])
      .sort(([a], [b]) => a - b)
      .map(([, verdict]) => verdict)
      .filter((verdict) => overlaps(placeOf(verdict), target));
  };
}

export interface GoverningBelief {
  id: string;
  statement: string;
  /** The code that it is linked to. */
  to: string;
  state: Verdict["state"];
  serves?: string[];
  evidence?: string[];
  sufficient?: boolean;
}

export function governingBelief({ belief, link, now, state }: Verdict): GoverningBelief {
  return {
    id: belief.id,
    statement: belief.statement,
    to: now ?? link.to,
    state,
    serves: belief.serves.length > 0 ? belief.serves : undefined,
    ...evidenceListing(belief),
  };
}
