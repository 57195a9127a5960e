import type { BeliefItem } from "../../graph/retrieval/answer.ts";
import type { Candidate } from "../../graph/retrieval/packing.ts";
import { excerpt } from "../../model/wording.ts";
import { affectedScenarios } from "../evidence/affected-scenarios.ts";
import { claimFinder } from "../evidence/claims-on.ts";
import type { Session } from "../session.ts";

/** Only the best matches bring in their claims and scenarios, and only this many of each. */
const LEADING_CODE = 8;
const MAX_OF_KIND = 5;
/** They come after the code that they watch, and after its beliefs. */
const FOLLOWS = 0.9;
const OVER_SCOPE = 0.5;
const MAX_WHY_LENGTH = 140;

/** The standing claims and linked scenarios on an answer's code. */
export async function checkCandidates(session: Session, code: readonly Candidate[]): Promise<Candidate[]> {
  const [claimsAbout, affected] = [await claimFinder(session), await affectedScenarios(session)];
  const found = new Map<string, Candidate>();
  const add = (item: BeliefItem, score: number): void => {
    const isFull = [...found.values()].filter((each) => each.item.kind === item.kind).length >= MAX_OF_KIND;
    const key = `${item.id} ${item.kind === "claim" ? item.statement : ""}`;
    if (!isFull && !found.has(key)) found.set(key, { item, score: Math.min(score, 1.5) * FOLLOWS });
  };
  for (const { item, score } of code.toSorted((a, b) => b.score - a.score).slice(0, LEADING_CODE)) {
    for (const { id, says, why, location, isOverScope } of claimsAbout([item.id])) {
      const claim = { kind: "claim" as const, statement: says, why: why && excerpt(why, MAX_WHY_LENGTH) };
      add(
        { id: `claim:${id ?? `${location.file}:${location.line}`}`, ...claim },
        isOverScope ? score * OVER_SCOPE : score,
      );
    }
    for (const id of affected([item.id])) add({ id, kind: "scenario", statement: `exercises ${item.id}` }, score);
  }
  return [...found.values()];
}
