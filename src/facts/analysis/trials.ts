import type { Constant } from "../form.ts";
import type { Value } from "./graph/values.ts";
import { type Folded, fold, isKnownOperator, VARIES } from "./operators.ts";

const TRIALS = 24;
const MOST_STEPS = 200;
const NUMBERS = [3, 7, 0, -5, 1, 1000003, 2, -1000003];

/** Evaluates arithmetic on made-up inputs: whatever is not a known operator is an input. */
class Trial {
  private readonly inputs: Value[] = [];
  private readonly candidates: Constant[] = [...NUMBERS];
  private integers = false;
  private steps = 0;
  private round = 0;

  constructor(private readonly sameInput: (a: Value, b: Value) => boolean) {}

  /** The results of each round. The first only collects the constants that the code mentions. */
  *rounds(values: readonly Value[]): Generator<Folded[]> {
    for (this.round = 0; this.round <= TRIALS; this.round++) {
      this.steps = 0;
      const results = values.map((value) => this.evaluate(value));
      if (this.round > 0) yield results;
    }
  }

  private evaluate(value: Value): Folded {
    if (++this.steps > MOST_STEPS) return VARIES;
    if (value.op === "literal") return this.mention(value.constant);
    if (value.op === "compute" && isKnownOperator(value.key as string)) {
      return fold(
        value.key as string,
        value.inputs.map((input) => this.evaluate(input)),
      );
    }
    let index = this.inputs.findIndex((input) => input === value || this.sameInput(input, value));
    if (index < 0) index = this.inputs.push(value) - 1;
    // Every few rounds all the inputs are equal, which is where comparisons differ.
    const offset = this.round % 3 === 0 ? 0 : index * (1 + (this.round % 5));
    const made = this.candidates[(this.round + offset) % this.candidates.length];
    return this.integers && typeof made === "number" ? BigInt(Math.trunc(made)) : made;
  }

  private mention(constant: Constant): Constant {
    if (this.round > 0) return constant;
    this.integers ||= typeof constant === "bigint";
    if (typeof constant === "bigint") this.candidates.unshift(constant, constant + 1n, constant - 1n);
    else if (typeof constant !== "number") this.candidates.unshift(constant);
    else if (Number.isFinite(constant)) this.candidates.unshift(constant, constant + 1, constant - 1);
    return constant;
  }
}

const differ = (a: Folded, b: Folded) => a !== VARIES && b !== VARIES && a !== b && !Object.is(a, b);

export function differOnSomeTrial(a: Value, b: Value, sameInput: (a: Value, b: Value) => boolean): boolean {
  for (const [left, right] of new Trial(sameInput).rounds([a, b])) if (differ(left, right)) return true;
  return false;
}

/** Whether arithmetic gave one result on every trial, as `x - x` and `x > 0 || x <= 0` do. */
export function looksConstant(value: Value): boolean {
  let first: Folded = VARIES;
  for (const [result] of new Trial(() => false).rounds([value])) {
    if (first === VARIES) first = result;
    else if (differ(first, result)) return false;
  }
  return first !== VARIES;
}
