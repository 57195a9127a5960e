import { PatternReader } from "../../model/pattern-reader.ts";
import { LONG_SOURCE } from "../syntax.ts";
import { withinTimeLimit } from "../time-limit.ts";
import { BLOCK_COMMENT } from "./block-comment.ts";

/** A pattern, and what replaces a match. The replacement has the match's length. */
export type Rewrite = [pattern: RegExp, replace: (match: string) => string];

const OPENER = /\/[/*]|["']/g;
const COMMENTS_AND_STRINGS = [
  /\/\/.*|"""[\s\S]*?"{3,}|'(?:[^'\\\n]|\\.)'/y,
  /"(?:[^"\\\n]|\\.)*(?:"|(?<unclosed>))/y,
  BLOCK_COMMENT,
];

export function blank(text: string): string {
  return " ".repeat(text.length);
}

/** Turns a word into a name that is no keyword. */
export function asPlainName(word: string): string {
  return `z${word.slice(1)}`;
}

/**
 * A `Grammar.prepare` for a language with C's comments and strings. The patterns see comments as white space, and
 * strings as runs of `"`. Whatever is blanked comes back into the tree as hidden text, so it still counts.
 */
export function rewritingCode(rewrites: readonly Rewrite[]): (source: string) => string {
  return (source) => {
    const lineComments: [start: number, end: number][] = [];
    let code = "";
    new PatternReader(source).split(OPENER, COMMENTS_AND_STRINGS).forEach((text, index) => {
      const isCode = index % 2 === 0;
      if (!isCode && text.startsWith("//")) lineComments.push([code.length, code.length + text.length]);
      code += isCode ? text : text.replace(/[^\n]/g, text.startsWith("/") ? " " : '"');
    });
    const rewrite = (): string => rewrites.reduce((text, [pattern, replace]) => text.replace(pattern, replace), code);
    // Some patterns read on to the end of the line from each keyword.
    const rewritten = source.length < LONG_SOURCE ? rewrite() : withinTimeLimit(rewrite);
    if (rewritten === code) return source;
    const result = source.split("").map((unit, at) => (rewritten[at] === code[at] ? unit : rewritten[at]));
    for (const [start, end] of lineComments) {
      if (result[end] === source[end]) continue;
      // Its line was joined to the next, which it would swallow.
      result.fill(" ", start, end);
      if (end - start >= 4)
        result
          .fill("*", start + 1, end - 1)
          .fill("/", start, start + 1)
          .fill("/", end - 1, end);
    }
    return result.join("");
  };
}
