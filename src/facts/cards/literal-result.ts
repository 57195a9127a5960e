import { excerpt } from "../../model/wording.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { argumentFor } from "../analysis/fields/origins.ts";
import type { Outcome } from "../analysis/flow/summaries.ts";
import { isCall, type Unit, type Value } from "../analysis/graph/values.ts";
import { type Option, only } from "../analysis/results.ts";
import { calleeName, innermost, stepAt, trailOf } from "../analysis/trails.ts";
import { looksConstant } from "../analysis/trials.ts";
import type { Site, TrailStep } from "../site.ts";
import { namedUnits, parametersOf, unlessReplaced } from "./parameters.ts";
import { type Finding, isMarkedUnused, siteIn } from "./sites.ts";

const shown = ({ text }: Option) => excerpt(text as string, 40);
const fails = (summary: string, trail: TrailStep[]): Finding => ({ standing: "fails", summary, trail });
const unknown = (summary: string, trail: TrailStep[]): Finding => ({ standing: "unknown", summary, trail });

export function literalResults(analysis: Analysis): Site[] {
  return namedUnits(analysis).map((unit) =>
    siteIn(
      unit.place,
      unit.fn.line,
      "literal-result",
      {},
      unlessReplaced(unit, analysis, "holds", judge(unit, analysis)),
    ),
  );
}

function judge(unit: Unit, analysis: Analysis): Finding {
  const { fn, result } = unit;
  const here = (note: string) => [{ file: unit.package.file, line: fn.line, note }];
  if (fn.role === "constructor" || fn.mode === "generator")
    return fails("Each call makes a new object.", here("declared here"));
  const options = analysis.results.optionsOf(result);
  const literal = only(options);
  if (literal?.text === "undefined") return fails("It returns no value.", here("no path returns a value"));
  if (!literal && result.inputs.length > 0) return whyNot(unit, options, analysis);
  const errors = analysis.influence.of(unit.entry).filter(({ kind }) => kind === "throws");
  const error = errors.find(({ sure }) => sure) ?? errors[0];
  if (error?.sure && isReal(error, analysis))
    return fails("A path throws instead of returning.", [stepAt(innermost(error).at, "throws")]);
  const parses = error && (error.at.expr as { throws?: boolean } | undefined)?.throws && error.at.inputs.every(isInput);
  if (parses && analysis.feasibility.canPass(error.at.gate))
    return fails("A path throws instead of returning.", [stepAt(error.at, `${error.at.key} throws for some inputs`)]);
  if (!literal) return unknown("It never returns.", here("no path returns"));
  if (error) {
    const { at } = innermost(error);
    return unknown(`It returns only ${shown(literal)}, but may throw.`, [
      stepAt(at, `${at.op === "throw" ? "this" : calleeName(at)} may throw`),
    ]);
  }
  if (fn.mode === "async")
    return unknown(`It returns a promise, which always resolves to ${shown(literal)}.`, here("it is async"));
  analysis.results.settled.set(unit, literal);
  return {
    standing: "holds",
    summary: `Every call of ${unit.place.name} returns ${shown(literal)}.`,
    trail: [...new Set(options.map(({ at }) => at))].slice(0, 3).map((at) => stepAt(at, `gives ${shown(literal)}`)),
    value: literal.text,
    interest: interestOf(unit, analysis),
  };
}

/** A helper's throw may be ruled out by what it is passed, unless that is the caller's own input. */
function isReal(error: Outcome, { results, influence }: Analysis): boolean {
  for (let outcome: Outcome | undefined = error; outcome; outcome = outcome.through) {
    if (results.isDoubtful(outcome.at.gate)) return false;
    const { at, through } = outcome;
    const deciding = through?.at.unit.params.filter((param) =>
      influence.of(param).some(({ kind }) => kind === "throws"),
    );
    if (deciding?.some((param) => !isInput(argumentFor(at, param)))) return false;
  }
  return true;
}

const isInput = (value: Value | undefined): boolean =>
  value?.op === "param" ||
  value?.op === "receiver" ||
  (value?.op === "get" && value.input(0).op !== "get" && isInput(value.input(0)));

