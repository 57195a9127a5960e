import type { ClassOf, Constant, Expr, Fn, Variable } from "../../form.ts";
import { SOURCE_LIMIT } from "../spec.ts";

/** Which of the flow's sources a value comes from, one bit each. `may` includes `must`. */
export interface Origin {
  must: number;
  may: number;
}

export const NOWHERE: Origin = { must: 0, may: 0 };
export const ANYWHERE: Origin = { must: 0, may: 2 ** SOURCE_LIMIT - 1 };

/** One call of a function. Every path through the call shares it; their values are in each path's store. */
export interface Frame {
  fn: Fn;
  /** The frame in which the function was made. */
  parent?: Frame;
  site?: Expr;
  slots: Map<Variable, object>;
  /** Slots that gather what has been tested so far: in the function, and in each loop that is under way. */
  controls: object[];
  /** The outermost conditional whose test is under way. */
  asking?: Expr;
  /** Of the innermost loop that is under way. */
  iteration?: number;
}

/** A value that is not known. Those with one `id` are equal. */
export interface Opaque {
  kind: "opaque";
  id: string;
  /** It stands for the differing values of paths that were merged, so not every outcome of a test of it is real. */
  blurred?: boolean;
  /** It could be, or hold, one of the program's functions or its state. */
  hides?: boolean;
  /** A library's name for it. */
  unseen?: string;
  isBoolean?: boolean;
  negationOf?: Value;
  /** It is true when `subject` is `choice`, which rules out every other choice. */
  asks?: { subject: string; choice: string };
}

/** State, a parameter of the mutation, or a part of either. */
export interface Place {
  kind: "place";
  id: string;
  /** Dotted paths that a flow can call it by. The first is how the code spells it. */
  names: string[];
  isState: boolean;
  /** It is one element of what the names say. */
  isElement?: boolean;
  isPrimitive?: boolean;
  /** The expression that it was declared with. */
  initial?: Expr;
  instanceOf?: ClassOf;
}

export type Shape =
  | { kind: "constant"; value: Constant }
  | Opaque
  | Place
  /** Its contents are in the path's heap. */
  | { kind: "object"; id: string }
  | { kind: "closure"; fn: Fn; scope?: Frame; isGuard?: boolean }
  | { kind: "cell"; name?: string };

export type Value = Origin &
  Shape & {
    /** It is a promise of this value, or of throwing it. */
    promise?: "fulfilled" | "rejected";
  };

/** Never changed in place, since paths share it. */
export interface Contents {
  fields: ReadonlyMap<string, Value>;
  items: readonly Value[];
  /** `items` are all of its elements, in order. */
  isExact: boolean;
  /** Whatever else it holds comes from these. */
  rest: readonly Value[];
  tag?: string;
  instanceOf?: ClassOf;
  /** The state that it was written to. */
  storedIn?: Place;
}

export const EMPTY: Contents = { fields: new Map(), items: [], isExact: true, rest: [] };

export function constant(value: Constant, origin = NOWHERE): Value {
  return { kind: "constant", value, must: origin.must, may: origin.may };
}

export const NOTHING = constant(undefined);

export function union(origins: Iterable<Origin>): Origin {
  let must = 0;
  let may = 0;
  for (const origin of origins) {
    must |= origin.must;
    may |= origin.may;
  }
  return { must, may };
}

export function alsoFrom(value: Value, origin: Origin): Value {
  const must = value.must | origin.must;
  const may = value.may | origin.may;
  return must === value.must && may === value.may ? value : { ...value, must, may };
}

export function possibly({ may }: Origin): Origin {
  return { must: 0, may };
}

export function partsOf({ fields, items, rest }: Contents): Value[] {
  return [...fields.values(), ...items, ...rest];
}

export function isSame(a: Value, b: Value): boolean {
  if (a.promise !== b.promise) return false;
  if (a.kind === "constant") return b.kind === "constant" && Object.is(a.value, b.value);
  if (a.kind === "closure") return b.kind === "closure" && a.fn === b.fn && a.scope === b.scope;
  if (a.kind === "cell") return b.kind === "cell" && a.name === b.name;
  return a.kind === b.kind && a.id === b.id;
}
