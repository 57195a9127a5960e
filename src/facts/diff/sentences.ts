import type { CodeLocator } from "../../model/locator.ts";
import { counted, excerpt } from "../../model/wording.ts";
import type { Card } from "../agenda.ts";
import type { FactBase } from "../fact-base.ts";
import type { ChangedBinding, FactDiff } from "./diff.ts";

const MAX_BINDINGS = 3;
const MAX_CARDS = 3;
const MAX_VALUE_LENGTH = 160;
/** Those that say what a function does, and not what all of the program does with it. */
const LOCAL_KINDS = ["literal-result", "identical-branches", "unused-param"];

function isAt(
  place: CodeLocator,
  facts: FactBase,
  subject: { package: string; binding?: string; struct?: string },
): boolean {
  if (facts.outline(subject.package)?.file !== place.path) return false;
  const name = subject.binding ?? subject.struct;
  return place.kind === "file" ? name !== undefined : `${name}.`.startsWith(`${place.name}.`);
}

/** The changed bindings of some symbols or files, the most telling first. */
export function changedAt(places: readonly CodeLocator[], diff: FactDiff, after: FactBase): ChangedBinding[] {
  const turned = (each: ChangedBinding): number => each.noLongerReaches.length + each.nowReaches.length;
  return diff.changed
    .filter((each) => places.some((place) => isAt(place, after, each)))
    .sort((a, b) => turned(b) - turned(a) || b.users - a.users)
    .slice(0, MAX_BINDINGS);
}

/** What a diff says of some symbols or files. With `isPart`, only what the rest of the program cannot make false. */
export function diffSentences(
  places: readonly CodeLocator[],
  diff: FactDiff,
  after: FactBase,
  isPart: boolean,
): string[] {
  const changed = changedAt(places, diff, after);
  const isSaid = ({ kind, binding, param = "" }: Card): boolean =>
    kind === "unused-param" &&
    changed.some((each) => each.binding === binding && [...each.noLongerReaches, ...each.nowReaches].includes(param));
  const cards = (label: string, all: FactDiff["introduced"]): string[] =>
    all
      .filter((card) => !card.otherwiseUnknown && !isSaid(card) && places.some((place) => isAt(place, after, card)))
      .filter(({ kind }) => !isPart || LOCAL_KINDS.includes(kind))
      .slice(0, MAX_CARDS)
      .map(({ summary }) => `${label}: ${summary}`);
  return [
    ...changed.flatMap((each) => bindingSentences(each, after, isPart)),
    ...cards("now", diff.introduced),
    ...cards("no longer", diff.removed),
  ];
}

function bindingSentences(changed: ChangedBinding, after: FactBase, isPart: boolean): string[] {
  const { binding, noLongerReaches, nowReaches, differsOn } = changed;
  const users = after.in(changed.package).bindings.find(({ name }) => name === binding)?.users ?? [];
  const passing = (param: string): string => {
    // Each caller that passes a value has such a site, whether or not the value is discarded.
    const callers = [...new Set(users.map((user) => user.package))].flatMap((name) =>
      after
        .in(name)
        .sites.filter(
          ({ kind, subject }) => kind === "discarded-argument" && subject.callee === binding && subject.param === param,
        )
        .filter(({ subject }) =>
          users.some((user) => user.package === name && user.binding === (subject.binding ?? user.binding)),
        ),
    );
    return callers.length === 0
      ? ""
      : `; ${isPart ? "at least " : ""}${counted(callers.length, "caller passes", "callers pass")} it`;
  };
  const short = (text: string): string => excerpt(text, MAX_VALUE_LENGTH);
  return [
    ...noLongerReaches.map((param) => `${binding}: \`${param}\` no longer reaches the result${passing(param)}`),
    ...nowReaches.map((param) => `${binding}: \`${param}\` now reaches the result`),
    ...(differsOn
      ? [`${short(differsOn.call)}: before, it ${short(differsOn.before)}; now it ${short(differsOn.after)}`]
      : []),
  ];
}
