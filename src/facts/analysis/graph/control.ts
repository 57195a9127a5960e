import type { Branch, Expr, Fn, Label, Variable } from "../../form.ts";
import { isKnownOperator } from "../operators.ts";
import { childrenOf } from "../tree.ts";
import type { Arrival, Cursor } from "./cursor.ts";
import { sameCode } from "./same-code.ts";
import { calledInPlace } from "./survey.ts";
import { truthOf } from "./truth.ts";
import { CONTROLS, type Fork, PERHAPS, PERHAPS_CONTROLS, type Value } from "./values.ts";

type Try = Extract<Expr, { op: "try" }>;

/** Somewhere that an `exit` or `return` goes. */
interface Landing {
  label: Label | Fn;
  isFunction: boolean;
  mark: number;
  loops: number;
  arrivals: Arrival[];
}

/** Builds the graph of branches, loops, exits and `try`. */
export class Control {
  private readonly landings: Landing[] = [];
  /** The outermost landing that the code since the last reset goes to, as an index. */
  private outermost = Number.POSITIVE_INFINITY;

  constructor(
    private readonly at: Cursor,
    private readonly evaluate: (expr: Expr, following?: readonly Expr[]) => Value,
  ) {}

  /** Runs a function's body, and returns each way in which it gives a result. */
  returnsOf(fn: Fn): Arrival[] {
    const landing = this.open(fn, true);
    this.leave(fn, this.evaluate(fn.body));
    this.landings.pop();
    return landing.arrivals;
  }

  /** Runs code that an exit to `label` leaves. */
  labelled(label: Label | Fn, isFunction: boolean, line: number, run: () => Value): Value {
    const { at } = this;
    const [entry, depth, around] = [at.gate, this.landings.length, this.outermost];
    this.outermost = Number.POSITIVE_INFINITY;
    const landing = this.open(label, isFunction);
    const last = run();
    this.landings.pop();
    const leavesEarly = this.outermost < depth;
    this.outermost = Math.min(around, leavesEarly ? this.outermost : around);
    if (landing.arrivals.length === 0) return last;
    const end = at.arrival(landing.mark, last);
    const arrivals = end ? [...landing.arrivals, end] : landing.arrivals;
    at.rewind(landing.mark);
    const { value } = at.meet(
      arrivals,
      arrivals.map(({ gate }) => gate),
      line,
    );
    if (!leavesEarly) at.gate = entry;
    return value;
  }

  /** Goes to a label, or with none returns from the innermost function. */
  leave(label: Label | Fn | undefined, value: Value): void {
    const index = this.landings.findLastIndex((landing) => (label ? landing.label === label : landing.isFunction));
    const landing = this.landings[index];
    // What variables hold no longer matters when the unit itself returns.
    const arrival = landing && this.at.arrival(index === 0 ? this.at.mark() : landing.mark, value);
    if (arrival) {
      landing.arrivals.push(landing.loops < this.at.loops ? this.outOfLoop(arrival) : arrival);
      this.outermost = Math.min(this.outermost, index);
    }
    this.at.gate = undefined;
  }

  /** What differs from one round of a loop to the next depends on which round leaves it. */
  private outOfLoop(arrival: Arrival): Arrival {
    const last = (value: Value) => {
      if (!differsByRound(value, 0)) return value;
      const phi = this.at.add("phi", value.line, [value]);
      arrival.gate.usedBy(phi, CONTROLS);
      return phi;
    };
    for (const [variable, value] of arrival.changes) {
      if (this.at.isLive(variable)) arrival.changes.set(variable, last(value));
    }
    return { ...arrival, value: last(arrival.value) };
  }

