import { groupBy } from "../../../model/order.ts";
import { FORGOTTEN, type Outcome, type Path } from "./path.ts";
import { type Contents, isSame, NOTHING, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";

/** Up to this many, paths are kept apart, so that what they tested stays exact. */
const APART_LIMIT = 24;

/** Merges outcomes that are alike to the flow, once there are many. */
export function thinned(walk: Walk, outcomes: Outcome[]): Outcome[] {
  if (outcomes.length <= APART_LIMIT) return outcomes;
  return [...groupBy(outcomes, (outcome) => outcome.jump).values()]
    .flatMap((ending) => [...groupBy(ending, ({ path }) => path.progress).values()])
    .flatMap((alike) => {
      const kept: Outcome[] = [];
      let first: Outcome | undefined;
      for (const outcome of alike) {
        if (first && !isLive(outcome.path, outcome.value)) {
          const merger = new Merger(walk, first.path, outcome.path);
          first.value = merger.values(first.value, outcome.value);
          merger.paths();
          continue;
        }
        kept.push(outcome);
        if (!isLive(outcome.path, outcome.value)) first = outcome;
      }
      return kept;
    });
}

/** Whether something could be called or written through it. */
export function isLive(path: Path, value: Value): boolean {
  return path.within([value]).some((part) => {
    if (part.kind === "place") return part.isState && !part.isPrimitive;
    return part.kind === "closure" || part.kind === "cell" || (part.kind === "opaque" && part.hides);
  });
}

/** Widens `into`, so that it stands for `other` too. */
export class Merger {
  /** `into` did not already cover `other`. */
  hasWidened = false;
  private readonly walk: Walk;
  private readonly into: Path;
  private readonly other: Path;

  constructor(walk: Walk, into: Path, other: Path) {
    this.walk = walk;
    this.into = into;
    this.other = other;
  }

  paths(): this {
    const { into, other } = this;
    this.walk.spend(other.size / 16);
    for (const [slot, value] of into.store) {
      const rival = other.store.get(slot);
      if (rival) into.store.set(slot, this.values(value, rival));
      else if (typeof slot === "string") this.hasWidened = into.store.delete(slot);
    }
    for (const [slot, value] of other.store)
      if (typeof slot !== "string" && !into.store.has(slot)) into.store.set(slot, value);
    for (const [id, contents] of other.heap) {
      const own = into.heap.get(id);
      into.heap.set(id, own && own !== contents ? this.contents(own, contents) : contents);
    }
    for (const [key, fact] of into.facts) {
      if (fact === FORGOTTEN || other.facts.get(key) === fact) continue;
      into.facts.set(key, FORGOTTEN);
      this.hasWidened = true;
    }
    for (const key of other.facts.keys()) if (!into.facts.has(key)) into.facts.set(key, FORGOTTEN);
    if (into.epoch !== other.epoch) into.epoch = this.walk.newId();
    return this;
  }

  values(a: Value, b: Value): Value {
    if (a === b) return a;
    const [from, rival] = isSame(a, b) ? [a, b] : [this.into.originOf(a), this.other.originOf(b)];
    const origin = { must: from.must & rival.must, may: from.may | rival.may };
    const hides = !isSame(a, b) && (isLive(this.into, a) || isLive(this.other, b));
    const covers = isSame(a, b) || (a.kind === "opaque" && a.blurred && !a.negationOf && (a.hides || !hides));
    if (!covers || origin.must !== from.must || origin.may !== from.may) this.hasWidened = true;
    return isSame(a, b)
      ? { ...a, ...origin }
      : { kind: "opaque", id: this.walk.newId(), blurred: true, hides, ...origin };
  }

  private contents(a: Contents, b: Contents): Contents {
    const keys = new Set([...a.fields.keys(), ...b.fields.keys()]);
    const fields = new Map(
      [...keys].map((key) => [key, this.values(a.fields.get(key) ?? NOTHING, b.fields.get(key) ?? NOTHING)]),
    );
    if (a.items === b.items && a.rest === b.rest) return { ...a, fields };
    const others = (path: Path, { items, rest }: Contents): Value => {
      const parts = [...items, ...rest];
      const hides = parts.some((part) => isLive(path, part));
      return { kind: "opaque", id: this.walk.newId(), blurred: true, hides, ...path.originOf(...parts) };
    };
    if (a.isExact) this.hasWidened = true;
    return {
      ...a,
      fields,
      items: [],
      isExact: false,
      rest: [this.values(others(this.into, a), others(this.other, b))],
    };
  }
}
