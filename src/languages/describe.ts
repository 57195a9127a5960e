import type { Definition } from "./language.ts";
import { lastUpTo } from "./offsets.ts";
import type { Span } from "./syntax.ts";

const MAX_SIGNATURE_LENGTH = 200;
const MAX_DOC_LENGTH = 1000;

/** A file's comments in source order, and where each starts. */
export interface Comments {
  spans: readonly Span[];
  starts: readonly number[];
}

/** From its first decorator to its last token. */
export function extentOf({ node, leading, exposure }: Definition): Span {
  let last = node;
  // A block's own end can lie past the comments that follow it.
  while (last.children.length > 0) last = last.children[last.children.length - 1] as typeof node;
  const end = Math.max(last.end - (last.text.length - last.text.trimEnd().length), node.start + 1);
  return { start: Math.min(node.start, leading?.[0]?.start ?? node.start, exposure?.[0]?.start ?? node.start), end };
}

/** The declaration up to its body, on one line. */
export function signatureOf(definition: Definition, { spans, starts }: Comments): string {
  const { source } = definition.node;
  let from = (definition.header ?? definition.node).start;
  const to = Math.min(definition.body?.start ?? definition.node.end, from + MAX_SIGNATURE_LENGTH * 10);
  let text = "";
  for (let index = lastUpTo(starts, from) + 1; index < spans.length; index++) {
    const comment = spans[index] as Span;
    if (comment.start >= to) break;
    text += `${source.slice(from, comment.start)} `;
    from = comment.end;
  }
  const line = (text + source.slice(from, to))
    .replace(/\s+/g, " ")
    .replace(/([([]) /g, "$1")
    .replace(/,? ([)\]])/g, "$1")
    .replace(/ ?(?:[:;{=]|=>)? ?$/, "");
  return shorten(line, MAX_SIGNATURE_LENGTH);
}

/** Its doc string, or else the comments that end on the line above it. */
export function docOf(definition: Definition, start: number, comments: Comments): string | undefined {
  const text = (definition.doc ?? commentsAbove(definition.node.source, start, comments)).trim();
  return text === "" ? undefined : shorten(text, MAX_DOC_LENGTH);
}

function commentsAbove(source: string, start: number, { spans, starts }: Comments): string {
  const lines: string[] = [];
  // From the start of the line, to step over modifiers that the declaration's node leaves out.
  let below = source.lastIndexOf("\n", start - 1) + 1;
  for (let index = lastUpTo(starts, start - 1); index >= 0; index--) {
    const comment = spans[index] as Span;
    const lineStart = source.lastIndexOf("\n", comment.start) + 1;
    const touches = /^[ \t]*(?:\n[ \t]*)?$/.test(
      source.slice(comment.end - (source[comment.end - 1] === "\n" ? 1 : 0), below),
    );
    if (!touches || source.slice(lineStart, comment.start).trim() !== "" || source.startsWith("#!", comment.start))
      break;
    lines.unshift(withoutMarkers(source.slice(comment.start, comment.end)));
    below = lineStart;
  }
  return lines.join("\n");
}

function withoutMarkers(comment: string): string {
  if (!comment.startsWith("/*")) return comment.replace(/^(?:\/\/[/!]?|#+|--+) ?/, "").trimEnd();
  return comment
    .slice(2, -2)
    .replace(/^[ \t]*[*!]* ?/gm, "")
    .trim();
}

function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
