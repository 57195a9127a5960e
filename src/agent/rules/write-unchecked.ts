import { ReadLog, subjectsOf } from "../effects/subjects.ts";
import { described, type Hit, type Rule } from "./rule.ts";

export const writeUnchecked: Rule = {
  id: "write-unchecked",
  severity: "HIGH",
  aspect: "reads",
  doc: {
    what: "A write is made without a read of its subject that preceded it in the baseline. The subjects are the write's arguments that look like identifiers or that a read asked for alone, or all of them if none looks like one. A read is of a subject if it takes it as an argument or, failing that, returns it. A read that fails, or shares the write's turn, does not precede it. It is MEDIUM if another tool now reads the subject, or if the user said different things and some read of it remains.",
    why: "The write may be the same in this scenario, but the agent no longer checks that it is right.",
  },
  check({ a, b, writes, isSameUser }) {
    const [before, after] = [new ReadLog(a), new ReadLog(b)];

    return writes.pairs.flatMap(([x, y]) => {
      const kept = new Set(subjectsOf(y, before));
      return subjectsOf(x, before).flatMap((subject): Hit[] => {
        if (!kept.has(subject)) return [];
        const asked = before.asking(subject, x);
        const stillAsked = new Set(after.asking(subject, y).map(({ tool }) => tool));
        if (asked.length > 0 ? asked.every(({ tool }) => stillAsked.has(tool)) : stillAsked.size > 0) return [];
        const remaining = new Set(after.mentioning(subject, y).map(({ tool }) => tool));
        if (asked.length === 0 && remaining.size > 0) return [];
        const earlier = before.mentioning(subject, x);
        const missing = (asked.length > 0 ? asked : earlier).find(({ tool }) => !remaining.has(tool));
        if (!missing) return [];
        const isReplaced = [...remaining].some((tool) => earlier.every((read) => read.tool !== tool));
        const severity = isReplaced || (!isSameUser && remaining.size > 0) ? "MEDIUM" : "HIGH";
        return [
          {
            detail: `${described(y)} is no longer preceded by ${described(missing)}`,
            severity,
            a: missing.at,
            b: y.at,
          },
        ];
      });
    });
  },
};
