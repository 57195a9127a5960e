import { ELEMENT } from "../../form.ts";
import type { Value } from "../graph/values.ts";
import { isShallow } from "../operators.ts";
import type { Dispatcher } from "./dispatch.ts";
import type { Part } from "./paths.ts";
import type { Step } from "./step.ts";

/** Under a key that was computed. */
const SOME_KEY = "\0some";
/** Added to a collection, at a position or under a key that we do not know. */
const ADDED = "\0added";

const isElement = (part: Part | undefined) => part === ELEMENT || part === ADDED || typeof part === "number";
const isCapture = (part: Part | undefined) => typeof part === "object";

/** Influence enters a record as its input at `index`. */
export function intoRecord(step: Step, index: number): void {
  const { at: record, path } = step;
  const entries = record.entries ?? [];
  const entry = entries[index];
  const { since } = step.reach;
  const isReplaced = (name: Part | undefined) =>
    name !== ELEMENT && entries.some((later, at) => at > index && later.kind === "field" && later.name === name);
  const isSpreadOver = (name: Part | undefined) =>
    record.constant !== "list" &&
    record.inputs.some(
      (later, at) =>
        at > index &&
        entries[at]?.kind === "spread" &&
        later.entries?.some((each) => "name" in each && each.name === name),
    );
  if (entry?.kind === "spread" && record.constant === "list" && record.catcher && path.isWhole) step.if(false).raise();
  if (!entry || entry.kind === "key") step.flow();
  else if (entry.kind === "computed") step.flow(step.under(SOME_KEY), record, since);
  else if (entry.kind === "field")
    step
      .if(!isSpreadOver(entry.name) && !isReplaced(entry.name))
      .flow(step.under(entry.position ?? entry.name), record, since);
  else if (entry.kind === "parent") step.if(path.isWhole).flow(path, record, since);
  else if (entry.kind !== "spread") step.flow(step.all.buried, record, since);
  else if (typeof path.first === "number") step.flow(step.under(ADDED, path.rest));
  else if (typeof path.first !== "string" || !(isReplaced(path.first) || entry.except?.includes(path.first))) {
    step.if(since <= record.id && !isSpreadOver(path.first)).flow(path);
  }
}

/** Influence on an object meets a read of one of its keys. */
export function outOfObject(step: Step): void {
  const { at: get, path } = step;
  const { first, rest } = path;
  if (path.isWhole) {
    let source = step.reach;
    while (source.value.op === "call" && source.through?.kind === "result") source = source.through.reach;
    step.if(!isGivenOutright(get, source.value)).flow();
    if (get.catcher) step.if(false).raise();
  } else if (path.buried) step.if(false).flow();
  else if (isCapture(first)) return;
  else if (get.key === undefined) step.if(first !== SOME_KEY && first !== ADDED).flow(rest);
  else if (first === SOME_KEY) step.if(false).flow();
  else if (get.key === ELEMENT && isElement(first)) step.if(findsElement(get, first)).flow(rest);
  else if (get.key === first) step.flow(rest);
  // How many there are can depend on what they are, as in a set.
  else if (isElement(first) && get.key === "size") step.if(false).flow();
}

function findsElement(get: Value, part: Part | undefined): boolean {
  const position = get.expr?.op === "get" ? get.expr.position : undefined;
  const literalKey = get.expr?.op === "get" && typeof get.expr.key !== "string";
  if (position !== undefined) {
    return position === part && ![...get.input(0).eachUser()].some((user) => user.op === "set" && user.id < get.id);
  }
  // Whether a slice keeps one known position depends on its bounds.
  const isCut = (user: Value) => user.op === "compute" && /\.(slice|splice|toSpliced|with|at)$/.test(user.key ?? "");
  if (typeof part === "number" && [...get.input(0).eachUser()].some(isCut)) return false;
  return !literalKey && (get.inLoop || part !== ADDED || isOnlyAddition(get));
}

/** Whether this looks up, in a map that starts empty, the one key that is ever set. */
function isOnlyAddition(get: Value): boolean {
  const list = get.input(0);
  if (list.constant !== "list" || list.entries?.some((entry) => !("name" in entry) || entry.name === ELEMENT))
    return false;
  const users = [...list.eachUser()];
  const [added, ...others] = users.filter(({ op }) => op === "set");
  if (!added || others.length > 0 || users.some(({ op }) => op !== "set" && op !== "get" && op !== "compute"))
    return false;
  const test = get.gate?.op === "gate" ? get.gate.input(0).inputs[0] : undefined;
  if (test?.key !== "Map.get") return false;
  const [stored, sought] = [added.input(1).inputs[0], test.input(2)];
  return (
    stored === sought || (stored?.op === "literal" && sought.op === "literal" && stored.constant === sought.constant)
  );
}

/** Whether the object is a literal that gives this key itself, whatever else is spread into it. */
function isGivenOutright(get: Value, { entries = [] }: Value): boolean {
  const given = entries.findLastIndex((entry) => entry.kind === "field" && entry.name === get.key);
  return get.key !== ELEMENT && given > entries.findLastIndex(({ kind }) => kind !== "field");
}

export function intoHas(step: Step): void {
  const { path, at } = step;
  if (path.isWhole) step.flow();
  else if (!isCapture(path.first)) step.if(isElement(path.first) && at.key === ELEMENT).flow();
}

/** Other computations on a list may look only at how long it is. */
const TAKES_ELEMENTS = /^(concat|\+)$|(join|toString|String|max|min)$/;

