import { remembered } from "../../../model/order.ts";
import type { Constant } from "../../form.ts";
import { argumentFor } from "../fields/origins.ts";
import type { Unit, Value } from "../graph/values.ts";
import { type Folded, fold, isKnownOperator, VARIES } from "../operators.ts";
import { candidatesFor, hintsFor, scatter } from "./inputs.ts";

const MOST_TERMS = 120;
const DEEPEST_CALL = 2;

/** What a formula needs to know of the program. */
export interface Knowledge {
  /** The constant that a value seems always to be. */
  presumed(value: Value): Folded;
  /** The function that a call runs, if it is small enough to stand in the formula. */
  helperOf(call: Value): Unit | undefined;
  /** One value for all the reads that must give the same. */
  canonical(value: Value): Value;
}

/** Its value in the current round. `VARIES` says that the round cannot tell. */
export interface Term {
  value(): Folded;
  /** Passes on to the inputs which values of the term would be telling. */
  hint(wanted: readonly Constant[]): void;
  constant?: { is: Constant };
}

interface Frame {
  call: Value | undefined;
  caller: Frame | undefined;
  depth: number;
  terms: Map<Value, Term>;
}

const UNKNOWN: Term = { value: () => VARIES, hint() {} };
const fixed = (is: Constant): Term => ({ value: () => is, hint() {}, constant: { is } });
const truth = (value: Folded): Folded => (value === VARIES ? VARIES : Boolean(value));

// The operands are typed as numbers only so that JavaScript's own operators can be applied to any constants.
const FUNCTIONS = new Map<string, (...operands: number[]) => Constant>([
  ["&", (a, b) => a & b],
  ["|", (a, b) => a | b],
  ["^", (a, b) => a ^ b],
  [">>", (a, b) => a >> b],
  [">>>", (a, b) => a >>> b],
  ["Boolean", Boolean],
  ...(["abs", "min", "max", "floor", "ceil", "round", "trunc", "sign"] as const).map(
    (name): [string, (...operands: number[]) => number] => [`Math.${name}`, Math[name]],
  ),
]);

/** Part of a function as arithmetic and logic over made-up inputs. Whatever else it needs is one more input. */
export class Formula {
  /** The values that were made up. */
  readonly inputs = new Set<Value>();
  private readonly top: Frame = { call: undefined, caller: undefined, depth: 0, terms: new Map() };
  private size = 0;
  private round = 0;
  private clock = 0;
  private varied: Value | undefined;

  constructor(
    private readonly knowledge: Knowledge,
    /** It is an input, whatever it is made from. */
    private readonly start?: Value,
  ) {}

  get isComplete(): boolean {
    return this.size <= MOST_TERMS;
  }

  /** Draws the inputs. A round always gives the same ones, except for `varied`. */
  draw(round: number, varied?: Value): void {
    this.round = round;
    this.varied = varied;
    this.clock++;
  }

  term(given: Value, frame = this.top): Term {
    const value = given === this.start ? given : this.knowledge.canonical(given);
    if (value.op === "literal") return fixed(value.constant);
    return remembered(frame.terms, value, () => (++this.size > MOST_TERMS ? UNKNOWN : this.build(value, frame)));
  }

  private build(value: Value, frame: Frame): Term {
    if (value === this.start && frame === this.top) return this.input(value, []);
    const term = (input: Value) => this.term(input, frame);
    switch (value.op) {
      case "entry":
        return fixed(true);
      case "compute":
        return this.compute(value, value.inputs.map(term));
      case "choice": {
        if (value.inputs.length === 0) break;
        const test = term(value.input(0));
        test.hint([]);
        return this.cached(() => truth(test.value()));
      }
      case "gate": {
        const [choice, parent] = value.inputs.map(term) as [Term, Term];
        return this.cached(() => {
          const before = parent.value();
          const tested = before === true ? truth(choice.value()) : VARIES;
          return before !== true ? before : tested === VARIES ? VARIES : tested === value.constant;
        });
      }
      case "join": {
        const ways = value.inputs.filter(({ id }) => id < value.id).map(term);
        return this.cached(() => {
          const passed = ways.map((way) => way.value());
          return passed.includes(true) || (passed.includes(VARIES) ? VARIES : false);
        });
      }
      case "phi":
      case "result":
        if (!value.gates) break;
        return this.merge(value.inputs.map(term), (value.gates as Value[]).map(term));
      case "param": {
        const argument = frame.call && argumentFor(frame.call, value);
        if (argument) return this.term(argument, frame.caller);
        break;
      }
      case "call": {
        const helper = frame.depth < DEEPEST_CALL ? this.knowledge.helperOf(value) : undefined;
        if (helper)
          return this.term(helper.result, { call: value, caller: frame, depth: frame.depth + 1, terms: new Map() });
        // What it is given may matter to what it gives.
        if (frame.depth >= DEEPEST_CALL) return UNKNOWN;
      }
    }
    const constant = this.knowledge.presumed(value);
    return constant === VARIES ? this.input(value, []) : fixed(constant);
  }

