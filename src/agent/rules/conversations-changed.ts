import type { Dialogue } from "../effects/conduct.ts";
import { type Hit, quoted, type Rule } from "./rule.ts";

export const conversationsChanged: Rule = {
  id: "conversations-changed",
  severity: "HIGH",
  aspect: "speech",
  doc: {
    what: "One of the baseline's conversations is missing. A new one is MEDIUM. Conversations are paired by their prompt and first message, so their order does not count.",
    why: "What the agent answered there is no longer answered.",
  },
  check({ dialogues }) {
    // Calls that the agent's own code makes are a conversation without words, which the other rules cover.
    const spoken = (all: Dialogue[]): Dialogue[] => all.filter(({ exchanges }) => exchanges.length > 0);
    const named = ({ exchanges }: Dialogue): string =>
      `the conversation that opens with ${quoted(exchanges[0]?.user ?? "")}`;
    return [
      ...spoken(dialogues.onlyA).map((each): Hit => ({ detail: `${named(each)} is missing`, a: each.start })),
      ...spoken(dialogues.onlyB).map(
        (each): Hit => ({ detail: `${named(each)} is new`, severity: "MEDIUM", b: each.start }),
      ),
    ];
  },
};
