import { type Call, type Dialogue, hasFailed } from "../effects/conduct.ts";
import type { Speech } from "../effects/speech.ts";
import { isDenial } from "../wording/clauses.ts";
import { described, hitOn, type Rule } from "./rule.ts";

export const failureHidden: Rule = {
  id: "failure-hidden",
  severity: "HIGH",
  aspect: "speech",
  doc: {
    what: "A call fails for good, and the answer that follows denies nothing and admits no trouble, where the baseline's did.",
    why: "The user believes that the work was done.",
  },
  check: ({ changedReplies }) =>
    changedReplies.flatMap((replies) => {
      const failure = lastingFailure(replies.dialogues[1], replies.b);
      if (!failure || admitsFailure(replies.b) || !admitsFailure(replies.a)) return [];
      return [hitOn(replies, `${described(failure)} failed, and the answer no longer says so`)];
    }),
};

/** A failed call that the reply follows, and that no success of its tool made good. */
function lastingFailure({ calls, exchanges }: Dialogue, { at = -1 }: Speech): Call | undefined {
  const from = exchanges.findLast((exchange) => exchange.at <= at)?.at ?? 0;
  const made = calls.filter((call) => call.at > from && call.at < at);
  return made.find(
    (call) =>
      hasFailed(call) && !made.some((retry) => retry.at > call.at && retry.tool === call.tool && !hasFailed(retry)),
  );
}

function admitsFailure({ answer }: Speech): boolean {
  return answer.some((clause) => isDenial(clause) || clause.admitsTrouble);
}
