import type { Analysis } from "../analysis/analysis.ts";
import { isCall, type Unit, type Value } from "../analysis/graph/values.ts";
import { calleeName, endOf, stepAt, trailOf } from "../analysis/trails.ts";
import type { Site } from "../site.ts";
import { bestOf, type NamedParameter, namedUnits, parametersOf } from "./parameters.ts";
import { type Finding, isMarkedUnused, siteIn } from "./sites.ts";

export function unusedParams(analysis: Analysis): Site[] {
  return namedUnits(analysis).flatMap((unit) =>
    parametersOf(unit).map((param) =>
      siteIn(unit.place, param.line, "unused-param", { param: param.name }, judge(unit, param, analysis)),
    ),
  );
}

function judge(unit: Unit, param: NamedParameter, analysis: Analysis): Finding {
  const { name, value } = param;
  if (!value) return { standing: "unknown", summary: `${name} is never bound.`, trail: [] };
  const outcome = bestOf(analysis.influence.of(value));
  if (outcome?.sure) return { standing: "fails", summary: `${name} ${endOf(outcome)}.`, trail: trailOf(outcome, name) };
  if (outcome)
    return {
      standing: "unknown",
      summary: `${name} may be used: it is not certain whether it ${endOf(outcome)}.`,
      trail: trailOf(outcome, name),
    };
  const users = [...value.eachUser()];
  const trail = users
    .slice(0, 3)
    .map((user) =>
      stepAt(user, isCall(user) ? `passed to ${calleeName(user)}, to no effect` : "used here, to no effect"),
    );
  return {
    standing: "holds",
    summary: `${name} reaches no result, error or effect of ${unit.place.name}.`,
    trail: trail.length > 0 ? trail : [{ file: unit.package.file, line: param.line, note: "nothing uses its value" }],
    interest: isDeliberate(unit, name, analysis) ? 3 : interestOf(unit, value, analysis),
  };
}

/** Whether the author had no choice but to take the parameter, or says that it is unused. */
export function isDeliberate(unit: Unit, name: string, { heap, dispatcher }: Analysis): boolean {
  if (isMarkedUnused(name) || unit.fn.conforms || unit.fn.role === "setter") return true;
  const isStub =
    unit.result.inputs.length === 0 ||
    (unit.result.inputs.every((value) => value.op === "literal" && value.constant === undefined) &&
      unit.values.every(({ op }) => INPUTS.has(op)));
  const callers = heap.callers.get(unit) ?? [];
  return (
    isStub ||
    (callers.length > 0 &&
      callers.every(
        (call) =>
          dispatcher.only(call) !== unit &&
          heap.calleesOf(call).units.length + Number(dispatcher.of(call).callback) > 1,
      ))
  );
}

const INPUTS = new Set(["entry", "param", "receiver", "result"]);

function interestOf(unit: Unit, value: Value, { results, dispatcher }: Analysis): number {
  // Each of these follows from another card.
  if (results.settled.has(unit)) return 42;
  const users = [...value.eachUser()];
  if (users.length > 0 && users.every((user) => isCall(user) && dispatcher.only(user))) return 44;
  const decidesNothing = unit.forks.some(
    ({ same, choices }) => same && choices.some((choice) => feeds(value, choice, 0)),
  );
  return decidesNothing ? 40 : users.length > 0 ? 82 : 76;
}

const feeds = (source: Value, value: Value, depth: number): boolean =>
  value === source || (depth < 4 && value.inputs.some((input) => feeds(source, input, depth + 1)));
