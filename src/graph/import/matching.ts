import { remembered } from "../../model/memo.ts";
import { folderOf } from "../../model/paths.ts";
import { wordsOf } from "../prose.ts";
import { pathOfSource } from "./draft.ts";

interface Comparable {
  kind: string;
  text: string;
  source?: string;
}

const REWORDING_LIKENESS = 0.7;

/**
 * Pairs drafts that have an unknown key with imported beliefs that no draft claims. Their source was moved or reworded,
 * or the last import was cut short; each would otherwise be imported twice.
 */
export function pairUp<Draft extends Comparable, Existing extends Comparable>(
  drafts: readonly Draft[],
  unclaimed: readonly Existing[],
): Map<Draft, Existing> {
  const words = new Map<Comparable, string>();
  const vocabularies = new Map<Comparable, Set<string>>();
  const wordsIn = (each: Comparable): string => remembered(words, each, () => wordsOf(each.text));
  const vocabulary = (each: Comparable): Set<string> =>
    remembered(vocabularies, each, () => new Set(each.text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
  const folder = ({ source = "" }: Comparable): string => folderOf(pathOfSource(source));
  const score = (draft: Draft, old: Existing): number => {
    if (draft.kind !== old.kind) return 0;
    if (wordsIn(draft) === wordsIn(old)) return draft.source === old.source ? 3 : 2;
    if (folder(draft) !== folder(old) && draft.kind !== "task") return 0;
    const [a, b] = [vocabulary(draft), vocabulary(old)];
    return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
  };
  const candidates = drafts.flatMap((draft) =>
    unclaimed
      .map((old) => ({ draft, old, score: score(draft, old) }))
      .filter((each) => each.score >= REWORDING_LIKENESS),
  );
  const pairs = new Map<Draft, Existing>();
  const taken = new Set<Existing>();
  for (const { draft, old } of candidates.sort((a, b) => b.score - a.score)) {
    if (pairs.has(draft) || taken.has(old)) continue;
    pairs.set(draft, old);
    taken.add(old);
  }
  return pairs;
}
