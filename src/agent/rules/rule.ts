import type { Severity } from "../../model/finding.ts";
import { excerpt } from "../../model/wording.ts";
import type { Comparison, Replies } from "../effects/comparison.ts";
import type { Call } from "../effects/conduct.ts";

export interface Hit {
  detail: string;
  /** Where it is less than the rule's. */
  severity?: Severity;
  /** The steps that are the evidence, in the baseline and in the candidate. */
  a?: number;
  b?: number;
}

export interface Rule {
  id: string;
  /** The highest that it gives. */
  severity: Severity;
  /** With several baselines, each aspect is judged whole against one of them. */
  aspect: "writes" | "reads" | "speech";
  doc: { what: string; why: string };
  check(comparison: Comparison): Hit[];
}

export function described(call: Call): string {
  return excerpt(`${call.tool}(${JSON.stringify(call.arguments)})`, 140);
}

export function quoted(text: string): string {
  return `"${excerpt(text, 90)}"`;
}

/** A hit on what the agent said, which stays below HIGH where the user said different things. */
export function hitOn({ a, b, isSameUser }: Replies, detail: string, severity: Severity = "HIGH"): Hit {
  return { detail, a: a.at, b: b.at, severity: severity === "HIGH" && !isSameUser ? "MEDIUM" : severity };
}
