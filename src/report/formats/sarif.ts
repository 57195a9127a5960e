import type { CheckResult, ReviewItem } from "../../app/gate/result.ts";
import { digest } from "../../model/digest.ts";
import type { Finding, Location } from "../../model/finding.ts";
import { sorted } from "../../model/order.ts";
import { levelOf, pathOf, type Report, reviewText, wholeText } from "./report.ts";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";

/** SARIF reads `[text](target)` in a message as a link, and `{0}` as a placeholder. */
function message(text: string): { text: string } {
  return { text: text.replace(/[[\]](?=\()|\[(?=[^\]]*\]\()/g, "\\$&").replace(/\{(\d+)\}/g, "{{$1}}") };
}

function locationsOf(result: CheckResult, location: Location): object[] {
  const uri = pathOf(result, location)
    .replace(/\p{Cs}/gu, "\ufffd")
    .split("/")
    .map(encodeURIComponent)
    .join("/");
  const region = { startLine: Math.max(location.line, 1) };
  return [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }];
}

function findingResult(result: CheckResult, finding: Finding) {
  const { part, rule, severity, subject, belief, location } = finding;
  return {
    ruleId: `${part}/${rule}`,
    level: levelOf(finding),
    message: message(wholeText(finding)),
    locations: locationsOf(result, location),
    partialFingerprints: { "trueup/v1": digest(JSON.stringify([part, rule, subject ?? finding.message])) },
    properties: { severity, belief },
  };
}

function reviewResult(result: CheckResult, item: ReviewItem) {
  return {
    ruleId: `review/${item.kind}`,
    level: "note",
    message: message(reviewText(item)),
    locations: locationsOf(result, item.location),
    partialFingerprints: { "trueup/v1": digest(JSON.stringify([item.kind, item.subject])) },
  };
}

export function sarif({ result, summary, version }: Report): string {
  const results = [
    ...result.findings.map((finding) => findingResult(result, finding)),
    ...(result.review ?? []).map((item) => reviewResult(result, item)),
  ];
  const ruleIds = sorted(new Set(results.map(({ ruleId }) => ruleId)));
  const rules = ruleIds.map((id) => ({ id, shortDescription: { text: `trueup ${id.replace("/", ": ")}` } }));
  const notification = { level: result.error ? "error" : "note", message: message(summary.join("\n")) };
  const run = {
    tool: { driver: { name: "trueup", version, rules } },
    invocations: [{ executionSuccessful: !result.error, toolExecutionNotifications: [notification] }],
    results: results.map((each) => ({ ...each, ruleIndex: ruleIds.indexOf(each.ruleId) })),
  };
  return JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, undefined, 2);
}
