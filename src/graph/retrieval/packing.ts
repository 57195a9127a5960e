import { counted } from "../../model/wording.ts";
import { type Answer, answerText, type Item, isBelief, linesOf } from "./answer.ts";

/** An item that may go into the answer. */
export interface Candidate {
  item: Item;
  /** 1 for the best match of the text. What the topic names exactly is higher. */
  score: number;
  /** For code: its file, and that file's size. */
  file?: { path: string; characters: number };
}

export interface Limits {
  budget: number;
  /** Stop early, where more would no longer be much cheaper than reading the files. */
  isFrugal: boolean;
  /** Files that match, and have no candidate. */
  furtherFiles: number;
  count(text: string): number;
}

export interface Omitted {
  beliefs: number;
  /** Those of the beliefs that have drift. */
  drifted: number;
  symbols: number;
  /** Matching files of which the answer names nothing. */
  files: number;
}

export interface PackedAnswer extends Answer {
  /** The cost of the text, with its last line end. */
  tokens: number;
  omitted: Omitted;
}

/** The first item of this many files comes before a second item of any. */
const LEADING_FILES = 5;
/** The share of the budget that beliefs may take before the leading files are in. */
const BELIEF_SHARE = 0.5;
/** A fifth of a file's tokens, with 5.5 characters to a token, which is more than code has. */
const CHARACTERS_PER_ANSWER_TOKEN = 28;
/** An answer this short is never cut to save tokens. */
const SMALL_ANSWER = 200;

/** The best of the candidates that fit in the budget, with a note of the rest. */
export function pack(unsorted: readonly Candidate[], limits: Limits): PackedAnswer {
  const candidates = unsorted.toSorted((a, b) => b.score - a.score);
  const finish = (chosen: ReadonlyMap<Candidate, Item>, isTerse: boolean): PackedAnswer => {
    const omitted = omittedFrom(candidates, chosen, limits.furtherFiles);
    const items = candidates.flatMap((candidate) => chosen.get(candidate) ?? []);
    const answer = { items, note: candidates.length === 0 ? NO_MATCH : noteOf(omitted, limits.budget, isTerse) };
    return { tokens: limits.count(`${answerText(answer)}\n`), ...answer, omitted };
  };
  const isTerse = limits.budget < SMALL_ANSWER;
  const chosen = choose(candidates, limits, finish(new Map(), isTerse).tokens);
  // Lines were costed one by one. Only the count of the whole text is a guarantee.
  for (const last of [...chosen.keys()].reverse()) {
    const answer = finish(chosen, isTerse);
    if (answer.tokens <= limits.budget) return answer;
    chosen.delete(last);
  }
  const empty = finish(chosen, isTerse);
  return empty.tokens <= limits.budget ? empty : { ...empty, note: undefined, tokens: limits.count("\n") };
}

function choose(candidates: readonly Candidate[], limits: Limits, noteCost: number): Map<Candidate, Item> {
  const chosen = new Map<Candidate, Item>();
  const headings = new Set<string>();
  const files = new Set<string>();
  let spent = noteCost;
  let characters = 0;
  const take = (candidate: Candidate, limit: number, forms = [candidate.item]): boolean => {
    if (chosen.has(candidate)) return true;
    for (const item of forms) {
      const lines = linesOf(item);
      const added = new Set(lines.flatMap(([heading, line]) => (headings.has(heading) ? [line] : [heading, line])));
      const cost = [...added].reduce((sum, line) => sum + limits.count(`${line}\n`), 0);
      if (spent + cost > limit) continue;
      spent += cost;
      chosen.set(candidate, item);
      for (const [heading] of lines) headings.add(heading);
      if (candidate.file && !files.has(candidate.file.path)) characters += candidate.file.characters;
      if (candidate.file) files.add(candidate.file.path);
      return true;
    }
    return false;
  };
  const squeeze = (candidate: Candidate): boolean =>
    take(candidate, limits.budget, [candidate.item, shortened(candidate.item)]);

  const beliefs = candidates.filter(({ item }) => isBelief(item));
  const code = candidates.filter(({ item }) => !isBelief(item));
  if (candidates[0]) squeeze(candidates[0]);
  const beliefLimit = spent + (limits.budget - spent) * BELIEF_SHARE;
  for (const belief of beliefs) if (!take(belief, beliefLimit)) break;
  for (const candidate of code) {
    if (files.size >= LEADING_FILES) break;
    if (!files.has(candidate.file?.path ?? "") && !squeeze(candidate)) break;
  }
  for (const belief of beliefs) if (!squeeze(belief)) break;
  for (const candidate of code) {
    const worthwhile = limits.isFrugal ? Math.max(characters / CHARACTERS_PER_ANSWER_TOKEN, SMALL_ANSWER) : Infinity;
    if (!take(candidate, Math.min(limits.budget, worthwhile))) break;
  }
  return chosen;
}

/** Drift is never what goes: a belief without it would read as one that holds. */
function shortened(item: Item): Item {
  return isBelief(item)
    ? { ...item, why: undefined, evidence: undefined, sufficient: undefined }
    : { ...item, signature: undefined };
}

function omittedFrom(
  candidates: readonly Candidate[],
  chosen: ReadonlyMap<Candidate, Item>,
  furtherFiles: number,
): Omitted {
  const named = new Set([...chosen.keys()].map(({ file }) => file?.path));
  const left = candidates.filter((candidate) => !chosen.has(candidate));
  const beliefs = left.map(({ item }) => item).filter(isBelief);
  const paths = left.flatMap(({ file }) => file?.path ?? []);
  return {
    beliefs: beliefs.length,
    drifted: beliefs.filter(({ drifted }) => drifted).length,
    symbols: paths.filter((path) => named.has(path)).length,
    files: new Set(paths.filter((path) => !named.has(path))).size + furtherFiles,
  };
}

const NO_MATCH = "Nothing matches. Try other words, a name or a path.";

function noteOf({ beliefs, drifted, symbols, files }: Omitted, budget: number, isTerse: boolean): string | undefined {
  const total = beliefs + symbols + files;
  if (total === 0) return undefined;
  const drift = drifted > 0 ? ` (${drifted} with drift)` : "";
  if (isTerse) return `${total} left out${drift}: raise --budget`;
  const parts = [
    beliefs > 0 && `${counted(beliefs, "belief")}${drift}`,
    symbols > 0 && counted(symbols, "symbol"),
    files > 0 && counted(files, "weaker file"),
  ];
  return `Left out: ${parts.filter(Boolean).join(", ")}. For more: --budget ${2 * budget}, or trueup show LOCATOR`;
}
