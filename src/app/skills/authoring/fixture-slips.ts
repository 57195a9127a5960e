import { remembered } from "../../../model/memo.ts";
import { didYouMean, resembled } from "../../../model/nearest.ts";
import type { Hooks, Scenario } from "../../../skills/authoring/scenario.ts";
import type { StepIds } from "../../../skills/authoring/step-ids.ts";
import type { JsonPath, JsonSource } from "../../../store/json-source.ts";

export interface Slips {
  /** By file, the slips that would let a scenario pass without testing what it says. */
  slips: Map<string, string[]>;
  warnings: string[];
}

const FINDING_KEYS = [
  "fails",
  "part",
  "rule",
  "severity",
  "message",
  "location",
  "fix",
  "belief",
  "governing",
  "diff",
  "evidence",
  "subject",
  "fingerprint",
  "couldNotRun",
];
const VERDICT_KEYS = ["claim", "verdict", "summary", "witness"];
const VERDICTS = ["supported", "refuted", "not-provable", "invalid"];

/** What no schema can tell: ids that name no step, and keys of the stubs that may hold any. */
export function slipsIn(
  hooks: Hooks & { file: string },
  scenarios: readonly Scenario[],
  sources: ReadonlyMap<string, JsonSource>,
  newIds: () => StepIds,
): Slips {
  const { slips, warnings }: Slips = { slips: new Map(), warnings: [] };
  let ids: StepIds | undefined;
  const located = (file: string, path: JsonPath, cause: string): string =>
    `${sources.get(file)?.file}:${sources.get(file)?.lineOf(path)}: ${cause}`;
  const checkId = (file: string, path: JsonPath, id: string, mayFail: boolean): void => {
    ids ??= newIds();
    const unknown = ids.unknown(id);
    if (unknown)
      (unknown.isSlip && mayFail ? remembered(slips, file, () => []) : warnings).push(
        located(file, path, unknown.cause),
      );
  };
  const checkStub = (file: string, path: JsonPath, stub: Record<string, unknown>, known: string[]): void => {
    for (const key of Object.keys(stub).filter((each) => !known.includes(each) && resembled(each, known)))
      warnings.push(located(file, [...path, key], `\`${key}\` is not a known key. ${didYouMean(key, known)}`));
    const { verdict } = stub;
    if (typeof verdict === "string" && !VERDICTS.includes(verdict))
      warnings.push(
        located(file, [...path, "verdict"], `${verdict} is not a verdict. ${didYouMean(verdict, VERDICTS)}`),
      );
  };
  for (const { file, after_response } of [hooks, ...scenarios])
    for (const id of Object.keys(after_response)) checkId(file, ["after_response", id], id, false);
  for (const { file, expect, reports } of scenarios) {
    for (const [index, id] of (expect.never ?? []).entries()) checkId(file, ["expect", "never", index], id, true);
    for (const [id, report] of Object.entries(reports)) {
      if (report === "run") continue;
      for (const [index, each] of report.findings.entries())
        checkStub(file, ["reports", id, "findings", index], each, FINDING_KEYS);
      for (const [index, each] of report.verdicts.entries())
        checkStub(file, ["reports", id, "verdicts", index], each, VERDICT_KEYS);
    }
  }
  return { slips, warnings };
}
