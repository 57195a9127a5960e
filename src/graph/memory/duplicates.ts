import type { BeliefSet } from "../belief-set.ts";
import type { Memory } from "../beliefs.ts";
import { wordsOf } from "../prose.ts";
import { contentTerms } from "./content-terms.ts";
import { inForce, type Match } from "./succession.ts";

/** The share of terms that two statements must have in common (the cosine of the two sets). */
const MIN_OVERLAP = 0.6;
const MAX_REPORTED = 3;

/** The same statement for the same reason, however it is wrapped. */
export function isRepeatOf(
  memory: Memory,
  said: Pick<Memory, "statement" | "why"> & Partial<Pick<Memory, "type">>,
): boolean {
  return (
    (said.type ?? memory.type) === memory.type &&
    wordsOf(said.statement) === wordsOf(memory.statement) &&
    wordsOf(said.why) === wordsOf(memory.why)
  );
}

/** Nearest first. A statement and its negation count, which is as it should be: one of them ought to go. */
export function nearDuplicates(beliefs: BeliefSet, statement: string, except: readonly Memory[]): Match[] {
  const terms = new Set(contentTerms(statement));
  const matches = beliefs.memories.flatMap((memory) => {
    const others = new Set(contentTerms(memory.statement));
    const shared = [...terms].filter((term) => others.has(term)).length;
    const score = memory.statement === statement ? 1 : shared / Math.sqrt(terms.size * others.size || 1);
    return score >= MIN_OVERLAP ? [{ memory, score }] : [];
  });
  return inForce(beliefs, matches)
    .filter(({ memory }) => !except.includes(memory))
    .slice(0, MAX_REPORTED);
}
