import { remembered } from "../../../model/memo.ts";
import { type Constant, ELEMENT } from "../../form.ts";
import { argumentFor } from "../fields/origins.ts";
import type { Unit, Value } from "../graph/values.ts";
import { type Folded, fold, isKnownOperator, VARIES } from "../operators.ts";
import type { Elements } from "./copies.ts";
import { candidatesFor, hintsFor, mixedWith, scatter } from "./inputs.ts";
import { FUNCTIONS, isEmptySlice } from "./library-functions.ts";
import { isCarried, isLoopHead, Loop, loopsAround, MOST_TURNS, type Timeline } from "./loops.ts";
import { examplesOf, fits, patternOf } from "./patterns.ts";
import { fixed, NOT_REACHED, type Term, truth, UNKNOWN } from "./terms.ts";

const MOST_TERMS = 120;
const DEEPEST_CALL = 2;
const ROUNDS = 300;
const ROUNDS_BEFORE_CLIMBING = 60;
/** With more inputs than this, chance alone would too seldom meet every test. */
export const FEW_INPUTS = 4;
/** With more than this, finding nothing says too little. */
export const MOST_INPUTS = 16;

/** What a formula needs to know of the program. */
export interface Knowledge {
  /** The constant that a value seems always to be. */
  presumed(value: Value): Folded;
  /** The function that a call runs, if it is small enough to stand in the formula. */
  helperOf(call: Value): Unit | undefined;
  /** One value for all the reads that must give the same. */
  canonical(value: Value): Value;
  /** What a read or a call only hands back. */
  originalOf(value: Value): Value | undefined;
  elementsOf(list: Value): Elements | undefined;
}

/** For an input that stands for a part of a list. */
interface ListPart {
  as?: "length";
  /** Inputs of one stream are equal where their operands are. */
  stream?: Value;
  isVaried(): boolean;
}

interface Settings {
  /** It is an input, whatever it is made from. */
  start?: Value;
  /** Loops are run, and a value in one is as its last turn leaves it. Otherwise such a value is an input. */
  runsLoops?: boolean;
  /** Gates whose tests are taken to be met. */
  passed?: readonly Value[];
}

interface Frame {
  call: Value | undefined;
  caller: Frame | undefined;
  depth: number;
  terms: Map<Value, Term>;
}

/** Part of a function as arithmetic and logic over made-up inputs. Whatever else it needs is one more input. */
export class Formula {
  /** The values that were made up. */
  readonly inputs = new Set<Value>();
  private readonly top: Frame = { call: undefined, caller: undefined, depth: 0, terms: new Map() };
  private readonly timeline: Timeline = { clock: 0, loops: [], isCut: false, hasTurned: false };
  private readonly loops = new Map<Value, Loop>();
  /** The terms that need a loop's own, and so are built after it. */
  private readonly postponed: (() => void)[] = [];
  private readonly lengths = new Map<Value, Term>();
  private readonly numbers = new Map<object, number>();
  private readonly start: Value | undefined;
  private readonly runsLoops: boolean;
  private startUsedAt = -1;
  private size = 0;
  private round = 0;
  private draws = 0;
  /** For the inputs that a search has drawn again by themselves: the round that each is from. */
  private redrawn: number[] = [];
  private varied: Value | undefined;
  /** How many computations this round has come to, which grows with the tests that it passes. */
  private depth = 0;
  private hasLargeNumber = false;

  constructor(
    private readonly knowledge: Knowledge,
    { start, runsLoops = false, passed = [] }: Settings = {},
  ) {
    this.start = start;
    this.runsLoops = runsLoops;
    for (const gate of passed) this.top.terms.set(gate.input(0), fixed(gate.constant));
  }

  get isComplete(): boolean {
    return this.size <= MOST_TERMS && this.numbers.size <= MOST_INPUTS;
  }

  /** Whether this round ran a loop for too long to say anything. */
  get isCut(): boolean {
    return this.timeline.isCut;
  }

  get hasTurned(): boolean {
    return this.timeline.hasTurned;
  }

  /** Whether a longer loop could do what a short one does not. */
  get countsFar(): boolean {
    return this.hasLargeNumber;
  }

  /** Draws the inputs. A round always gives the same ones, except for `varied`. */
  draw(round: number, varied?: Value): void {
    this.round = round;
    this.draws++;
    this.varied = varied;
    this.timeline.clock++;
    this.timeline.isCut = this.timeline.hasTurned = false;
    for (const loop of this.timeline.loops) loop.forget();
  }

  /** Whether this round has looked at `start`. If not, another value for it would change nothing. */
  get usedStart(): boolean {
    return this.startUsedAt === this.draws;
  }

