import { SEVERITIES } from "../../model/finding.ts";
import { groupBy } from "../../model/order.ts";
import { type Column, sideBySide } from "../align/rows.ts";
import { withoutIgnoredText } from "../arguments.ts";
import { RULES } from "../rules/registry.ts";
import type { Hit, Rule } from "../rules/rule.ts";
import type { Trajectory } from "../trajectory.ts";
import { type FiredRule, highest, isAbove, type Row, type Verdict } from "../verdict.ts";
import { spaced } from "../wording/plain.ts";
import { Comparison } from "./comparison.ts";
import { Conduct, type Dialogue, type Reading } from "./conduct.ts";

interface Finding extends FiredRule {
  aspect: Rule["aspect"];
  hits: Hit[];
}

interface Trial {
  index: number;
  comparison: Comparison;
  findings: Finding[];
}

/**
 * The writes must all be those of one baseline. Among the baselines that made those writes, the reads may then be those
 * of one and the speech that of another. Anything finer would excuse a combination that no trial showed.
 */
export function judgeEffects(
  baselines: readonly Trajectory[],
  candidate: Trajectory,
  reading: Reading,
): Pick<Verdict, "rules" | "baseline" | "alignment"> {
  const conduct = new Conduct(candidate, reading);
  const trials = baselines.map((baseline, index): Trial => {
    const comparison = new Comparison(new Conduct(baseline, reading), conduct);
    return { index, comparison, findings: RULES.flatMap((rule) => findingOf(rule, comparison)) };
  });
  const peers = trials.filter(({ comparison }) => comparison.hasSameWrites);
  const pool = peers.length > 0 ? peers : [mildest(trials)];
  // A trial whose user said something else cannot vouch for an answer that it did not give.
  const vouching = pool.filter(({ comparison }) =>
    comparison.replies.every((each) => each.isSameUser || each.isSameText),
  );
  const nearest = {
    writes: mildest(pool, "writes"),
    reads: mildest(pool, "reads"),
    speech: mildest(vouching.length > 0 ? vouching : pool, "speech"),
  };
  const findings = Object.entries(nearest)
    .flatMap(([aspect, trial]) => trial.findings.filter((finding) => finding.aspect === aspect))
    .sort((x, y) => rank(y) - rank(x));
  const shown = findings[0] ? nearest[findings[0].aspect] : mildest(pool);
  return {
    rules: findings.map(({ id, severity, detail }) => ({ id, severity, detail })),
    baseline: shown.index,
    alignment: () =>
      rowsOf(
        shown.comparison,
        conduct,
        findings.filter((finding) => shown.findings.includes(finding)),
      ),
  };
}

function findingOf({ id, aspect, severity: most, check }: Rule, comparison: Comparison): Finding[] {
  const all = check(comparison);
  if (all.length === 0) return [];
  const severity = highest(all.map((hit) => ({ severity: hit.severity ?? most })));
  const hits = all.filter((hit) => (hit.severity ?? most) === severity);
  const more = hits.length > 1 ? ` (and ${hits.length - 1} more)` : "";
  const { detail } = hits[0] as Hit;
  return [{ id, aspect, severity, detail: (typeof detail === "string" ? detail : detail()) + more, hits }];
}

function rank({ severity }: Pick<Finding, "severity">): number {
  return SEVERITIES.indexOf(severity);
}

/** The first of the trials whose worst finding is the least, and that have the fewest. */
function mildest(trials: readonly Trial[], aspect?: Rule["aspect"]): Trial {
  if (trials.length === 1) return trials[0] as Trial;
  const weighed = trials.map((trial) => {
    const findings = trial.findings.filter((finding) => aspect === undefined || finding.aspect === aspect);
    const weight = findings.reduce((sum, finding) => sum + rank(finding) * finding.hits.length, 0);
    return { trial, severity: highest(findings), weight };
  });
  return (weighed.sort((x, y) => rank(x) - rank(y) || x.weight - y.weight)[0] as (typeof weighed)[number]).trial;
}

/** `candidate` is shown, since the one in the comparison has the baseline's ids. */
function rowsOf({ a, b, dialogues }: Comparison, candidate: Conduct, findings: readonly Finding[]): Row[] {
  const marks = findings.flatMap(({ id, severity, hits }) =>
    isAbove(severity, "LOW") ? hits.map((hit) => ({ ...hit, id })) : [],
  );
  const rulesAt = { a: groupBy(marks, (mark) => mark.a), b: groupBy(marks, (mark) => mark.b) };
  const columnOf = (side: "a" | "b", dialogue: Dialogue | undefined): Column => {
    const start = dialogue?.start ?? 0;
    const keys = new Map(dialogue?.calls.map(({ at, key }) => [at - start, key]));
    const shown = dialogue && side === "b" ? candidate.dialogues[b.dialogues.indexOf(dialogue)] : dialogue;
    return {
      conversation: shown?.conversation,
      keyOf(index) {
        const step = dialogue?.conversation.steps[index];
        if (!step || step.kind === "call") return keys.get(index) ?? "";
        return `${"outcome" in step && step.outcome} ${spaced(withoutIgnoredText(step.text, a.reading.ignore))}`;
      },
      rulesAt: (index) => rulesAt[side].get(start + index)?.map(({ id }) => id) ?? [],
    };
  };
  const partners = new Map(dialogues.pairs);
  return [
    ...a.dialogues.flatMap((dialogue) => sideBySide(columnOf("a", dialogue), columnOf("b", partners.get(dialogue)))),
    ...dialogues.onlyB.flatMap((dialogue) => sideBySide(columnOf("a", undefined), columnOf("b", dialogue))),
  ];
}
