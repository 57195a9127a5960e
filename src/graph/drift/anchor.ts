import type { Severity } from "../../model/finding.ts";

/** The version of the fingerprint algorithm. It changes only together with a migration. */
export const FINGERPRINT_VERSION = 1;

/** A symbol's or a file's fingerprints. A file has no shape. */
export interface Print {
  hash: string;
  shape: string;
}

export interface UsedPrint extends Print {
  /** Any edit to any of a type's methods changes it, so a type raises a warning only when it is gone or replaced. */
  isType?: boolean;
  /** Found by a unique name. That stops working when the name is used again, which says nothing about this code. */
  isGuess?: boolean;
}

/** What was true of a link's code and text when it was last confirmed. */
export interface Anchor extends Print {
  /** The digest of the governing text. */
  text: string;
  /** What it directly uses, by locator, in order of first use. */
  uses: Record<string, UsedPrint>;
  /** The digest of the imports that it uses from outside the repository. */
  imports?: string;
  /**
   * The later statements that replace or alter it (`own DIGEST`), or only what it uses (`uses DIGEST`), or `none`. An
   * anchor without this never looked for them, so finding some shows no change.
   */
  rebound?: string;
  exposure?: string;
  /** How many syntax errors its file had. A grammar can fail on valid code, and that must not fail the link for ever. */
  errors?: number;
  /** The identical code that already existed elsewhere. See `twins.ts`. */
  twins?: string;
}

export type LinkState = "clean" | "renamed" | "indirect" | "changed" | "reworded" | "gone";

export type StateCounts = Record<LinkState, number>;

export function countStates(links: readonly { state: LinkState }[]): StateCounts {
  const counts: StateCounts = { clean: 0, renamed: 0, indirect: 0, changed: 0, reworded: 0, gone: 0 };
  for (const { state } of links) counts[state]++;
  return counts;
}

export type IndirectPolicy = "warn" | "fail" | "ignore";

export function severityOf(state: LinkState, indirect: IndirectPolicy): Severity {
  if (state === "clean" || state === "renamed") return "NONE";
  if (state !== "indirect") return "HIGH";
  return ({ warn: "LOW", fail: "MEDIUM", ignore: "NONE" } as const)[indirect];
}
