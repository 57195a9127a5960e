import { remembered } from "../../../model/order.ts";
import type { Reach } from "../flow/summaries.ts";
import type { Unit, Value } from "../graph/values.ts";
import { VARIES } from "../operators.ts";
import { Formula, type Knowledge, NOT_REACHED } from "./formula.ts";

const ROUNDS = 300;
/** With more inputs than this, finding nothing says too little. */
const MOST_INPUTS = 4;
const MOST_TESTS = 12;
const LONGEST_PATH = 24;

/** A test, with the truth that it must have. */
type Demand = [test: Value, truth: boolean];

/**
 * A path in the code is a witness only if some input takes it and is changed by it. This tries made-up inputs on the
 * arithmetic and tests along a path. It proves nothing: where no input is found, the path is merely not certain.
 */
export class Feasibility {
  private readonly passable = new Map<Value, boolean>();
  private readonly inputs = new Map<Value, ReadonlySet<Value> | undefined>();
  private readonly moved = new Map<Value, Map<Value, boolean>>();
  private readonly checks = new Map<Unit, Value[]>();

  constructor(readonly knowledge: Knowledge) {}

  /** False if the tests that lead to a gate seem to contradict each other, or the types. */
  canPass(gate: Value | undefined): boolean {
    const unknown: Value[] = [];
    let at = nearestGate(gate);
    for (; at && !this.passable.has(at); at = nearestGate(at.input(1))) unknown.push(at);
    let passes = !at || (this.passable.get(at) as boolean);
    for (const each of unknown.reverse()) {
      passes &&= this.canMeet([...demandsOf(each), ...this.checksBefore(each)]) && !neverLoops(each, this.knowledge);
      this.passable.set(each, passes);
    }
    return passes;
  }

  /** False if a value was chosen, on its way here, under tests that contradict this gate's. */
  canFollow(reach: Reach, gate: Value | undefined): boolean {
    if (!nearestGate(gate)) return true;
    const earlier: Demand[] = [];
    let steps = 0;
    for (let at = reach; at.from && !at.value.inLoop && steps++ < LONGEST_PATH; at = at.from) {
      const { op, inputs, gates } = at.value;
      const index = op === "phi" ? inputs.indexOf(at.from.value) : -1;
      if (index >= 0 && index === inputs.lastIndexOf(at.from.value))
        earlier.push(...demandsOf(gates?.[index]).slice(0, 1));
    }
    return earlier.every((demand) => this.canMeet([demand, ...demandsOf(gate)]));
  }

  /** False if `target` is computed from where the influence started, and yet never seems to change with it. */
  canMove(reach: Reach, target: Value): boolean {
    const start = this.startOf(reach, 0);
    if (!start || start === target || start.op === "entry") return true;
    if (target.op === "compute" && target.inputs.length === 1 && !start.variable?.domain && target.input(0) === start)
      return true;
    return remembered(
      remembered(this.moved, target, () => new Map<Value, boolean>()),
      start,
      () => {
        const formula = new Formula(this.knowledge, start);
        const term = formula.term(target);
        if (!formula.isComplete || formula.inputs.size > MOST_INPUTS) return true;
        term.hint([]);
        for (let round = 0; round < ROUNDS; round++) {
          formula.draw(round);
          const before = term.value();
          formula.draw(round, start);
          const after = term.value();
          if (before === VARIES || after === VARIES) return true;
          if (before !== after && !Object.is(before, after) && before !== NOT_REACHED && after !== NOT_REACHED)
            return true;
        }
        return false;
      },
    );
  }

  /** False if a computation gave one result for every input that was tried. */
  canVary(value: Value): boolean {
    const formula = new Formula(this.knowledge);
    const term = formula.term(value);
    term.hint([]);
    const results = new Set<unknown>();
    for (let round = 0; round < ROUNDS && results.size < 2; round++) {
      formula.draw(round);
      const result = term.value();
      if (result === VARIES) return true;
      if (result !== NOT_REACHED && !Number.isNaN(result)) results.add(result);
    }
    return results.size > 1;
  }

  /** Whether two values differ for some input. Undefined if they are too large to try. */
  differ(a: Value, b: Value): boolean | undefined {
    const formula = new Formula(this.knowledge);
    const [left, right] = [formula.term(a), formula.term(b)];
    // Only parameters are certainly free to differ.
    if (!formula.isComplete || [...formula.inputs].some(({ op }) => op !== "param")) return undefined;
    left.hint([]);
    right.hint([]);
    for (let round = 0; round < ROUNDS; round++) {
      formula.draw(round);
      const values = [left.value(), right.value()];
      if (values.includes(VARIES)) return undefined;
      if (!values.includes(NOT_REACHED) && !Object.is(values[0], values[1])) return true;
    }
    return false;
  }

