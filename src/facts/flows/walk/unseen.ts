/** Code that is not in the program can touch its state only through what it is handed. */
import { type Invocation, invoke, mayThrow } from "./calls.ts";
import { answered } from "./guard.ts";
import { Merger } from "./merge.ts";
import { settled } from "./objects.ts";
import { after, type Outcome, type Path } from "./path.ts";
import { EMPTY, type Origin, partsOf, possibly, union, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";
import { GUARD_BIT } from "./watcher.ts";

/** How many functions that give functions, or IO values, are called in turn. */
const UNWRAP_LIMIT = 4;

/** Calls `callee`, and then what it gives, until that is no function. */
export function callThrough(
  walk: Walk,
  call: Omit<Invocation, "args">,
  start: Path,
  argsFor: (callee: Value & { kind: "closure" }, path: Path) => Value[],
  depth = 0,
): Outcome[] {
  const { callee } = call;
  if (callee.kind !== "closure") return [{ path: start, value: callee }];
  if (depth === UNWRAP_LIMIT) {
    walk.lose(start, call.site, "this gives function after function");
    return [{ path: start, value: callee }];
  }
  return after(invoke(walk, { ...call, args: argsFor(callee, start) }, start), (value, path) =>
    callThrough(walk, { site: call.site, callee: value }, path, argsFor, depth + 1),
  );
}

/**
 * Tries a call that may or may not happen, and widens `path` to allow for both. Gives what the result could come from,
 * or undefined if the call could write state or ask the guard.
 */
export function probe(walk: Walk, call: Invocation, path: Path): Origin | undefined {
  const { events } = walk;
  const trial = walk.fork(path);
  walk.doubt(trial, call.site, "it is not known whether, or when, a function is called here");
  const unknown = (): Value => ({ ...walk.unknown(possibly(path.originOf(...call.args))), blurred: true });
  const outcomes = callThrough(walk, call, trial, (callee) =>
    callee === call.callee && call.receiver ? call.args : callee.fn.params.map(unknown),
  );
  const results = outcomes.map((outcome) => outcome.path.originOf(outcome.value));
  for (const outcome of outcomes) {
    if (outcome.path.read !== path.read)
      walk.doubt(path, call.site, "state may be read by a function that may be called here");
    const { facts } = path;
    path.facts = new Map();
    new Merger(walk, path, outcome.path).paths();
    path.facts = facts;
  }
  return walk.events === events ? possibly(union(results)) : undefined;
}

export function callUnseen(walk: Walk, call: Invocation, name: string | undefined, path: Path): Outcome[] {
  const { site, callee, receiver } = call;
  const { watcher } = walk;
  const args = call.args.map((arg) => settled(walk, path, site, arg));
  const given = [callee, ...(receiver ? [receiver] : []), ...args];
  const shown = name ?? "a function that is not in the program";
  const results: Origin[] = [];
  const isGuard = watcher.isGuard(name);
  for (const part of path.within(receiver ? [receiver, ...args] : args)) {
    const isState = part.kind === "place" && !part.isPrimitive && watcher.isDeclaredState(part.names);
    if (!isGuard && (isState || part.kind === "cell" || (part.kind === "opaque" && part.hides && part !== receiver))) {
      walk.lose(path, site, `${shown} is handed something that it could write state through`);
    } else if (part.kind === "closure") {
      const result = probe(walk, { site, callee: part, args: given }, path);
      if (result) results.push(result);
      else walk.lose(path, site, `${shown} is handed a function that takes part in the flow`);
    } else if (part.kind === "place" && !part.isPrimitive) path.epoch = walk.newId();
  }
  const inputs = path.originOf(...given);
  if (path.guard === "refused" && (inputs.may & GUARD_BIT) !== 0)
    walk.doubt(path, site, `${shown} may act on the guard's answer`);
  const origin = union([possibly(inputs), ...results, watcher.resultOf(name ?? "")]);
  // It may fill the objects that it is given, from its other arguments.
  for (const arg of walk.package.pure ? [] : given) {
    const contents = arg.kind === "object" ? (path.heap.get(arg.id) ?? EMPTY) : undefined;
    if (!contents || arg.kind !== "object" || partsOf(contents).some((part) => part.kind === "closure")) continue;
    path.heap.set(arg.id, {
      ...contents,
      isExact: false,
      rest: [...contents.rest, { ...walk.unknown(origin), blurred: true }],
    });
  }
  const outcomes = mayThrow(walk, [{ path, value: { ...walk.unknown(origin), unseen: `what ${shown} gives` } }]);
  return isGuard ? answered(walk, site, outcomes, inputs) : outcomes;
}
