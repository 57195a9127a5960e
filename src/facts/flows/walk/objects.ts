import { ELEMENT, type Expr, type Key, type RecordOf } from "../../form.ts";
import { invoke } from "./calls.ts";
import { evaluate, evaluateAll } from "./evaluate.ts";
import { accessorOf, ownMember } from "./members.ts";
import { isLive } from "./merge.ts";
import { after, type Outcome, type Path } from "./path.ts";
import { partOf, readPlace, variable, writePlace } from "./state.ts";
import { alsoFrom, type Contents, EMPTY, NOTHING, NOWHERE, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";

export function newObject(walk: Walk, path: Path, contents: Contents): Value {
  const id = walk.newId();
  path.heap.set(id, contents);
  return { kind: "object", id, ...NOWHERE };
}

export function record(walk: Walk, expr: Expr & RecordOf, start: Path): Outcome[] {
  const parts = expr.entries.flatMap((entry) =>
    "spread" in entry ? [entry.spread] : typeof entry.key === "string" ? [entry.value] : [entry.key, entry.value],
  );
  return evaluateAll(walk, expr.parent ? [...parts, expr.parent] : parts, start, (values, path) => {
    const fields = new Map<string, Value>();
    const items: Value[] = [];
    const rest: Value[] = [];
    const queue = values.map((value) => settled(walk, path, expr, value)).reverse();
    let isExact = true;
    for (const entry of expr.entries) {
      const value = queue.pop() as Value;
      if ("spread" in entry) {
        const copied = value.kind === "object" ? path.heap.get(value.id) : undefined;
        for (const [key, field] of copied?.fields ?? [])
          if (!entry.except?.includes(key)) fields.set(key, alsoFrom(field, value));
        for (const item of copied?.items ?? []) items.push(alsoFrom(item, value));
        rest.push(...(copied?.rest ?? [value]));
        isExact &&= copied?.isExact === true;
        // An unknown object may replace any field that came before it.
        if (!copied && !expr.list)
          for (const [key, field] of fields) fields.set(key, blend(walk, path, [field, value]));
      } else if (typeof entry.key !== "string") {
        rest.push(value, queue.pop() as Value);
        isExact = false;
      } else if (entry.key === ELEMENT) items.push(value);
      else fields.set(entry.key, entry.accessor ? { ...walk.unknown(NOWHERE), hides: true, blurred: true } : value);
    }
    // What is left is the prototype.
    rest.push(...queue);
    return [{ path, value: newObject(walk, path, { fields, items, rest, isExact, tag: expr.tag }) }];
  });
}

/** Promises are not followed into lists and objects, such as the one that `Promise.all` takes. */
export function settled(walk: Walk, path: Path, at: Expr, value: Value): Value {
  if (value.promise === "rejected") walk.doubt(path, at, "a rejected promise is handed on here");
  return value.promise ? { ...value, promise: undefined } : value;
}

/** Some one of `values`, or a part of one. */
function blend(walk: Walk, path: Path, values: readonly Value[]): Value {
  return {
    ...walk.unknown(path.originOf(...values)),
    blurred: true,
    hides: values.some((value) => isLive(path, value)),
  };
}

/** Evaluates `expr` on the way to something else, so that state is not read by it. */
export function reach(walk: Walk, expr: Expr, path: Path): Outcome[] {
  if (expr.op === "variable") return variable(walk, expr, path, false);
  return expr.op === "get" ? get(walk, expr, path, false) : evaluate(walk, expr, path);
}

/** Evaluates the object and the key of a `get` or a `set`. */
export function objectAndKey(
  walk: Walk,
  { object, key }: { object: Expr; key: Key },
  start: Path,
  next: (object: Value, key: string | undefined, path: Path) => Outcome[],
): Outcome[] {
  return after(reach(walk, object, start), (holder, from) => {
    if (typeof key === "string") return next(holder, key, from);
    return after(evaluate(walk, key, from), (name, path) =>
      next(
        alsoFrom(holder, name),
        name.kind === "constant" && typeof name.value === "string" ? name.value : undefined,
        path,
      ),
    );
  });
}

export function get(walk: Walk, expr: Expr & { op: "get" }, start: Path, isRead: boolean): Outcome[] {
  return objectAndKey(walk, expr, start, (object, key, path) => fieldOf(walk, expr, object, key, path, isRead));
}

export function fieldOf(
  walk: Walk,
  expr: Expr & { op: "get" },
  object: Value,
  key: string | undefined,
  path: Path,
  isRead: boolean,
): Outcome[] {
  const getter = accessorOf(walk, path, expr, object, key, "get");
  if (getter) return invoke(walk, { site: expr, callee: getter, args: [], receiver: object }, path);
  const member = key === undefined ? undefined : ownMember(walk, path, object, key);
  if (member) return [{ path, value: alsoFrom(member, object.kind === "object" ? object : NOWHERE) }];
  if (object.kind === "place") {
    const part = partOf(walk, path, object, expr.object, key);
    return [{ path, value: isRead ? readPlace(walk, path, expr, part) : part }];
  }
  const contents = object.kind === "object" ? path.heap.get(object.id) : undefined;
  if (contents)
    return fromContents(walk, expr, contents, key, path).map((each) => ({
      ...each,
      value: alsoFrom(each.value, object),
    }));
  const value = walk.unknown(key === undefined || key === ELEMENT ? path.originOf(object) : object);
  if (object.kind !== "opaque") return [{ path, value }];
  const isNamed = key !== undefined && key !== ELEMENT;
  const id = isNamed ? walk.idOf(`${object.id} ${key}`) : value.id;
  const unseen = object.unseen && `${object.unseen}.${isNamed ? key : "(computed)"}`;
  return [
    { path, value: { ...value, id, unseen, blurred: object.blurred, hides: object.hides && !expr.type?.primitive } },
  ];
}

function fromContents(
  walk: Walk,
  expr: Expr & { op: "get" },
  contents: Contents,
  key: string | undefined,
  path: Path,
): Outcome[] {
  const { fields, items, rest, isExact } = contents;
  const exact = isExact && expr.position !== undefined ? items[expr.position] : undefined;
  if (exact) return [{ path, value: exact }];
  if (key !== undefined && key !== ELEMENT) {
    const others = [...items, ...rest];
    const [copied] = others;
    if (!copied) return [{ path, value: key === "length" || key === "size" ? blend(walk, path, []) : NOTHING }];
    const isCopy = others.length === 1 && items.length === 0 && copied.kind !== "object";
    return isCopy ? fieldOf(walk, expr, copied, key, path, true) : [{ path, value: blend(walk, path, others) }];
  }
  const candidates = key === ELEMENT ? items : [...items, ...fields.values()];
  if (
    rest.length > 0 ||
    !candidates.some((value) => value.kind !== "constant" && value.kind !== "opaque" && isLive(path, value))
  ) {
    const [only] = candidates;
    return [
      {
        path,
        value:
          only && candidates.length === 1 && rest.length === 0 ? only : blend(walk, path, [...candidates, ...rest]),
      },
    ];
  }
  return candidates.map((value) => {
    const chosen = walk.fork(path);
    if (candidates.length > 1) walk.doubt(chosen, expr, "it is not known which element is taken here");
    return { path: chosen, value };
  });
}

export function set(walk: Walk, expr: Expr & { op: "set" }, start: Path): Outcome[] {
  return objectAndKey(walk, expr, start, (object, key, from) =>
    after(expr.value ? evaluate(walk, expr.value, from) : [{ path: from, value: NOTHING }], (value, path) => {
      const setter = accessorOf(walk, path, expr, object, key, "set");
      if (setter) {
        const called = invoke(walk, { site: expr, callee: setter, args: [value], receiver: object }, path);
        return after(called, (_, end) => [{ path: end, value }]);
      }
      store(walk, expr, object, key, settled(walk, path, expr, value), path);
      return [{ path, value }];
    }),
  );
}

function store(
  walk: Walk,
  expr: Expr & { op: "set" },
  object: Value,
  key: string | undefined,
  value: Value,
  path: Path,
): void {
  const contents = "id" in object ? path.heap.get(object.id) : undefined;
  const place = object.kind === "place" ? object : contents?.storedIn && { ...contents.storedIn, ...NOWHERE };
  if (place) {
    const part = partOf(walk, path, place, expr.object, key);
    // A deletion has no value. What chose the element stands in for one.
    writePlace(walk, path, expr, part, value, expr.value ? path.originOf(value) : part);
  }
  if (object.kind === "opaque" && object.hides) walk.lose(path, expr, "it is not known which object is changed here");
  if (object.kind !== "object" && object.kind !== "opaque") return;
  const old = path.heap.get(object.id) ?? EMPTY;
  if (key === undefined)
    path.heap.set(object.id, {
      ...old,
      isExact: false,
      rest: [...old.rest, value, ...old.fields.values()],
      fields: new Map(),
    });
  else if (key === ELEMENT) path.heap.set(object.id, { ...old, isExact: false, items: [...old.items, value] });
  else path.heap.set(object.id, { ...old, fields: new Map(old.fields).set(key, value) });
}
