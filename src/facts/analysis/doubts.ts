import { remembered } from "../../model/memo.ts";
import type { Constant } from "../form.ts";
import type { Dispatcher } from "./flow/dispatch.ts";
import type { Graph } from "./graph/build.ts";
import { shapeOf } from "./graph/same-code.ts";
import { CALLEE, type Fork, isCall, type Unit, type Value } from "./graph/values.ts";
import { isKnownOperator, VARIES } from "./operators.ts";
import { only, type Results } from "./results.ts";
import { variantOf } from "./tree.ts";
import { differOnSomeTrial } from "./trials.ts";
import type { Feasibility } from "./witness/feasibility.ts";
import { isCarried } from "./witness/loops.ts";
import { pinnedAt } from "./witness/pins.ts";

const COMPARISONS = 60;
const EQUALITIES = new Set(["===", "!==", "==", "!=", "eq_Int", "cmp_Int", "nullish"]);

/**
 * Code that is written differently can still do the same. These tests say when we cannot be certain of a difference, so
 * that it is never used as a witness.
 */
export class Doubts {
  private readonly forkOf = new Map<Value, Fork>();
  private readonly known = new Map<Value | Fork, boolean>();
  private readonly shapes = new Map<Unit, string>();
  private comparisonsLeft = 0;

  constructor(
    graph: Graph,
    private readonly dispatcher: Dispatcher,
    private readonly results: Results,
    private readonly feasibility: Feasibility,
  ) {
    for (const { forks } of graph.units) {
      for (const fork of forks) for (const choice of fork.choices) this.forkOf.set(choice, fork);
    }
  }

  /** Whether the options of a phi or result may all be the same value. */
  mayBeEqual(merge: Value): boolean {
    return remembered(this.known, merge, () => {
      if (merge.inputs.length < 2 || merge.inputs.some(({ id }) => id > merge.id)) return false;
      if (only(this.results.optionsOf(merge))) return true;
      this.comparisonsLeft = COMPARISONS;
      const [first, ...others] = merge.inputs.map((input, index) => pinnedAt(input, merge.gates?.[index]) ?? input);
      return others.every((other) => this.alike(first as Value, other)) || this.areTestedForEquality(merge);
    });
  }

  mayDecideNothing(choice: Value): boolean {
    const fork = this.forkOf.get(choice);
    return fork !== undefined && this.armsMayBeAlike(fork);
  }

  /** Whether the arms may do the same things and leave the same values. */
  armsMayBeAlike(fork: Fork): boolean {
    return remembered(this.known, fork, () => {
      const [first, ...others] = fork.arms;
      if (!first || first.actions.length === 0) return false;
      this.comparisonsLeft = COMPARISONS;
      const actAlike = others.every(
        ({ actions, continues }) =>
          continues === first.continues &&
          actions.length === first.actions.length &&
          first.actions.every((action) => actions.some((other) => this.alike(action, other))),
      );
      return actAlike && this.mergesOf(fork).every((merge) => this.mayBeEqual(merge));
    });
  }

  /** The phis and the result that a conditional chooses for. */
  mergesOf(fork: Fork): Value[] {
    const merges = new Set<Value>();
    for (const choice of fork.choices) {
      for (const user of choice.eachUser()) {
        if (user.op === "phi") merges.add(user);
        else for (const next of user.eachUser()) if (next.op === "phi" || next.op === "result") merges.add(next);
      }
    }
    return [...merges];
  }

  /** `x === 0 ? 0 : x`. */
  private areTestedForEquality({ inputs, gates }: Value): boolean {
    const test = gates?.[0]?.op === "gate" ? gates[0].input(0).inputs[0] : undefined;
    if (inputs.length !== 2 || test?.op !== "compute" || !EQUALITIES.has(test.key as string)) return false;
    const [a, b] = inputs as [Value, Value];
    const [left, right] = test.inputs as [Value, Value | undefined];
    return !!right && ((this.alike(a, left) && this.alike(b, right)) || (this.alike(a, right) && this.alike(b, left)));
  }

  private constantOf(value: Value): Constant | typeof VARIES {
    if (value.op === "literal") return value.constant;
    // Only a call that does nothing else can stand for its result.
    const isPlain = value.op !== "call" || !this.dispatcher.only(value)?.values.some(({ op }) => ACTING.has(op));
    return isPlain && (value.op === "call" || value.op === "load" || value.op === "get")
      ? this.results.constantOf(value)
      : VARIES;
  }

