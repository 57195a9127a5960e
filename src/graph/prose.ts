const CODE = /(^ {0,3}(?:```|~~~)[^\n]*\n[\s\S]*?\n {0,3}(?:```|~~~)[ \t]*$|`[^`\n]+(?:\n[^`\n]+)?`)/m;

/**
 * Markdown less what a formatter may change: wrapping, list and emphasis markers, escapes, table padding and
 * comments. Anchors store its digest, so this is part of the stored format.
 */
export function wordsOf(markdown: string): string {
  const pieces = markdown.normalize("NFC").split(CODE);
  const code = pieces.filter((_, index) => index % 2 === 1).map((piece) => piece.replaceAll("~~~", "```"));
  // Code is set aside, so that a `*` or `_` in it is never taken for markup.
  const prose = pieces.filter((_, index) => index % 2 === 0).join("\0");
  let next = 0;
  return withoutMarkup(prose.replace(/<!--[^\0]*?-->/g, " "))
    .replace(/\0/g, () => code[next++] ?? "")
    .replace(/\s+/g, " ")
    .trim();
}

function withoutMarkup(prose: string): string {
  return prose
    .replace(/^[ \t]*(?:[-*_=:|] ?){3,}[-*_=:| \t]*$/gm, "")
    .replace(/^ {0,3}#{1,6}[ \t]+(.*?)(?:[ \t]#+)?$/gm, "$1")
    .replace(/^(?: {0,3}> ?)+/gm, "")
    .replace(/^[ \t]*(?:[-*+]|\d{1,2}[.)])[ \t]+/gm, "- ")
    .replace(/\\([!-/:-@[-`{-~])/g, "$1")
    .replace(/(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu, (marks) => "*".repeat(marks.length))
    .replace(/[ \t]?\|[ \t]?/g, " | ");
}
