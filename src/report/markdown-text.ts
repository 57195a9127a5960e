import { excerpt } from "../model/wording.ts";
import { printable } from "./layout.ts";

/** GitHub refuses a comment of over 65,536 characters, and one holds two such sections at most. */
const SECTION_CHARACTERS = 30_000;

/**
 * On one line. The words of a repository or a model must not become links, mentions or HTML. GitHub finds mentions and
 * bare addresses after it has decoded entities, so a space of no width breaks those.
 */
export function plain(text: string, limit = 400): string {
  return printable(excerpt(text, limit))
    .replace(/[\\`*[\]<>|&~#$]|\b_|_\b|^[-+=]|(?<=^\d+)[.)]/gu, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/@|:(?=\/\/)|(?<=\bwww)\./gi, "$&&#8203;");
}

/** A code block that nothing in `text` can close. */
export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

/** As many as fit in a section of a comment, and how many do not. */
export function fitting(texts: readonly string[], separator: string, whereAllAre: string): string {
  let used = 0;
  const kept = texts.filter((text) => {
    used += text.length + separator.length;
    return used <= SECTION_CHARACTERS;
  });
  const rest = texts.length - kept.length;
  return kept.join(separator) + (rest > 0 ? `\n\n**${rest} more do not fit here.** ${whereAllAre}` : "");
}
