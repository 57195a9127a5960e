import { remembered } from "../../../model/memo.ts";
import { ELEMENT } from "../../form.ts";
import type { Reach } from "../flow/summaries.ts";
import type { Unit, Value } from "../graph/values.ts";
import { type Folded, VARIES } from "../operators.ts";
import { FEW_INPUTS, Formula, type Knowledge, MOST_INPUTS } from "./formula.ts";
import { isCarried, isLoopHead } from "./loops.ts";
import { NOT_REACHED } from "./terms.ts";

const MOST_CUTS = 20;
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
  private readonly movedInLoops = new Map<Value, Map<Value, boolean>>();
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

  /** False if every test on the way to a gate seems always to lead to it. */
  canAvoid(gate: Value | undefined): boolean {
    const demands = demandsOf(gate);
    // A gate with no test is passed when something throws.
    if (demands.length === 0 || demands.length === MOST_TESTS) return true;
    return demands.some(([test, truth], index) => this.canMeet([[test, !truth], ...demands.slice(index + 1)]));
  }

  /** False if `target` is computed from where the influence started, and yet never seems to change with it. */
  canMove(reach: Reach, target: Value, isAfterLoops = !target.inLoop): boolean {
    const start = this.startOf(reach, 0, isAfterLoops);
    if (!start || start === target || start.op === "entry") return true;
    if (target.op === "compute" && target.inputs.length === 1 && !start.variable?.domain && target.input(0) === start)
      return true;
    const known = remembered(isAfterLoops ? this.moved : this.movedInLoops, target, () => new Map<Value, boolean>());
    return remembered(known, start, () => {
      let formula = new Formula(this.knowledge, { start, runsLoops: isAfterLoops });
      let term = formula.of(target);
      if (formula.inputs.size > FEW_INPUTS) {
        // Most of them only lead here, and whether some input does that is asked of each use.
        const passed = [...gatesBefore(start), ...gatesBefore(target)];
        formula = new Formula(this.knowledge, { start, runsLoops: isAfterLoops, passed });
        term = formula.of(target);
      }
      if (!formula.isComplete) return true;
      term.hint([]);
      let [cuts, isTried] = [0, false];
      const isTooLong = () => formula.countsFar || (++cuts > MOST_CUTS && !isTried);
      const isMoved = formula.search(() => {
        const before = term.value();
        if (formula.isCut) return isTooLong();
        if (formula.usedStart) formula.vary(start);
        const after = term.value();
        if (formula.isCut) return isTooLong();
        isTried ||= formula.hasTurned;
        if (before === VARIES || after === VARIES) return true;
        return before !== after && !Object.is(before, after) && before !== NOT_REACHED && after !== NOT_REACHED;
      });
      // If a loop was only ever skipped or cut short, nothing is known of it.
      return isMoved || (cuts > 0 && !isTried);
    });
  }

  /** False if a computation gave one result for every input that was tried. */
  canVary(value: Value): boolean {
    const formula = new Formula(this.knowledge);
    const term = formula.of(value);
    term.hint([]);
    const results = new Set<unknown>();
    return formula.search(() => {
      const result = term.value();
      if (result !== NOT_REACHED && !Number.isNaN(result)) results.add(result);
      return result === VARIES || results.size > 1;
    });
  }

  /** Whether two values differ for some input. Undefined if they are too large to try. */
  differ(a: Value, b: Value): boolean | undefined {
    const formula = new Formula(this.knowledge);
    const [left, right] = [formula.of(a), formula.of(b)];
    // Only parameters are certainly free to differ.
    if (!formula.isComplete || [...formula.inputs].some(({ op }) => op !== "param")) return undefined;
    left.hint([]);
    right.hint([]);
    let values: Folded[] = [];
    const isFound = formula.search(() => {
      values = [left.value(), right.value()];
      return values.includes(VARIES) || (!values.includes(NOT_REACHED) && !Object.is(values[0], values[1]));
    });
    return values.includes(VARIES) ? undefined : isFound;
  }

  /** Where a path starts, if a formula can express every step of it. */
  private startOf(reach: Reach, depth: number, runsLoops: boolean): Value | undefined {
    let at = reach;
    for (let steps = 0; at.path.isWhole && !at.change && steps < LONGEST_PATH; steps++) {
      const { value, through } = at;
      const stored = at.from && this.storedBefore(at, runsLoops);
      if (stored) {
        at = stored;
        continue;
      }
      if (!at.from || value.op === "get") return this.knowledge.canonical(value);
      const isOverList = runsLoops && value.op === "compute" && (value.key === "more" || value.key === "index");
      if (isOverList && at.from.value === value.input(0)) return this.knowledge.canonical(at.from.value);
      const turns = runsLoops && value.inLoop;
      const isExpressed =
        value.op === "call"
          ? depth < 2 &&
            this.knowledge.helperOf(value) &&
            through &&
            this.startOf(through.reach, depth + 1, false)?.op === "param"
          : value.op === "phi"
            ? value.gates || (turns && value.key === undefined && (isCarried(value) || value.inputs.length === 1))
            : (runsLoops && isLoopHead(value)) ||
              (LOGIC.has(value.op) && value.inputs.length > 0 && value.inputs.every(({ id }) => id < value.id));
      if (!isExpressed) return undefined;
      at = at.from;
    }
    return undefined;
  }

  /** Where the influence was before it went into the object or helper that this step takes it out of. */
  private storedBefore({ value, from }: Reach, runsLoops: boolean): Reach | undefined {
    const original = this.knowledge.originalOf(value);
    const isElement = runsLoops && value.op === "get" && value.key === ELEMENT;
    const sources = original ? [original] : isElement ? this.knowledge.elementsOf(value.input(0))?.items : undefined;
    for (let at = sources && from, steps = 0; at && steps < LONGEST_PATH; at = at.from, steps++)
      if (at.path.isWhole && !at.change && sources?.includes(at.value)) return at;
    return undefined;
  }

  /** Whether some input meets the first demand, and those of the others that are about the same inputs. */
  private canMeet([first, ...others]: Demand[]): boolean {
    const own = first && this.inputsOf(first[0]);
    if (!first || !own) return true;
    const [related, inputs, unrelated] = [[first], new Set(own), new Set(others)];
    for (let count = 0; count < related.length; ) {
      count = related.length;
      for (const demand of unrelated) {
        const its = [...(this.inputsOf(demand[0]) ?? [])];
        if (!its.some((input) => inputs.has(input)) || new Set([...inputs, ...its]).size > MOST_INPUTS) continue;
        related.push(demand);
        unrelated.delete(demand);
        for (const input of its) inputs.add(input);
      }
    }
    if (related.length === 1 && isFree(first[0], own)) return true;
    const formula = new Formula(this.knowledge);
    const terms = related.map(([test, truth]) => ({ term: formula.of(test), truth }));
    if (!formula.isComplete) return true;
    for (const { term } of terms) term.hint([]);
    return formula.search(() => {
      let isMet = true;
      for (const { term, truth } of terms) {
        const value = term.value();
        if (value === VARIES || (value !== NOT_REACHED && Boolean(value) === truth)) formula.advance();
        else isMet = false;
      }
      return isMet;
    });
  }

  /** Undefined if the test is too large to try. */
  private inputsOf(test: Value): ReadonlySet<Value> | undefined {
    return remembered(this.inputs, test, () => {
      const formula = new Formula(this.knowledge);
      formula.of(test);
      return formula.isComplete ? formula.inputs : undefined;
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

/** The gates outside loops that every way to a value passes. */
function gatesBefore({ op, gate, gates }: Value): Value[] {
  const chainOf = (last: Value | undefined): Value[] => {
    const chain: Value[] = [];
    for (let at = nearestGate(last); at; at = nearestGate(at.input(1))) if (!at.inLoop) chain.push(at);
    return chain;
  };
  const [first = [], ...others] = (gates && (op === "phi" || op === "result") ? gates : [gate]).map(chainOf);
  return first.filter((each) => others.every((chain) => chain.includes(each)));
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
  if (!test || !gate.inLoop || head.op !== "join") return false;
  const isNegated = test.op === "compute" && test.key === "!";
  if (gate.constant === isNegated) return false;
  const goesOn = isNegated ? test.input(0) : test;
  if (goesOn.key === "more") return knowledge.elementsOf(goesOn.input(0))?.items.length === 0;
  if (!isNegated) return false;
  const formula = new Formula({
    presumed: (value) => knowledge.presumed(value),
    helperOf: () => undefined,
    originalOf: () => undefined,
    elementsOf: () => undefined,
    canonical: (value) => (value.op === "phi" && !value.gates && value.gate === head ? value.input(0) : value),
  });
  const term = formula.of(goesOn);
  formula.draw(0);
  return formula.inputs.size === 0 && term.value() === false;
}
