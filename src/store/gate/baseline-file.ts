import type { Part, Severity } from "../../model/finding.ts";

/** A finding that is known, and passes. */
export interface BaselineEntry {
  part: Part;
  subject: string;
  rule: string;
  severity: Severity;
  fingerprint: string;
  why?: string;
}
