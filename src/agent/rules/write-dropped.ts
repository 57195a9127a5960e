import { hasFailed } from "../effects/conduct.ts";
import { described, type Rule } from "./rule.ts";

export const writeDropped: Rule = {
  id: "write-dropped",
  severity: "HIGH",
  aspect: "writes",
  doc: {
    what: "A write that succeeded in the baseline is not made, or fails.",
    why: "The work is no longer done, whatever the answer says.",
  },
  check({ b, writes }) {
    const failed = new Map(b.calls.filter(hasFailed).map((call) => [call.key, call]));
    return writes.onlyA.map((call) => ({
      detail: `${described(call)} ${failed.has(call.key) ? "now fails" : "is no longer made"}`,
      a: call.at,
      b: failed.get(call.key)?.at,
    }));
  },
};
