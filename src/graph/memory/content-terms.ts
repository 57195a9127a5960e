import { isStopTerm } from "../retrieval/stop-words.ts";
import { termsOf } from "../retrieval/terms.ts";

/** The terms that carry a text's subject. Among a few dozen memories, rarity alone does not tell that "the" means nothing. */
export function contentTerms(text: string): string[] {
  return termsOf(text).filter((term) => !isStopTerm(term));
}
