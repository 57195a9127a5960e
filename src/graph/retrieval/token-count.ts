import { remembered } from "../../model/memo.ts";

/**
 * A tokenizer's vocabulary as a hash table that needs no parsing: each slot holds a check value and a rank plus one.
 * Loading the tokenizers themselves would take longer than all the rest of a query.
 */
export type RankTable = Uint32Array;

export interface Encoding {
  /** Splits text into the pieces that are encoded one by one. */
  pieces: RegExp;
  ranks: RankTable;
}

const SLOTS_PER_TOKEN = 1.5;
const utf8 = new TextEncoder();

/** A token is text, or bytes where it is not valid UTF-8. Its place in the list is its rank. */
export function rankTableOf(vocabulary: readonly (string | readonly number[])[]): RankTable {
  const table = new Uint32Array(2 * Math.ceil(vocabulary.length * SLOTS_PER_TOKEN));
  const buffer = new Uint8Array(1024);
  vocabulary.forEach((token, rank) => {
    const isText = typeof token === "string";
    if (!isText) buffer.set(token);
    const length = isText ? utf8.encodeInto(token, buffer).written : token.length;
    const slot = slotOf(table, buffer, 0, length);
    table[slot] = hash(buffer, 0, length, CHECK_FACTOR);
    table[slot + 1] = rank + 1;
  });
  return table;
}

const SLOT_FACTOR = 0x01000193;
const CHECK_FACTOR = 0x5bd1e995;

function hash(bytes: Uint8Array, start: number, end: number, factor: number): number {
  let state = 0x811c9dc5;
  for (let at = start; at < end; at++) {
    state = Math.imul(state ^ (bytes[at] as number), factor);
    state ^= state >>> 15;
  }
  return state >>> 0;
}

/** The slot that holds these bytes, or the empty one where they would go. */
function slotOf(table: RankTable, bytes: Uint8Array, start: number, end: number): number {
  const check = hash(bytes, start, end, CHECK_FACTOR);
  let slot = 2 * (hash(bytes, start, end, SLOT_FACTOR) % (table.length / 2));
  while (table[slot + 1] && table[slot] !== check) slot = (slot + 2) % table.length;
  return slot;
}

/** Byte-pair encoding: join the neighbours that make the lowest-ranked token, until none make one. */
function tokensInPiece(table: RankTable, piece: string): number {
  const bytes = utf8.encode(piece);
  const rankOf = (start: number, end: number): number => table[slotOf(table, bytes, start, end) + 1] || Infinity;
  if (rankOf(0, bytes.length) < Infinity) return 1;
  const bounds = Array.from({ length: bytes.length + 1 }, (_, index) => index);
  const pairAt = (index: number): number => {
    const end = bounds[index + 2];
    return end === undefined ? Infinity : rankOf(bounds[index] as number, end);
  };
  const pairs = bounds.map((_, index) => pairAt(index));
  for (let lowest = Math.min(...pairs); lowest < Infinity; lowest = Math.min(...pairs)) {
    const index = pairs.indexOf(lowest);
    bounds.splice(index + 1, 1);
    pairs.splice(index + 1, 1);
    pairs[index] = pairAt(index);
    if (index > 0) pairs[index - 1] = pairAt(index - 1);
  }
  return bounds.length - 1;
}

/** Counts a text's tokens exactly, in whichever of the encodings needs most. */
export function tokenCounter(encodings: readonly Encoding[]): (text: string) => number {
  const counters = encodings.map(({ pieces, ranks }) => {
    const known = new Map<string, number>();
    const inPiece = (piece: string): number => remembered(known, piece, () => tokensInPiece(ranks, piece));
    return (text: string): number => [...(text.match(pieces) ?? [])].reduce((sum, piece) => sum + inPiece(piece), 0);
  });
  return (text) => Math.max(...counters.map((count) => count(text)));
}
