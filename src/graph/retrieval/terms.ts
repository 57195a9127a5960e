const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const CASE_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

/** The search terms of prose or code, in order and with repeats. */
export function termsOf(text: string): string[] {
  return (text.normalize("NFKC").match(WORD) ?? [])
    .flatMap((word) => word.split(CASE_BOUNDARY))
    .map((word) => word.toLowerCase());
}
