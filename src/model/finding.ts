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
  /** What was judged, such as a link or a claim. It holds no line number, and is the same from one commit to the next. */
  subject?: string;
  /** A digest of the code or text at fault. Moving or reformatting that keeps it, and a further change does not. */
  fingerprint?: string;
  /** Nothing was judged, and this is the error's code. No baseline hides such a finding, and the exit code is 2. */
  couldNotRun?: string;
}

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(than);
}

/** Lower severities are warnings. */
export function fails(finding: Pick<Finding, "severity">): boolean {
  return isWorse(finding.severity, "LOW");
}
