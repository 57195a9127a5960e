import type { Bounds, Model, Named, State, Trouble, Visit } from "./model.ts";
import { StateStore } from "./state-store.ts";

export interface Bound {
  kind: "max-states" | "max-depth" | "memory-mib" | "rearrangements";
  limit: number;
}

export interface Fault extends Trouble {
  /** Absent when it is some action, and which one is not known. */
  culprit?: Named;
  /** The state in which it happened. */
  state?: number;
}

export interface Limits extends Bounds {
  memoryMib: number;
  /** How many rearrangements of known states are explored, while none behaves unlike its original. */
  rearrangements: number;
}

const BATCH_STATES = 256;
const BATCH_TEXT = 200_000;
/** A few states are visited many times over, so that a hidden counter has time to show. */
const RECHECKS = { least: 200, most: 1000 };

/** Breadth-first, so the first state that breaks an invariant ends a shortest trace. */
export class Search {
  readonly store: StateStore;
  /** By invariant: the first state that breaks it. */
  readonly violations = new Map<number, number>();
  /** By invariant: why it could not be evaluated. */
  readonly invariantFaults = new Map<number, Fault>();
  readonly enabledActions = new Set<number>();
  /** What ended the search for new states. The states already found are still checked. */
  stop?: { bound: Bound } | { fault: Fault };
  /** Some rearrangement was taken to behave as its original does, without being explored. */
  hasMerged = false;
  visited = 0;
  depth = 0;
  private levelEnd: number;
  private arrangementMatters = false;
  /** For each state whose actions were all followed, a hash of where they lead. */
  private readonly signatures: number[] = [];

  constructor(
    private readonly model: Model,
    private readonly limits: Limits,
  ) {
    this.store = new StateStore((state) => model.identity(state));
    for (const state of model.initial) this.admit(state, 0);
    this.levelEnd = this.store.size;
  }

  get openInvariants(): number[] {
    return [...this.model.invariants.keys()].filter((at) => !this.violations.has(at) && !this.invariantFaults.has(at));
  }

  get isExhausted(): boolean {
    return this.visited === this.store.size && !this.stop;
  }

  /** Goes on until `pauseAt` states are visited, no state is left, or no invariant is. */
  async advance(pauseAt = Number.POSITIVE_INFINITY): Promise<void> {
    while (this.visited < Math.min(this.store.size, pauseAt)) {
      const invariants = this.openInvariants;
      if (invariants.length === 0) return;
      const batch = batchOf(this.store.slice(this.visited, this.visited + BATCH_STATES));
      const visits = await this.model.visit(batch, { invariants, withActions: !this.stop });
      for (const visit of visits) this.record(visit, invariants);
    }
  }

  /** Visits a spread of states again, in another order. A program that remembers anything answers differently. */
  async recheck(): Promise<Fault | undefined> {
    const count = this.signatures.length;
    const invariants = this.openInvariants;
    const length = count > 0 ? Math.min(Math.max(count, RECHECKS.least), RECHECKS.most) : 0;
    const pending = Array.from({ length }, (_, turn) => Math.floor((turn * count) / length)).reverse();
    const trouble = "gave a different answer for the same state, so it depends on something outside the state";
    while (pending.length > 0) {
      const batch = batchOf(pending.slice(0, BATCH_STATES).map((state) => this.store.text(state)));
      for (const visit of await this.model.visit(batch, { invariants, withActions: true })) {
        const state = pending.shift() as number;
        const changed = invariants.find((_, index) => visit.invariants[index] !== true);
        if (changed !== undefined) return { culprit: this.model.invariants[changed] as Named, trouble, state };
        if (this.signatureOf(visit, (next) => this.known(next)) !== this.signatures[state]) return { trouble, state };
      }
    }
    return undefined;
  }

  private record(visit: Visit, invariants: readonly number[]): void {
    if (this.visited === this.levelEnd) {
      this.depth++;
      this.levelEnd = this.store.size;
    }
    const state = this.visited++;
    visit.invariants.forEach((answer, index) => {
      const invariant = invariants[index] as number;
      if (answer === true || this.violations.has(invariant) || this.invariantFaults.has(invariant)) return;
      if (answer === false) this.violations.set(invariant, state);
      else
        this.invariantFaults.set(invariant, { ...answer, culprit: this.model.invariants[invariant] as Named, state });
    });
    if (!this.stop) this.follow(state, visit);
  }

  private follow(state: number, visit: Visit): void {
    const signature = this.signatureOf(visit, (next, action) => {
      this.enabledActions.add(action);
      return this.admit(next, this.depth + 1, state, action);
    });
    visit.actions.forEach((outcome, action) => {
      if ("trouble" in outcome)
        this.stop ??= { fault: { ...outcome, culprit: this.model.actions[action] as Named, state } };
    });
    if (this.stop) return;
    this.signatures.push(signature);
    if (signature === this.signatures[this.store.originalOf(state)]) return;
    this.arrangementMatters = true;
    if (this.hasMerged) this.stop = { bound: { kind: "rearrangements", limit: this.limits.rearrangements } };
  }

  /** A sum, because the order in which an action lists its outcomes means nothing. */
  private signatureOf(visit: Visit, numberOf: (state: State, action: number) => number | undefined): number {
    let sum = 0;
    visit.actions.forEach((outcome, action) => {
      const numbers = "trouble" in outcome ? [undefined] : outcome.map((next) => numberOf(next, action));
      for (const number of numbers) {
        const mixed = Math.imul((number ?? -1) + 2 + Math.imul(action + 1, 0x9e3779b1), 0x85ebca6b);
        sum = (sum + Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35)) & 0x3fffffff;
      }
    });
    return sum;
  }

  private known(state: State): number | undefined {
    const found = this.store.find(state);
    return found === undefined ? this.store.place(state).original : this.store.originalOf(found);
  }

  /**
   * Stores a state if it is new, and gives its original. A rearrangement is not counted, but is explored all the same:
   * code can see the order of a Map, so merging blindly could hide a violation.
   */
  private admit(state: State, depth: number, parent?: number, action?: number): number | undefined {
    const { store, limits } = this;
    const found = store.find(state);
    if (found !== undefined) return store.originalOf(found);
    if (this.stop) return undefined;
    const place = store.place(state);
    const counts = place.original === undefined || this.arrangementMatters;
    if (!counts && store.size - store.distinct >= limits.rearrangements) {
      this.hasMerged = true;
      return place.original;
    }
    const count = this.arrangementMatters ? store.size : store.distinct;
    if (depth > limits.maxDepth) this.stop = { bound: { kind: "max-depth", limit: limits.maxDepth } };
    else if (counts && count >= limits.maxStates)
      this.stop = { bound: { kind: "max-states", limit: limits.maxStates } };
    else if (store.bytes > limits.memoryMib * 2 ** 20)
      this.stop = { bound: { kind: "memory-mib", limit: limits.memoryMib } };
    return this.stop ? undefined : store.originalOf(store.add(state, place, parent, action));
  }
}

/** The first of these states, as many as make a message of a moderate size. */
function batchOf(states: readonly State[]): State[] {
  let length = 0;
  return states.filter((state, index) => {
    length += state.length;
    return index === 0 || length <= BATCH_TEXT;
  });
}
