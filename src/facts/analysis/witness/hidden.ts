import { remembered } from "../../../model/memo.ts";
import { ELEMENT } from "../../form.ts";
import { hasOwnSerialiser } from "../fields/origins.ts";
import type { Graph } from "../graph/build.ts";
import { CALLEE, FIRST_ARGUMENT, PERHAPS_CONTROLS, unseenName, type Value } from "../graph/values.ts";
import type { Heap } from "../heap/heap.ts";
import { getterKey, type Thing } from "../heap/store.ts";
import { isShallow } from "../operators.ts";

const DEFINES = /^(Object|Reflect)\.(definePropert(y|ies)|setPrototypeOf)$/;

const CONVERSIONS = ["toString", "valueOf", "@@toPrimitive"];

/** Code that the language runs without a call. */
export class HiddenCode {
  /** The places that look at a proxy, or at an object that was given accessors after it was made. */
  private readonly traps = new Set<Value>();
  private readonly neverConverted = new Set<Thing>();
  private readonly runsCode = new Map<Value, boolean>();

  constructor(
    { units }: Graph,
    private readonly heap: Heap,
  ) {
    const trapping = new Set<Thing>(heap.makesProxies ? [heap.store.proxy] : []);
    for (const { values } of units) {
      for (const call of values) {
        if (call.op !== "call" || !this.mayAddAccessors(call)) continue;
        for (const thing of heap.thingsOf(call.input(FIRST_ARGUMENT)))
          if (thing.kind !== "outside") trapping.add(thing);
      }
    }
    if (trapping.size === 0) return;
    const isTrapping = (thing: Thing, depth = 0): boolean =>
      trapping.has(thing) ||
      (depth < 8 &&
        (thing.inheritsData || thing.kind === "instance") &&
        !!thing.parents?.some((parent) => isTrapping(parent, depth + 1)));
    for (const { values } of units) {
      for (const value of values) {
        if (!objectsSeenBy(value).some((object) => heap.thingsOf(object).some((thing) => isTrapping(thing)))) continue;
        this.traps.add(value);
        // The graph took it for a read, whose happening nothing can observe.
        value.gate?.usedBy(value, PERHAPS_CONTROLS);
      }
    }
  }

  private mayAddAccessors(call: Value): boolean {
    const description = call.inputs.at(-1) as Value;
    const name = call.inputs.length > FIRST_ARGUMENT ? unseenName(call.input(CALLEE)) : undefined;
    if (name === undefined || !DEFINES.test(name)) return false;
    if (name.endsWith("Of")) return this.heap.thingsOf(description).includes(this.heap.store.proxy);
    const isData = description.entries?.every((entry) => entry.kind === "field" && !/^[gs]et$/.test(entry.name));
    return !(isData && name.endsWith("Property"));
  }

  /** Whether it can run a proxy's trap, or an accessor that no declaration shows. */
  mayTrap(value: Value): boolean {
    return this.traps.has(value);
  }

  /** Whether making a primitive of it runs a method of the program. */
  private converts(object: Value): boolean {
    const things = new Set(this.heap.thingsOf(object));
    for (const thing of things) {
      if (this.neverConverted.has(thing)) continue;
      if (CONVERSIONS.some((name) => thing.defines?.has(name))) return true;
      for (const parent of thing.parents ?? []) things.add(parent);
    }
    for (const thing of things) this.neverConverted.add(thing);
    return false;
  }

  /** Whether looking at an object can run a getter that no name picks, a generator's body, or its own conversion. */
  mayRunAt(user: Value): boolean {
    return remembered(this.runsCode, user, () => this.findsCodeAt(user));
  }

  private findsCodeAt(user: Value): boolean {
    const isGenerator = (list: Value) =>
      list.op === "param" && this.heap.thingsOf(list).some(({ origin }) => origin?.unit.fn.mode === "generator");
    if (user.key === "more" && user.op === "compute") return isGenerator(user.input(0));
    if (user.constant === "list") return objectsSeenBy(user).some(isGenerator);
    if (user.op === "get" && user.key === ELEMENT && isGenerator(user.input(0))) return true;
    if (user.op === "compute" && !isShallow(user.key as string))
      return user.inputs.some((input) => this.converts(input));
    if (user.op !== "get" || user.key !== undefined || user.users.length > 0) return false;
    return this.heap
      .thingsOf(user.input(0))
      .flatMap((thing) => [thing, ...(thing.parents ?? [])])
      .some(({ defines }) => [...(defines ?? [])].some((key) => key.startsWith(getterKey(""))));
  }

  /** Whether serialising a value runs its `toJSON` instead of reading its fields. */
  serialisesItself(value: Value): boolean {
    return hasOwnSerialiser(value, { heap: this.heap });
  }
}

const NONE: Value[] = [];

/** The inputs that a value looks inside. */
function objectsSeenBy({ op, key, inputs, entries }: Value): Value[] {
  if (op === "get" || op === "has" || op === "set") return inputs.slice(0, 1);
  if (op === "record") return inputs.filter((_, index) => entries?.[index]?.kind === "spread");
  if (op === "compute") return key === "instanceof" || !isShallow(key as string) ? inputs : NONE;
  return op === "library" ? inputs : NONE;
}
