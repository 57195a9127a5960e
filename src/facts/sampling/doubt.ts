import { counted } from "../../model/wording.ts";
import type { Subject } from "../site.ts";
import type { Settings } from "./inputs.ts";
import { nameOf } from "./refute.ts";
import type { Runnable } from "./runnable.ts";
import { mayGetCards, type Survey, surveyOf } from "./survey.ts";

/** Not -1, which a search gives for nearly every input. */
const NUMBER = /^(?!-1$)-?\d/;

/**
 * A clause that says that an input which the code seems to use changed nothing. Runs miss rare inputs, so it is given
 * only of arithmetic, and only once they have taken every branch of the function and of those that it calls.
 */
export function doubtOfWitness(
  runnable: Runnable,
  kind: string,
  subject: Subject,
  settings: Settings,
): string | undefined {
  if (settings.profile === "small" || runnable.givesNoNumber || !mayGetCards(runnable)) return undefined;
  const survey = surveyOf(runnable, nameOf(subject), settings);
  if ("reason" in survey || !isWholeArithmetic(survey)) return undefined;
  const runs = `${counted(survey.runs, "run")} that took every branch`;
  if (kind === "literal-result") return survey.mayBeConstant ? `${runs} all gave one result` : undefined;
  const asked = survey.influences.filter(({ variable: { name, input } }) =>
    kind === "identical-branches" ? runnable.deciders?.includes(input) : name === subject.param,
  );
  const isIdle = asked.length > 0 && asked.every((each) => each.alike > 0 && survey.maybeInsensitive.includes(each));
  return isIdle ? `in ${runs}, ${asked.map(({ variable }) => variable.name).join(" and ")} changed nothing` : undefined;
}

function isWholeArithmetic(survey: Survey): boolean {
  const { first, witness } = survey.variety;
  const isPlain = survey.isTelling && !survey.hasEffects && survey.returned === survey.runs;
  const givesNumbers = (witness ?? [first]).every((sample) => NUMBER.test(sample?.run.result ?? ""));
  return isPlain && givesNumbers && survey.runnable.everyMark().every((mark) => survey.marks.has(mark));
}