function whyNot(unit: Unit, options: Option[], analysis: Analysis): Finding {
  const real = options.filter(({ real, at }) => real && analysis.feasibility.canPass(at.gate));
  const first = real.find(({ text }) => text !== undefined);
  const second = real.find(({ text }) => text !== undefined && text !== first?.text);
  if (first && second)
    return fails(
      `It can return ${shown(first)} or ${shown(second)}.`,
      [first, second].map((option) => stepAt(option.at, `gives ${shown(option)}`)),
    );
  const isSuspect =
    options.every(({ at, text }) => text !== undefined || (at.op === "compute" && looksConstant(at))) &&
    options.some(({ text }) => text === undefined) &&
    options.length === 1;
  const inputs = [
    ...parametersOf(unit).map(({ name, value }) => ({ name, value })),
    ...unit.params.map((value) => ({ name: "an argument", value })),
    { name: "this", value: unit.receiver },
  ];
  for (const { name, value } of isSuspect ? [] : inputs) {
    const path = value && analysis.influence.of(value).find(({ kind, sure }) => kind === "result" && sure);
    if (path) return fails(`The result depends on ${name}.`, trailOf(path, name));
  }
  for (const { at, text } of isSuspect ? [] : real) {
    const reason = text === undefined ? variesBecause(at, analysis, 0) : undefined;
    if (reason) return fails(`The result ${reason.note}.`, [reason]);
  }
  const thrown = unit.values.find(
    ({ op, catcher, gate }) =>
      op === "throw" && !catcher && !analysis.results.isDoubtful(gate) && analysis.feasibility.canPass(gate),
  );
  if (thrown) return fails("A path throws instead of returning.", [stepAt(thrown, "throws")]);
  const lost = options.find(({ text }) => text === undefined) ?? options[0];
  return unknown(
    "The result is not known to be one literal, nor to vary.",
    lost ? [stepAt(lost.at, "this value is not known")] : [],
  );
}

/** A reason, other than an argument, why a value is certainly not always one literal. */
function variesBecause(value: Value, analysis: Analysis, depth: number): TrailStep | undefined {
  const { graph, results, changes } = analysis;
  if (depth === 0 && (value.op === "closure" || value.op === "class"))
    return stepAt(value, value.target?.fn.mode === "deferred" ? "is work to be run" : "is a function");
  if (depth === 0 && value.op === "construct") return stepAt(value, "is a new object");
  if (value.expr?.op === "library" && value.expr.varies) return stepAt(value, `comes from ${value.key}, which varies`);
  const stores =
    (value.op === "load" || value.op === "captured") && value.variable
      ? graph.survey
          .usage(value.variable)
          .shared?.inputs.map((store) => (store.op === "store" ? store.input(0) : store))
      : value.op === "get" && value.input(0).op === "load" && value.key !== undefined
        ? changes.storedIn(value.input(0), value.key)
        : undefined;
  const texts = new Set(stores?.map((stored) => only(results.optionsOf(stored))?.text));
  const isFedFromOutside = (stored: Value) =>
    stored.op === "param" ||
    (stored.op === "compute" &&
      stored.inputs.some(
        (input) =>
          input.op === "param" ||
          (input.variable === value.variable && input.op === value.op && input.key === value.key),
      ) &&
      !looksConstant(stored));
  const isChanged = [...texts].filter((text) => text !== undefined).length > 1 || stores?.some(isFedFromOutside);
  if (isChanged)
    return stepAt(value, `comes from ${value.variable?.name ?? value.key}, which can hold different values`);
  const passesOn =
    value.op === "record" ||
    (value.op === "phi" && value.key !== undefined && value.inputs[0]?.op === "compute") ||
    (value.op === "compute" && PASSING.has(value.key as string) && analysis.feasibility.canVary(value));
  for (const input of passesOn && depth < 4 ? value.inputs : []) {
    const reason = variesBecause(input, analysis, depth + 1);
    if (reason) return reason;
  }
  return undefined;
}

const PASSING = new Set(["+", "-", "*", "/", "neg", "concat", "Math.floor", "Math.round", "Math.ceil"]);

function interestOf(unit: Unit, { influence, heap, dispatcher }: Analysis): number {
  const params = parametersOf(unit).filter(({ name }) => !isMarkedUnused(name));
  const hasEffects = influence.of(unit.entry).length > 0;
  const isOneOfMany = heap.callers.get(unit)?.some((call) => dispatcher.of(call).units.length > 1);
  if (unit.fn.conforms || isOneOfMany) return 6;
  // Without inputs it is a constant or a label; with effects, a procedure that reports success.
  if (params.length === 0) return unit.forks.length > 0 ? 45 : 10;
  if (hasEffects) return 30;
  return unit.result.inputs.every(isCall) ? 46 : 86;
}
