import type { DriftResult } from "../app/beliefs/drift.ts";
import type { CheckResult } from "../app/check.ts";
import type { StateCounts } from "../graph/drift/anchor.ts";
import { findingOf } from "../graph/drift/explain.ts";
import { type Finding, fails } from "../model/finding.ts";
import { counted } from "../model/wording.ts";
import { capped, indented, lines } from "./layout.ts";

/** After a wide refactor, the rest are listed on one line each. */
const IN_FULL = 20;
const IN_BRIEF = 100;

export function findingText(finding: Finding): string {
  const { location, rule, message, belief, governing, diff, evidence, fix } = finding;
  const label = fails(finding) || finding.severity === "NONE" ? rule : `${rule} (warning)`;
  const details = lines(
    governing !== undefined && `${belief}: ${governing}`,
    diff && indented(diff),
    evidence,
    `fix: ${fix}`,
  );
  return `${location.file}:${location.line}: ${label}: ${message}\n${indented(details)}`;
}

function findingsText(findings: readonly Finding[]): string[] {
  const brief = findings
    .slice(IN_FULL)
    .map(
      ({ location, rule, belief, message }) =>
        `${location.file}:${location.line}: ${rule}: ${belief ? `${belief}: ` : ""}${message}`,
    );
  const rest =
    brief.length > 0 ? [`${lines(capped(brief, IN_BRIEF))}\nFor their details: trueup drift --path PATH`] : [];
  // One edit can fail several beliefs. Its diff is shown with the first.
  const full = findings.slice(0, IN_FULL).map((finding, index) => {
    const isRepeat = finding.diff !== undefined && findings.findIndex(({ diff }) => diff === finding.diff) < index;
    return findingText(isRepeat ? { ...finding, diff: "(the diff is above)" } : finding);
  });
  return [...full, ...rest];
}

export function stateCountsText(counts: StateCounts): string {
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  const total = present.reduce((sum, [, count]) => sum + count, 0);
  return total === 0
    ? "no links"
    : `${counted(total, "link")}: ${present.map(([state, count]) => `${count} ${state}`).join(", ")}`;
}

function nextSteps(counts: StateCounts | undefined): string[] {
  const confirmable = counts ? counts.changed + counts.reworded : 0;
  return [
    ...(counts?.renamed ? ["Save the renames with: trueup build"] : []),
    ...(confirmable > 3
      ? ["If the beliefs still hold, confirm many at once: trueup confirm --all, --path PATH, or FROM"]
      : []),
  ];
}

const NOTHING =
  'Nothing to check: no belief is linked to code. Start with: trueup intent SLUG -s "TEXT", then trueup link int:SLUG PATH#NAME';

function judgedText(checked: number, links: StateCounts | undefined): string {
  const others = checked - Object.values(links ?? {}).reduce((sum, count) => sum + count, 0);
  const parts = [
    links && stateCountsText(links),
    others > 0 && `${counted(others, links ? "other belief" : "belief")} judged`,
  ];
  return parts.filter(Boolean).join("; ") || "Nothing to check besides";
}

export function checkText({ ok, findings, checked, links, parts }: CheckResult): string {
  if (checked === 0 && findings.length === 0)
    return parts.includes("graph") ? NOTHING : `Nothing to check in ${parts.join(" or ")}. Links were not checked.`;
  const failures = findings.filter(fails).length;
  const warnings = findings.length - failures;
  const verdict =
    (ok ? "OK" : `FAILED: ${counted(failures, "finding")}`) + (warnings > 0 ? `, ${counted(warnings, "warning")}` : "");
  return [...findingsText(findings), lines(`${verdict}. ${judgedText(checked, links)}.`, nextSteps(links))].join(
    "\n\n",
  );
}

export function driftText({ links, counts, problems }: DriftResult): string {
  const quiet = links.filter(({ severity }) => severity === "NONE");
  const loud = links.filter(({ severity }) => severity !== "NONE").map(findingOf);
  const listed = quiet.map(({ state, from, to, now }) => `${state.padEnd(8)} ${from} ${to}${now ? ` -> ${now}` : ""}`);
  const findings = [...problems, ...loud.filter(fails), ...loud.filter((finding) => !fails(finding))];
  const summary = Object.values(counts).some(Boolean) ? `${stateCountsText(counts)}.` : "No links to check.";
  return [...findingsText(findings), lines(listed, summary, nextSteps(counts))].join("\n\n");
}
