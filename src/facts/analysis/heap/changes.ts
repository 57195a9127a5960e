import { remembered } from "../../../model/memo.ts";
import { ELEMENT } from "../../form.ts";
import type { Graph } from "../graph/build.ts";
import type { Value } from "../graph/values.ts";
import type { Heap } from "./heap.ts";
import type { Thing } from "./store.ts";

/** Which keys code sets on each thing after it is made. A computed key is `undefined`. */
export class Changes {
  private readonly sets = new Map<Thing, Map<string | undefined, Value[]>>();

  /** What constructors set, which is part of making it. */
  private readonly firstSets = new Map<Thing, Map<string | undefined, Value[]>>();

  constructor(
    graph: Graph,
    private readonly heap: Heap,
  ) {
    for (const unit of graph.units) {
      for (const value of unit.values) {
        if (value.op !== "set") continue;
        const sets = unit.fn.role === "constructor" && value.input(0) === unit.receiver ? this.firstSets : this.sets;
        for (const thing of heap.thingsOf(value.input(0))) {
          if (thing.kind === "outside") continue;
          const byKey = remembered(sets, thing, () => new Map<string | undefined, Value[]>());
          remembered(byKey, value.key, () => []).push(value);
        }
      }
    }
  }

  has(thing: Thing, key: string | undefined): boolean {
    return this.sets.get(thing)?.has(key) === true;
  }

  /** The places that add to a list, and to no other. */
  addedTo(list: Value): Value[] {
    const sets = this.heap.thingsOf(list).flatMap((thing) => this.sets.get(thing)?.get(ELEMENT) ?? []);
    return sets.filter((set) => this.heap.thingsOf(set.input(0)).length === 1);
  }

  /** All that the code puts under a key of a thing, or under any key. Empty if the key may be missing at first. */
  everStored(thing: Thing, key: string | undefined): Value[] {
    const setIn = (sets: Map<string | undefined, Value[]> | undefined) =>
      (key === undefined
        ? [...(sets?.values() ?? [])].flat()
        : [...(sets?.get(key) ?? []), ...(sets?.get(undefined) ?? [])]
      ).map((set) => set.input(1));
    const { entries = [], inputs = [] } = thing.kind === "record" ? (thing.origin ?? {}) : {};
    const written = inputs.filter((_, index) => {
      const entry = entries[index];
      return key === undefined || entry?.kind !== "field" || entry.name === key;
    });
    const first = [...written, ...setIn(this.firstSets.get(thing))];
    return first.length > (key === undefined ? 1 : 0) ? [...first, ...setIn(this.sets.get(thing))] : [];
  }

  /** The values that are given to a field of a top-level object: in its literal, and by way of the same variable. */
  storedIn(load: Value, key: string): Value[] {
    return this.heap.thingsOf(load).flatMap((thing) => {
      const index = thing.origin?.entries?.findLastIndex((entry) => entry.kind === "field" && entry.name === key) ?? -1;
      const sets = (this.sets.get(thing)?.get(key) ?? []).filter((set) => set.input(0).variable === load.variable);
      return [...(index < 0 ? [] : [thing.origin?.input(index) as Value]), ...sets.map((set) => set.input(1))];
    });
  }
}
