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

/** Cards of less interest are deliberate or routine. No number of repeats puts another card among them. */
export const ROUTINE_BELOW = 20;
const LEAST_INTEREST = 1;

/** A way in which a card says again what those before it said. Each one past the first `free` adds `cost`. */
interface Echo {
  of(card: Card): (string | number | undefined)[] | undefined;
  cost: number;
  free?: number;
}

const owner = (card: Card) => card.binding ?? card.struct;

const ECHOES: readonly Echo[] = [
  // One cause: the same function or struct, the same line, or the same callee.
  { of: (card) => (owner(card) ? [card.package, owner(card), card.kind] : undefined), cost: 1.5 },
  { of: (card) => (owner(card) ? [card.package, owner(card)] : undefined), cost: 0.4 },
  { of: ({ kind, location }) => (kind === "flow-divergence" ? [location.file, location.line] : undefined), cost: 0.5 },
  { of: ({ kind, callee }) => (callee ? [kind, callee] : undefined), cost: 0.5 },
  // A habit: the same name again and again, or one file that is full of them.
  { of: (card) => [card.kind, card.param ?? card.field ?? card.state ?? owner(card)?.split(".").at(-1)], cost: 0.15 },
  { of: (card) => [card.kind, card.package], cost: 0.05, free: 1 },
];
/** So that no kind fills the first page. */
const SAME_KIND: Echo = { of: ({ kind }) => [kind], cost: 0.06, free: 3 };

/** The most telling first. A card counts for less, the more it repeats cards of more interest. Ties keep their order. */
export function ranked<Item extends Card>(cards: readonly Item[]): Item[] {
  const byInterest = cards.map((card) => ({ card, worth: card.interest })).sort((a, b) => b.worth - a.worth);
  // Kinds are counted afterwards, or a run of repeats would use up its kind's share of the page.
  return lowered(lowered(byInterest, ECHOES), [SAME_KIND]).map(({ card }) => card);
}

function lowered<Entry extends { card: Card; worth: number }>(entries: Entry[], echoes: readonly Echo[]): Entry[] {
  const seen = new Map<string, number>();
  for (const entry of entries) {
    const { card } = entry;
    if (card.interest <= LEAST_INTEREST) continue;
    let repetition = 0;
    for (const [index, { of, cost, free = 0 }] of echoes.entries()) {
      const parts = of(card);
      if (!parts) continue;
      const key = JSON.stringify([index, parts]);
      const earlier = seen.get(key) ?? 0;
      seen.set(key, earlier + 1);
      repetition += cost * Math.max(0, earlier - free);
    }
    const floor = card.interest < ROUTINE_BELOW ? LEAST_INTEREST : ROUTINE_BELOW;
    entry.worth = floor + (entry.worth - floor) / (1 + repetition);
  }
  return entries.sort((a, b) => b.worth - a.worth);
}
