import { type Figure, figureAt, OPENS_FIGURE, type Reading, readWord, WORD } from "./figures.ts";
import { NOT_ASCII } from "./plain.ts";
import { type Sense, senseOf } from "./senses.ts";

export interface Tokens {
  figures: Figure[];
  /** The words that are no figure, or only a name. */
  words: Sense[];
}

/** All that follows from a word's spelling. */
interface Entry {
  word: string;
  lower: string;
  /** It is one word, and no figure begins with it. */
  isPlain: boolean;
  readings: Reading[];
  /** Those that it has as the first word of a clause. */
  firstReadings: Reading[];
  senses: Sense[];
}

const JOINED = `/?${WORD}+(?:[-_./]${WORD}+)*`;
const WORD_HERE = new RegExp(`(?<!${WORD})${JOINED}`, "iy");
const ONE_WORD = new RegExp(`^${JOINED}$`, "i");
const BEYOND_LATIN = /[^\P{L}\0-\u024f]+/gu;

const [LETTER, INNER, SIGN, GAP] = [1, 2, 3, 4];
/** For each ASCII character. No token starts at a gap, and none goes on past one unless a figure began it. */
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return LETTER;
  if (/\w/.test(character)) return INNER;
  return /[-+./$@]/.test(character) ? SIGN : GAP;
});

/** Stemming is slow, and a few thousand words make up nearly all of a text. */
const entries = new Map<string, Entry>();
const MAX_ENTRIES = 20_000;
/** By a hash of their letters, which spares cutting each word out of its text to look it up. */
const recent = new Array<Entry | undefined>(1 << 12).fill(undefined);

/** Reads a clause of a plain text whose numbers are in digits. */
export function tokensIn(text: string): Tokens {
  const tokens: Tokens = { figures: [], words: [] };
  let follows = "";
  let at = 0;
  while (at < text.length) {
    const kind = kindAt(text, at);
    if (kind === GAP) {
      at++;
      continue;
    }
    // Most tokens are words between gaps, and need no pattern.
    let entry = kind === LETTER ? wordBetweenGaps(text, at) : undefined;
    if (!entry?.isPlain) {
      const figure = figureAt(text, at, follows);
      if (figure) {
        addFigures(tokens, figure.token, figure.readings, follows);
        follows = figure.token.toLowerCase();
        if (figure.readings.length === 0) tokens.words.push(...sensesIn(follows));
        at += figure.token.length;
        continue;
      }
      WORD_HERE.lastIndex = at;
      const word = WORD_HERE.exec(text)?.[0];
      entry = word === undefined ? undefined : entryOf(word);
    }
    if (!entry) {
      at++;
      continue;
    }
    addFigures(tokens, entry.word, follows === "" ? entry.firstReadings : entry.readings, follows);
    for (const sense of entry.senses) tokens.words.push(sense);
    follows = entry.lower;
    at += entry.word.length;
  }
  if (NOT_ASCII.test(text))
    for (const word of text.toLowerCase().match(BEYOND_LATIN) ?? []) tokens.words.push(senseOf(word));
  return tokens;
}

function kindAt(text: string, at: number): number | undefined {
  const code = text.charCodeAt(at);
  return code < 128 ? KINDS[code] : undefined;
}

function wordBetweenGaps(text: string, start: number): Entry | undefined {
  if (start > 0 && kindAt(text, start - 1) !== GAP) return undefined;
  let hash = 0;
  let end = start;
  for (; end < text.length; end++) {
    const kind = kindAt(text, end);
    if (kind === GAP || (kind === SIGN && end === text.length - 1)) break;
    if (kind !== LETTER && kind !== INNER) return undefined;
    hash = (hash * 31 + text.charCodeAt(end)) & (recent.length - 1);
  }
  const known = recent[hash];
  if (known?.word.length === end - start && standsAt(known.word, text, start)) return known;
  const entry = entryOf(text.slice(start, end));
  recent[hash] = entry;
  return entry;
}

function standsAt(word: string, text: string, start: number): boolean {
  for (let at = 0; at < word.length; at++) if (word.charCodeAt(at) !== text.charCodeAt(start + at)) return false;
  return true;
}

function addFigures({ figures }: Tokens, text: string, readings: readonly Reading[], follows: string): void {
  for (const { value, also, unit, sort, isWeak } of readings)
    figures.push({ text, value, also, unit, sort, isWeak, follows });
}

function sensesIn(lower: string): Sense[] {
  return lower.split(/[-_./]/).map(senseOf);
}

function entryOf(word: string): Entry {
  let entry = entries.get(word);
  if (!entry) {
    if (entries.size === MAX_ENTRIES) entries.clear();
    const lower = word.toLowerCase();
    const readings = readWord(word, false);
    entry = {
      word,
      lower,
      isPlain: ONE_WORD.test(word) && !OPENS_FIGURE.test(word),
      readings,
      firstReadings: readWord(word, true),
      senses: readings.every(({ sort }) => sort === "name") ? sensesIn(lower) : [],
    };
    entries.set(word, entry);
  }
  return entry;
}
