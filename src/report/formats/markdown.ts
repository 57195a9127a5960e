import type { CheckResult, ReviewItem } from "../../app/gate/result.ts";
import type { Finding } from "../../model/finding.ts";
import { capped } from "../layout.ts";
import { fenced, fitting, plain } from "../markdown-text.ts";
import { placeOf, type Report } from "./report.ts";

/** Lets a CI job find its own comment on a pull request, and replace it. */
const COMMENT_MARK = "<!-- trueup-check -->";
const ALL_ARE_IN = "The JSON and HTML reports list them all.";
const BLOCK_LINES = 40;
const LINE_CHARACTERS = 300;

function block(text: string | undefined, language?: string): string[] {
  if (!text) return [];
  const kept = capped(text.split("\n"), BLOCK_LINES, "in the JSON report");
  return [
    fenced(
      kept.map((line) => (line.length > LINE_CHARACTERS ? `${line.slice(0, LINE_CHARACTERS)}…` : line)).join("\n"),
      language,
    ),
  ];
}

function findingText(result: CheckResult, finding: Finding): string {
  const { severity, rule, location, message, belief, governing, diff, evidence, fix } = finding;
  return [
    `#### ${severity}: ${plain(rule)} at ${plain(placeOf(result, location))}`,
    plain(message, 1000),
    ...(governing === undefined ? [] : [`> ${plain(`${belief}: ${governing}`, 1000)}`]),
    ...block(diff, "diff"),
    ...block(evidence?.join("\n")),
    "Fix:",
    ...block(fix),
  ].join("\n\n");
}

function reviewRow(result: CheckResult, { kind, message, before, after, why, location }: ReviewItem): string {
  const what = [
    plain(message),
    before !== undefined && `Before: ${plain(before)}`,
    after !== undefined && `After: ${plain(after)}`,
  ];
  const cells = [
    kind,
    what.filter(Boolean).join("<br>"),
    why === undefined ? "**None given**" : plain(why),
    plain(placeOf(result, location)),
  ];
  return `| ${cells.join(" | ")} |`;
}

function reviewSection(result: CheckResult): string[] {
  if (!result.review) return [];
  if (result.review.length === 0) return ["This change confirms, unlinks, rewords and loosens nothing."];
  return [
    "### For the reviewer",
    "Each of these can turn the gate green without a fix.",
    `| Kind | What | Reason | Where |\n|---|---|---|---|\n${fitting(
      result.review.map((item) => reviewRow(result, item)),
      "\n",
      ALL_ARE_IN,
    )}`,
  ];
}

/** A pull-request summary. */
export function markdown({ result, summary: [verdict = "", ...counts] }: Report): string {
  const findings = result.findings.map((finding) => findingText(result, finding));
  return [
    `${COMMENT_MARK}\n## trueup: ${plain(verdict)}`,
    ...counts.map((line) => plain(line)),
    ...(findings.length > 0 ? ["### Findings", fitting(findings, "\n\n", ALL_ARE_IN)] : []),
    ...reviewSection(result),
  ].join("\n\n");
}
