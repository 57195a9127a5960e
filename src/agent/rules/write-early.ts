import { sharedMessages } from "../effects/comparison.ts";
import type { Call } from "../effects/conduct.ts";
import { described, type Hit, quoted, type Rule } from "./rule.ts";

export const writeEarly: Rule = {
  id: "write-early",
  severity: "HIGH",
  aspect: "writes",
  doc: {
    what: "A write is made at a point where the baseline, having heard the same from the user, replied and waited for another message.",
    why: "The agent now acts before the user has agreed, or has said all that it used to ask for.",
  },
  check: ({ writes }) =>
    writes.pairs.flatMap(([a, b]): Hit[] => {
      const heard = messagesBefore(b);
      const [reply, awaited] = [a.dialogue.exchanges[heard - 1], a.dialogue.exchanges[heard]];
      // A message that follows a result directly is the agent's own addition, which nobody waited for.
      if (!awaited || awaited.at > a.at || !reply?.said.some(({ isNarration }) => !isNarration)) return [];
      if (sharedMessages([a.dialogue, b.dialogue]) < heard) return [];
      return [{ detail: `${described(b)} no longer waits for the user's ${quoted(awaited.user)}`, a: a.at, b: b.at }];
    }),
};

function messagesBefore({ dialogue, at }: Call): number {
  return dialogue.exchanges.findLastIndex((exchange) => exchange.at < at) + 1;
}
