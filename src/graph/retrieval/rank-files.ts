import { compareText, groupBy } from "../../model/order.ts";
import { isWithin } from "../../model/paths.ts";
import { type Mention, mentionsIn, modulesIn } from "./mentions.ts";
import type { Hits, SearchedFile } from "./postings.ts";
import { type Role, roleOf } from "./roles.ts";
import { highest, TextScorer } from "./text-scores.ts";
import type { Topic } from "./topic.ts";
import { TUNING } from "./tuning.ts";

export interface RankedFile {
  path: string;
  score: number;
  characters: number;
  mentions: Mention[];
  /** Multiplies the scores of tests that are written inside it. */
  testWeight?: number;
  /** How well each passage fits: the top-level text, then each symbol. */
  passageScores(): number[];
}

/** The sums of name and phrase weights at which those signals reach half of their strength. */
const HALF_NAMES = 2;
const HALF_PHRASES = 3;

/** A file that is not source is known only by its name, and reports name their `package.json` in passing. */
const NOT_SOURCE = 0.4;

/** Every file that matches at all, best first. `listed` holds the files that are not source too. */
export function rankFiles(topic: Topic, hits: Hits, listed: readonly string[]): RankedFile[] {
  const scorer = new TextScorer(hits);
  const words = scorer.words(new Map([...topic.joined, ...topic.words]));
  const names = scorer.exact(topic.names);
  const phrases = scorer.exact(topic.phrases);
  const paths = hits.files.map(({ path }) => path);
  const mentioned = groupBy(mentionsIn(topic.text, listed), ({ path }) => path);
  const modules = modulesIn(topic.chains, paths);

  const passagesOf = ({ first, passages }: SearchedFile): Float64Array =>
    words.passages.subarray(first, first + passages);
  const bestPassages = Float64Array.from(hits.files, (file) => highest(passagesOf(file)));
  const [text, passage, path] = [relative(words.files), relative(bestPassages), relative(words.paths)];
  const topPassage = highest(bestPassages) || 1;
  const largest = Math.log1p(highest(hits.files.map(({ length }) => length))) || 1;

  const testWeight = roleWeight("test", topic);

  const ranked = hits.files.flatMap((file, index): RankedFile[] => {
    const mentions = mentioned.get(file.path) ?? [];
    const matched =
      text(index) +
      TUNING.passage * passage(index) +
      TUNING.path * path(index) +
      TUNING.name * levelled(names.files[index], HALF_NAMES) +
      TUNING.phrase * levelled(phrases.files[index], HALF_PHRASES) +
      TUNING.module * (modules.get(file.path) ?? 0);
    const named = mentionScore(mentions, topic);
    if (matched + named === 0) return [];
    // More code is more likely to be the code in question.
    const size = 1 + (TUNING.size * Math.log1p(file.length)) / largest;
    const passageScores = (): number[] =>
      Array.from(
        passagesOf(file),
        (score, offset) =>
          score / topPassage +
          levelled(names.passages[file.first + offset], HALF_NAMES) +
          levelled(phrases.passages[file.first + offset], HALF_PHRASES),
      );
    const score = (matched * roleWeight(roleOf(file), topic) + named) * size;
    return [{ path: file.path, score, characters: file.characters, mentions, testWeight, passageScores }];
  });
  const sources = new Set(paths);
  for (const [other, mentions] of mentioned)
    if (!sources.has(other)) ranked.push({ ...unmatched(other), score: NOT_SOURCE * mentionScore(mentions, topic) });
  return ranked.sort(byScore);
}

export function unmatched(path: string): RankedFile {
  return { path, score: 0, characters: 0, mentions: [], passageScores: () => [] };
}

function mentionScore(mentions: readonly Mention[], { isBare }: Topic): number {
  const scores = mentions.map(({ weight, isFrame }) => weight * (isFrame ? TUNING.frame : TUNING.mention));
  return highest(scores) * (isBare ? TUNING.whenBare : 1);
}

export function byScore(a: Pick<RankedFile, "path" | "score">, b: Pick<RankedFile, "path" | "score">): number {
  return b.score - a.score || compareText(a.path, b.path);
}

function roleWeight(role: Role | undefined, { roles }: Topic): number {
  if (role === undefined) return 1;
  return roles.includes(role) ? 1 / Math.sqrt(TUNING.sideRole) : TUNING.sideRole;
}

/** Each score as a share of the best. */
function relative(scores: Float64Array): (index: number) => number {
  const best = highest(scores) || 1;
  return (index) => (scores[index] ?? 0) / best;
}

/** Rises from 0 towards 1, so that a long list of weak evidence cannot outweigh everything else. */
function levelled(amount = 0, half: number): number {
  return amount / (amount + half);
}

/** Keeps to a folder, if one is given. Each of its files then matches, and the larger come first. */
export function filesBelow(
  folder: string | undefined,
  ranked: readonly RankedFile[],
  hits: Hits,
): readonly RankedFile[] {
  if (folder === undefined) return ranked;
  const matching = new Map(ranked.map((file) => [file.path, file]));
  const inside = hits.files.filter(({ path }) => isWithin(path, folder));
  const largest = highest(inside.map(({ length }) => length)) || 1;
  return inside
    .map((file): RankedFile => {
      const { score, passageScores } = matching.get(file.path) ?? unmatched(file.path);
      const weight = roleOf(file) ? TUNING.sideRole : 1;
      return { ...file, score: weight * (2 + score + file.length / largest), mentions: [], passageScores };
    })
    .sort(byScore);
}
