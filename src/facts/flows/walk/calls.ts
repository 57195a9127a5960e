import type { Call, ClassOf, Expr, Library } from "../../form.ts";
import { computed } from "./conditions.ts";
import { evaluate, evaluateAll } from "./evaluate.ts";
import { answered } from "./guard.ts";
import { functionOf, ownMember, possibleMembers } from "./members.ts";
import { isLive } from "./merge.ts";
import { fieldOf, newObject, objectAndKey } from "./objects.ts";
import { after, type Outcome, type Path } from "./path.ts";
import { isQuiet } from "./quiet.ts";
import { placeNamed, slotOf, writePlace } from "./state.ts";
import { callUnseen, probe } from "./unseen.ts";
import { ANYWHERE, alsoFrom, EMPTY, type Frame, NOTHING, NOWHERE, possibly, union, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";

const DEPTH_LIMIT = 250;
/** A recursion is followed this many levels down. */
const RECURSION_LIMIT = 2;

export interface Invocation {
  site: Expr;
  callee: Value;
  args: Value[];
  receiver?: Value;
}

/** Inside a `try`, adds the paths on which what gave `outcomes` throws instead. */
export function mayThrow(walk: Walk, outcomes: Outcome[]): Outcome[] {
  if (walk.catching === 0) return outcomes;
  return outcomes.flatMap((each) => [
    each,
    { path: walk.fork(each.path), value: walk.unknown(NOWHERE), jump: "throw" as const },
  ]);
}

export function awaited(value: Value, path: Path): Outcome[] {
  return [{ path, value: { ...value, promise: undefined }, jump: value.promise === "rejected" ? "throw" : undefined }];
}

export function evaluateCall(walk: Walk, expr: Expr & Call, start: Path): Outcome[] {
  const { callee, state, spreadFrom } = expr;
  const withArgs = (from: Path, next: (args: Value[], path: Path) => Outcome[]): Outcome[] =>
    evaluateAll(walk, expr.args, from, (args, path) =>
      next(spreadFrom === undefined ? args : spread(walk, path, args, spreadFrom), path),
    );
  if (state) return withArgs(start, (args, path) => accessState(walk, expr, state, args, path));
  if (callee.op === "get" && expr.method) {
    return objectAndKey(walk, callee, start, (receiver, key, from) =>
      withArgs(from, (args, path) =>
        callMethod(walk, callee, key, { site: expr, callee: NOTHING, args, receiver }, path),
      ),
    );
  }
  return evaluateAll(walk, expr.receiver ? [callee, expr.receiver] : [callee], start, ([target, receiver], from) =>
    withArgs(from, (args, path) => invoke(walk, { site: expr, callee: target as Value, args, receiver }, path)),
  );
}

/** More than any function takes, so that each parameter has a share of a list of unknown length. */
const SPREAD_WIDTH = 8;

function spread(walk: Walk, path: Path, args: Value[], from: number): Value[] {
  const lists = args.slice(from);
  const known = lists.map((list) => (list.kind === "object" ? path.heap.get(list.id) : undefined));
  if (known.every((contents) => contents?.isExact))
    return [...args.slice(0, from), ...known.flatMap((contents) => contents?.items ?? [])];
  const hides = lists.some((list) => isLive(path, list));
  const any = (): Value => ({ ...walk.unknown(possibly(path.originOf(...lists))), blurred: true, hides });
  return [...args.slice(0, from), ...Array.from({ length: SPREAD_WIDTH }, any)];
}

/** A method that the config names as reading or writing state. */
function accessState(walk: Walk, expr: Expr, state: NonNullable<Call["state"]>, args: Value[], path: Path): Outcome[] {
  const key =
    args[0]?.kind === "constant" && (state.access === "read" || args.length > 1) ? [String(args[0].value)] : [];
  const names = [state.name, ...key.flatMap((name) => [`${state.name}.${name}`, name])];
  // With a key, the state is that entry, and not the store's others.
  const place = placeNamed(walk, path, key.length > 0 ? names.slice(1) : names, { isState: true, isElement: true });
  const outcomes = mayThrow(walk, [{ path, value: alsoFrom(walk.unknown(place), path.originOf(...args)) }]);
  if (state.access === "read") walk.watcher.read(path, walk.locate(expr), place.names);
  else writePlace(walk, path, expr, place, NOTHING, path.originOf(args.at(-1) ?? NOTHING));
  return outcomes;
}

function callMethod(
  walk: Walk,
  callee: Expr & { op: "get" },
  key: string | undefined,
  call: Invocation,
  path: Path,
): Outcome[] {
  const receiver = call.receiver as Value;
  const isKnown =
    key === undefined || ownMember(walk, path, receiver, key) || (receiver.kind === "opaque" && receiver.unseen);
  if (isKnown) {
    return after(fieldOf(walk, callee, receiver, key, path, false), (target, from) =>
      invoke(walk, { ...call, callee: target }, from),
    );
  }
  const { members, typed } = possibleMembers(walk, callee.object, key);
  const targets = members.map((member) => (member.accessor ? undefined : functionOf(walk, member)));
  if (typed && targets.every((target) => target !== undefined)) {
    return targets.flatMap((target) =>
      invoke(walk, { ...call, callee: target }, targets.length > 1 ? walk.fork(path) : path),
    );
  }
  const name = receiver.kind === "place" ? `${receiver.names[0]}.${key}` : key;
  const results = walk.watcher.isGuard(name)
    ? []
    : targets.map((target) => target && probe(walk, { ...call, callee: target }, path));
  if (results.includes(undefined)) walk.lose(path, call.site, `it is not known which \`${key}\` is called here`);
  const origin = union(results.map((result) => result ?? NOWHERE));
  return callUnseen(walk, call, name, path).map((each) => ({ ...each, value: alsoFrom(each.value, origin) }));
}

export function invoke(walk: Walk, call: Invocation, path: Path): Outcome[] {
  const { site, callee, args } = call;
  if (callee.kind === "closure") {
    const outcomes = enter(walk, call, callee, path);
    const isGuard = callee.isGuard || walk.watcher.isGuard(callee.fn.name);
    const result = walk.watcher.resultOf(callee.fn.name ?? "");
    const given = outcomes.map((each) => ({ ...each, value: alsoFrom(alsoFrom(each.value, callee), result) }));
    const ended = isGuard ? answered(walk, site, given, path.originOf(callee, ...args)) : given;
    if (callee.fn.mode !== "async") return ended;
    return ended.map(({ path, value, jump }) => ({
      path,
      value: { ...value, promise: jump ? "rejected" : "fulfilled" },
    }));
  }
  if (callee.kind === "place" && callee.initial?.op === "class") return construct(walk, call, callee.initial, path);
  const name = callee.kind === "place" ? callee.names[0] : callee.kind === "opaque" ? callee.unseen : undefined;
  const isLibrary = callee.kind === "opaque" && callee.unseen !== undefined && !callee.hides;
  const isHarmless = isLibrary || walk.watcher.isGuard(name) || (walk.package.pure && args.length > 0);
  if (!isHarmless)
    walk.lose(
      path,
      site,
      `it is not known what ${name ?? "this value"} does when it is ${walk.package.pure ? "run" : "called"}`,
    );
  const outcomes = callUnseen(walk, call, name, path);
  // What an unknown function of a pure program gives could be any IO value.
  return isLibrary
    ? outcomes
    : outcomes.map((each) => ({ ...each, value: { ...each.value, unseen: undefined } as Value }));
}

/** `new C(…)`, or with a receiver, `super(…)`. */
function construct(walk: Walk, call: Invocation, of: ClassOf, start: Path): Outcome[] {
  const receiver = call.receiver ?? newObject(walk, start, { ...EMPTY, instanceOf: of });
  const outcomes = invoke(
    walk,
    { ...call, callee: { kind: "closure", fn: of.construct, ...NOWHERE }, receiver },
    start,
  );
  return after(outcomes, (_, path) => [{ path, value: receiver }]);
}

function enter(walk: Walk, call: Invocation, callee: Value & { kind: "closure" }, start: Path): Outcome[] {
  const { fn, scope } = callee;
  const { site, args, receiver } = call;
  const depth = walk.frames.filter(
    (each) => each.fn === fn && each.site === site && each.parent?.site === scope?.site,
  ).length;
  if (depth >= RECURSION_LIMIT || walk.frames.length >= DEPTH_LIMIT || fn.mode === "generator") {
    if (fn.mode === "deferred" || !isQuiet(walk, fn)) {
      walk.lose(
        start,
        site,
        `${fn.name ?? "a function"} ${fn.mode === "generator" ? "is a generator" : "is called too deeply to follow"}`,
      );
    }
    walk.doubt(start, site, `${fn.name ?? "a function"} was not followed to its end`);
    const hides = walk.package.pure || args.some((arg) => isLive(start, arg));
    return [{ path: start, value: { ...walk.unknown(ANYWHERE), blurred: true, hides } }];
  }
  const frame: Frame = { fn, parent: scope, site, slots: new Map(), controls: [{}] };
  walk.frames.push(frame);
  const bind = (variable: typeof fn.receiver, value: () => Value): void => {
    if (variable) start.store.set(slotOf(walk, variable) as object, value());
  };
  const listOf = (items: Value[]): Value => newObject(walk, start, { ...EMPTY, items });
  for (const [index, { variable, rest }] of fn.params.entries())
    bind(variable, () => (rest ? listOf(args.slice(index)) : (args[index] ?? NOTHING)));
  bind(fn.receiver, () => receiver ?? NOTHING);
  bind(fn.allArguments, () => listOf(args));
  const outcomes = evaluate(walk, fn.body, start);
  walk.frames.pop();
  return outcomes.flatMap(({ path, value, jump }) => {
    const control = frame.controls[0] as object;
    const tests = path.store.get(control) ?? NOWHERE;
    path.store.delete(control);
    if (jump === "throw") return [{ path, value, jump }];
    // Which `return` is reached depends on every test before it.
    const result = jump ? alsoFrom(value, tests) : value;
    return fn.mode === "async" ? awaited(result, path) : [{ path, value: result }];
  });
}

export function library(walk: Walk, expr: Expr & Library, args: Value[], path: Path): Outcome[] {
  const isDeterministic = !expr.varies && expr.gives === "primitive";
  const parts = args.filter((_, index) => expr.uses[index] === "elements" || expr.uses[index] === "values");
  const value = isDeterministic
    ? computed(walk, path, `library ${expr.name}`, args)
    : walk.unknown(path.originOf(...args));
  const hides = expr.gives === "list" && parts.some((part) => isLive(path, part));
  const outcomes = [{ path, value: hides ? ({ ...value, hides } as Value) : value }];
  return expr.throws ? mayThrow(walk, outcomes) : outcomes;
}
