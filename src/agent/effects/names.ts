import { sharedEnds } from "../shared-ends.ts";
import { FUNCTION_WORDS } from "../wording/lexicon.ts";
import { NOT_ASCII } from "../wording/plain.ts";
import type { Given } from "./given.ts";

const WORD = /[\p{L}\p{N}]+(?:[-_/][\p{L}\p{N}]+)*/gu;
/** The same for most texts, and several times quicker. */
const ASCII_WORD = /[A-Za-z0-9]+(?:[-_/][A-Za-z0-9]+)*/g;
const MAY_BE_NAME = /^[^a-z0-9]|[-_/]/;

const wordsIn = (text: string): string[] => text.match(NOT_ASCII.test(text) ? WORD : ASCII_WORD) ?? [];
const lookOf = (word: string): string => (/[-_/]/.test(word) ? "joined" : /^\p{Lu}/u.test(word) ? "capital" : "plain");

/**
 * A name that a tool returned, and the one now between the same words. By spelling alone, a capital that opens a
 * sentence or a word with a hyphen cannot be told from prose.
 */
export function replacedName(before: string, after: string, given: Given): [string, string] | undefined {
  if (isSmallEditOfNoName(before, after)) return undefined;
  const [old, now] = [wordsIn(before), wordsIn(after)];
  if (!hasOtherWordBetween(old, now)) return undefined;
  const come = namesOnlyIn(now, old);
  for (const [place, name] of namesOnlyIn(old, now)) {
    const successor = come.get(place);
    if (successor !== undefined && given.isReturned(name)) return [name, successor];
  }
  return undefined;
}

/** A name that is gone stood where the texts differ. If that is little, the rest need not be read. */
function isSmallEditOfNoName(before: string, after: string): boolean {
  const [start, end] = sharedEnds(before, after);
  if (2 * (start + end) < before.length) return false;
  const [old = [], now] = [before, after].map((text) => {
    const space = text.indexOf(" ", text.length - end);
    return wordsIn(text.slice(text.lastIndexOf(" ", start - 1) + 1, space === -1 ? undefined : space));
  });
  const kept = new Set(now);
  return old.every((word) => kept.has(word) || !MAY_BE_NAME.test(word));
}

/** Whether two different words that may be names have the same neighbours. Most texts are spared the rest by this. */
function hasOtherWordBetween(old: readonly string[], now: readonly string[]): boolean {
  const between = new Map<string, string | null>();
  old.forEach((word, at) => {
    if (!MAY_BE_NAME.test(word)) return;
    const place = placeOf(old, at);
    const first = between.get(place);
    between.set(place, first === undefined || first === word ? word : null);
  });
  return now.some((word, at) => {
    const other = MAY_BE_NAME.test(word) ? between.get(placeOf(now, at)) : undefined;
    return other !== undefined && other !== word;
  });
}

function placeOf(words: readonly string[], at: number): string {
  return `${words[at - 1]} ${words[at + 1]}`;
}

/** By their look and their neighbours. */
function namesOnlyIn(words: readonly string[], others: readonly string[]): Map<string, string> {
  const shared = new Set(others.map((word) => word.toLowerCase()));
  const names = new Map<string, string>();
  words.forEach((word, at) => {
    const look = lookOf(word);
    if (look === "plain") return;
    const folded = word.toLowerCase();
    if (!FUNCTION_WORDS.has(folded) && !/\d/.test(word) && !shared.has(folded))
      names.set(`${look} ${placeOf(words, at)}`, word);
  });
  return names;
}
