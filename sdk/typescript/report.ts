// What the supervisor finds out about the repository that a run is for. sdk/schemas/report.schema.json defines it.

/** One belief that does not hold, with the keys that `trueup check --json` gives it. */
export interface Finding {
  /** False for a warning. */
  fails: boolean;
  part: string;
  rule: string;
  severity: "NONE" | "LOW" | "MEDIUM" | "HIGH" | "CRITICAL";
  message: string;
  location: { file: string; line: number };
  fix: string;
  belief?: string;
  subject?: string;
  [key: string]: unknown;
}

export type Verdict = "supported" | "refuted" | "not-provable";

export interface ClaimVerdict {
  claim: unknown;
  /** `invalid`: it is not a claim, so nothing was judged. */
  verdict: Verdict | "invalid";
  summary: string;
  witness: string[];
}

/** As `trueup facts diff --json` gives it. */
export type FactDiff = Record<"introduced" | "removed" | "changed" | "consumers" | "blindSpots", object[]>;

export interface Report {
  /** Never true of what could not run, or judged nothing. */
  ok: boolean;
  summary: string;
  /** How many things were judged. */
  checked: number;
  /** Of `check` and `drift`: the first 50, with those that fail first. */
  findings: Finding[];
  /** Of `verifyClaims`: one for each claim, in order, unless there is an `error`. */
  verdicts: ClaimVerdict[];
  /** How many findings, or entries of the diff, were left out. */
  omitted?: number;
  diff?: FactDiff;
  /** Of `check`: by name, a digest of each thing that could be loosened in place of fixing the code. */
  standards?: Record<string, string>;
  error?: { code: string; message: string; hint: string };
}

export interface CheckOptions {
  only?: readonly ("graph" | "facts" | "skills" | "agent")[];
  /** Only what has come since this git ref. */
  since?: string;
  /** Beliefs whose evidence must hold even if their code has not drifted. */
  evidenceOf?: readonly string[];
}

export interface PathOptions {
  /** From the top of the repository. */
  paths?: readonly string[];
}

export interface DriftOptions extends PathOptions {
  /** Only the links of this belief or plan. */
  from?: string;
}
