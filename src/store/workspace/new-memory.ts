import type { Memory } from "../../graph/beliefs.ts";
import type { Edits } from "./edits.ts";
import { ARCHIVED_MEMORY, MEMORY } from "./layout.ts";
import type { MarkdownDocument } from "./markdown-document.ts";
import { slugOf } from "./slugs.ts";

export const MEMORY_ID_LENGTH = 10;

export interface NewMemory extends Pick<Memory, "statement" | "why" | "type" | "supersedes" | "source"> {
  /** `MEMORY_ID_LENGTH` hex digits. Never a counter, which two branches would both advance. */
  key: string;
  /** More Markdown sections, below the reasoning. */
  more?: string;
  archived?: boolean;
}

export function createMemory(edits: Edits, memory: NewMemory): MarkdownDocument {
  const { key, statement, why, more, archived } = memory;
  const file = `${archived ? ARCHIVED_MEMORY : MEMORY}/${key}-${slugOf(statement) || "note"}.md`;
  const document = edits.create(file, [statement, why && `## Why\n\n${why}`, more].filter(Boolean).join("\n\n"));
  document.set("type", memory.type);
  document.set("source", memory.source);
  for (const id of memory.supersedes) document.addTo("supersedes", id);
  return document;
}
