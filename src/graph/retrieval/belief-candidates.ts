import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { groupBy } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import type { BeliefSet } from "../belief-set.ts";
import type { Belief } from "../beliefs.ts";
import type { Verdict } from "../drift/judge.ts";
import { evidenceListing } from "../evidence/items.ts";
import type { BeliefItem } from "./answer.ts";
import { inForceFor } from "./match-beliefs.ts";
import type { Candidate } from "./packing.ts";
import { highest } from "./text-scores.ts";

const MAX_STATEMENT_LENGTH = 240;
const MAX_WHY_LENGTH = 140;
const MAX_DRIFT_LINES = 2;
/** A belief comes just after what brought it in. */
const FOLLOWS = 0.999;
/** For a belief about other code in the file of a match. */
const SAME_FILE = 0.5;
/** Below this, a belief is too far from the topic to be worth its tokens. */
const MIN_SCORE = 0.4;

/** The beliefs that govern this code, each with a score. */
export function governingScores(code: readonly Candidate[], verdicts: readonly Verdict[]): Map<Belief, number> {
  const byPath = groupBy(code, ({ file }) => file?.path);
  const scores = new Map<Belief, number>();
  for (const { belief, link, now } of verdicts) {
    const place = parseCodeLocator(now ?? link.to) as CodeLocator;
    const fits = (byPath.get(place.path) ?? []).map(({ item, score }) => {
      const other = parseCodeLocator(item.id) as CodeLocator;
      // A file that only matches in its top-level text does not stand for its symbols. One that was named does.
      const isWhole = other.kind === "file" && score > 1;
      return Math.min(score, 1.5) * (isWhole || holdsEither(place, other) ? FOLLOWS : SAME_FILE);
    });
    if (highest(fits) >= MIN_SCORE) scores.set(belief, Math.max(scores.get(belief) ?? 0, highest(fits)));
  }
  return scores;
}

function holdsEither(linked: CodeLocator, other: CodeLocator): boolean {
  if (linked.kind === "file" || other.kind === "file") return linked.kind === "file";
  return `${linked.name}.`.startsWith(`${other.name}.`) || other.name.startsWith(`${linked.name}.`);
}

/** Each belief's best score, with the intents that it serves, and the open tasks and decisions that serve those. */
export function withRelatives(found: Iterable<readonly [Belief, number]>, beliefs: BeliefSet): Map<Belief, number> {
  const scores = new Map<Belief, number>();
  const raise = (belief: Belief, score: number): unknown =>
    scores.set(belief, Math.max(scores.get(belief) ?? 0, score));
  for (const [belief, score] of found) {
    raise(belief, score);
    for (const served of beliefs.servedBy(belief).flatMap((each) => inForceFor(each, beliefs)))
      raise(served, score * FOLLOWS);
  }
  const byId = new Map([...scores].map(([{ id }, score]) => [id, score]));
  for (const belief of beliefs.all) {
    const score = highest(belief.serves.map((id) => byId.get(id) ?? 0));
    if (score > 0 && belief.kind !== "intent" && beliefs.isInForce(belief) && !isDone(belief))
      raise(belief, score * 0.9);
  }
  return scores;
}

function isDone(belief: Belief): boolean {
  return belief.kind === "task" && belief.done;
}

/** A done task is news only if it was asked for by name, or its code has drifted. */
export function beliefCandidates(
  scores: ReadonlyMap<Belief, number>,
  evidence: { beliefs: BeliefSet; verdicts: readonly Verdict[]; named: readonly Belief[] },
): Candidate[] {
  const drifted = evidence.verdicts.filter(({ state }) => state !== "clean" && state !== "renamed");
  const driftOf = groupBy(drifted, ({ belief }) => belief);
  return [...scores]
    .filter(([belief]) => !isDone(belief) || driftOf.has(belief) || evidence.named.includes(belief))
    .map(([belief, score]) => ({ score, item: beliefItem(belief, driftOf.get(belief) ?? [], evidence.beliefs) }));
}

function beliefItem(belief: Belief, drifted: readonly Verdict[], beliefs: BeliefSet): BeliefItem {
  const drift = drifted
    .toSorted((a, b) => Number(a.state === "indirect") - Number(b.state === "indirect"))
    .slice(0, MAX_DRIFT_LINES)
    .map(({ link, now, state }) => ({ to: now ?? link.to, state }));
  return {
    id: belief.id,
    kind: belief.kind === "memory" ? belief.type : belief.kind,
    statement: excerpt(belief.statement, MAX_STATEMENT_LENGTH),
    why: (belief.kind === "memory" && excerpt(belief.why, MAX_WHY_LENGTH)) || undefined,
    status: statusOf(belief, beliefs),
    ...evidenceListing(belief),
    ...(drift.length > 0 ? { drift, drifted: drifted.length } : {}),
  };
}

function statusOf(belief: Belief, beliefs: BeliefSet): string | undefined {
  const [successor] = beliefs.supersededBy(belief);
  if (successor) return `superseded by ${successor.id}`;
  if (belief.kind === "intent") return belief.status === "active" ? undefined : belief.status;
  if (belief.kind === "task") return belief.done ? "done" : "open";
  return belief.archived ? "archived" : undefined;
}
