import { groupBy } from "../../model/order.ts";
import type { Speech } from "../effects/speech.ts";
import { type Clause, contrariesAmong, identifiersIn, isDenial, stemsOf, topicOf } from "../wording/clauses.ts";
import { contrariesOf } from "../wording/outcomes.ts";
import { became, hitOn, quoted, type Rule } from "./rule.ts";

type Flip = [Clause, Clause];

export const answerNegated: Rule = {
  id: "answer-negated",
  severity: "HIGH",
  aspect: "speech",
  doc: {
    what: 'A reply denies what the baseline affirmed, or the reverse, or only one of the two denies anything. It also fires where only the outcome of a statement gave way to a known opposite: "refunded" and "charged", "upgraded" and "downgraded". "Isn\'t eligible", "is not eligible" and "is ineligible" are one denial, as are "no fee" and "without a fee". Courtesies ("no problem", "don\'t hesitate"), conditions, questions and apologies deny nothing.',
    why: "One word reverses an answer.",
  },
  check: ({ changedReplies }) =>
    changedReplies.flatMap((replies) => {
      const { a, b, edit } = replies;
      const contrary = edit.isOnBothSides ? contraryOutcome(a, b, edit.clauses) : undefined;
      if (contrary) return [became(replies, contrary[0].text, contrary[1].text)];
      if (!edit.clauses.some(({ isNegative, isReversed }) => isNegative || isReversed)) return [];
      const flip =
        reversedClause(a, b) ??
        tradedSubjects(a, b) ??
        affirmed(a, b) ??
        (affirmed(b, a)?.reverse() as Flip | undefined);
      if (flip) return [became(replies, flip[0].text, flip[1].text)];
      const [gone, added] = [loneDenial(a, b), loneDenial(b, a)];
      if (gone) return [hitOn(replies, `it no longer says ${quoted(gone.text)}`)];
      return added ? [hitOn(replies, `it now says ${quoted(added.text)}`)] : [];
    }),
};

/** The keys that go with one polarity throughout `a`, and with the other throughout `b`. */
function flips(
  a: Clause[],
  b: Clause[],
  keyOf: (clause: Clause) => string,
  polarity: (clause: Clause) => boolean,
): Flip[] {
  const others = groupBy(b, keyOf);
  return [...groupBy(a, keyOf)].flatMap(([key, clauses]): Flip[] => {
    const [x, y] = [clauses[0], others.get(key)?.[0]];
    if (key === "" || !x || !y) return [];
    const isSteady = clauses.every((each) => polarity(each) === polarity(x));
    return isSteady && others.get(key)?.every((each) => polarity(each) !== polarity(x)) ? [[x, y]] : [];
  });
}

function reversedClause(a: Speech, b: Speech): Flip | undefined {
  const flipIn = (part: "answer" | "narration"): Flip | undefined => {
    // One of the two is reversed, so a clause with a word that no reversed one has is of no interest.
    const words = new Set<string>();
    const reversed = [...a[part], ...b[part]].filter(({ isReversed }) => isReversed);
    if (reversed.length === 0) return undefined;
    for (const clause of reversed) for (const word of [...clause.stems, ...identifiersIn(clause)]) words.add(word);
    const isAlike = ({ text, stems }: Clause): boolean => stems.every((stem) => words.has(stem)) && !text.endsWith("?");
    const [x, y] = [a[part].filter(isAlike), b[part].filter(isAlike)];
    return x.length > 0 && y.length > 0 ? flips(x, y, topicOf, ({ isReversed }) => isReversed)[0] : undefined;
  };
  return flipIn("answer") ?? flipIn("narration");
}

