import type { Location } from "../../model/finding.ts";
import { counted, excerpt } from "../../model/wording.ts";
import type { Site, Subject } from "../site.ts";
import { printed, type Settings } from "./inputs.ts";
import type { Survey } from "./survey.ts";

/** All of them lie below the telling static cards, which are proofs. */
const INTEREST = { constant: 50, insensitive: 45, unreachedCall: 42, unreached: 38, weak: 20, routine: 8, repeat: 2 };
/** What a predicate, a look-up or a parser gives for nearly every input that chance can find. */
const USUAL_MISS = /^(?:false|true|False|True|null|undefined|None|NaN|-1|""|\[\]|\{\})$/;
const SHOWN = 80;

export interface Sampling {
  subject: Subject & { binding: string };
  location: Location;
  settings: Settings;
  /** The static cards about the same binding. */
  known: readonly Site[];
}

/** The observed cards of one function. */
export function cardsFrom(survey: Survey, sampling: Sampling): Site[] {
  const { first } = survey.variety;
  if (!survey.isTelling || !first) return [];
  const { subject, location, settings, known } = sampling;
  const { runnable, runs, unreached } = survey;
  const samples = counted(runs, "sample");
  const example = { ...location, note: `for example, ${excerpt(printed(runnable, first.inputs), SHOWN)}` };
  const knows = (kind: string, param?: string): boolean =>
    known.some((site) => site.kind === kind && (param === undefined || site.subject.param === param));
  const result = excerpt(first.run.result, SHOWN);
  const isConstant = survey.mayBeConstant && runs > 1;
  // Inputs that mostly fail are unlike real ones, and miss what those would find.
  const isWeak = survey.returned * 2 < runs;
  const site = (kind: string, interest: number, rest: Pick<Site, "summary"> & Partial<Site>): Site => ({
    kind,
    subject,
    location,
    standing: "holds",
    trail: [example],
    interest: isWeak ? Math.min(interest, INTEREST.routine) : interest,
    sample: { ...settings, runs },
    ...rest,
  });

  const constantInterest = (): number => {
    if (knows("literal-result")) return INTEREST.repeat;
    if (survey.hasEffects) return INTEREST.routine;
    return USUAL_MISS.test(result) ? INTEREST.weak : INTEREST.constant;
  };
  const constant = site("observed-constant", constantInterest(), {
    summary: `All ${samples} of ${subject.binding} gave ${result}.`,
    value: result,
  });

  const insensitive = survey.maybeInsensitive
    .filter(({ alike }) => alike > 0)
    .map(({ variable: { name }, alike }) => {
      const repeats = isConstant || /^[_#]/.test(name) || knows("unused-param", name) || knows("identical-branches");
      const interest = repeats ? INTEREST.repeat : unreached.length > 0 ? INTEREST.weak : INTEREST.insensitive;
      return site("observed-insensitive", interest, {
        subject: { ...subject, param: name },
        summary: `Varying ${name} alone, ${counted(alike, "time")}, never changed the result of ${subject.binding}.`,
      });
    });

  const branches = unreached.map(({ label, callee, weight, location: at }) =>
    site("observed-unreached", weight ? INTEREST.routine : callee ? INTEREST.unreachedCall : INTEREST.unreached, {
      subject: callee ? { ...subject, callee } : subject,
      location: at,
      summary: `None of ${samples} of ${subject.binding} reached ${label}${callee ? `, which calls ${callee}` : ""}.`,
      value: label,
    }),
  );
  return [...(isConstant ? [constant] : []), ...insensitive, ...branches];
}