  /** Draws the same round again, with another value for one input. */
  vary(input: Value): void {
    this.draw(this.round, input);
  }

  /** Whether `isFound` for some inputs. It tries chance first, and then changes one input at a time. */
  search(isFound: () => boolean): boolean {
    let [best, kept, base, gainedAt] = [-1, this.redrawn, 0, 0];
    const attempt = (step: number, round: number, redrawn: number[]): boolean => {
      this.redrawn = redrawn;
      this.depth = 0;
      this.draw(round);
      if (isFound()) return true;
      if (this.depth > best) gainedAt = step;
      if (this.depth >= best) [best, kept, base] = [this.depth, redrawn, round];
      return false;
    };
    const count = this.numbers.size;
    const climbs = count > FEW_INPUTS;
    const rounds = climbs ? ROUNDS_BEFORE_CLIMBING : count > 0 ? ROUNDS : 1;
    for (let round = 0; round < rounds; round++) if (attempt(round, round, [])) return true;
    for (let step = rounds; climbs && step < gainedAt + ROUNDS; step++) {
      const redrawn = kept.slice();
      for (let each = 0; each <= step % 2; each++) redrawn[Math.floor(scatter(step, -1 - each) * count)] = step;
      if (attempt(step, base, redrawn)) return true;
    }
    return false;
  }

  /** Tells a search that this round has come one step nearer. */
  advance(): void {
    this.depth += MOST_TERMS;
  }

  of(value: Value): Term {
    const term = this.term(value, this.top);
    for (let build = this.postponed.pop(); build; build = this.postponed.pop()) build();
    return term;
  }

  private term(given: Value, frame = this.top): Term {
    const original = given === this.start ? undefined : this.knowledge.originalOf(given);
    if (original) return this.term(original, frame);
    const value = given === this.start ? given : this.knowledge.canonical(given);
    if (value.op !== "literal")
      return remembered(frame.terms, value, () => (++this.size > MOST_TERMS ? UNKNOWN : this.build(value, frame)));
    this.hasLargeNumber ||= Math.abs(Number(value.constant)) > MOST_TURNS;
    return fixed(value.constant);
  }

