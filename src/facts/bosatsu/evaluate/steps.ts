import type { Location } from "../../../model/finding.ts";
import type { Lambda, Local } from "../core.ts";
import type { Value } from "./values.ts";

/** Slot 0 holds the running closure, the arguments come next, and then the variables. */
export type Frame = Value[];

/** The part of an expression that calls no Bosatsu function, so that it can run on JavaScript's stack. */
export type Getter = (frame: Frame) => Value;

export const SET = 0;
export const TEST = 1;
export const CALL = 2;
export const TAIL_CALL = 3;
export const RETURN = 4;
export const FORCE = 5;

/** A top-level value, computed when it is first used. */
export interface Lazy {
  value: Value | undefined;
  code: Code;
}

const unset = (): never => {
  throw new Error("A step was run without its operand.");
};

/** One class for every operation, so that the machine's loop meets a single shape of object. */
export class Step {
  next: Step = this;
  /** Where a `TEST` that fails goes. */
  otherwise: Step = this;
  /** Where the value goes. */
  readonly slot: number;
  /** The value, or the function to call. */
  readonly get: Getter;
  readonly test: (frame: Frame) => boolean;
  readonly args: readonly Getter[];
  readonly lazy: Lazy | undefined;

  constructor(
    readonly op: number,
    /** Absent in built-in code, whose faults are the caller's. */
    readonly location: Location | undefined,
    operands: Partial<Pick<Step, "slot" | "get" | "test" | "args" | "lazy">>,
  ) {
    this.slot = operands.slot ?? 0;
    this.get = operands.get ?? unset;
    this.test = operands.test ?? unset;
    this.args = operands.args ?? [];
    this.lazy = operands.lazy;
  }
}

export interface Body {
  entry: Step;
  frameSize: number;
  /** The fuel that a call takes. */
  cost: number;
}

export interface Source {
  lambda: Lambda;
  /** Absent for built-in code. */
  file: string | undefined;
  /** The variables whose values a closure holds, in order. */
  captures: readonly Local[];
}

/** A function's instructions. Those of a top-level one are compiled at its first call. */
export class Code {
  body: Body | undefined;

  constructor(
    readonly name: string,
    readonly arity: number,
    private readonly compile: () => Body,
    readonly source?: Source,
  ) {}

  prepare(): Body {
    this.body = this.compile();
    return this.body;
  }
}

export function slotGetter(slot: number): Getter {
  return (frame) => frame[slot] as Value;
}

/** A function whose result is `compute` of its arguments. */
export function nativeCode(name: string, arity: number, compute: (args: Getter[]) => Getter): Code {
  return new Code(name, arity, () => {
    const args = Array.from({ length: arity }, (_, index) => slotGetter(index + 1));
    return { entry: new Step(RETURN, undefined, { get: compute(args) }), frameSize: arity + 1, cost: 1 };
  });
}
