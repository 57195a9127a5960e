import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { derived } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import type { BeliefSet } from "../belief-set.ts";
import type { Belief } from "../beliefs.ts";
import type { Verdict } from "../drift/judge.ts";
import { evidenceListing } from "../evidence/items.ts";
import { inForceFor } from "../supersession.ts";
import type { BeliefItem } from "./answer.ts";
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
    const candidates = byPath.get(place.path);
    const fit = candidates ? derived(candidates, "fits", () => fitsIn(candidates))(place) : 0;
    if (fit >= MIN_SCORE) scores.set(belief, Math.max(scores.get(belief) ?? 0, fit));
  }
  return scores;
}

/** How well the candidates of one file fit a link into it: fully where one holds the other, and less elsewhere. */
function fitsIn(candidates: readonly Candidate[]): (linked: CodeLocator) => number {
  const at = new Map<string, number>();
  const atOrInside = new Map<string, number>();
  let best = 0;
  let whole = 0;
  for (const { item, score: raw } of candidates) {
    const place = parseCodeLocator(item.id) as CodeLocator;
    const score = Math.min(raw, 1.5);
    best = Math.max(best, score);
    // A file that only matches in its top-level text does not stand for its symbols. One that was named does.
    if (place.kind === "file") whole = raw > 1 ? Math.max(whole, score) : whole;
    else {
      at.set(place.name, Math.max(at.get(place.name) ?? 0, score));
      for (const name of withOuterNames(place.name)) atOrInside.set(name, Math.max(atOrInside.get(name) ?? 0, score));
    }
  }
  return (linked) => {
    if (linked.kind === "file") return best * FOLLOWS;
    const around = highest(withOuterNames(linked.name).map((name) => at.get(name) ?? 0));
    return Math.max(Math.max(whole, around, atOrInside.get(linked.name) ?? 0) * FOLLOWS, best * SAME_FILE);
  };
}

function withOuterNames(dotted: string): string[] {
  return dotted.split(".").map((_, index, names) => names.slice(0, index + 1).join("."));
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
  const named = new Set(evidence.named);
  return [...scores]
    .filter(([belief]) => !isDone(belief) || driftOf.has(belief) || named.has(belief))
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
