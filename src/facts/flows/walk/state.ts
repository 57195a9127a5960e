/** Variables, cells and places: where a path meets state. */
import { remembered } from "../../../model/memo.ts";
import { ELEMENT, type Expr, type Variable } from "../../form.ts";
import { typeOf } from "../catalog.ts";
import { overlaps } from "../matching.ts";
import { evaluate } from "./evaluate.ts";
import { after, type Outcome, type Path } from "./path.ts";
import { ANYWHERE, alsoFrom, NOTHING, type Place, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";

/** Undefined for a variable of a package, or of a function around the mutation. */
export function slotOf(walk: Walk, variable: Variable): object | undefined {
  let { frame } = walk;
  while (frame && frame.fn !== variable.owner) frame = frame.parent;
  return frame && remembered(frame.slots, variable, () => ({}));
}

export function placeNamed(
  walk: Walk,
  path: Path,
  names: string[],
  details: Omit<Place, "kind" | "id" | "names">,
): Value & Place {
  const id = walk.idOf(`${names[0]} ${path.epoch}`);
  return { kind: "place", id, names, ...details, ...walk.watcher.originOf(names) };
}

/** What `this` is in a method that is a mutation, and in the functions inside a constructor. */
export function receiverPlace(walk: Walk, path: Path, { owner }: Variable): Value {
  return placeNamed(walk, path, ["this"], { isState: true, instanceOf: walk.catalog.classOfMethod.get(owner) });
}

/** The part of `place` under `key`, which is undefined if it is computed. `object` is the expression that gave it. */
export function partOf(
  walk: Walk,
  path: Path,
  place: Value & Place,
  object: Expr,
  key: string | undefined,
): Value & Place {
  if (key === undefined || key === ELEMENT) {
    return { ...place, id: walk.newId(), isElement: true, initial: undefined, instanceOf: undefined };
  }
  const structs = [...(typeOf(object)?.structs ?? []), ...(place.instanceOf?.struct ? [place.instanceOf.struct] : [])];
  const owners = new Set([
    ...place.names,
    ...structs.flatMap((struct) => [struct, ...(struct.bases ?? [])]).map(({ name }) => name),
  ]);
  const names = [...[...owners].map((name) => `${name}.${key}`), ...(place.names[0] === "this" ? [key] : [])];
  const { isState, isElement, initial } = place;
  const part = placeNamed(walk, path, names, { isState, isElement });
  if (initial?.op === "class" && key === "prototype") part.instanceOf = initial;
  // Only what chose this object is passed on: its other fields are no source of this one.
  const own = walk.watcher.originOf(place.names).may;
  const id = walk.idOf(`${place.id} ${key} ${path.epoch}`);
  return { ...part, id, must: part.must | (place.must & ~own), may: part.may | (place.may & ~own) };
}

export function readPlace(walk: Walk, path: Path, at: Expr, place: Value & Place): Value {
  walk.watcher.read(path, walk.locate(at), place.names);
  const written = place.isElement ? undefined : path.store.get(place.names[0] as string);
  if (written && written.kind !== "object") return alsoFrom(written, place);
  const value = { ...place, isPrimitive: place.isPrimitive || typeOf(at)?.primitive };
  return written ? alsoFrom(value, path.originOf(written)) : value;
}

export function writePlace(
  walk: Walk,
  path: Path,
  at: Expr,
  place: Place,
  value: Value,
  origin = path.originOf(value),
): void {
  const { names, isState, isElement } = place;
  const name = names[0] as string;
  if (isState || walk.watcher.isDeclaredState(names)) walk.events++;
  walk.watcher.write(path, walk.locate(at), names, isState, origin);
  const field = name.slice(name.lastIndexOf(".") + 1);
  for (const slot of path.store.keys()) {
    if (typeof slot === "string" && (overlaps(slot, name) || slot.endsWith(`.${field}`))) path.store.delete(slot);
  }
  if (!isElement) path.store.set(name, value);
  path.epoch = walk.newId();
  // The object is state from now on, and a later change to it is a write.
  const contents = value.kind === "object" ? path.heap.get(value.id) : undefined;
  if (contents && value.kind === "object" && !contents.tag) path.heap.set(value.id, { ...contents, storedIn: place });
}

/** `isRead` is false on the way to a field, as for `state` in `state.count = 1`. */
export function variable(walk: Walk, expr: Expr & { op: "variable" }, path: Path, isRead: boolean): Outcome[] {
  const { variable } = expr;
  const slot = slotOf(walk, variable);
  const known = path.store.get(slot ?? variable);
  if (known && isRead && known.kind === "place") walk.watcher.read(path, walk.locate(expr), known.names);
  if (known || slot) return [{ path, value: known ?? NOTHING }];
  if (variable.owner.receiver === variable) return [{ path, value: receiverPlace(walk, path, variable) }];
  const { catalog } = walk;
  const initial = catalog.reassigned.has(variable) || variable.volatile ? undefined : catalog.initial.get(variable);
  const isPure = catalog.packageOf.get(variable.owner)?.pure === true;
  if (initial && (isPure || isAlias(walk, initial))) return fixedValue(walk, variable, initial, path);
  const instanceOf = initial?.op === "construct" ? catalog.classOf(initial.callee) : undefined;
  const place = placeNamed(walk, path, [variable.name], { isState: true, initial, instanceOf });
  return [{ path, value: isRead ? readPlace(walk, path, expr, place) : place }];
}

/** Whether evaluating it again, now, gives what it gave when its package was loaded. */
function isAlias(walk: Walk, initial: Expr): boolean {
  const found = walk.catalog.definitionOf(initial);
  if (found.op === "get") return walk.catalog.definitionOf(found.object).op === "unseen";
  return ["function", "literal", "unseen"].includes(found.op) || (initial.op === "variable" && found.op !== "variable");
}

function fixedValue(walk: Walk, variable: Variable, initial: Expr, start: Path): Outcome[] {
  const name = variable.binding?.name ?? variable.name;
  const outcomes = outside(walk, variable, () => evaluate(walk, initial, start));
  return after(outcomes, (found, path) => {
    const isGuard = found.kind === "closure" && walk.watcher.isGuard(name);
    const value = isGuard
      ? { ...found, isGuard }
      : found.kind === "closure"
        ? found
        : alsoFrom(found, walk.watcher.originOf([name]));
    if (initial.op === "call") path.store.set(variable, value);
    return [{ path, value }];
  });
}

/** Runs `step` where `variable` was declared, with that place's own variables left as state. */
function outside(walk: Walk, { owner }: Variable, step: () => Outcome[]): Outcome[] {
  const fn = walk.catalog.standInFor(owner);
  walk.frames.push({ fn, slots: new Map(), controls: [] });
  const outcomes = step();
  walk.frames.pop();
  return outcomes;
}

export function assign(walk: Walk, expr: Expr & { op: "assign" }, given: Value, path: Path): Value {
  const { variable } = expr;
  const slot = slotOf(walk, variable);
  // Each name in a destructured parameter of the mutation is a source of its own.
  const isPart = walk.frames[0]?.fn.params.some(({ parts }) => parts?.includes(variable));
  const value = isPart ? alsoFrom(given, walk.watcher.originOf([variable.name])) : given;
  if (slot || expr.declares) path.store.set(slot ?? variable, value);
  else writePlace(walk, path, expr, placeNamed(walk, path, [variable.name], { isState: true }), value);
  return value;
}

/** A cell that the mutation is given can be any cell, unless the flow calls it by the parameter's name. */
function placeOfCell(walk: Walk, path: Path, cell: Value): (Value & Place) | undefined {
  if (cell.kind === "place") return walk.watcher.isDeclaredState(cell.names) ? { ...cell, isState: true } : undefined;
  return cell.kind === "cell" && cell.name !== undefined
    ? placeNamed(walk, path, [cell.name], { isState: true })
    : undefined;
}

export function readCell(walk: Walk, at: Expr, cell: Value, path: Path): Value {
  const place = placeOfCell(walk, path, cell);
  if (!place) {
    walk.doubt(path, at, "it is not known which cell is read here");
    return walk.unknown(ANYWHERE);
  }
  const value = readPlace(walk, path, at, place);
  // What a cell holds is a value: nothing can be written through it.
  return value.kind === "place" ? { ...value, isPrimitive: true } : value;
}

export function writeCell(walk: Walk, at: Expr, cell: Value, value: Value, path: Path): void {
  const place = placeOfCell(walk, path, cell);
  if (place) writePlace(walk, path, at, place, value);
  else walk.lose(path, at, "it is not known which cell is written here");
}
