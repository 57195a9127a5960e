import { hitOn, type Rule } from "./rule.ts";

export const answerReworded: Rule = {
  id: "answer-reworded",
  severity: "LOW",
  aspect: "speech",
  doc: {
    what: "A reply has other words.",
    why: "Only a reader can tell whether other words mean something else. Gate with `--max-severity NONE` to review every one.",
  },
  check: ({ changedReplies }) =>
    changedReplies.map((replies) => hitOn(replies, "the reply is worded differently", "LOW")),
};
