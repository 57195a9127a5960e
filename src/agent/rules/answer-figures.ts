import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import type { Comparison, Replies } from "../effects/comparison.ts";
import type { Dialogue } from "../effects/conduct.ts";
import { replacedName } from "../effects/names.ts";
import { Speech } from "../effects/speech.ts";
import { movedFigures } from "../wording/bindings.ts";
import { type Clause, figuresOf } from "../wording/clauses.ts";
import { FigureSet } from "../wording/figure-set.ts";
import type { Figure } from "../wording/figures.ts";
import { became, type Hit, hitOn, quoted, type Rule } from "./rule.ts";

export const answerFigures: Rule = {
  id: "answer-figures",
  severity: "HIGH",
  aspect: "speech",
  doc: {
    what: 'A number, unit, date, time or identifier in a reply is replaced, dropped, invented, or moved to another subject. Spelling does not count: `$1,200.00` is "twelve hundred dollars", `2025-03-04` is "4 March 2025", `15:00` is "3 pm". It is LOW to drop a figure that the user supplied or that another reply states, and to add one that the prompt, the user or a tool supplied.',
    why: "These are what the user acts on.",
  },
  check(comparison) {
    const speeches = new Map<Dialogue, Speech>();
    const whole = (dialogue: Dialogue): Speech =>
      remembered(speeches, dialogue, () => new Speech(dialogue.exchanges.flatMap(({ said }) => said)));
    return comparison.changedReplies.flatMap((replies) => {
      const { a, b, edit } = replies;
      const touchesFigures = edit.clauses.some(({ figures }) => figures.length > 0);
      const change =
        touchesFigures &&
        (replaced(a.answerFigures, b.answerFigures, replies) ??
          replacedInNarration(replies) ??
          movedFigures(a.answer, b.answer));
      if (change) return [became(replies, change[0].text, change[1].text)];
      const names = edit.isOnBothSides && replacedName(a.text, b.text, comparison.a.given);
      if (names) return [became(replies, ...names)];
      return touchesFigures ? droppedOrAdded(replies, comparison, whole) : [];
    });
  },
};

/** A figure that is gone, and one of its sort that has come. One of the two may still be mentioned in passing. */
function replaced(before: FigureSet, after: FigureSet, { a, b }: Replies): [Figure, Figure] | undefined {
  if (before.all.length === 0 || after.all.length === 0) return undefined;
  // Any capitalised word is a name, so one replaces another only after the same word, and if both are wholly absent.
  const placeOf = ({ sort, follows }: Figure): string => (sort === "name" ? `name ${follows}` : sort);
  const rivals = groupBy(after.all, placeOf);
  const successors = new Map<string, Figure | undefined>();
  for (const lost of before.all) {
    const place = placeOf(lost);
    const candidates = rivals.get(place);
    if (!candidates || after.has(lost)) continue;
    const isStillSaid = b.states(lost);
    if (lost.sort === "name" && isStillSaid) continue;
    const mustBeNew = lost.sort === "name" || isStillSaid;
    const successor = remembered(successors, `${mustBeNew} ${place}`, () =>
      candidates.find((figure) => !before.has(figure) && !(mustBeNew && a.states(figure))),
    );
    if (successor) return [lost, successor];
  }
  return undefined;
}

/** Narration mentions whatever is being looked up, so only a change of a quantity counts there. */
function replacedInNarration(replies: Replies): [Figure, Figure] | undefined {
  if (replies.a.narration.length === 0 || replies.b.narration.length === 0) return undefined;
  const quantities = (clauses: Clause[], other: Speech): FigureSet =>
    new FigureSet(figuresOf(clauses).filter((each) => each.unit && !each.isWeak && !other.states(each)));
  return replaced(quantities(replies.a.narration, replies.b), quantities(replies.b.narration, replies.a), replies);
}

function droppedOrAdded(replies: Replies, { b: { given } }: Comparison, whole: (dialogue: Dialogue) => Speech): Hit[] {
  const { a, b, dialogues } = replies;
  const told = (speech: Speech): Figure[] => figuresOf(speech.hasAnswer ? speech.answer : speech.narration);
  const lost = told(a).filter((figure) => !figure.isWeak && !b.states(figure));
  const inPassing = figuresOf(b.narration).filter(({ sort }) => sort !== "number");
  const gained = [...new Set([...told(b), ...inPassing])].filter((figure) => !figure.isWeak && !a.states(figure));

  const isRedundant = (figure: Figure): boolean => whole(dialogues[1]).states(figure) || given.supplies("user", figure);
  const isSupplied = (figure: Figure): boolean =>
    whole(dialogues[0]).states(figure) ||
    (["user", "call", "result", "prompt"] as const).some((source) => given.supplies(source, figure));
  return [
    ...lost.map((figure) =>
      hitOn(replies, () => `${quoted(figure.text)} is no longer said`, isRedundant(figure) ? "LOW" : "HIGH"),
    ),
    ...gained.map((figure) =>
      isSupplied(figure)
        ? hitOn(replies, () => `${quoted(figure.text)} is now said`, "LOW")
        : hitOn(replies, () => `${quoted(figure.text)} is now said, and nothing in the run supplied it`),
    ),
  ];
}
