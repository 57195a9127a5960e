import type { CheckResult, ReviewItem } from "../../app/gate/result.ts";
import { type Finding, fails, type Location } from "../../model/finding.ts";
import { lines, printable } from "../layout.ts";

/** What every format shows. */
export interface Report {
  result: CheckResult;
  /** The verdict, then what was counted and skipped. */
  summary: readonly string[];
  /** The release of trueup. */
  version: string;
}

/** From the top of the git repository, which is where CI services count paths from. */
export function pathOf({ folder }: CheckResult, { file }: Location): string {
  return folder ? `${folder}/${file}` : file;
}

export function placeOf(result: CheckResult, location: Location): string {
  return `${pathOf(result, location)}:${location.line}`;
}

export function levelOf(finding: Finding): "error" | "warning" | "note" {
  if (fails(finding)) return "error";
  return finding.severity === "NONE" ? "note" : "warning";
}

/** All that a finding says, as plain text. Past `limit` characters the middle goes, so that the fix stays. */
export function wholeText({ message, belief, governing, diff, evidence, fix }: Finding, limit = Infinity): string {
  const said = printable(lines(message, governing !== undefined && `${belief}: ${governing}`, diff, evidence));
  const ending = clipped(printable(`\nFix: ${fix}`), Math.max(limit / 2, limit - said.length));
  return clipped(said, limit - ending.length) + ending;
}

function clipped(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

function reasonText({ why }: ReviewItem): string {
  return why === undefined ? "No reason was given." : `Reason: ${why}`;
}

export function reviewText(item: ReviewItem): string {
  const { message, before, after } = item;
  return printable(
    lines(
      message,
      before !== undefined && `Before: ${before}`,
      after !== undefined && `After: ${after}`,
      reasonText(item),
    ),
  );
}

/** For the text and attributes of HTML and XML. Characters that XML cannot hold are spelt out. */
export function escapeMarkup(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
