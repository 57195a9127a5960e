import type { Label } from "../../form.ts";
import type { TrailStep } from "../../site.ts";
import { type Contents, type Origin, partsOf, union, type Value } from "./values.ts";

/** In place of a fact on which merged paths disagreed. */
export const FORGOTTEN = Symbol("forgotten");

const TRAIL_LIMIT = 12;

/** One way through a mutation, as far as it has been followed. */
export class Path {
  /** Variables by their slots, and under its name, what was last written to a piece of state. */
  store = new Map<object | string, Value>();
  /** By the id of an object, or of an unknown value whose fields were set. */
  heap = new Map<string, Contents>();
  /** What its tests have shown. */
  facts = new Map<string, unknown>();
  /** Changes whenever state or a parameter may have. */
  epoch = "0";
  /** Bits of the sources that were read. */
  read = 0;
  /** Bits of the states that were written. */
  written = 0;
  guard: "unasked" | "passed" | "refused" = "unasked";
  /** Why it may be a path that no run takes, or one that did more than was seen. */
  doubt?: TrailStep;
  private steps?: { step: TrailStep; before: Path["steps"] };

  fork(): Path {
    const { store, heap, facts } = this;
    return Object.assign(new Path(), this, { store: new Map(store), heap: new Map(heap), facts: new Map(facts) });
  }

  get size(): number {
    return this.store.size + this.heap.size + this.facts.size;
  }

  /** Paths with the same progress are alike to the flow. */
  get progress(): string {
    return `${this.read} ${this.written} ${this.guard} ${this.doubt !== undefined}`;
  }

  note(step: TrailStep): void {
    this.steps = { step, before: this.steps };
  }

  /** Its last steps, in order. */
  trail(): TrailStep[] {
    const found: TrailStep[] = [];
    for (let link = this.steps; link && found.length < TRAIL_LIMIT; link = link.before) found.unshift(link.step);
    return found;
  }

  /** The values, and all that is inside them. */
  within(values: readonly Value[]): Value[] {
    const found = [...values];
    const opened = new Set<string>();
    for (const value of found) {
      if (!("id" in value) || opened.has(value.id)) continue;
      opened.add(value.id);
      const contents = this.heap.get(value.id);
      if (contents) for (const part of partsOf(contents)) found.push(part);
    }
    return found;
  }

  originOf(...values: Value[]): Origin {
    return union(this.within(values));
  }
}

/** How an expression ends on one path. */
export interface Outcome {
  path: Path;
  value: Value;
  jump?: "return" | "throw" | Label;
}

/** Goes on from each outcome that did not jump. */
export function after(outcomes: Outcome[], next: (value: Value, path: Path) => Outcome[]): Outcome[] {
  const [only] = outcomes;
  if (only && outcomes.length === 1) return only.jump ? outcomes : next(only.value, only.path);
  return outcomes.flatMap((outcome) => (outcome.jump ? [outcome] : next(outcome.value, outcome.path)));
}