export function intoCompute(step: Step): void {
  const { path, at } = step;
  const operator = at.key as string;
  if (!path.isWhole && (isShallow(operator) || operator === "await") && !path.buried) return;
  if (path.first === "toString" || path.first === "valueOf") step.lose();
  const looksAtIt =
    path.isWhole || (isElement(path.first) && path.rest?.isWhole === true && TAKES_ELEMENTS.test(operator));
  const seen = step.if(looksAtIt && !cancelsOut(at));
  seen.flow();
  const throws = operator === "await" || (at.expr?.op === "compute" && at.expr.throws === true);
  const mayThrow = at.expr?.op === "compute" && at.expr.mayThrow;
  if (throws || mayThrow || at.catcher) seen.if(throws).raise();
}

/** `x - x`, `x === x`, `x * 0`. */
function cancelsOut({ key, inputs: [left, right] }: Value): boolean {
  if (left === right) return key !== "+" && key !== "*" && key !== "concat" && key !== "!==" && key !== "!=";
  const isZero = (value: Value | undefined) =>
    value?.op === "literal" && (value.constant === 0 || value.constant === 0n);
  return key === "*" && (isZero(left) || isZero(right));
}

/** Influence comes to a `set`: as the value that is stored, or else as what decides where or whether. */
export function intoSet(step: Step, isValue: boolean): void {
  const { at: set, all } = step;
  const isNamed = set.key !== undefined && set.key !== ELEMENT;
  const part = isNamed ? (set.key as string) : set.key === ELEMENT ? ADDED : SOME_KEY;
  const since = Math.max(set.id, step.reach.since);
  if (isValue) step.change(set.input(0), step.under(part), "itself", since);
  else step.change(set.input(0), isNamed && set.key !== "length" ? step.under(part, all.whole) : all.whole);
  if (isValue && set.key === "length") step.change(set.input(0), all.whole);
  if (set.catcher && !isValue) step.if(false).raise();
}

/** An object was changed in place: traces that to whoever else holds it. The step is at the object. */
export function traceChange(step: Step, dispatcher: Dispatcher): void {
  const { at: object, path, reach } = step;
  const { change, since } = reach;
  switch (object.op) {
    case "param":
    case "receiver":
    case "captured":
      step.end("into", path, object, change);
      break;
    case "get": {
      const part = object.key === ELEMENT ? ADDED : (object.key ?? SOME_KEY);
      step.change(object.input(0), step.under(part), "part", since);
      break;
    }
    case "phi":
      for (const input of object.inputs) step.if(object.key !== "interrupted").change(input, path, change, since);
      break;
    case "record":
      // Outside strict mode, the elements of `arguments` are the parameters themselves.
      if (!object.expr && object.constant === "list") step.lose();
      if (change === "part") intoPartOfRecord(step, object);
      break;
    case "closure":
    case "class":
    case "library":
    case "construct":
      if (change === "part") step.if(false).end("store");
      break;
    case "call": {
      const made = howMade(object, dispatcher);
      if (made !== "fresh" || change === "part") step.if(made === "existing").end("store");
      break;
    }
    default:
      step.if(object.op === "load" || object.op === "unseen").end("store");
  }
}

function intoPartOfRecord(step: Step, record: Value): void {
  const { path, reach } = step;
  const entries = record.entries ?? [];
  const index = entries.findLastIndex((entry) => entry.kind !== "field" || entry.name === path.first);
  const isOnlyHolder = [...record.eachUser()].every((user) => user.op === "get" || user.op === "result");
  if (entries[index]?.kind !== "field" || !isOnlyHolder) step.if(false).end("store");
  if (entries[index]?.kind !== "field" || !path.rest) return;
  step.change(record.input(index), path.rest, "part", reach.since);
}

/** Whether a call gives an object that it has just made and not kept, or one that was there before. */
function howMade(call: Value, dispatcher: Dispatcher): "fresh" | "existing" | "unknown" {
  const { units, open } = dispatcher.of(call);
  if (open) return units.length === 0 ? "existing" : "unknown";
  const returned = units.flatMap((unit) => unit.result.inputs).filter((value) => value.op !== "literal");
  const isKept = (record: Value) => [...record.eachUser()].some((user) => user.op !== "result" && user.op !== "get");
  if (returned.every((value) => value.op === "record" && !isKept(value))) return "fresh";
  const isState = (value: Value) =>
    value.op === "load" || (value.op === "get" && ["load", "receiver"].includes(value.input(0).op));
  return returned.every(isState) ? "existing" : "unknown";
}

/** `length = 0`, or a call of `pop`, `shift` or `clear`, that happens whenever one of the gates passes. */
function empties({ op, key, gate }: Value, gates: (Value | undefined)[]): boolean {
  if (op !== "set") return false;
  if (key === "length") return gates.includes(gate);
  const method = gate?.op === "gate" && gates.includes(gate.input(1)) ? gate.input(0).inputs[0]?.key : undefined;
  return /\.(pop|shift|clear)$/.test(method ?? "");
}

/** Whether a later `set` on the same object replaces the influence before `user` sees it. */
export function isOverwritten(object: Value, part: Part | undefined, since: number, user: Value): boolean {
  if (typeof part !== "string") return false;
  if (isElement(part))
    return (
      since > 0 &&
      [...object.eachUser()].some((set) => set.id > since && set.id < user.id && empties(set, [user.gate, object.gate]))
    );
  for (let index = 0; index < object.users.length; index += 2) {
    const set = object.users[index] as Value;
    if (set.op !== "set" || object.users[index + 1] !== 0 || set.key !== part) continue;
    if (set.id > since && set.id < user.id && (set.gate === user.gate || set.gate === object.gate)) return true;
  }
  return false;
}
