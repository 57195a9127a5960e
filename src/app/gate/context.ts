import type { StateCounts } from "../../graph/drift/anchor.ts";
import { asTrueupError } from "../../model/errors.ts";
import type { Finding, Location, Part } from "../../model/finding.ts";
import type { Environment } from "../operation.ts";

/** What lies between a commit and the working tree. */
export interface Change {
  /** The merge base of the user's ref and HEAD. */
  commit: string;
  /** Added, edited, deleted and untracked files, from the workspace's root. A renamed file has both its names. */
  files: ReadonlySet<string>;
}

/** What each part's check receives. */
export interface CheckContext {
  environment: Environment;
  /**
   * Whether this shard does the piece of work with this name. Each piece must be counted and reported by one shard, and
   * in words that do not depend on which other pieces the shard has.
   */
  isMine(work: string): boolean;
  /** Whether the baseline lists this, at some severity. It will probably not be shown, so it needs no diff. */
  isKnown(finding: Pick<Finding, "part" | "subject" | "fingerprint">): boolean;
  /** With `--since`. */
  change?: Change;
  /**
   * False in the copy of an earlier commit, where only each finding's subject, fingerprint and severity are used. What
   * would need a command is taken to hold there, so that its failure today counts as new.
   */
  mayStartCommands: boolean;
  /** This is the copy of an earlier commit. */
  isEarlier?: boolean;
}

export interface PartResult {
  /** How many things this shard judged. */
  checked: number;
  findings: Finding[];
  links?: StateCounts;
}

/** The finding for an error. `fallback` is its place, if the error names none. */
export function couldNotRun(part: Part, error: unknown, fallback: Location): Finding {
  const { code, message, hint } = asTrueupError(error);
  const [, file, line] = /^([^:\n]+\.\w+):(\d+)\b/.exec(message) ?? [];
  const location = file === undefined ? fallback : { file, line: Number(line) };
  return { part, rule: "not-judged", severity: "HIGH", message, location, fix: hint, couldNotRun: code };
}
