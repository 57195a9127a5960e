// KT-1 and KT-2 on the tau-bench runs: npx tsx bench/agent-judge.ts
import { join } from "node:path";
import { judge } from "../src/agent/judge.ts";
import { PROFILES, type Profile } from "../src/agent/settings.ts";
import { isAbove, type Verdict } from "../src/agent/verdict.ts";
import { groupBy, sorted } from "../src/model/order.ts";
import { settingsFor, type TauPair, type TauRun, tauPairs, tauRuns } from "./agent/tau.ts";
import { REPOSITORY } from "./support/folders.ts";
import { printTable, printTargets } from "./support/report.ts";

const pairs = tauPairs(tauRuns(join(REPOSITORY, "../shared/data/agent/trajectories")));
const verdictOn = (pair: TauPair, profile: Profile = "effects"): Verdict =>
  judge([pair[0].trajectory], pair[1].trajectory, settingsFor(pair, profile));
const flagged = (some: TauPair[], profile?: Profile): TauPair[] =>
  some.filter((pair) => isAbove(verdictOn(pair, profile).severity, "MEDIUM"));
const share = (count: number, total: number): string => `${count} of ${total} (${((100 * count) / total).toFixed(1)}%)`;
const nameOf = ({ model, trial }: TauRun): string => `${model} #${trial}`;

const byModels = groupBy(pairs, ([a, b]) => `${a.domain}: ${sorted([a.model, b.model]).join(", ")}`);
printTable(
  "KT-1: pairs of one task at HIGH or more",
  [...byModels].map(([models, some]) => ({
    models,
    ...Object.fromEntries(PROFILES.map((profile) => [profile, share(flagged(some, profile).length, some.length)])),
    "rewards differ": share(some.filter(([a, b]) => a.isCorrect !== b.isCorrect).length, some.length),
  })),
);

const correct = pairs.filter(([, b]) => b.isCorrect);
const failed = pairs.filter(([a, b]) => a.isCorrect && !b.isCorrect);
const total = correct.length + failed.length;
printTable(
  "KT-2: agreement with the rewards",
  PROFILES.map((profile) => {
    const [caught, alarms] = [flagged(failed, profile).length, flagged(correct, profile).length];
    return {
      profile,
      "failed runs flagged": share(caught, failed.length),
      "correct runs flagged": share(alarms, correct.length),
      agreement: share(caught + correct.length - alarms, total),
    };
  }),
);

const [caught, alarms] = [flagged(failed), flagged(correct)];
printTable(
  "Where `effects` disagrees with the rewards",
  [...failed.filter((pair) => !caught.includes(pair)), ...alarms].map((pair) => {
    const [a, b] = pair;
    const [worst] = verdictOn(pair).rules;
    return {
      kind: b.isCorrect ? "false alarm" : "miss",
      task: `${a.domain} ${a.task}`,
      baseline: nameOf(a),
      candidate: nameOf(b),
      "worst rule": worst ? `${worst.severity} ${worst.id}: ${worst.detail}` : "none",
    };
  }),
);

const agreeing = caught.length + correct.length - alarms.length;
const reversed = flagged(correct.map(([a, b]) => [b, a])).length;
printTargets([
  { target: "more than 128 failed runs flagged", measured: caught.length, met: caught.length > 128 },
  { target: "at most 5 correct runs flagged", measured: alarms.length, met: alarms.length <= 5 },
  { target: "the same, with each pair the other way round", measured: reversed, met: reversed <= 5 },
  { target: "85% agreement", measured: share(agreeing, total), met: agreeing >= 0.85 * total },
]);
