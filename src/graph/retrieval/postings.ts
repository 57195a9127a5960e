/**
 * A term's posting list holds two numbers for each passage that has the term: the passage's number, then an
 * occurrence. An occurrence packs the count (8 bits), the places below (4 bits) and the passage's length (20 bits).
 */
export type PostingList = Uint32Array;

export const IN_NAME = 1 << 8;
export const IN_OWNER = 1 << 9;
export const IN_FILE_NAME = 1 << 10;
export const IN_FOLDER = 1 << 11;

export const MAX_COUNT = 0xff;
const LENGTH_SHIFT = 12;
const MAX_LENGTH = 2 ** 19 - 1;

export function withLength(countAndPlaces: number, length: number): number {
  return countAndPlaces | (Math.min(length, MAX_LENGTH) << LENGTH_SHIFT);
}

export function lengthIn(occurrence: number): number {
  return occurrence >>> LENGTH_SHIFT;
}

/** The term under which a symbol is found by its exact name: `add`, and `Cart.add`. */
export function definitionTerm(name: string): string {
  return `=${name}`;
}

const PHRASE_WORDS = 3;

/** Each run of three words, by which a quoted message finds the string that it came from. */
export function phraseTerms(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z\u00c0-\uffff]+/g) ?? [];
  return words.slice(PHRASE_WORDS - 1).map((_, start) => `~${words.slice(start, start + PHRASE_WORDS).join(" ")}`);
}

/** A file's passages are numbered from `first`: its top-level text, then each symbol in the order of its facts. */
export interface SearchedFile {
  path: string;
  first: number;
  passages: number;
  /** In terms. */
  length: number;
  characters: number;
  /** 1 if its header says that a program wrote it. */
  generated: number;
}

/** What the search index knows about some terms. A list may hold passages that no file has any more. */
export interface Hits {
  files: readonly SearchedFile[];
  postings: ReadonlyMap<string, readonly PostingList[]>;
}
