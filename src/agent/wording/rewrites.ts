export interface Rewrite {
  pattern: RegExp;
  by: string | ((found: string, ...groups: string[]) => string);
  /** The pattern matches only where one of these stands as a whole run of ASCII letters. Without any, it is always tried. */
  cues?: string;
}

const SLOTS = 1 << 14;
const MAX_REWRITES = 32;
const mixed = (hash: number, letter: number): number => Math.imul(hash + letter, 0x9e3779b1);
const slotOf = (hash: number): number => hash >>> 18;

/**
 * Applies each rewrite in turn. Most match nowhere in a given text, and one pass over its words rules those out for the
 * price of two patterns. Words that share a slot only cause a search that finds nothing.
 */
export function rewriter(rewrites: readonly Rewrite[]): (text: string) => string {
  if (rewrites.length > MAX_REWRITES) throw new RangeError("Each rewrite needs a bit of its own.");
  const cued = new Int32Array(SLOTS);
  let always = 0;
  rewrites.forEach(({ cues }, index) => {
    if (cues === undefined) always |= 1 << index;
    for (const cue of cues?.split(" ") ?? []) {
      const slot = slotOf([...cue].reduce((hash, letter) => mixed(hash, letter.charCodeAt(0)), 0));
      cued[slot] = (cued[slot] as number) | (1 << index);
    }
  });
  return (original) => {
    let text = original;
    let wanted = always | cuedIn(text, cued);
    for (let index = 0; index < rewrites.length; index++) {
      if ((wanted & (1 << index)) === 0) continue;
      const { pattern, by } = rewrites[index] as Rewrite;
      const rewritten = text.replace(pattern, by as string);
      if (rewritten === text) continue;
      text = rewritten;
      wanted = always | cuedIn(text, cued);
    }
    return text;
  };
}

/** The bits that the text's words have in the table. */
function cuedIn(text: string, table: Int32Array): number {
  let bits = 0;
  let hash = 0;
  for (let at = 0; at < text.length; at++) {
    const lower = text.charCodeAt(at) | 0x20;
    if (lower >= 0x61 && lower <= 0x7a) hash = mixed(hash, lower);
    else {
      bits |= table[slotOf(hash)] as number;
      hash = 0;
    }
  }
  return bits | (table[slotOf(hash)] as number);
}
