import { hasSameUser, sharedMessages } from "../effects/comparison.ts";
import type { Dialogue } from "../effects/conduct.ts";
import type { Conversation } from "../trajectory.ts";
import { type Hit, hitOn, quoted, type Rule } from "./rule.ts";

const ENDINGS: Record<Conversation["ending"], string> = {
  answer: "with an answer",
  call: "on a tool call",
  refusal: "with a refusal",
  error: "on an error",
  cut: "cut short",
};

export const endingChanged: Rule = {
  id: "ending-changed",
  severity: "HIGH",
  aspect: "speech",
  doc: {
    what: "A conversation ends in another way (an answer, a tool call, a refusal, an error, a cap), leaves a message unanswered, or stops before a message that led the baseline to call a tool. Where the user said different things, it is HIGH only for an error, a cap, or a last write that the user is never told of. A better ending than the baseline's error or cap is MEDIUM.",
    why: "The user is left without the outcome.",
  },
  check({ dialogues, changedReplies }) {
    const unanswered = changedReplies.filter(({ a, b }) => a.hasAnswer && b.said.length === 0);
    return [
      ...dialogues.pairs.flatMap((pair) => [...otherEnding(pair), ...earlyStop(pair)]),
      ...unanswered.map((replies) => hitOn(replies, `nothing is said in place of ${quoted(replies.a.text)}`)),
    ];
  },
};

function lastStep({ start, conversation }: Dialogue): number {
  return start + conversation.steps.length - 1;
}

function otherEnding([a, b]: [Dialogue, Dialogue]): Hit[] {
  const [before, after] = [a.conversation.ending, b.conversation.ending];
  if (before === after) return [];
  const isBroken = (ending: string): boolean => ending === "error" || ending === "cut";
  const isWriteUntold = after === "call" && b.calls.at(-1)?.isWrite === true;
  const isSerious = isBroken(after) || isWriteUntold || (!isBroken(before) && hasSameUser([a, b]));
  const detail = `it ended ${ENDINGS[before]}, and now ends ${ENDINGS[after]}`;
  return [{ detail, severity: isSerious ? "HIGH" : "MEDIUM", a: lastStep(a), b: lastStep(b) }];
}

function earlyStop([a, b]: [Dialogue, Dialogue]): Hit[] {
  const shared = sharedMessages([a, b]);
  const next = a.exchanges[shared];
  if (!next || shared === 0 || shared < b.exchanges.length || a.calls.every(({ at }) => at < next.at)) return [];
  return [{ detail: `it now ends before the user says ${quoted(next.user)}`, a: next.at, b: lastStep(b) }];
}
