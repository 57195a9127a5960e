import { digest } from "../../../model/digest.ts";
import type { SourceDocument, SourceLine, SourceSection } from "../document.ts";
import { indentOf, oneLine, sectionsBelow } from "../document.ts";
import { FIELD_SEPARATOR, TOKEN_SEPARATOR } from "./astnorm.ts";

/** yigraf's `mdsec-v1` anchors for the sections of a Markdown file: a token for each block, and one for each subsection. */
export function sectionHashes(document: SourceDocument): { slug: string; hash: string }[] {
  return document.sections.slice(1).map((section) => {
    const tokens = blockTokens(document.lines.slice(section.from, section.to));
    let depth = Number.POSITIVE_INFINITY;
    for (const below of sectionsBelow(document, section)) {
      if (below.level <= depth) tokens.push(`<sec:${slugOf(below)}>`);
      depth = Math.min(depth, below.level);
    }
    return { slug: slugOf(section), hash: digest(tokens.join(TOKEN_SEPARATOR)) };
  });
}

function slugOf({ heading }: SourceSection): string {
  return heading
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

function blockTokens(lines: readonly SourceLine[]): string[] {
  const tokens: { type: "text" | "code" | "break"; text: string }[] = [];
  let open: string | undefined;
  let isInComment = false;
  for (const { text, isLiteral } of lines) {
    const before = open;
    const last = tokens.at(-1);
    open = undefined;
    if (isInComment || (/^ {0,3}<!--/.test(text) && !(isLiteral && text.includes("-->"))))
      isInComment = !text.includes("-->");
    else if (isLiteral || (before === undefined && text.trim() !== "" && indentOf(text) >= 4))
      tokens.push({ type: "code", text });
    else if (/^ {0,3}([-*_])(?:[ \t]*\1){2,}[ \t]*$/.test(text)) tokens.push({ type: "break", text: text.trim() });
    else if (text.trim() !== "") {
      const isItem = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)/.test(text);
      const mark = /^ {0,3}([>|])/.exec(text)?.[1];
      const continues = last && before !== undefined && !isItem && (mark === undefined || mark === before);
      if (continues) last.text += ` ${mark === ">" ? text.replace(">", "") : text}`;
      else tokens.push({ type: "text", text });
      open = continues ? before : (mark ?? "");
    }
  }
  return tokens.map(({ type, text }) => type + FIELD_SEPARATOR + (type === "text" ? oneLine(text) : text));
}
