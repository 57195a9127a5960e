import type { SpecResult } from "../app/facts/spec.ts";
import type { TestResult } from "../app/facts/test.ts";
import { type InvariantVerdict, type SpecSummary, type Trace, traceLines } from "../facts/spec/verdicts.ts";
import type { Location } from "../model/finding.ts";
import { counted, excerpt } from "../model/wording.ts";
import { capped, indented, lines } from "./layout.ts";

const place = ({ file, line }: Location) => `${file}:${line}`;

export function renderTests({ packages }: TestResult): string {
  const untested = packages.filter(({ skipped }) => skipped === "no-test");
  const count = (wanted: string) => packages.filter(({ status }) => status === wanted).length;
  const isStopped = packages.some(({ skipped }) => skipped === "limit");
  return lines(
    packages.filter((each) => !untested.includes(each)).flatMap(testLines),
    untested.length > 0 &&
      `skipped  with no test: ${capped(
        untested.map((each) => each.package),
        10,
      ).join(", ")}`,
    `${count("passed")} passed, ${count("failed")} failed, ${count("skipped")} skipped.`,
    isStopped && "A test that was stopped fails the run. --max-steps allows it more steps.",
    count("passed") + count("failed") === 0 && "Nothing was tested.",
  );
}

function testLines({
  package: name,
  status,
  reason,
  location,
  assertions,
  failures,
  traces = [],
}: TestResult["packages"][number]): string[] {
  const all = counted(assertions, "assertion");
  const outcome = status === "passed" ? all : `${reason ?? `${failures.length} of ${all}`} (${place(location)})`;
  const details = [...capped(failures, 10), ...capped(traces, 10).map((line) => `trace ${line}`)];
  return [
    `${status.padEnd(7)}  ${name}: ${outcome}`,
    ...details.map((line) => indented(excerpt(line, 300), " ".repeat(11))),
  ];
}

export function renderSpecs({ specs, verdicts, unmet }: SpecResult): string {
  const count = (wanted: string) => verdicts.filter(({ verdict }) => verdict === wanted).length;
  const bounds = new Set(
    verdicts.flatMap((each) => (each.verdict === "inconclusive" && each.bound ? [each.bound.kind] : [])),
  );
  const flags = [...bounds].filter((kind) => kind.startsWith("max-")).map((kind) => `--${kind}`);
  return lines(
    specs.flatMap((summary) =>
      specLines(
        summary,
        verdicts.filter(({ spec }) => spec === summary.spec),
      ),
    ),
    `Invariants: ${count("holds")} held, ${count("violated")} violated, ${count("inconclusive")} inconclusive.`,
    bounds.size > 0 &&
      `Inconclusive is a bounded observation, not proof.${flags.length > 0 ? ` Search further with ${flags.join(" and ")}.` : ""}`,
    unmet.map((name) => `${JSON.stringify(name)} is required to hold, and was not shown to.`),
  );
}

function specLines(
  { spec, states, depth, exhausted, neverEnabled, faults }: SpecSummary,
  verdicts: InvariantVerdict[],
): string[] {
  const trace = (steps: Trace | undefined) => traceLines(steps ?? []).map((line) => indented(line, "      "));
  const idle = neverEnabled.map((name) => JSON.stringify(name));
  return [
    `${spec}: ${counted(states, "state")}${exhausted ? " in all" : " found"}, to a depth of ${depth}`,
    ...verdicts.flatMap((each) => [
      `  ${each.verdict === "holds" ? `holds (${each.basis})` : each.verdict}: ${JSON.stringify(each.invariant)}, ${each.reason} (${place(each.location)})`,
      ...trace(each.verdict === "violated" ? each.trace : undefined),
    ]),
    ...faults.flatMap((fault) => [`  fault: ${fault.message} (${place(fault.location)})`, ...trace(fault.trace)]),
    ...(idle.length > 0 ? [`  warning: never enabled: ${capped(idle, 10).join(", ")}`] : []),
  ];
}