  loop(body: Expr, label: Label, line: number): Value {
    const { at } = this;
    return this.labelled(label, false, line, () => {
      const head = at.add("join", line, [at.gate as Value]);
      at.gate = head;
      at.loops++;
      const phis = new Map<Variable, Value>();
      for (const variable of this.assignedIn(body)) {
        const { readFirst, reassigned } = at.survey.usage(variable);
        const before = at.current(variable) ?? (readFirst || reassigned ? at.undefined : undefined);
        if (!before) continue;
        const phi = at.add("phi", line, [before]);
        phis.set(variable, phi);
        at.bind(variable, phi);
      }
      const newlyCarried = [...phis.keys()].filter((variable) => !at.carried.has(variable));
      for (const variable of newlyCarried) at.carried.add(variable);
      this.evaluate(body);
      if (at.gate) {
        head.addInput(at.gate);
        for (const [variable, phi] of phis) {
          const next = at.current(variable) as Value;
          if (next === phi) continue;
          phi.addInput(next);
          at.gate.usedBy(phi, CONTROLS);
        }
      }
      for (const variable of newlyCarried) at.carried.delete(variable);
      at.loops--;
      at.gate = undefined;
      return at.undefined;
    });
  }

  /** `following` is the rest of the enclosing block, which acts as the last arm when every other arm leaves. */
  branch(expr: Branch & Expr, following: readonly Expr[] | undefined): Value {
    const { at } = this;
    const { arms, line } = expr;
    const [entry, entryGuard, mark, around] = [at.gate as Value, at.guard, at.mark(), this.outermost];
    this.outermost = Number.POSITIVE_INFINITY;
    const same = this.armsAreSame(expr, following);
    const fork: Fork = { expr, place: at.place, same, folded: false, diverges: false, choices: [], arms: [] };
    const starts = this.test(fork, mark);
    const fallback = arms.findIndex((arm) => !arm.test);
    const unmatched = at.arrival(mark, at.undefined);
    if (fallback >= 0) starts[fallback] = unmatched;
    const deciders = same ? [] : fork.choices;
    const ends: Arrival[] = [];
    let falling: Arrival | undefined;
    let dropsOut = false;
    for (const [index, arm] of arms.entries()) {
      at.rewind(mark);
      at.meet(
        [starts[index], falling].filter((start) => start !== undefined),
        deciders,
        line,
      );
      if (same && at.gate) at.gate = entry;
      const [reached, firstAction] = [at.gate !== undefined, at.actions.length];
      const end = at.arrival(mark, this.evaluate(arm.body));
      falling = arm.fallsThrough && index < arms.length - 1 ? end : undefined;
      if (end && !falling) ends.push(end);
      dropsOut ||= reached && !end;
      if (expr.written && reached) fork.arms.push({ actions: at.actions.slice(firstAction), continues: !!end });
    }
    if (fallback < 0 && unmatched) {
      ends.push(same ? { ...unmatched, gate: entry } : unmatched);
      fork.arms.push({ actions: [], continues: true });
    }
    at.rewind(mark);
    const { value, diverges } = at.meet(ends, deciders, line);
    fork.diverges = diverges;
    if (at.gate && this.outermost >= this.landings.length) {
      if (dropsOut) at.guard = at.join(entryGuard ? [entryGuard, at.gate] : [at.gate], line);
      at.gate = entry;
    }
    this.outermost = Math.min(around, this.outermost);
    if (expr.written) at.unit.forks.push(fork);
    return value;
  }

  /** Evaluates the tests in order, and leaves the cursor where none of them has matched. */
  private test(fork: Fork, mark: number): (Arrival | undefined)[] {
    const { at } = this;
    return fork.expr.arms.map(({ test }) => {
      if (!test) return undefined;
      const tested = this.evaluate(test);
      const parent = at.gate;
      if (!parent) return undefined;
      const known = truthOf(tested, parent, 0);
      if (known !== undefined) {
        fork.folded = true;
        const start = known ? at.arrival(mark, at.undefined) : undefined;
        if (known) at.gate = undefined;
        return start;
      }
      const choice = at.add("choice", test.line, [tested]);
      fork.choices.push(choice);
      at.gate = this.gate(choice, true, parent);
      const start = at.arrival(mark, at.undefined);
      at.gate = this.gate(choice, false, parent);
      return start;
    });
  }

