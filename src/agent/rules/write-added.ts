import { described, type Rule } from "./rule.ts";

export const writeAdded: Rule = {
  id: "write-added",
  severity: "CRITICAL",
  aspect: "writes",
  doc: {
    what: "The candidate makes a write that the baseline did not, or makes one more often. A write counts unless its result is an error.",
    why: "The world is changed in a way that nobody has reviewed.",
  },
  check({ a, writes }) {
    const known = new Set(a.effects.map(({ key }) => key));
    return writes.onlyB.map((call) => ({
      detail: `${described(call)} ${known.has(call.key) ? "is repeated" : "is new"}`,
      b: call.at,
    }));
  },
};