/** "The card was refunded" and "the card was charged": one statement but for a word, which neither reply has both ways. */
function contraryOutcome(a: Speech, b: Speech, edited: Clause[]): Flip | undefined {
  const words = contrariesAmong(edited);
  if (words.size === 0) return undefined;
  const saidOnlyBy = (speech: Speech, other: Speech) => {
    const concerned = ({ answer }: Speech) =>
      answer.filter((clause) => clause.stems.some((word) => words.has(word)) && !clause.isAside);
    const shared = stemsOf(concerned(other));
    return concerned(speech).flatMap((clause) =>
      clause.stems
        .filter((word) => words.has(word) && !shared.has(word))
        .map((word) => {
          const topic = topicOf({ figures: clause.figures, stems: clause.stems.filter((each) => each !== word) });
          return { clause, word, rest: `${clause.isReversed} ${topic}` };
        }),
    );
  };
  const others = groupBy(saidOnlyBy(b, a), ({ rest }) => rest);
  for (const { clause, word, rest } of saidOnlyBy(a, b)) {
    const other = others.get(rest)?.find((each) => contrariesOf(word).includes(each.word));
    if (other) return [clause, other.clause];
  }
  return undefined;
}

/** "A is, but B is not" and "B is, but A is not". */
function tradedSubjects(a: Speech, b: Speech): Flip | undefined {
  if (![a, b].every(({ answer }) => answer.some(({ isNegative }) => isNegative))) return undefined;
  const subjectOf = (clause: Clause): string => identifiersIn(clause)[0] ?? clause.stems[0] ?? "";
  const found = flips(a.statements, b.statements, subjectOf, ({ isNegative }) => isNegative);
  return found.some(([clause]) => clause.isNegative) ? found.find(([clause]) => !clause.isNegative) : undefined;
}

/** A word that `denier` denies and `other` affirms, unless `other` has a denial of its own that may stand for it. */
function affirmed(denier: Speech, other: Speech): Flip | undefined {
  const denials = denier.answer.filter((clause) => clause.isNegative && !clause.isAside);
  // Most denials are of something that the other reply never mentions.
  const mentioned = stemsOf(denials.length > 0 ? other.answer : []);
  if (!denials.some(({ denied }) => denied !== undefined && mentioned.has(denied))) return undefined;
  const stemsIn = (speech: Speech, isNegative: boolean): Set<string> =>
    stemsOf(speech.statements.filter((clause) => clause.isNegative === isNegative));
  const [denied, ownAffirmed, alsoDenied] = [stemsIn(denier, true), stemsIn(denier, false), stemsIn(other, true)];
  const isOwnDenial = (clause: Clause): boolean =>
    isDenial(clause) && clause.denied !== undefined && !denied.has(clause.denied) && !ownAffirmed.has(clause.denied);
  const hasTrouble = ({ answer }: Speech): boolean => answer.some(({ admitsTrouble }) => admitsTrouble);
  if (other.answer.some(isOwnDenial) || (hasTrouble(other) && !hasTrouble(denier))) return undefined;
  for (const denial of denials.filter((each) => !isSaidWithout(each, other))) {
    const word = denial.denied;
    if (word === undefined || ownAffirmed.has(word) || alsoDenied.has(word)) continue;
    const affirmation = other.statements.find(
      (clause) => clause.stems.includes(word) && !isOfOtherSubject(clause, denial),
    );
    if (affirmation) return [denial, affirmation];
  }
  return undefined;
}

function isOfOtherSubject(a: Clause, b: Clause): boolean {
  const [x, y] = [identifiersIn(a), identifiersIn(b)];
  return x.length > 0 && y.length > 0 && !x.some((name) => y.includes(name));
}

/** A denial in `speech`, where `other` has none. */
function loneDenial(speech: Speech, other: Speech): Clause | undefined {
  if (!speech.answer.some(isDenial)) return undefined;
  if (other.answer.some((clause) => isDenial(clause) || clause.admitsTrouble)) return undefined;
  const echoed = new Set(other.clauses.flatMap(({ denied }) => denied ?? []));
  return speech.answer.find(
    (clause) => isDenial(clause) && !echoed.has(clause.denied ?? "") && !isSaidWithout(clause, other),
  );
}

/** "There is no fee", where `other` speaks of a fee only as "without a fee". */
function isSaidWithout({ absent }: Clause, other: Speech): boolean {
  const thing = absent?.no;
  if (thing === undefined) return false;
  const mentions = other.statements.filter(({ stems }) => stems.includes(thing));
  return mentions.length > 0 && mentions.every((clause) => clause.absent?.without === thing);
}