  private alike(a: Value, b: Value): boolean {
    if (a === b || --this.comparisonsLeft < 0) return true;
    const [left, right] = [this.constantOf(a), this.constantOf(b)];
    if (left !== VARIES && right !== VARIES) return Object.is(left, right);
    const alikeData = a.unit.package.pure ? this.alikeData(a, b) : undefined;
    if (alikeData !== undefined) return alikeData;
    const isArithmetic = (value: Value) => value.op === "compute" && isKnownOperator(value.key as string);
    if (isArithmetic(a) || isArithmetic(b)) {
      const isTyped = [a, b].every(({ inputs }) =>
        inputs.every(({ op, variable }) => op !== "param" || variable?.domain),
      );
      const differ = isTyped ? this.feasibility.differ(a, b) : undefined;
      if (differ !== undefined) return !differ;
    }
    if (isArithmetic(a) || isArithmetic(b)) return !differOnSomeTrial(a, b, (x, y) => this.alike(x, y));
    if (a.op !== b.op || a.key !== b.key || a.variable !== b.variable || a.inputs.length !== b.inputs.length)
      return false;
    if (a.op === "param" || a.op === "caught" || variantOf(a.expr) !== variantOf(b.expr)) return false;
    if (a.op === "closure" && !this.sameShape(a.target, b.target)) return false;
    if (a.op === "get" && a.expr?.op === "get" && b.expr?.op === "get" && a.expr.position !== b.expr.position)
      return false;
    if (a.op === "record") return this.alikeRecords(a, b);
    const sameCallee = isCall(a) && this.runTwins(a, b);
    const inOrder = a.inputs.every(
      (input, index) => (index === CALLEE && sameCallee) || this.alike(input, b.input(index)),
    );
    if (inOrder || a.op !== "compute" || a.inputs.length !== 2) return inOrder;
    return (
      /^[&|^]$|max|min|^eq_/i.test(a.key as string) &&
      this.alike(a.input(0), b.input(1)) &&
      this.alike(a.input(1), b.input(0))
    );
  }

  /** Immutable values are equal by their contents, however they were built. Undefined if that settles nothing. */
  private alikeData(a: Value, b: Value): boolean | undefined {
    const [left, right] = [a, b].map((value) => this.feasibility.knowledge.elementsOf(value));
    if (left && right) {
      if (left.items.length !== right.items.length) return false;
      const within = (some: Value[], others: Value[]) =>
        some.every((item) => others.some((other) => this.alike(item, other)));
      return left.inOrder && right.inOrder
        ? left.items.every((item, index) => this.alike(pinned(item, a), pinned(right.items[index] as Value, b)))
        : within(left.items, right.items) && within(right.items, left.items);
    }
    const isBuilt = (value: Value) => value.op === "library" || (value.op === "phi" && value.inLoop && !value.gates);
    const isAnother = a.op !== b.op || a.key !== b.key || a.op === "phi";
    return isAnother && (isBuilt(a) || isBuilt(b)) && isClosed(a) && isClosed(b) ? true : undefined;
  }

  private alikeRecords(a: Value, b: Value): boolean {
    return (a.entries ?? []).every((entry, index) => {
      const isNamed = entry.kind === "field" && entry.position === undefined && entry.name !== "[]";
      const other = isNamed
        ? (b.entries ?? []).findIndex((each) => each.kind === "field" && each.name === entry.name)
        : index;
      return (
        b.entries?.[other]?.kind === entry.kind && this.alike(pinned(a.input(index), a), pinned(b.input(other), b))
      );
    });
  }

  /** Whether two calls run different functions that have the same code. */
  private runTwins(a: Value, b: Value): boolean {
    const [left, right] = [this.dispatcher.only(a), this.dispatcher.only(b)];
    return left !== right && !left?.free.size && this.sameShape(left, right);
  }

  private sameShape(a: Unit | undefined, b: Unit | undefined): boolean {
    if (!a || !b || a.values.length !== b.values.length) return false;
    const shape = (unit: Unit) => remembered(this.shapes, unit, () => shapeOf(unit.fn.body, unit.fn));
    return shape(a) === shape(b);
  }
}

const pinned = (part: Value, whole: Value) => pinnedAt(part, whole.gate) ?? part;

/** Whether a value is made from constants alone. */
export function isClosed(value: Value): boolean {
  const parts = new Set([value]);
  // The tests before its first loop decide only whether it is made.
  let firstLoop = Number.POSITIVE_INFINITY;
  for (const part of parts) {
    if (parts.size > COMPARISONS || !CLOSED.has(part.op)) return false;
    if (isCarried(part)) firstLoop = Math.min(firstLoop, (part.gate as Value).id);
    for (const next of [...part.inputs, ...(isCarried(part) ? [part.gate] : (part.gates ?? []))])
      if (next && !(CONTROL.has(next.op) && next.id < firstLoop && part.op !== "phi")) parts.add(next);
  }
  return true;
}

const CONTROL = new Set(["entry", "gate", "join"]);
const CLOSED = new Set(["literal", "load", "compute", "record", "get", "library", "phi", "choice", ...CONTROL]);

const ACTING = new Set(["call", "construct", "library", "set", "store", "write", "throw", "lost"]);
