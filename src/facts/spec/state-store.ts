import type { State, Step } from "./model.ts";

const NONE = -1;
/** What the tables below spend on a state, beside its text. */
const BYTES_PER_STATE = 150;

/**
 * The states found so far, numbered in order of discovery, with how each was first reached. Whole texts are compared,
 * so that no collision of hashes can hide a state.
 */
export class StateStore {
  /** Not counting rearrangements. */
  distinct = 0;
  bytes = 0;
  private readonly texts: State[] = [];
  private readonly parents: number[] = [];
  private readonly actions: number[] = [];
  private readonly originals: number[] = [];
  private readonly byText = new Map<State, number>();
  /** By hash, with linear probing: keeping the identities themselves would double the memory. */
  private readonly byIdentity = new Map<number, number>();

  constructor(private readonly identity: (state: State) => string) {}

  get size(): number {
    return this.texts.length;
  }

  text(id: number): State {
    return this.texts[id] as State;
  }

  slice(from: number, to: number): State[] {
    return this.texts.slice(from, to);
  }

  find(state: State): number | undefined {
    return this.byText.get(state);
  }

  /** The first state found with the same identity as this stored one. */
  originalOf(id: number): number {
    return this.originals[id] as number;
  }

  /** Where a state that `find` does not know belongs. */
  place(state: State): { slot: number; original: number | undefined } {
    const identity = this.identity(state);
    for (let slot = hashOf(identity); ; slot++) {
      const original = this.byIdentity.get(slot);
      if (original === undefined || this.identity(this.text(original)) === identity) return { slot, original };
    }
  }

  add(state: State, { slot, original }: ReturnType<StateStore["place"]>, parent = NONE, action = NONE): number {
    const id = this.size;
    this.texts.push(state);
    this.parents.push(parent);
    this.actions.push(action);
    this.originals.push(original ?? id);
    this.byText.set(state, id);
    this.bytes += state.length * (/[\u0100-\uffff]/.test(state) ? 2 : 1) + BYTES_PER_STATE;
    if (original === undefined) {
      this.byIdentity.set(slot, id);
      this.distinct++;
    }
    return id;
  }

  stepsTo(id: number): Step[] {
    const steps: Step[] = [];
    for (let at = id; at !== NONE; at = this.parents[at] as number) {
      const action = this.actions[at] as number;
      steps.push({ state: this.text(at), ...(action === NONE ? {} : { action }) });
    }
    return steps.reverse();
  }
}

/** FNV-1a, cut to a size that V8 stores without boxing. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}
