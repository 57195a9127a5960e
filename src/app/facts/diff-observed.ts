import { type Card, cardsOf, ROUTINE_BELOW, ranked } from "../../facts/agenda.ts";
import { Moves } from "../../facts/diff/moves.ts";
import type { Site, Subject } from "../../facts/site.ts";
import { agrees } from "../../facts/subject.ts";
import type { Sampling } from "./inputs.ts";
import type { Examined } from "./load.ts";

const MOST_SAMPLED = 150;

const keyOf = (subject: Subject): string => `${subject.package}\n${subject.binding}`;

/** The telling observed cards of new and changed functions, less those that the earlier version gets too. */
export async function newlyObserved(before: Examined, after: Examined, sampling: Sampling): Promise<Card[]> {
  const back = new Moves(after.facts.all(), before.facts.all());
  const unchanged = new Set(
    back
      .counterparts()
      .filter((pair) => pair.before.shape === pair.after.shape)
      .map(({ before: now }) => keyOf({ package: now.package, binding: now.name })),
  );
  const fresh = after.facts
    .all()
    .filter(({ name }) => after.isAsked(name))
    .flatMap(({ name, bindings }) => bindings.map((each) => ({ package: name, binding: each.name })))
    .filter((subject) => !unchanged.has(keyOf(subject)));
  const seen = (await observedIn(after, fresh, sampling)).filter(({ interest = 0 }) => interest >= ROUTINE_BELOW);
  const earlier = seen.map(({ subject }) => back.follow(subject));
  const known = await observedIn(before, earlier, sampling);
  const isKnown = ({ kind }: Site, was: Subject): boolean =>
    known.some((old) => old.kind === kind && old.subject.package === was.package && agrees(old.subject, was));
  return ranked(cardsOf(seen.filter((site, index) => !isKnown(site, earlier[index] as Subject))));
}

/** Samples these functions alone, or the most promising of them. */
async function observedIn(version: Examined, subjects: readonly Subject[], sampling: Sampling): Promise<Site[]> {
  const present = subjects.filter((subject) => version.facts.outline(subject.package));
  if (present.length === 0) return [];
  const { facts, languages } = await version.runnable();
  const wanted = new Set(present.map(keyOf));
  const packages = [...new Set(present.map((subject) => subject.package))];
  const chosen = packages
    .flatMap((name) =>
      (languages[version.facts.in(name).language]?.functionsOf(name) ?? [])
        .map(({ binding, promise }) => ({ package: name, binding, promise }))
        .filter((each) => wanted.has(keyOf(each))),
    )
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MOST_SAMPLED);
  const keys = new Set(chosen.map(keyOf));
  const narrowed = Object.entries(languages).flatMap(([language, sampled]) => {
    if (!sampled) return [];
    const functionsOf = (name: string) =>
      sampled.functionsOf(name).filter(({ binding }) => keys.has(keyOf({ package: name, binding })));
    return [[language, { functionsOf, spent: () => sampled.spent(), close: () => sampled.close() }]];
  });
  const { observe } = await import("./sample.ts");
  return observe({ facts, languages: Object.fromEntries(narrowed) }, { ...sampling, packages, unlimited: true }).sites;
}
