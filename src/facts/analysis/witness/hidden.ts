import { hasOwnSerialiser } from "../fields/origins.ts";
import type { Graph } from "../graph/build.ts";
import type { Value } from "../graph/values.ts";
import type { Heap } from "../heap/heap.ts";
import { getterKey } from "../heap/store.ts";
import type { Results } from "../results.ts";

/** Code that the language runs without a call. */
export class HiddenCode {
  private readonly hasProxies: boolean;

  constructor(
    { units }: Graph,
    private readonly heap: Heap,
    private readonly results: Results,
  ) {
    this.hasProxies = units.some(({ values }) => values.some(isProxy));
  }

  /** Whether looking at an object can run a proxy's trap, a getter that no name picks, or a generator's body. */
  mayRunAt(user: Value): boolean {
    const isAccess = user.op === "get" || user.op === "has" || user.op === "set";
    if (!isAccess && user.key !== "more") return false;
    const object = user.input(0);
    if (!isAccess)
      return (
        object.op === "param" && this.heap.thingsOf(object).some(({ origin }) => origin?.unit.fn.mode === "generator")
      );
    if (this.hasProxies && this.isProxied(object)) return true;
    if (user.op !== "get" || user.key !== undefined || user.users.length > 0) return false;
    return this.heap
      .thingsOf(object)
      .flatMap((thing) => [thing, ...(thing.parents ?? [])])
      .some(({ defines }) => [...(defines ?? [])].some((key) => key.startsWith(getterKey(""))));
  }

  private isProxied(object: Value): boolean {
    if (object.op !== "load" && object.op !== "captured") return isProxy(object);
    return this.results.optionsOf(object).some(({ at }) => isProxy(at));
  }

  /** Whether serialising a value runs its `toJSON` instead of reading its fields. */
  serialisesItself(value: Value): boolean {
    return hasOwnSerialiser(value, { heap: this.heap });
  }
}

const isProxy = (value: Value) =>
  value.op === "construct" && value.input(0).op === "unseen" && value.input(0).key === "Proxy";
