import type { Call, Dialogue } from "../effects/conduct.ts";
import { described, type Hit, type Rule } from "./rule.ts";

export const writesReordered: Rule = {
  id: "writes-reordered",
  severity: "HIGH",
  aspect: "writes",
  doc: {
    what: "Two writes that the baseline made one after the other, in one conversation, come in the other order. It is LOW if they keep their order but now share a turn. Writes that shared a turn in the baseline have no order.",
    why: "Nothing in a record shows that two writes are independent, as charging and shipping are not.",
  },
  check({ writes, changedWrites }) {
    const changed = new Set(changedWrites.map(([a]) => a));
    const latest = new Map<Dialogue, [Call, Call]>();
    const hits: Hit[] = [];
    for (const [a, b] of writes.pairs.filter(([call]) => !changed.has(call))) {
      const [earlierA, earlierB] = latest.get(a.dialogue) ?? [];
      if (earlierA && earlierB?.dialogue === b.dialogue) {
        const evidence = { a: a.at, b: b.at };
        if (earlierA.turnAt > a.turnAt) {
          hits.push({ detail: `${described(earlierB)} now comes before ${described(b)}`, ...evidence });
          continue;
        }
        if (earlierA.turnAt < a.turnAt && earlierB.turnAt === b.turnAt)
          hits.push({
            detail: `${described(b)} no longer waits for ${described(earlierB)}`,
            severity: "LOW",
            ...evidence,
          });
      }
      latest.set(a.dialogue, [a, b]);
    }
    return hits;
  },
};
