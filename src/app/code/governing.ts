import type { SymbolRef } from "../../graph/code/code-base.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { evidenceListing } from "../../graph/evidence/items.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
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