  /** Where a path starts, if a formula can express every step of it. */
  private startOf(reach: Reach, depth: number): Value | undefined {
    let at = reach;
    for (let steps = 0; at.path.isWhole && !at.change && steps < LONGEST_PATH; steps++) {
      const { value, through } = at;
      if (!at.from || value.op === "get") return this.knowledge.canonical(value);
      const isExpressed =
        value.op === "call"
          ? depth < 2 &&
            this.knowledge.helperOf(value) &&
            through &&
            this.startOf(through.reach, depth + 1)?.op === "param"
          : value.op === "phi"
            ? value.gates
            : LOGIC.has(value.op) && value.inputs.length > 0 && value.inputs.every(({ id }) => id < value.id);
      if (!isExpressed) return undefined;
      at = at.from;
    }
    return undefined;
  }

  /** Whether some input meets the first demand, and those of the others that are about the same inputs. */
  private canMeet([first, ...others]: Demand[]): boolean {
    const own = first && this.inputsOf(first[0]);
    if (!first || !own) return true;
    const [related, inputs] = [[first], new Set(own)];
    for (const demand of others) {
      const its = [...(this.inputsOf(demand[0]) ?? [])];
      if (!its.some((input) => inputs.has(input)) || new Set([...inputs, ...its]).size > MOST_INPUTS) continue;
      related.push(demand);
      for (const input of its) inputs.add(input);
    }
    if (related.length === 1 && isFree(first[0], own)) return true;
    const formula = new Formula(this.knowledge);
    const terms = related.map(([test, truth]) => ({ term: formula.term(test), truth }));
    for (const { term } of terms) term.hint([]);
    for (let round = 0; round < ROUNDS; round++) {
      formula.draw(round);
      const isMet = terms.every(({ term, truth }) => {
        const value = term.value();
        return value === VARIES || (value !== NOT_REACHED && Boolean(value) === truth);
      });
      if (isMet) return true;
    }
    return false;
  }

  /** Undefined if the test is too large to try. */
  private inputsOf(test: Value): ReadonlySet<Value> | undefined {
    return remembered(this.inputs, test, () => {
      const formula = new Formula(this.knowledge);
      formula.term(test);
      return formula.isComplete && formula.inputs.size <= MOST_INPUTS ? formula.inputs : undefined;
    });
  }

  /** The code comes to a gate only if each `if (…) throw` at the top of its function did not throw. */
  private checksBefore({ unit, id }: Value): Demand[] {
    const checks = remembered(this.checks, unit, () =>
      unit.values.filter(
        ({ op, catcher, gate }) => op === "throw" && !catcher && gate?.inputs[1] === unit.entry && gate.op === "gate",
      ),
    );
    return checks
      .filter((check) => check.id < id)
      .slice(-MOST_TESTS)
      .flatMap(({ gate }) => demandsOf(gate).map(([test, truth]): Demand => [test, !truth]));
  }
}

/** Whether a test only looks at one input about which nothing is known, so that it can go either way. */
function isFree(test: Value, inputs: ReadonlySet<Value>): boolean {
  if (inputs.has(test)) return !test.variable?.domain;
  const [operand, other] = test.inputs as [Value, Value | undefined];
  const isSimple =
    test.key === "!" ||
    test.key === "nullish" ||
    (test.key === "===" && other?.op === "literal" && operand.key !== "length");
  return test.op === "compute" && isSimple && isFree(operand, inputs);
}

const LOGIC = new Set(["compute", "choice", "gate", "join"]);

/** A loop's head is passed through. Where ways join, no one test is needed. */
function nearestGate(gate: Value | undefined): Value | undefined {
  let at = gate;
  while (at?.op === "join" && at.inputs.slice(1).every(({ id }) => id > (at as Value).id)) at = at.input(0);
  return at?.op === "gate" ? at : undefined;
}

/** The tests on the way to a gate, nearest first. */
function demandsOf(gate: Value | undefined): Demand[] {
  const demands: Demand[] = [];
  for (let at = nearestGate(gate); at && demands.length < MOST_TESTS; at = nearestGate(at.input(1))) {
    const [test] = at.input(0).inputs;
    if (test) demands.push([test, at.constant as boolean]);
  }
  return demands;
}

/** Whether the gate leads into the body of a loop whose test fails in the first round. */
function neverLoops(gate: Value, knowledge: Knowledge): boolean {
  const head = gate.input(1);
  const [test] = gate.input(0).inputs;
  if (!test || !gate.inLoop || head.op !== "join" || gate.constant !== false || test.key !== "!") return false;
  const goesOn = test.input(0);
  if (goesOn.key === "more") {
    const list = goesOn.input(0);
    const isOnlyRead = [...list.eachUser()].every(({ op }) => op === "compute" || op === "get");
    return list.constant === "list" && list.inputs.length === 0 && isOnlyRead;
  }
  const formula = new Formula({
    presumed: (value) => knowledge.presumed(value),
    helperOf: () => undefined,
    canonical: (value) => (value.op === "phi" && !value.gates && value.gate === head ? value.input(0) : value),
  });
  const term = formula.term(goesOn);
  formula.draw(0);
  return formula.inputs.size === 0 && term.value() === false;
}
