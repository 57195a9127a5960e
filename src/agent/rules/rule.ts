import type { Severity } from "../../model/finding.ts";
import { excerpt } from "../../model/wording.ts";
import type { Comparison, Replies } from "../effects/comparison.ts";
import type { Call } from "../effects/conduct.ts";

export interface Hit {
  /** Only the first hit of a rule is shown, so one that is costly to word can wait to be asked. */
  detail: string | (() => string);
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
  const text = `${call.tool}(${call.key.slice(call.tool.length + 1)})`;
  return text.length <= 140 ? text : excerpt(text.slice(0, 280), 140);
}

export function quoted(text: string): string {
  return `"${excerpt(text.trimStart().slice(0, 200), 90)}"`;
}

export function became(replies: Replies, before: string, after: string): Hit {
  return hitOn(replies, () => `${quoted(before)} became ${quoted(after)}`);
}

export function hitOn({ a, b }: Replies, detail: Hit["detail"], severity: Severity = "HIGH"): Hit {
  return { detail, a: a.at, b: b.at, severity };
}
