import { remembered } from "../../../model/order.ts";
import type { Graph } from "../graph/build.ts";
import type { Value } from "../graph/values.ts";
import type { Heap } from "./heap.ts";
import type { Thing } from "./store.ts";

/** Which keys code sets on each thing after it is made. A computed key is `undefined`. */
export class Changes {
  private readonly sets = new Map<Thing, Map<string | undefined, Value[]>>();

  constructor(
    graph: Graph,
    private readonly heap: Heap,
  ) {
    for (const unit of graph.units) {
      for (const value of unit.values) {
        if (value.op !== "set" || (unit.fn.role === "constructor" && value.input(0) === unit.receiver)) continue;
        for (const thing of heap.thingsOf(value.input(0))) {
          if (thing.kind === "outside") continue;
          const byKey = remembered(this.sets, thing, () => new Map<string | undefined, Value[]>());
          remembered(byKey, value.key, () => []).push(value);
        }
      }
    }
  }

  has(thing: Thing, key: string | undefined): boolean {
    return this.sets.get(thing)?.has(key) === true;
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
