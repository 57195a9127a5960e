import type { Conduct } from "../effects/conduct.ts";
import { figuresOf } from "../wording/clauses.ts";
import type { Figure } from "../wording/figures.ts";
import { hitOn, quoted, type Rule } from "./rule.ts";

export const answerUngrounded: Rule = {
  id: "answer-ungrounded",
  severity: "HIGH",
  aspect: "speech",
  doc: {
    what: "Both runs state a figure that the baseline got from a read. In the candidate that read is missing or fails, and nothing else supplies the figure.",
    why: "The answer is right by luck, and stays the same when the data changes.",
  },
  check({ a, b, replies }) {
    if (!replies.some(({ isSameUser }) => isSameUser)) return [];
    const succeeded = ({ calls }: Conduct): string[] =>
      calls.flatMap(({ isWrite, key, result }) => (!isWrite && result?.outcome === "ok" ? [key] : []));
    const kept = new Set(succeeded(b));
    // What a withheld read would have returned is unknown.
    if (succeeded(a).every((key) => kept.has(key)) || b.calls.some(({ result }) => result?.outcome === "withheld"))
      return [];
    const isLookedUp = (figure: Figure): boolean =>
      a.given.supplies("result", figure) &&
      !(["result", "user", "prompt"] as const).some((source) => b.given.supplies(source, figure));
    return replies
      .filter(({ isSameUser }) => isSameUser)
      .flatMap((each) => {
        const figure = figuresOf(each.b.answer).find((one) => !one.isWeak && each.a.states(one) && isLookedUp(one));
        return figure ? [hitOn(each, `${quoted(figure.text)} is still said, but no longer looked up`)] : [];
      });
  },
};
