import type { Atom } from "./shape.ts";

/** Values worth trying for each kind of input, the likeliest to matter first. */
export interface Hints {
  integer: bigint[];
  number: number[];
  text: string[];
  character: string[];
  /** Of lists. */
  lengths: number[];
}

export const NO_HINTS: Hints = { integer: [], number: [], text: [], character: [], lengths: [] };

const MOST_CONSTANTS = 200;
const COMBINED_NUMBERS = 6;
const COMBINED_TEXTS = 4;
const LONGEST_LIST = 1100;
const LONGEST_TEXT = 20_000;
const USUAL_NUMBERS = [0, 1, -1, 2, 0.5, 100, 1000, -1000];
const USUAL_TEXTS = ["", "a", " ", "A", "1", " a b ", "Ab1_-.", "a\nb", "é", "😀"];

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

function pairsOf<Item>(items: Item[]): [Item, Item][] {
  return items.flatMap((a, i) => items.flatMap((b, j): [Item, Item][] => (i === j ? [] : [[a, b]])));
}

/** What makes `x + a`, `x - a`, `x * a` or `x / a` meet `b`, and what lies between two bounds. */
function solutions(numbers: number[]): number[] {
  const telling = numbers.filter((each) => each !== 0 && Number.isFinite(each)).slice(0, COMBINED_NUMBERS);
  return pairsOf(telling).flatMap(([a, b]) => [
    b - a,
    b + a,
    b / a,
    Math.floor(b / a) + 1,
    b * a,
    b * a + a,
    (a + b) / 2,
  ]);
}

function textsAround(texts: string[]): string[] {
  const short = texts.filter((text) => text !== "");
  return [
    ...short.flatMap((text) => [`${text}a`, `a${text}`, `a${text}b`]),
    ...pairsOf(short.slice(0, COMBINED_TEXTS)).flatMap(([a, b]) => [a + b, `a${a}b${b}c`]),
    ...short
      .slice(0, COMBINED_TEXTS)
      .flatMap((text) => [text.toUpperCase(), text + text, `1${text}2${text}3`, `1${text}2${text}3${text}4`]),
  ];
}

/** The code's own constants, their neighbours, and what is commonly on an edge. */
export function hintsFrom(constants: readonly Atom[]): Hints {
  const kept = unique([...constants]).slice(0, MOST_CONSTANTS);
  const texts = kept.filter((each) => typeof each === "string");
  const numbers = kept.flatMap((each) => (typeof each === "string" ? [] : [Number(each)]));
  // Apart from the others, since a big integer's neighbours are lost in floating point.
  const exact = kept.flatMap((each) => (typeof each === "bigint" ? [each, each + 1n, each - 1n] : []));
  const near = numbers.flatMap((each) => [each, each + 1, each - 1]);
  const derived = [...USUAL_NUMBERS, ...numbers.map((each) => -each), ...solutions(numbers)];
  const whole = unique(near.filter(Number.isSafeInteger));
  const upTo = (most: number): number[] => whole.filter((each) => each >= 0 && each <= most);
  const letters = upTo(0xd7ff).map((code) => String.fromCharCode(code));
  const padded = upTo(LONGEST_TEXT).flatMap((length) => [
    "a".repeat(length),
    ...texts.slice(0, 2).map((text) => text.padEnd(length, "a")),
  ]);
  return {
    // Adding zero turns -0 into 0.
    number: unique([...near, ...derived].map((each) => each + 0)),
    integer: unique([...exact, ...[...near, ...derived].filter(Number.isInteger).map(BigInt)]),
    text: unique([...texts, ...USUAL_TEXTS, ...textsAround(texts), ...padded, ...whole.map(String), ...letters]),
    character: unique([...texts.flatMap((text) => [...text]), ...letters, ..."aA0 é😀"]),
    lengths: unique([0, 1, 2, ...upTo(LONGEST_LIST)]),
  };
}