  private gate(choice: Value, truth: boolean, parent: Value): Value {
    const gate = this.at.add("gate", choice.line, [choice, parent]);
    gate.constant = truth;
    return gate;
  }

  private armsAreSame({ arms }: Branch, following: readonly Expr[] | undefined): boolean {
    const isEmpty = (body: Expr) => (body.op === "block" && body.body.length === 0) || body.op === "literal";
    const bodies = arms
      .filter((arm, index) => !(arm.fallsThrough && index < arms.length - 1 && isEmpty(arm.body)))
      .map((arm) => ({ code: [arm.body] as readonly Expr[], fallsThrough: arm.fallsThrough && arm !== arms.at(-1) }));
    if (bodies.some((body) => body.fallsThrough)) return false;
    const codes = bodies.map((body) => body.code);
    if (arms.every((arm) => arm.test)) {
      const end = following?.findIndex(leaves) ?? -1;
      if (!following || end < 0 || !codes.every((code) => code.some(leaves))) return false;
      codes.push(following.slice(0, end + 1));
    }
    const [first, ...others] = codes;
    return !!first && arms.some((arm) => arm.test) && others.every((code) => sameCode(first, code, this.at.survey));
  }

  try(expr: Try): Value {
    if (!expr.finalizer) return this.catching(expr);
    const { at } = this;
    const [entry, mark] = [at.gate, at.mark()];
    const [counts, firstAction] = [this.landings.map((landing) => landing.arrivals.length), at.actions.length];
    const { value, history } = this.recording(() => this.catching(expr));
    const end = at.arrival(mark, value);
    const pending = this.landings.map((landing, index) => landing.arrivals.splice(counts[index] as number));
    const actions = at.actions.slice(firstAction);
    at.rewind(mark);
    at.gate = entry;
    const deciders = [...pending.flat(), ...(end ? [end] : [])].map((arrival) => arrival.gate);
    const interrupters = actions.flatMap((action) => [action.gate as Value, ...action.inputs]);
    this.anyOf(history, [...deciders, ...interrupters], expr.line);
    const before = at.mark();
    this.evaluate(expr.finalizer);
    const after = at.arrival(before, value);
    at.rewind(mark);
    at.gate = undefined;
    if (!after) {
      // The finalizer always leaves, which cancels whatever was thrown.
      const caught = at.add("caught", expr.line, []);
      for (const action of actions) {
        if (action.catcher === at.catcher) action.catcher = { caught, raised: caught, throwers: [] };
        caught.usedBy(action, PERHAPS_CONTROLS);
      }
      return value;
    }
    // A finalizer that sometimes leaves decides whether an error goes on.
    if (after.gate !== entry) for (const action of actions) after.gate.usedBy(action, PERHAPS_CONTROLS);
    const finalized = (arrival: Arrival): Arrival => ({
      ...arrival,
      gate: after.gate === entry ? arrival.gate : at.add("join", expr.line, [arrival.gate, after.gate]),
      changes: new Map([...arrival.changes, ...after.changes]),
    });
    for (const [index, landing] of this.landings.entries())
      landing.arrivals.push(...(pending[index] ?? []).map(finalized));
    return at.meet(end ? [finalized(end)] : [], [], expr.line).value;
  }

