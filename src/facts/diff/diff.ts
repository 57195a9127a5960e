import type { Location } from "../../model/finding.ts";
import { remembered } from "../../model/memo.ts";
import { compareText, groupBy } from "../../model/order.ts";
import { type Card, cardsOf, ranked } from "../agenda.ts";
import { REACHES } from "../cards/kinds.ts";
import type { FactBase } from "../fact-base.ts";
import type { Site, Subject } from "../site.ts";
import { agrees, subjectOf } from "../subject.ts";
import { type Consumer, consumersOf, usersOf } from "./consumers.ts";
import { type Counterparts, Moves, renamed } from "./moves.ts";

/** One side of a comparison. */
export interface Version {
  facts: FactBase;
  /** Whether the user asked about this package. */
  isAsked(name: string): boolean;
}

export interface ChangedFact extends Card {
  /** Set where the other version could not be judged at this place, so the code itself may not have changed. */
  otherwiseUnknown?: string;
}

/** A binding whose code, or whose flow from inputs to result, differs. */
export interface ChangedBinding {
  package: string;
  binding: string;
  location: Location;
  /** Where it was, if it was moved or renamed. */
  was?: { package: string; binding: string };
  noLongerReaches: string[];
  nowReaches: string[];
  /** How many bindings use it directly. */
  users: number;
  /** An input on which the versions differ, from a seeded run. */
  differsOn?: { call: string; before: string; after: string };
}

export interface FactDiff {
  introduced: ChangedFact[];
  /** Located in the earlier version. */
  removed: ChangedFact[];
  /** `facts` are the ids of the introduced and removed facts that it depends on. */
  consumers: (Consumer & { facts: string[] })[];
  changed: ChangedBinding[];
}

const PACKAGE_REACH = "package-reach";

function identity(kind: string, subject: Subject, value: string | undefined): string {
  // A state's name and the names by which a package is reached change with a rename, which introduces nothing.
  const keys = subjectOf({ ...subject, state: undefined });
  return JSON.stringify([kind, keys, kind === PACKAGE_REACH ? undefined : value]);
}

export function diffFacts(before: Version, after: Version): FactDiff {
  const forward = new Moves(before.facts.all(), after.facts.all());
  const backward = new Moves(after.facts.all(), before.facts.all());
  const [old, now] = [cardsOf(before.facts.cards), cardsOf(after.facts.cards)];
  const unmatched = groupBy(old, (card) => identity(card.kind, forward.follow(card), card.value));
  const gained = now.filter((card) => !unmatched.get(identity(card.kind, card, card.value))?.shift());
  const introduced = differences(gained, after, before.facts, backward);
  const removed = differences([...unmatched.values()].flat(), before, after.facts, forward);

  const consumers = new Map<string, FactDiff["consumers"][number]>();
  const subjects = [
    ...introduced.map((card) => [card, card] as const),
    ...removed.map((card) => [card, forward.follow(card)] as const),
  ];
  for (const [{ id }, subject] of subjects) {
    for (const consumer of consumersOf(after.facts, subject)) {
      const entry = remembered(consumers, `${consumer.package}\n${consumer.binding}`, () => ({
        ...consumer,
        facts: [],
      }));
      entry.distance = Math.min(entry.distance, consumer.distance);
      if (!entry.facts.includes(id)) entry.facts.push(id);
    }
  }
  return {
    introduced,
    removed,
    consumers: [...consumers.values()].sort(
      (a, b) => a.distance - b.distance || compareText(a.package, b.package) || compareText(a.binding, b.binding),
    ),
    changed: changedBindings(
      forward.counterparts().filter((pair) => after.isAsked(pair.after.package)),
      before.facts,
      after.facts,
    ),
  };
}

/** Of the cards that only `version` has, those that the user asked about and that no move explains. */
function differences(cards: Card[], version: Version, other: FactBase, moves: Moves): ChangedFact[] {
  const kept = cards.filter(
    (card) =>
      version.isAsked(card.package) &&
      !(card.kind === PACKAGE_REACH && isReachedByMove(card, version.facts, other, moves)),
  );
  return ranked(kept).map((card) => {
    const subject = moves.follow(subjectOf(card));
    const there = other.outline(subject.package) ? other.in(subject.package).sites : [];
    const unknown = there.find(
      (site) => site.standing === "unknown" && site.kind === card.kind && agrees(site.subject, subject),
    );
    return unknown ? { ...card, otherwiseUnknown: unknown.summary } : card;
  });
}

/** Whether every use that crosses from the card's package to its target is in the other version too, in some package. */
function isReachedByMove(card: Card, facts: FactBase, other: FactBase, moves: Moves): boolean {
  const target = card.target as string;
  if (!facts.outline(target)) {
    const users = facts
      .in(card.package)
      .bindings.map(({ name }) => moves.follow({ package: card.package, binding: name }).package);
    const origins = users.filter((name) => name !== card.package);
    return other.cards.some(
      ({ kind, subject }) => kind === PACKAGE_REACH && subject.target === target && origins.includes(subject.package),
    );
  }
  const { bindings, structs } = facts.in(target);
  const definitions = [
    ...bindings.map(({ name, users }) => ({ subject: { package: target, binding: name } as Subject, users })),
    ...structs.map(({ name, users }) => ({ subject: { package: target, struct: name } as Subject, users })),
  ];
  const uses = definitions.flatMap(({ subject, users }) =>
    users.filter((user) => user.package === card.package).map((user) => ({ subject, user })),
  );
  // A re-export, or a name that only types use, leaves no use to follow.
  if (uses.length === 0)
    return (
      definitions.some(({ subject }) => moves.follow(subject).package !== target) ||
      (!other.outline(card.package) && moves.follow({ package: card.package }).package !== card.package)
    );
  return uses.every(({ subject, user }) => {
    const earlier = moves.follow({ package: user.package, binding: user.binding });
    return usersOf(other, moves.follow(subject)).some(
      (each) => each.package === earlier.package && each.binding === earlier.binding,
    );
  });
}

function changedBindings(pairs: Counterparts[], before: FactBase, after: FactBase): ChangedBinding[] {
  const [reachesBefore, reachesAfter] = [reachesIn(before), reachesIn(after)];
  return pairs.flatMap(({ before: old, after: now }) => {
    const turned = (from: Site["standing"], to: Site["standing"]): string[] =>
      (reachesBefore.get(`${old.package}\n${old.name}`) ?? [])
        .filter(({ standing }) => standing === from)
        .map(({ subject }) => renamed(subject.param as string, old, now))
        .filter((param) =>
          reachesAfter
            .get(`${now.package}\n${now.name}`)
            ?.some((site) => site.subject.param === param && site.standing === to),
        );
    const [noLongerReaches, nowReaches] = [turned("holds", "fails"), turned("fails", "holds")];
    if (old.shape === now.shape && noLongerReaches.length + nowReaches.length === 0) return [];
    const isMoved = old.package !== now.package || old.name !== now.name;
    return {
      package: now.package,
      binding: now.name,
      location: now.location,
      was: isMoved ? { package: old.package, binding: old.name } : undefined,
      noLongerReaches,
      nowReaches,
      users: new Set(now.users.map((user) => `${user.package}\n${user.binding}`)).size,
    };
  });
}

function reachesIn(facts: FactBase): Map<string, Site[]> {
  const sites = facts.all().flatMap((each) => each.sites.filter(({ kind }) => kind === REACHES.kind));
  return groupBy(sites, ({ subject }) => `${subject.package}\n${subject.binding}`);
}
