import type { Location } from "../../model/finding.ts";
import type { Footprints } from "./footprint.ts";

/** A state as text, from which the language can rebuild it exactly. */
export type State = string;

/** Why an action or an invariant gave no answer. It completes a sentence that starts with its name. */
export interface Trouble {
  trouble: string;
}

export interface Named {
  name: string;
  location: Location;
}

export interface Question {
  /** Places in `Model.invariants`. */
  invariants: readonly number[];
  withActions: boolean;
}

export interface Visit {
  /** One for each invariant that was asked about. */
  invariants: (boolean | Trouble)[];
  /** For each action, the states that it leads to: none where it is not enabled. */
  actions: (State[] | Trouble)[];
}

/** `action` is a place in `Model.actions`, and is absent on the first step. */
export interface Step {
  action?: number;
  state: State;
}

export interface Bounds {
  maxStates: number;
  maxDepth: number;
}

/** A spec, as a language hands it to the explorer. */
export interface Model {
  /** A Bosatsu package's name, or a TypeScript file's path. */
  name: string;
  file: string;
  initial: State[];
  actions: Named[];
  invariants: Named[];
  /** Those that the spec sets for itself. */
  bounds: Partial<Bounds>;
  /** A visit for each state, in order. It may end early, after a visit that holds a `Trouble`. */
  visit(states: readonly State[], question: Question): Promise<Visit[]>;
  /** The same for two states that differ only in arrangement: the order of keys, or which parts are shared. */
  identity(state: State): string;
  /** As it would be written in the spec's language. */
  describe(state: State): string;
  /** Whether a fresh copy of the program, never turning a state into text and back, takes these steps and breaks it. */
  replay(steps: readonly Step[], invariant: number): Promise<boolean>;
  /** What shows that the program depends on more than the text of its states, if anything does. */
  audit?(): Promise<(Trouble & { culprit: Named }) | undefined>;
  footprints(): Promise<Footprints>;
  /** Frees what it holds. It can still be used afterwards. */
  close?(): void;
}

export const MAX_STATE_LENGTH = 1_000_000;

export function hasTrouble({ invariants, actions }: Visit): boolean {
  return invariants.some((answer) => typeof answer !== "boolean") || actions.some((outcome) => "trouble" in outcome);
}
