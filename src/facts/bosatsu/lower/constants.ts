import { PREDEF } from "../builtin/names.ts";
import type { Constructor, Expression, Literal, Workspace } from "../core.ts";
import { Evaluator } from "../evaluate/evaluator.ts";
import { attempt, Halt } from "../evaluate/halt.ts";
import { Char, Data, type Value, valueOfLiteral } from "../evaluate/values.ts";

const BUDGET = { fuel: 200, memoryMib: 1 };

/** Computes the Predef's externals on constants, so that a test such as `cmp_Int(limit, 5)` rules its other arms out. */
export class Constants {
  private readonly evaluator: Evaluator;
  private readonly known = new Map<Expression, Value | undefined>();

  constructor(workspace: Workspace) {
    this.evaluator = new Evaluator(workspace);
  }

  /** What a call gives, if that is a literal or a constructor without fields. */
  resultOf(call: Expression): Literal["value"] | Constructor | undefined {
    const value = this.valueOf(call);
    if (value instanceof Data) return value.fields.length === 0 ? value.of : undefined;
    if (value instanceof Char) return value.text;
    return typeof value === "object" ? undefined : value;
  }

  /** Call it for a top-level value before those that use it, so that a long chain of them needs no deep stack. */
  valueOf(expression: Expression): Value | undefined {
    if (!this.known.has(expression)) this.known.set(expression, this.compute(expression));
    return this.known.get(expression);
  }

  private compute(expression: Expression): Value | undefined {
    if (expression.kind === "literal") return valueOfLiteral(expression.literal);
    if (expression.kind === "global") return expression.global.value && this.known.get(expression.global.value);
    if (expression.kind !== "call" || expression.callee.kind !== "global") return undefined;
    let { global } = expression.callee;
    while (global.value?.kind === "global") global = global.value.global;
    if (global.package !== PREDEF || global.origin !== "external" || global.name === "trace") return undefined;
    const args = expression.args.map((arg) => this.valueOf(arg));
    if (!args.every((arg) => arg !== undefined)) return undefined;
    const { evaluator } = this;
    evaluator.meter.refill(BUDGET);
    const value = attempt(() => evaluator.call(evaluator.valueOf(global), args));
    return value instanceof Halt ? undefined : value;
  }
}
