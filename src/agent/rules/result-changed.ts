import { withoutIgnoredText } from "../arguments.ts";
import { type Call, hasFailed, isSameText } from "../effects/conduct.ts";
import { paired } from "../effects/pairing.ts";
import { described, type Hit, quoted, type Rule } from "./rule.ts";

export const resultChanged: Rule = {
  id: "result-changed",
  severity: "LOW",
  aspect: "reads",
  doc: {
    what: "The same call gets another result.",
    why: "The world changed, not the agent. It often explains the other findings.",
  },
  check({ a, b }) {
    const textOf = ({ result }: Call): string => withoutIgnoredText(result?.text ?? "", a.reading.ignore);
    const { pairs } = paired(a.calls, b.calls, [
      (call) => (hasFailed(call) ? `!${call.key}` : call.key),
      ({ key }) => key,
    ]);
    return pairs.flatMap(([x, y]): Hit[] => {
      if (!x.result || !y.result || y.result.outcome === "withheld") return [];
      if (x.result.outcome === y.result.outcome && isSameText(textOf(x), textOf(y))) return [];
      const outcome = hasFailed(y) ? "fails with" : "returns";
      return [{ detail: () => `${described(y)} now ${outcome} ${quoted(textOf(y))}`, a: x.result.at, b: y.result.at }];
    });
  },
};
