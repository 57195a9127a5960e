import { hasSameUser, sharedMessages } from "../effects/comparison.ts";
import type { Rule } from "./rule.ts";

export const userDiffers: Rule = {
  id: "user-differs",
  severity: "LOW",
  aspect: "speech",
  doc: {
    what: "The user said different things in the two runs. The rules on answers are then not applied to that conversation.",
    why: "Another question deserves another answer. What the agent did is still judged in full.",
  },
  check: ({ dialogues }) =>
    dialogues.pairs
      .filter((pair) => !hasSameUser(pair))
      .map(([a, b]) => {
        const shared = sharedMessages([a, b]);
        const detail = `the user's message ${shared + 1} differs, so the agent's replies are not compared`;
        return { detail, a: a.exchanges[shared]?.at, b: b.exchanges[shared]?.at };
      }),
};
