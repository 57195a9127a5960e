export const SEVERITIES = ["NONE", "LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const PARTS = ["graph", "facts", "skills", "agent"] as const;
export type Part = (typeof PARTS)[number];

export interface Location {
  file: string;
  line: number;
}

/** One belief that does not hold, or could not be judged. */
export interface Finding {
  part: Part;
  rule: string;
  severity: Severity;
  message: string;
  location: Location;
  /** The command, or the edit, that clears it. */
  fix: string;
  /** The belief's locator. */
  belief?: string;
  /** The text of the belief. */
  governing?: string;
  /** What changed, as a unified diff. */
  diff?: string;
  /** The witness, or where sight was lost, a step to a line. */
  evidence?: string[];
}

/** Lower severities are warnings. */
export function fails(finding: Pick<Finding, "severity">): boolean {
  return SEVERITIES.indexOf(finding.severity) >= SEVERITIES.indexOf("MEDIUM");
}
