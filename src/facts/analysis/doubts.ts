import { remembered } from "../../model/order.ts";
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
      const [first, ...others] = merge.inputs;
      if (!first || others.length === 0 || merge.inputs.some(({ id }) => id > merge.id)) return false;
      if (only(this.results.optionsOf(merge))) return true;
      this.comparisonsLeft = COMPARISONS;
      return others.every((other) => this.alike(first, other)) || this.areTestedForEquality(merge);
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

  private alikeRecords(a: Value, b: Value): boolean {
    return (a.entries ?? []).every((entry, index) => {
      const isNamed = entry.kind === "field" && entry.position === undefined && entry.name !== "[]";
      const other = isNamed
        ? (b.entries ?? []).findIndex((each) => each.kind === "field" && each.name === entry.name)
        : index;
      return b.entries?.[other]?.kind === entry.kind && this.alike(a.input(index), b.input(other));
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

const ACTING = new Set(["call", "construct", "library", "set", "store", "write", "throw", "lost"]);
