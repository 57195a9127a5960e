import { baseNameOf } from "../../model/paths.ts";
import { cardsOf } from "../agenda.ts";
import type { Subject } from "../site.ts";
import { agrees, SUBJECT_KEYS, subjectOf } from "../subject.ts";
import type { Claim } from "./claim.ts";
import type { Packages } from "./scope.ts";
import { lostKey, type Successors, type Whereabouts } from "./successors.ts";

/** A name in a claim that has a new one. `at` is its path in the claim's JSON. */
export interface Renaming {
  at: (string | number)[];
  was: string;
  now: string;
}

export interface LostName {
  key: keyof Subject;
  typed: string;
  /** The likeliest first. */
  candidates: string[];
}

export interface FollowedClaim {
  /** Under today's names, as far as they are certain. */
  claim: Claim;
  renamings: Renaming[];
  /** The first name that is gone and could not be followed. */
  lost?: LostName;
}

/** The earlier versions that may have had this scope, and in it this name. The latest comes first. */
export type History = (scope: string, name?: string) => AsyncIterable<Successors>;

const MOST_CANDIDATES = 3;

export function hasLostName(claim: Claim, known: Packages): boolean {
  const isLost = (subject: Subject): boolean => !!lostKey(subject, known) || isLostTarget(subject.target, known);
  const isLostCard = (card: NonNullable<Claim["cards"]>[number]): boolean =>
    typeof card === "string" ? !hasCard(card, known) : isLost({ package: claim.package, ...card });
  return isLost(claim) || (claim.cards ?? []).some(isLostCard);
}

export async function followClaim(written: Claim, known: Packages, history: History): Promise<FollowedClaim> {
  const { now, lost } = await followSubject(subjectOf(written), known, history);
  const followed: FollowedClaim = { claim: { ...written, ...now }, renamings: renamingsOf(written, now, []), lost };
  if (!written.cards || lost) return followed;
  const cards = [...written.cards];
  for (const [index, card] of cards.entries()) {
    const at = ["cards", index];
    if (typeof card === "string") {
      const id = await followId(card, written, known, history);
      if (id !== card) followed.renamings.push({ at, was: card, now: id });
      cards[index] = id;
      continue;
    }
    const found = await followSubject(subjectOf({ package: written.package, ...card }), known, history);
    const { package: home, ...keys } = found.now;
    // A card that left the scope is no longer one of its list.
    if (!known.within(home).every((name) => known.within(now.package).includes(name))) continue;
    const moved = card.package === undefined ? keys : found.now;
    followed.renamings.push(...renamingsOf(card, moved, at));
    followed.lost ??= found.lost;
    cards[index] = { ...card, ...moved };
  }
  return { ...followed, claim: { ...followed.claim, cards } };
}

async function followSubject(
  given: Subject,
  known: Packages,
  history: History,
): Promise<{ now: Subject; lost?: LostName }> {
  const look = async (subject: Subject, key: keyof Subject): Promise<Whereabouts<Subject>> => {
    for await (const successors of history(subject.package, key === "package" ? undefined : subject[key]))
      if (!lostKey(subject, successors.before.known)) return successors.subject(subject);
    return { candidates: [] };
  };
  const lostAs = (key: keyof Subject, found: Whereabouts<Subject>): LostName => {
    const typed = given[key] as string;
    const likely =
      key === "package" || key === "target" ? likelyPackages(typed, key === "package" ? given : {}, known) : [];
    return { key, typed, candidates: [...new Set([...found.candidates, ...likely])].slice(0, MOST_CANDIDATES) };
  };

  const key = lostKey(given, known);
  const home = key === undefined ? { now: given, candidates: [] } : await look(given, key);
  if (!home.now) return { now: given, lost: lostAs(key ?? "package", home) };
  if (!isLostTarget(given.target, known)) return { now: home.now };
  const target = await look({ package: given.target as string }, "package");
  return target.now
    ? { now: { ...home.now, target: target.now.package } }
    : { now: home.now, lost: lostAs("target", target) };
}

/** A card's id is made from its subject, so a rename changes it. */
async function followId(id: string, claim: Claim, known: Packages, history: History): Promise<string> {
  if (hasCard(id, known)) return id;
  for await (const successors of history(claim.package)) {
    const old = cardsOf(successors.before.known.facts.cards).find((card) => card.id === id);
    if (!old) continue;
    const { now, lost } = await followSubject(subjectOf(old), known, history);
    const [only, other] = cardsOf(known.facts.cards).filter(
      (card) => card.kind === old.kind && card.package === now.package && agrees(card, now),
    );
    return only && !other && !lost ? only.id : id;
  }
  return id;
}

const CARD_IDS = new WeakMap<Packages, Set<string>>();

function hasCard(id: string, known: Packages): boolean {
  if (!CARD_IDS.has(known)) CARD_IDS.set(known, new Set(cardsOf(known.facts.cards).map((card) => card.id)));
  return CARD_IDS.get(known)?.has(id) === true;
}

/** A library is known only by the cards that reach it. */
function isLostTarget(target: string | undefined, known: Packages): boolean {
  if (target === undefined || known.within(target).length > 0) return false;
  return !known.facts.cards.some(({ subject }) => subject.target === target);
}

/** What today's code alone suggests: the packages that define the subject, and files of the same name. */
function likelyPackages(typed: string, { binding, struct }: Partial<Subject>, { facts }: Packages): string[] {
  const defining =
    (binding ?? struct) === undefined
      ? []
      : facts
          .all()
          .filter(
            ({ bindings, structs }) =>
              bindings.some(({ name }) => name === binding) || structs.some(({ name }) => name === struct),
          );
  const namesakes = facts.packages.filter(({ name }) => baseNameOf(name) === baseNameOf(typed));
  return [...defining, ...namesakes].map(({ name }) => name);
}

function renamingsOf(was: Partial<Subject>, now: Partial<Subject>, at: Renaming["at"]): Renaming[] {
  return (["package", ...SUBJECT_KEYS] as const).flatMap((key) => {
    const [from, to] = [was[key], now[key]];
    return from === undefined || to === undefined || from === to ? [] : [{ at: [...at, key], was: from, now: to }];
  });
}

/** Such as `src/a.ts is now src/b.ts`. */
export function renamingsText(renamings: readonly Renaming[]): string {
  return [...new Set(renamings.map(({ was, now }) => `${was} is now ${now}`))].join(", and ");
}
