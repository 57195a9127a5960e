import type { CheckResult } from "../../app/gate/result.ts";
import { type Finding, fails } from "../../model/finding.ts";
import { groupBy } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import { escapeMarkup, placeOf, type Report, reviewText, wholeText } from "./report.ts";

interface Case {
  suite: string;
  name: string;
  outcome: "passed" | "failure" | "error" | "skipped";
  message: string;
  type?: string;
  text: string;
}

/** GitLab reads no report of 30 MB. The findings share this many characters, which escaping may make five times as many. */
const TEXT_CHARACTERS = 4_000_000;
const LEAST_TEXT = 300;
const ATTRIBUTE_CHARACTERS = 500;
/** Readers that find no time show "NaN", and a real one would make two runs differ. */
const time = 0;

function element(tag: string, attributes: Record<string, string | number | undefined>, content: string): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${escapeMarkup(excerpt(String(value), ATTRIBUTE_CHARACTERS))}"`],
  );
  return `<${tag}${pairs.join("")}>${content}</${tag}>`;
}

function caseOf(result: CheckResult, finding: Finding): Case {
  const place = placeOf(result, finding.location);
  const failing = finding.couldNotRun === undefined ? "failure" : "error";
  return {
    suite: finding.part,
    // Cut here, with room for the number that tells it from another.
    name: excerpt(`${finding.rule}: ${finding.subject ?? place}`, ATTRIBUTE_CHARACTERS - 10),
    outcome: fails(finding) ? failing : "passed",
    message: finding.message,
    type: finding.severity,
    text: `${place}: ${wholeText(finding, Math.max(LEAST_TEXT, TEXT_CHARACTERS / result.findings.length))}`,
  };
}

/** The verdict is a case of its own, so that a report is never empty, and one that judged nothing does not pass. */
function verdictCase({ result, summary }: Report): Case {
  const review = (result.review ?? []).map(reviewText);
  const said = { suite: "check", name: "verdict", message: summary[0] ?? "", text: [...summary, ...review].join("\n") };
  if (!result.ok && !result.findings.some(fails)) return { ...said, outcome: "error" };
  return { ...said, outcome: result.ok && result.checked > 0 ? "passed" : "skipped" };
}

function caseElement({ suite, name, outcome, message, type, text }: Case): string {
  const inside =
    outcome === "passed"
      ? element("system-out", {}, escapeMarkup(text))
      : element(outcome, { message, type }, escapeMarkup(text));
  return `    ${element("testcase", { classname: `trueup.${suite}`, name, time }, inside)}\n`;
}

/** GitLab keeps only the first of the cases that share a name. */
function withUniqueNames(cases: Case[]): Case[] {
  return [...groupBy(cases, ({ name }) => name).values()].flatMap((same) =>
    same.map((each, index) => (index === 0 ? each : { ...each, name: `${each.name} (${index + 1})` })),
  );
}

export function junit(report: Report): string {
  const cases = [verdictCase(report), ...report.result.findings.map((finding) => caseOf(report.result, finding))];
  const counts = (some: Case[]) => {
    const count = (wanted: Case["outcome"]): number => some.filter(({ outcome }) => outcome === wanted).length;
    return { tests: some.length, failures: count("failure"), errors: count("error") };
  };
  const suites = [...groupBy(cases, ({ suite }) => suite)].map(([name, some]) => {
    const skipped = some.filter(({ outcome }) => outcome === "skipped").length;
    const inside = `\n${withUniqueNames(some).map(caseElement).join("")}  `;
    return `  ${element("testsuite", { name: `trueup.${name}`, ...counts(some), skipped, time }, inside)}\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", { name: "trueup", ...counts(cases) }, `\n${suites.join("")}`)}`;
}
