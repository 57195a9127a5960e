import type { TrailStep } from "../site.ts";
import type { Outcome, Reach } from "./flow/summaries.ts";
import { CALLEE, isCall, type Value } from "./graph/values.ts";

const LONGEST_TRAIL = 8;

export const stepAt = (value: Value, note: string): TrailStep => ({ ...value.location, note });

/** What a call runs, as the source names it. */
export function calleeName(call: Value): string {
  const callee = isCall(call) ? call.input(CALLEE) : call;
  return callee.target?.fn.name ?? (callee.variable?.name || callee.key || "a function");
}

/** The outcome in the innermost function, where the thing really happens. */
export function innermost(outcome: Outcome): Outcome {
  let inner = outcome;
  while (inner.through && outcome.kind !== "result") inner = inner.through;
  return inner;
}

/** Completes "It …". */
export function endOf(outcome: Outcome): string {
  const { kind, at, sure, target } = innermost(outcome);
  if (isCall(at) && kind !== "result")
    return `goes to ${calleeName(at)}${sure ? "" : ", whose code is not known here"}`;
  if (at.op === "library" && kind !== "result") return `goes to ${at.key}`;
  switch (kind) {
    case "result":
      return "reaches the result";
    case "throws":
      return "decides whether an error is thrown";
    case "thrown":
      return "is in an error that is thrown";
    case "into":
      return `takes part in a change to ${target?.variable?.name || "an argument"}`;
    case "effect":
      return "reaches an effect";
    default:
      return at.variable?.name ? `reaches a write of ${at.variable.name}` : "reaches a write";
  }
}

function noteOn({ value, change }: Reach): string | undefined {
  if (change) return undefined;
  switch (value.op) {
    case "call":
    case "construct":
      return `through ${calleeName(value)}`;
    case "library":
      return `through ${value.key}`;
    case "get":
      return value.key === undefined || value.key === "[]" ? "taken from a collection" : `read as .${value.key}`;
    case "record":
      return "put in a new value";
    case "closure":
      return "captured by a function";
    case "choice":
      return "decides a branch";
    case "compute":
      return "used in a computation";
    default:
      return undefined;
  }
}

/** The path to an outcome, a step a line. If the outcome is not certain, it ends where certainty was lost. */
export function trailOf(outcome: Outcome, start: string): TrailStep[] {
  const reaches: Reach[] = [];
  for (let reach: Reach | undefined = outcome.reach; reach; reach = reach.from) reaches.push(reach);
  const steps = [stepAt((reaches.pop() as Reach).value, start)];
  for (const reach of reaches.reverse()) {
    if (!reach.sure) return [...shortened(steps), stepAt(reach.value, "it is not certain that it goes on from here")];
    const note = noteOn(reach);
    if (note && (reach.value.line !== steps.at(-1)?.line || isCall(reach.value))) steps.push(stepAt(reach.value, note));
  }
  const inner = innermost(outcome);
  if (inner !== outcome) steps.push(stepAt(outcome.at, `goes into ${calleeName(outcome.at)}`));
  const end = inner.at.op === "result" ? (inner.reach.from ? inner.reach.value : inner.at) : inner.at;
  return [...shortened(steps), stepAt(end, outcome.sure ? endOf(outcome) : `perhaps ${endOf(outcome)}`)];
}

function shortened(steps: TrailStep[]): TrailStep[] {
  return steps.length < LONGEST_TRAIL ? steps : [...steps.slice(0, 4), ...steps.slice(5 - LONGEST_TRAIL)];
}
