import { digest } from "../model/digest.ts";
import type { Location } from "../model/finding.ts";
import { compareText } from "../model/order.ts";
import type { Site, Subject, TrailStep } from "./site.ts";
import { subjectOf } from "./subject.ts";

export const BASIS = {
  static: "static fact",
  observed: "bounded observation, not proof",
  run: "a run that contradicts it",
} as const;
export type Basis = (typeof BASIS)[keyof typeof BASIS];

/** A fact that holds, as users see it. */
export interface Card extends Subject {
  /** Made from the kind and the subject, so that editing other code does not change it. */
  id: string;
  kind: string;
  basis: Basis;
  location: Location;
  summary: string;
  evidence: TrailStep[];
  value?: string;
  interest: number;
  /** On an observation: the `--seed` and `--sampling` that reproduce it, and the number of runs. */
  seed?: number;
  sampling?: string;
  runs?: number;
}

function bySource(a: Pick<Site, "location" | "kind">, b: Pick<Site, "location" | "kind">): number {
  return (
    compareText(a.location.file, b.location.file) || a.location.line - b.location.line || compareText(a.kind, b.kind)
  );
}

/** The cards of sites that hold, in source order. */
export function cardsOf(sites: readonly Site[]): Card[] {
  const uses = new Map<string, number>();
  return sites.toSorted(bySource).map(({ kind, location, summary, trail, value, interest = 0, sample, ...site }) => {
    const subject = subjectOf(site.subject);
    const stem = digest(JSON.stringify([kind, subject])).slice(0, 8);
    const ordinal = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, ordinal);
    return {
      id: ordinal === 1 ? stem : `${stem}-${ordinal}`,
      kind,
      basis: sample ? BASIS.observed : BASIS.static,
      ...subject,
      location,
      summary,
      evidence: trail,
      value,
      interest,
      ...(sample && { seed: sample.seed, sampling: sample.profile, runs: sample.runs }),
    };
  });
}

/** The most telling first. Cards of equal interest keep their order. */
export function ranked<Item extends Card>(cards: readonly Item[]): Item[] {
  return cards.toSorted((a, b) => b.interest - a.interest);
}
