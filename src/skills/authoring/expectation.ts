import { isJsonObject } from "../../model/json.ts";
import { excerpt } from "../../model/wording.ts";
import type { Step } from "./playback.ts";
import type { Scenario } from "./scenario.ts";

export interface Ending {
  status: string;
  reason?: string;
  result: unknown;
}

/** How a run differs from what its scenario expects. Empty if it passes. */
export function unmetExpectations(
  expected: Scenario["expect"],
  { status, reason, result }: Ending,
  played: { steps: readonly Step[]; unusedAnswers: readonly string[]; unusedStubs: readonly string[] },
): string[] {
  // Everything else would only repeat this.
  if (status !== expected.status)
    return [`It ended ${status}${reason ? ` (${bothEnds(reason)})` : ""}, and should end ${expected.status}.`];
  const problems: string[] = [];
  if (expected.reason !== undefined && !(reason ?? "").includes(expected.reason))
    problems.push(`The reason is ${shown(reason)}, and should contain ${shown(expected.reason)}.`);
  if (expected.result !== undefined) problems.push(...differences(expected.result, result, "result"));
  const ids = played.steps.map(({ id }) => id);
  if (expected.steps && JSON.stringify(ids) !== JSON.stringify(expected.steps))
    problems.push(`The steps were [${ids.join(", ")}], and should be [${expected.steps.join(", ")}].`);
  // A run that stops early leaves stubs over. One that completes without a stubbed command has lost a step.
  if (status === "completed")
    problems.push(...played.unusedStubs.map((id) => `It never ran "${id}", which the scenario stubs.`));
  return [...problems, ...played.unusedAnswers.map((id) => `It never asked "${id}", which the scenario answers.`)];
}

function differences(expected: unknown, actual: unknown, path: string): string[] {
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length)
    return expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  if (isJsonObject(expected) && isJsonObject(actual))
    return Object.entries(expected).flatMap(([key, value]) => differences(value, actual[key], `${path}.${key}`));
  return expected === actual ? [] : [`${path} is ${shown(actual)}, and should be ${shown(expected)}.`];
}

function shown(value: unknown): string {
  return excerpt(JSON.stringify(value) ?? "absent", 200);
}

/** Python names an exception below its stack, and the other languages above. */
function bothEnds(reason: string): string {
  const whole = excerpt(reason, 400);
  const last = excerpt(reason.trimEnd().split("\n").at(-1) ?? "", 200);
  return whole.endsWith(last) || !reason.includes("\n") ? whole : `${excerpt(reason, 300)} ${last}`;
}
