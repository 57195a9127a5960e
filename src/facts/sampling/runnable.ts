import type { Location } from "../../model/finding.ts";
import type { Atom, Shape } from "./shape.ts";

/** What a language implements to be sampled. */
export interface Sampled {
  /** The functions of a package, in source order. Listing them runs nothing. */
  functionsOf(packageName: string): Candidate[];
  /** The work done so far, counted and never timed. A unit is about a microsecond. */
  spent(): number;
  /** Starts in the background whatever its runs need. */
  warmUp?(): void;
  close(): void;
}

export interface Candidate {
  binding: string;
  location: Location;
  /** How likely a card is, from 0 (no inputs or no result) to 3 (plain inputs, a result and branches). */
  promise: number;
  /** `exact` asks for a state that is certainly the real program's, at any cost: a verdict rests on it. */
  prepare(exact: boolean): Runnable | NotRunnable;
}

export interface NotRunnable {
  /** A clause about the function, such as "it needs the external `parse_float`". */
  reason: string;
}

export interface Runnable<Built = unknown> {
  inputs: Input<Built>[];
  /** The numbers and strings in its body, its callees and the constants that they use, nearest first. */
  constants: Atom[];
  probes: Probe[];
  /** Set if it gives no value: it is void, or gives Unit. */
  isVoid?: boolean;
  /** Set if its type says that it gives no number. */
  givesNoNumber?: boolean;
  /** Set if it uses state that other code changes, so that runs in a fresh state say little about it. */
  isStateful?: boolean;
  /** Set if the inputs cover only a little of what the types allow (`any`, callbacks). It then gets no card. */
  isLoose?: boolean;
  /** If the body branches exactly once, on a condition with no effect: the inputs that only that condition mentions. */
  deciders?: number[];
  /** The `marks` of every branch that it has, or that a function which it mentions has. */
  everyMark(): number[];
  /** Runs each list of arguments in a fresh state. It may leave out those after one that was stopped. */
  run(calls: Built[][]): Run[];
  /** The call, as source text that can be pasted into a test. */
  print(args: Built[]): string;
}

export interface Input<Built = unknown> {
  /** An input that is not a parameter, such as a method's receiver, has no name. */
  name?: string;
  shape: Shape<Built>;
  /** For a record that the function takes apart in its parameter list: the name that each part gets. */
  partNames?: (string | undefined)[];
}

/** A branch of the function's own body. */
export interface Probe {
  location: Location;
  /** With no line number, such as "the branch where `x > 999`". */
  label: string;
  /** The first function of the program that it calls. */
  callee?: string;
  /** The index of the probe around it. Only the outermost unreached one gets a card. */
  parent?: number;
  /** `routine` is a guard that throws, or an exhaustive default. `silent` guides the search, and gets no card. */
  weight?: "routine" | "silent";
}

export type Run = Finished | Stopped;

export interface Finished {
  ending: "returned" | "threw";
  /** The result or the error, as text. Different texts must mean different values. */
  result: string;
  /** The indexes of the probes that it passed. */
  reached: number[];
  /** Any numbers for the branches that it took, those of its callees too. */
  marks?: number[];
  /** The fuel that it burnt, in the units of `spent`. */
  work?: number;
  /** What else it did (writes, prints, calls of callbacks, changes to arguments), as text. */
  effects?: string;
  /** The inputs that it changed or called. */
  touched?: number[];
  /** Set if equal texts may hide different values, as when the result holds a function. */
  isOpaque?: boolean;
  /** Set if a real run might end otherwise. Such a run is evidence of nothing. */
  isDoubtful?: boolean;
  /** Set if it showed that more than the inputs decides the result: the clock, randomness or state. */
  isUnsteady?: boolean;
}

export interface Stopped {
  ending: "stopped";
  /** A clause, such as "it did not finish". */
  reason: string;
  /** Set if the call itself never began, as when its module cannot be loaded. */
  isForAnyInput?: boolean;
}

/** The `promise` of a function in which a cheap look has already seen a pattern. */
export const SUSPECT = 4;
