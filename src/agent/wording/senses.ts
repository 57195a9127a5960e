import { stemmer } from "stemmer";
import {
  DENIALS,
  FUNCTION_WORDS,
  NEGATIVE_PREFIX,
  NEGATORS,
  OPPOSITES,
  SYNONYMS,
  UNSPACED_NEGATOR,
} from "./lexicon.ts";
import { contrariesToSeek } from "./outcomes.ts";

/** What a word brings to any clause. */
export interface Sense {
  word: string;
  /** "not" negates its clause, and "invalid" itself. "unpaid" does so only if it is said of the subject. */
  negates: "clause" | "itself" | "if said" | undefined;
  /** Its stem is that of its opposite. */
  reverses: boolean;
  /** Undefined for a word that carries no meaning. */
  stem: string | undefined;
  /** Of two contrary stems, at least one has the other here. */
  contraries: string[];
}

/** `word` is in lower case. */
export function senseOf(word: string): Sense {
  const sense = (negates: Sense["negates"], reverses: boolean, stem?: string): Sense => ({
    word,
    negates,
    reverses,
    stem,
    contraries: stem === undefined ? [] : contrariesToSeek(stem),
  });
  if (NEGATORS.has(word)) return sense("clause", false);
  if (UNSPACED_NEGATOR.test(word)) return sense("clause", false, word.replace(UNSPACED_NEGATOR, ""));
  const root = DENIALS.get(word) ?? word.replace(NEGATIVE_PREFIX, "");
  const meaning = OPPOSITES.get(root) ?? SYNONYMS.get(root) ?? root;
  return sense(
    root === word ? undefined : DENIALS.has(word) ? "itself" : "if said",
    (root !== word) !== OPPOSITES.has(root),
    FUNCTION_WORDS.has(meaning) ? undefined : stemmer(meaning),
  );
}
