import { type Difference, differenceBetween } from "../../facts/sampling/differ.ts";
import { doubtOfWitness } from "../../facts/sampling/doubt.ts";
import type { Settings } from "../../facts/sampling/inputs.ts";
import { type Counterexample, nameOf, refute } from "../../facts/sampling/refute.ts";
import type { Candidate, Runnable } from "../../facts/sampling/runnable.ts";
import type { Subject } from "../../facts/site.ts";
import type { Location } from "../../model/finding.ts";
import type { SampledProgram } from "./sample.ts";

export interface Refutation extends Counterexample {
  location: Location;
}

/** Calls that contradict a claim. Finding none says nothing. */
export function refuteByRun(
  program: SampledProgram,
  kind: string,
  subject: Subject,
  settings: Settings,
): Refutation | undefined {
  if (kind === "discarded-argument") {
    const callee = calleeOf(program, subject);
    return callee && refuteByRun(program, "unused-param", { ...callee, param: subject.param }, settings);
  }
  if (!REFUTABLE.has(kind)) return undefined;
  const found = prepared(program, subject);
  const counterexample = found && refute(found.runnable, kind, subject, settings);
  return counterexample && { ...counterexample, location: found.candidate.location };
}

const REFUTABLE = new Set([
  "literal-result",
  "unused-param",
  "identical-branches",
  "observed-constant",
  "observed-insensitive",
  "observed-unreached",
]);

/** The one function of that name which the binding uses. */
function calleeOf({ facts }: SampledProgram, caller: Subject): Subject | undefined {
  const callees = facts.flatMap(({ name, bindings }) =>
    bindings
      .filter((each) => each.name === caller.callee)
      .filter(({ users }) => users.some((user) => user.package === caller.package && user.binding === caller.binding))
      .map((each) => ({ package: name, binding: each.name })),
  );
  return callees.length === 1 ? callees[0] : undefined;
}

/** Why the runs of a function do not bear out the witness that its code seems to hold, if they do not. */
export function doubtByRuns(
  program: SampledProgram,
  kind: string,
  subject: Subject,
  settings: Settings,
): string | undefined {
  const found = prepared(program, subject);
  return found && doubtOfWitness(found.runnable, kind, subject, settings);
}

/** An input on which two versions of a function behave differently, if the samples hold one. */
export function differingInput(
  before: SampledProgram,
  after: SampledProgram,
  subjects: { before: Subject; after: Subject },
  settings: Settings,
): Difference | undefined {
  const old = prepared(before, subjects.before);
  const now = old && prepared(after, subjects.after);
  return now && differenceBetween(old.runnable, now.runnable, nameOf(subjects.after), settings);
}

function prepared(program: SampledProgram, subject: Subject): { candidate: Candidate; runnable: Runnable } | undefined {
  const language = program.facts.find(({ name }) => name === subject.package)?.language;
  const functions = language && program.languages[language]?.functionsOf(subject.package);
  const candidate = functions?.find(({ binding }) => binding === subject.binding);
  const runnable = candidate?.prepare(true);
  return candidate && runnable && !("reason" in runnable) ? { candidate, runnable } : undefined;
}