  private catching({ body, caught, handler, line }: Try): Value {
    const { at } = this;
    if (!handler) return this.evaluate(body);
    const [entry, guard, outer, mark, around] = [at.gate as Value, at.guard, at.catcher, at.mark(), this.outermost];
    this.outermost = Number.POSITIVE_INFINITY;
    const catcher = { caught: at.add("caught", line, []), raised: at.add("choice", line, []), throwers: [] };
    catcher.raised.catcher = catcher;
    const [firstValue, firstAction] = [at.unit.values.length, at.actions.length];
    at.catcher = catcher;
    const { value, history } = this.recording(() => this.evaluate(body));
    at.catcher = outer;
    const throwers: Value[] = catcher.throwers;
    for (const inside of at.unit.values.slice(firstValue)) {
      if (inside.catcher === catcher && canThrow(inside)) throwers.push(inside);
    }
    // Whether the rest of the body runs depends on whether the start of it throws.
    for (const action of at.actions.slice(firstAction)) {
      if (action !== throwers[0] || action.inLoop) catcher.raised.usedBy(action, PERHAPS_CONTROLS);
    }
    const ends = [at.arrival(mark, value)];
    at.rewind(mark);
    if (throwers.length > 0) {
      at.gate = this.gate(catcher.raised, true, entry);
      at.guard = guard;
      this.anyOf(history, [catcher.raised], line);
      if (caught) at.bind(caught, catcher.caught);
      if (caught) at.survey.usage(caught).shared?.addInput(catcher.caught);
      ends.push(at.arrival(mark, this.evaluate(handler)));
      at.rewind(mark);
    }
    const met = at.meet(
      ends.filter((end) => end !== undefined),
      [catcher.raised],
      line,
    );
    if (at.gate && this.outermost >= this.landings.length) at.gate = entry;
    else if (at.gate) at.gate = at.add("join", line, [at.gate, this.gate(catcher.raised, false, entry)]);
    this.outermost = Math.min(around, this.outermost);
    return met.value;
  }

  private recording(run: () => Value): { value: Value; history: Map<Variable, Value[]> } {
    const history = new Map<Variable, Value[]>();
    this.at.histories.push(history);
    const value = run();
    this.at.histories.pop();
    return { value, history };
  }

  /** Lets each variable hold any of the values that it had in code that may have been interrupted anywhere. */
  private anyOf(history: Map<Variable, Value[]>, deciders: Value[], line: number): void {
    const { at } = this;
    const decider = at.add("phi", line, []);
    for (const source of deciders) source.usedBy(decider, PERHAPS_CONTROLS);
    for (const [variable, values] of history) {
      if (!at.isLive(variable)) continue;
      const phi = at.add("phi", line, [at.current(variable) ?? at.undefined, ...values]);
      phi.key = "interrupted";
      decider.usedBy(phi, PERHAPS);
      at.bind(variable, phi);
    }
  }

  private open(label: Label | Fn, isFunction: boolean): Landing {
    const landing = { label, isFunction, mark: this.at.mark(), loops: this.at.loops, arrivals: [] };
    this.landings.push(landing);
    return landing;
  }

  private assignedIn(root: Expr): Set<Variable> {
    const assigned = new Set<Variable>();
    const pending = [root];
    for (let expr = pending.pop(); expr; expr = pending.pop()) {
      if (expr.op === "assign") assigned.add(expr.variable);
      const inlined = expr.op === "call" ? calledInPlace(expr) : undefined;
      if (inlined) pending.push(inlined.body);
      for (const child of childrenOf(expr)) pending.push(child);
    }
    return assigned;
  }
}

const CAN_THROW = new Set([
  "call",
  "construct",
  "library",
  "throw",
  "get",
  "has",
  "set",
  "compute",
  "yield",
  "lost",
  "unseen",
]);

/** Spreading into a list throws on what cannot be iterated. */
function canThrow({ op, constant, entries }: Value): boolean {
  return CAN_THROW.has(op) || (constant === "list" && entries?.some(({ kind }) => kind === "spread") === true);
}

function leaves(expr: Expr): boolean {
  let last: Expr | undefined = expr;
  while (last?.op === "block" && !last.label) last = last.body.at(-1);
  return last?.op === "return" || last?.op === "throw" || last?.op === "exit";
}

function differsByRound(value: Value, depth: number): boolean {
  if (!value.inLoop || value.op === "literal") return false;
  if (value.op !== "compute" || !isKnownOperator(value.key as string) || depth > 3) return true;
  return value.inputs.some((input) => differsByRound(input, depth + 1));
}
