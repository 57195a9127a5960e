import type { Location } from "../../model/finding.ts";
import { BASIS, type Basis } from "../agenda.ts";
import type { Site, TrailStep } from "../site.ts";
import type { Claim } from "./claim.ts";

export type Verdict = "supported" | "refuted" | "not-provable";

export interface Evidence {
  summary: string;
  basis: Basis;
  location?: Location;
  /** What supports the claim, the witness against it, or where the analysis lost sight. */
  trail: TrailStep[];
  /** For a claim over a scope: how many sites were examined. */
  examined?: number;
  /** Runs that contradict the claim, to paste into a test. */
  calls?: { call: string; outcome: string }[];
  seed?: number;
  /** Which code a short name was taken for, or where the code of a lost name may be now. */
  note?: string;
}

export interface Ruling {
  verdict: Verdict;
  evidence: Evidence;
}

export interface ClaimVerdict extends Ruling {
  claim: Claim;
}

export function ruling(verdict: Verdict, summary: string, details: Partial<Evidence> = {}): Ruling {
  return { verdict, evidence: { summary, basis: BASIS.static, trail: [], ...details } };
}

export function rulingBy(verdict: Verdict, { summary, location, trail }: Site, examined?: number): Ruling {
  return ruling(verdict, summary, { location, trail, examined });
}
