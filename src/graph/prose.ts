import { PatternReader } from "../model/pattern-reader.ts";

const CODE_START = /^ {0,3}(?:```|~~~)|`/gm;
const CODE = [
  /^ {0,3}(?:```|~~~)(?:[^\n]*\n[\s\S]*?\n {0,3}(?:```|~~~)[ \t]*$|(?<unclosed>[\s\S]*))/my,
  /`[^`\n]+(?:\n[^`\n]+)?`/y,
];

/**
 * Markdown less what a formatter may change: wrapping, list and emphasis markers, escapes, table padding and
 * comments. Anchors store its digest, so this is part of the stored format.
 */
export function wordsOf(markdown: string): string {
  const pieces = new PatternReader(markdown.normalize("NFC")).split(CODE_START, CODE);
  const code = pieces.filter((_, index) => index % 2 === 1).map(withIndentationKept);
  // Code is set aside, so that a `*` or `_` in it is never taken for markup.
  const prose = pieces.filter((_, index) => index % 2 === 0).join("\0");
  let next = 0;
  // A comment that never ends is matched too, or the rest would be searched again for each such opening.
  return withoutMarkup(prose.replace(/<!--[^\0]*?(-->|(?=\0)|$)/g, (whole, end) => (end ? " " : whole)))
    .replace(/\0/g, () => code[next++] ?? "")
    .replace(/\s+/g, " ")
    .trim();
}

function withoutMarkup(prose: string): string {
  return withoutItemNumbers(prose)
    .replace(/^[ \t]*(?:[-*_=:|] ?){3}[-*_=:| \t]*$/gm, "")
    .replace(/^ {0,3}#{1,6}[ \t]+(.*?)(?:[ \t]#+)?$/gm, "$1")
    .replace(/^(?: {0,3}> ?)+/gm, "")
    .replace(/^[ \t]*[-*+][ \t]+/gm, "- ")
    .replace(/\\([!-/:-@[-`{-~])/g, "$1")
    .replace(/^[^_]*_[\s\S]*/, withStarsForUnderscores)
    .replace(/[ \t]?\|[ \t]?/g, " | ");
}

/** Called only for text with an underscore, since the pattern takes a millisecond to compile. */
function withStarsForUnderscores(prose: string): string {
  return prose.replace(/(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu, (marks) => "*".repeat(marks.length));
}

/** A formatter renumbers a list. A number that wrapping put at the start of a line is part of the sentence. */
function withoutItemNumbers(prose: string): string {
  let previous: number | undefined;
  let startsBlock = true;
  return prose.replace(/^.*$/gm, (line) => {
    const [marker, digits] = /^[ \t]*(\d{1,9})[.)][ \t]+/.exec(line) ?? [];
    const number = Number(digits);
    const isItem =
      marker !== undefined && (startsBlock || number === 1 || number === previous || number - 1 === previous);
    if (isItem) previous = number;
    else if (startsBlock && /^\S/.test(line)) previous = undefined;
    startsBlock = line.trim() === "" || line.startsWith("#");
    return isItem ? `- ${line.slice(marker.length)}` : line;
  });
}

/** In a code block indentation can be meaning, so each line is marked with its level. */
function withIndentationKept(code: string): string {
  if (!/^ {0,3}(```|~~~)/.test(code)) return code;
  const lines = code
    .replaceAll("~~~", "```")
    .split("\n")
    .filter((line) => line.trim() !== "");
  const indents = lines.map((line) => line.search(/\S/));
  const levels = [...new Set(indents)].sort((a, b) => a - b);
  return lines.map((line, index) => `${levels.indexOf(indents[index] ?? 0)}:${line.trim()}`).join("\n");
}
