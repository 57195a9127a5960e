import { stemmer } from "stemmer";
import { remembered } from "../../model/memo.ts";

/** ASCII identifiers, with whatever lies outside ASCII left in for `foreignTerms`: Unicode classes are slow to run. */
const RUN = /[\w\u0080-\uffff]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const CASE_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
/** Scripts that put no spaces between words, or glue particles to them: Thai, Lao, Myanmar, Khmer, kana, Han, Hangul. */
const UNSPACED =
  /([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u{20000}-\u{323af}]+)/u;
const HAN = /[\u3400-\u9fff\u{20000}-\u{323af}]/u;
/** Accents, and the vowel points of Hebrew and Arabic. The marks of Indic scripts are letters, and stay. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
/** Longer than this, a run is data, such as a hash or base64. */
const MAX_WORD_LENGTH = 64;
/** Greek and Cyrillic words inflect at the end, so their first letters serve as a stem. */
const PREFIX_STEM_LENGTH = 5;

/**
 * The search terms of prose or code, in order and with repeats: stems without case or accents. An identifier gives
 * its parts and then the parts joined, so `QuerySet` meets `query_set`, "query" and "queryset".
 */
export function termsOf(text: string): string[] {
  return runsOf(text).flatMap(termsOfRun);
}

/** `termsOf` for a great deal of text: it analyses each distinct word once. */
export function rememberingTermsOf(): (text: string) => string[] {
  const known = new Map<string, string[]>();
  return (text) => {
    const terms: string[] = [];
    for (const run of runsOf(text))
      for (const term of known.get(run) ?? remembered(known, run, () => termsOfRun(run))) terms.push(term);
    return terms;
  };
}

function runsOf(text: string): string[] {
  return text.match(RUN) ?? [];
}

function termsOfRun(run: string): string[] {
  return NOT_ASCII.test(run) ? foreignTerms(run) : identifierTerms(run.match(ASCII_PART) ?? []);
}

function foreignTerms(run: string): string[] {
  return (run.normalize("NFKC").match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [])
    .flatMap((word) => word.split(UNSPACED))
    .flatMap((piece) => {
      if (UNSPACED.test(piece)) return characterPairs([...piece]);
      const plain = piece.normalize("NFD").replace(OPTIONAL_MARKS, "").normalize("NFC");
      if (!NOT_ASCII.test(plain)) return termsOfRun(plain);
      const parts = plain.split(/_|(\d+)/).flatMap((part) => (part ? part.split(CASE_BOUNDARY) : []));
      return identifierTerms(
        parts.map((part) => part.toLowerCase().replace(/./g, (each) => PLAIN_LETTERS[each] ?? each)),
      );
    });
}

/** Overlapping pairs stand in for words. A Han character is often a word by itself. */
function characterPairs(characters: readonly string[]): string[] {
  return characters.flatMap((character, index) => {
    const next = characters[index + 1];
    const alone = characters.length === 1 || HAN.test(character) ? [character] : [];
    return next === undefined ? alone : [...alone, character + next];
  });
}

function identifierTerms(parts: readonly string[]): string[] {
  const whole = parts.join("");
  if (whole.length > MAX_WORD_LENGTH)
    return parts.filter((part) => part.length > 3 && part.length <= MAX_WORD_LENGTH).map(stemOf);
  const stems = parts.map(stemOf);
  if (parts.length < 2) return stems;
  return [...stems, NOT_ASCII.test(whole) ? stems.join("") : stemOf(whole)];
}

function stemOf(part: string): string {
  const word = part.toLowerCase();
  if (!NOT_ASCII.test(word)) return word.length > 2 ? stemmer(word) : word;
  if (/^[\u0370-\u052f]+$/.test(word))
    return word.replace(/(?<=.{3})[аеиоуыэюяьіαεηιουω]+σ?$/, "").slice(0, PREFIX_STEM_LENGTH);
  // Arabic writes its article as part of the word.
  return word.replace(/^ال(?=.{3})/, "");
}