  private build(value: Value, frame: Frame): Term {
    const turning = this.runsLoops && frame === this.top ? this.inLoops(value) : undefined;
    if (turning) return turning;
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

  /** The term of what loops go by: a carried variable, and the length and elements of a list. */
  private inLoops(value: Value): Term | undefined {
    const { op, key, inputs, gate } = value;
    const [list, index] = inputs as [Value, Value];
    if (op === "get" && key === "length") return this.lengthOf(list);
    if (!value.inLoop) return undefined;
    if (op === "phi" && inputs.length === 1 && !value.gates && key === undefined) return this.term(list);
    if (isCarried(value) && value !== this.start) return this.carried(value);
    if (op === "compute" && (key === "index" || (key === "more" && isLoopHead(gate)))) {
      const [length, place] = [this.lengthOf(list), key === "index" ? this.term(index) : this.turnOf(gate as Value)];
      return this.cached(() => fold("<", [place.value(), length.value()]));
    }
    if (op !== "get" || key !== ELEMENT) return undefined;
    const test = gate?.op === "gate" ? gate.input(0).inputs[0] : undefined;
    if (test?.key === "index" && test.input(0) === list) return this.elementOf(list, this.term(test.input(1)), value);
    const isOver = (head: Value) => [...list.eachUser()].some((user) => user.key === "more" && user.gate === head);
    const head = [...loopsAround(value)].find(isOver);
    return head && this.elementOf(list, this.turnOf(head), value);
  }

  private loopAt(head: Value): Loop {
    return remembered(this.loops, head, () => {
      const loop = new Loop(head, this.timeline);
      this.postponed.push(() => {
        loop.goesOn = this.term(head.input(1));
      });
      return loop;
    });
  }

  private turnOf(head: Value): Term {
    const loop = this.loopAt(head);
    return { value: () => loop.currentTurn() ?? VARIES, hint() {} };
  }

  private carried(phi: Value): Term {
    const loop = this.loopAt(phi.gate as Value);
    const variable = { first: this.term(phi.input(0)), next: UNKNOWN, now: VARIES as Folded };
    loop.carried.push(variable);
    this.postponed.push(() => {
      variable.next = this.term(phi.input(1));
    });
    return { value: () => (loop.currentTurn() === undefined ? VARIES : variable.now), hint: variable.first.hint };
  }

  /** Whether the input that is varied is this list, or what a read of this key takes from it. */
  private isVaried(list: Value, key: string): boolean {
    const { varied, knowledge } = this;
    const owner = varied?.op === "get" && varied.key === key ? knowledge.canonical(varied.input(0)) : undefined;
    return varied === list || owner === list;
  }

  private lengthOf(given: Value): Term {
    const list = this.knowledge.canonical(given);
    const written = list === this.start ? undefined : this.knowledge.elementsOf(list);
    if (written) return fixed(written.items.length);
    return remembered(this.lengths, list, () =>
      this.input(list, [], { as: "length", isVaried: () => this.isVaried(list, "length") }),
    );
  }

  private elementOf(given: Value, place: Term, read: Value): Term {
    const list = this.knowledge.canonical(given);
    const written = list === this.start || read === this.start ? undefined : this.knowledge.elementsOf(list);
    if (!written?.inOrder)
      return this.input(read, [place], { stream: list, isVaried: () => this.isVaried(list, ELEMENT) });
    const items = written.items.map((item) => this.term(item));
    return this.cached(() => (place.value() === VARIES ? VARIES : items[place.value() as number]?.value()));
  }

  private merge(options: Term[], gates: Term[]): Term {
    const chosen = () => {
      let taken: Term | undefined;
      for (let index = 0; index < options.length; index++) {
        const passes = gates[index]?.value();
        // Around a `try`, several gates can pass, and they do not say which way is taken.
        if (passes === VARIES || (passes !== false && taken)) return VARIES;
        if (passes !== false) taken = options[index];
      }
      return taken ? taken.value() : NOT_REACHED;
    };
    return this.cached(chosen, (wanted) => {
      for (const option of options) option.hint(wanted);
    });
  }

  private compute(value: Value, operands: Term[]): Term {
    const operator = value.key as string;
    const constants = operands.flatMap(({ constant }) => (constant ? [constant.is] : []));
    if (isEmptySlice(operator, constants, operands.length)) return fixed("");
    const pattern = patternOf(operator);
    const known = pattern ? (text: unknown) => fits(pattern, String(text)) : FUNCTIONS.get(operator);
    // Made-up inputs would hardly ever solve an equation.
    const isEquation =
      /^[!=]==?$/.test(operator) &&
      constants.length === 0 &&
      operands[0] !== operands[1] &&
      value.inputs.some(({ op }) => op !== "param");
    if (isEquation || (!known && !isKnownOperator(operator))) return this.input(value, operands);
    const hint = (wanted: readonly Constant[]) => {
      const hints = pattern ? examplesOf(pattern) : hintsFor(operator, wanted, constants);
      for (const operand of operands) operand.hint(hints);
    };
    const apply = () => {
      const given = operands.map((operand) => operand.value());
      this.depth++;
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
  private input(value: Value, given: Term[], part?: ListPart): Term {
    this.inputs.add(value);
    const number = remembered(this.numbers, part?.stream ?? {}, () => this.numbers.size);
    // What a loop reads or is given can differ in each turn.
    const [head] = this.runsLoops && !part && given.length === 0 ? loopsAround(value) : [];
    const operands = head ? [this.turnOf(head)] : given;
    const hints: Constant[] = [];
    let candidates: ReturnType<typeof candidatesFor> | undefined;
    const made = () => {
      if (part || value === this.start) this.startUsedAt = this.draws;
      candidates ??= candidatesFor(value, hints, part?.as);
      let seed = (this.redrawn[number] ?? this.round) * 2 + Number(part ? part.isVaried() : value === this.varied);
      for (const operand of operands) seed = mixedWith(seed, operand.value());
      const { hinted, usual } = candidates;
      const [which, where] = [scatter(seed, number * 2), scatter(seed, number * 2 + 1)];
      // The first hints come from the nearest test, so they are drawn most.
      return hinted.length > 0 && which < 0.65
        ? hinted[Math.floor(where ** 2 * hinted.length)]
        : usual[Math.floor(where * usual.length)];
    };
    let [drawnAt, drawn]: [number, Constant] = [-1, undefined];
    // The turns of a loop do not change what has no operands.
    const steady = () => {
      if (drawnAt !== this.draws) [drawnAt, drawn] = [this.draws, made()];
      return drawn;
    };
    return this.cached(operands.length > 0 ? made : steady, (wanted) => hints.push(...wanted));
  }

  private cached(compute: () => Folded, hint: Term["hint"] = () => {}): Term {
    let [at, value, hinted]: [number, Folded, number] = [-1, VARIES, 0];
    return {
      value: () => {
        if (at !== this.timeline.clock) value = compute();
        at = this.timeline.clock;
        return value;
      },
      hint(wanted) {
        if (hinted++ < MOST_TERMS) hint(wanted);
      },
    };
  }
}
