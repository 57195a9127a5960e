import fs from "node:fs";
import { expect, test } from "vitest";
import { settingsFor, type TauPair, tauPairs, tauRuns } from "../../bench/agent/tau.ts";
import { judge } from "../../src/agent/judge.ts";
import { trajectoryOfMessages } from "../../src/agent/providers/messages.ts";
import { DEFAULT_SETTINGS, type Profile } from "../../src/agent/settings.ts";
import { isAbove } from "../../src/agent/verdict.ts";
import { sharedFile } from "../support/optional.ts";

const labelled = sharedFile("agent/pairs.json");
for (const { name, baseline, candidate, tools, behavioural } of labelled
  ? JSON.parse(fs.readFileSync(labelled, "utf8"))
  : []) {
  test(`${name} is ${behavioural ? "HIGH or more" : "LOW at most"}`, () => {
    const { severity } = judge([trajectoryOfMessages(baseline)], trajectoryOfMessages(candidate), {
      ...DEFAULT_SETTINGS,
      tools,
    });
    expect(behavioural ? ["HIGH", "CRITICAL"] : ["NONE", "LOW"]).toContain(severity);
  });
}

const tau = sharedFile("agent/trajectories");
test.runIf(tau)("KT-2: effects flags failed runs and spares correct ones, where divergence-v1 flags both", () => {
  const pairs = tauPairs(tauRuns(tau as string));
  const correct = pairs.filter(([, b]) => b.isCorrect);
  const failed = pairs.filter(([a, b]) => a.isCorrect && !b.isCorrect);
  const flagged = (some: TauPair[], profile: Profile) =>
    some.filter((pair) =>
      isAbove(judge([pair[0].trajectory], pair[1].trajectory, settingsFor(pair, profile)).severity, "MEDIUM"),
    ).length;
  expect([failed.length, correct.length]).toEqual([139, 168]);
  expect(flagged(failed, "effects")).toBeGreaterThan(128);
  expect(flagged(correct, "effects")).toBeLessThanOrEqual(5);
  expect(
    flagged(
      correct.map(([a, b]) => [b, a]),
      "effects",
    ),
  ).toBeLessThanOrEqual(5);
  expect([flagged(failed, "divergence-v1"), flagged(correct, "divergence-v1")]).toEqual([139, 146]);
});
