import type { SourceDocument } from "../document.ts";
import type { Reading } from "../draft.ts";

/** One convention for writing down decisions, rules or specifications. */
export interface DocumentFormat {
  /** Whether a Markdown file may be in this format, judged by its path. */
  claims(path: string): boolean;
  /** Gets every claimed file at once, sorted by path, since they refer to each other. */
  read(documents: readonly SourceDocument[]): Reading;
}
