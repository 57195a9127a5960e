import { markdownLines } from "../../store/workspace/markdown-sections.ts";

/** Escapes what would end a section of a memory's file or hide part of it: a heading, a comment, a fence left open. */
export function asProse(text: string): string {
  const visible = text.replace(/<!--/g, "<\\!--");
  const leavesFenceOpen = markdownLines(`${visible}\n`).at(-1)?.isLiteral;
  return markdownLines(leavesFenceOpen ? visible.replace(/^([ \t]*)(?=```|~~~)/gm, "$1\\") : visible)
    .map((line) => (line.isLiteral ? line.text : line.text.replace(/^( {0,3})(?=#{1,6}[ \t])/, "$1\\")))
    .join("\n");
}
