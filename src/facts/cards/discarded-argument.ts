import { remembered } from "../../model/memo.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { Dispatch } from "../analysis/flow/dispatch.ts";
import { FIRST_ARGUMENT, isCall, type Place, spreadFrom, type Unit, type Value } from "../analysis/graph/values.ts";
import { endOf, innermost, stepAt, trailOf } from "../analysis/trails.ts";
import type { Site } from "../site.ts";
import { bestOf, type NamedParameter, parametersOf } from "./parameters.ts";
import { type Finding, siteAt } from "./sites.ts";
import { followsFromAnother, isDeliberate } from "./unused-param.ts";

const MOST_CALLEES = 8;
const REPEAT_INTEREST = 22;

/** One site for each binding, callee and parameter, at the first call. */
export function discardedArguments(analysis: Analysis): Site[] {
  const sites: Site[] = [];
  const parameters = new Map<Unit, NamedParameter[]>();
  const judged = new Map<Place, Map<NamedParameter, Site>>();
  const reported = new Set<NamedParameter>();
  for (const call of analysis.graph.units.flatMap((unit) => unit.values.filter(isCall))) {
    const dispatch = analysis.dispatcher.of(call);
    for (const callee of dispatch.units.slice(0, MOST_CALLEES)) {
      if (callee.place.unit !== callee) continue;
      for (const param of remembered(parameters, callee, () => parametersOf(callee))) {
        const argument = passedFor(call, param);
        const known = remembered(judged, call.place, () => new Map<NamedParameter, Site>());
        const earlier = known.get(param);
        if (!argument || earlier?.standing === "holds") continue;
        if (earlier?.standing === "unknown" && dispatch.units.length > 1) continue;
        const finding = judge(call, dispatch, callee, param, analysis);
        // One call may fail by an override that the next cannot run.
        if (earlier?.standing === "fails" && finding.standing === "fails") continue;
        if (finding.standing === "holds") {
          finding.interest = interestOf(call, callee, param, argument, reported.has(param), analysis);
          if (finding.interest > REPEAT_INTEREST) reported.add(param);
        }
        const site = siteAt(call, "discarded-argument", { callee: callee.place.name, param: param.name }, finding);
        known.set(param, site);
        sites.push(site);
      }
    }
  }
  return sites;
}

function passedFor(call: Value, { position, isPart, value }: NamedParameter): Value | undefined {
  const argument = call.inputs[Math.min(position, spreadFrom(call)) + FIRST_ARGUMENT];
  if (!isPart || !argument?.entries) return argument;
  const key = value?.op === "phi" ? value.inputs.find(({ op }) => op === "get")?.key : value?.key;
  const index = argument.entries.findLastIndex((entry) => entry.kind !== "field" || entry.name === key);
  return key === undefined ? argument : argument.inputs[index];
}

function judge(
  call: Value,
  { units, open, eachIsReal }: Dispatch,
  callee: Unit,
  param: NamedParameter,
  { influence }: Analysis,
): Finding {
  const [name, passing] = [callee.place.name, stepAt(call, `passes ${param.name}`)];
  const own = param.value && bestOf(influence.of(param.value));
  const others = units
    .filter((unit) => unit !== callee)
    .flatMap((unit) => {
      const input = unit.paramAt(param.position);
      return input ? influence.of(input.param) : [];
    });
  const use = own?.sure ? own : eachIsReal && !param.isPart ? others.find(({ sure }) => sure) : undefined;
  if (use) {
    const user = use === own ? name : "another function that this call can run";
    return {
      standing: "fails",
      summary: `In ${user}, ${param.name} ${endOf(use)}.`,
      trail: [passing, stepAt(innermost(use).reach.value, endOf(use))],
    };
  }
  if (own)
    return {
      standing: "unknown",
      summary: `${name} may use ${param.name}.`,
      trail: [passing, ...trailOf(own, param.name)],
    };
  const isPassed =
    param.position < spreadFrom(call) &&
    (!param.isPart || call.input(param.position + FIRST_ARGUMENT).entries?.every(({ kind }) => kind === "field"));
  if (!isPassed || !param.value)
    return { standing: "unknown", summary: `It is not certain that this call passes ${param.name}.`, trail: [passing] };
  if (open || others.length > 0) {
    return {
      standing: "unknown",
      summary: `${name} ignores ${param.name}, but this call can run another function.`,
      trail: [passing],
    };
  }
  return {
    standing: "holds",
    summary: `${call.place.name ?? "Top-level code"} passes ${param.name} to ${name}, which cannot use it.`,
    trail: [
      passing,
      { file: callee.package.file, line: param.line, note: `${param.name} reaches no result, error or effect` },
    ],
  };
}

function interestOf(
  call: Value,
  callee: Unit,
  param: NamedParameter,
  argument: Value,
  isRepeat: boolean,
  analysis: Analysis,
): number {
  if (call.place === callee.place || isDeliberate(callee, param.name, analysis)) return 2;
  if (isRepeat || call.unit.package.routine) return REPEAT_INTEREST;
  // The cause has a card of its own, and so has the call that is nearest to it.
  if (param.value && followsFromAnother(callee, param.value, analysis))
    return analysis.results.settled.has(callee) ? 34 : 26;
  // A constant is no information lost.
  return argument.op === "literal" ? 40 : 48;
}