  private merge(options: Term[], gates: Term[]): Term {
    const chosen = () => {
      const passing = options.filter((_, index) => gates[index]?.value() !== false);
      // Around a `try`, several gates can pass, and they do not say which way is taken.
      if (passing.length > 1 || gates.some((gate) => gate.value() === VARIES)) return VARIES;
      return passing[0] ? passing[0].value() : NOT_REACHED;
    };
    return this.cached(chosen, (wanted) => {
      for (const option of options) option.hint(wanted);
    });
  }

  private compute(value: Value, operands: Term[]): Term {
    const operator = value.key as string;
    const constants = operands.flatMap(({ constant }) => (constant ? [constant.is] : []));
    if (isEmptySlice(operator, constants, operands.length)) return fixed("");
    const known = FUNCTIONS.get(operator);
    // Made-up inputs would hardly ever solve an equation.
    const isEquation =
      /^[!=]==?$/.test(operator) &&
      constants.length === 0 &&
      operands[0] !== operands[1] &&
      value.inputs.some(({ op }) => op !== "param");
    if (isEquation || (!known && !isKnownOperator(operator))) return this.input(value, operands);
    const hint = (wanted: readonly Constant[]) => {
      const hints = hintsFor(operator, wanted, constants);
      for (const operand of operands) operand.hint(hints);
    };
    const apply = () => {
      const given = operands.map((operand) => operand.value());
      if (given.includes(NOT_REACHED)) return NOT_REACHED;
      try {
        return known && !given.includes(VARIES) ? known(...(given as number[])) : fold(operator, given);
      } catch {
        // A made-up symbol or bigint has met an operator that refuses it.
        return VARIES;
      }
    };
    return this.cached(apply, hint);
  }

  /** A made-up value. With operands, it is some function of them. */
  private input(value: Value, operands: Term[]): Term {
    this.inputs.add(value);
    const number = this.size;
    const hints: Constant[] = [];
    let candidates: ReturnType<typeof candidatesFor> | undefined;
    const made = () => {
      candidates ??= candidatesFor(value, hints);
      let seed = this.round * 2 + Number(value === this.varied);
      for (const operand of operands)
        for (const letter of String(operand.value())) seed = (seed * 31 + letter.charCodeAt(0)) | 0;
      const { hinted, usual } = candidates;
      const [which, where] = [scatter(seed, number * 2), scatter(seed, number * 2 + 1)];
      // The first hints come from the nearest test, so they are drawn most.
      return hinted.length > 0 && which < 0.65
        ? hinted[Math.floor(where ** 2 * hinted.length)]
        : usual[Math.floor(where * usual.length)];
    };
    return this.cached(made, (wanted) => hints.push(...wanted));
  }

  private cached(compute: () => Folded, hint: Term["hint"] = () => {}): Term {
    let [at, value, hinted]: [number, Folded, number] = [-1, VARIES, 0];
    return {
      value: () => {
        if (at !== this.clock) value = compute();
        at = this.clock;
        return value;
      },
      hint(wanted) {
        if (hinted++ < MOST_TERMS) hint(wanted);
      },
    };
  }
}

/** The value of a merge to which no way leads in this round. */
export const NOT_REACHED = Symbol("not reached") as unknown as Constant;

const isEmptySlice = (operator: string, bounds: Constant[], operands: number) =>
  /^String\.(slice|substring)$/.test(operator) && operands === 3 && bounds.length === 2 && bounds[0] === bounds[1];
