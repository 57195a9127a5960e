import type { Constant, Expr, Variable } from "../../form.ts";
import { variantOf } from "../tree.ts";
import type { Survey } from "./survey.ts";
import { type Catcher, CONTROLS, type Op, type Place, type Unit, Value } from "./values.ts";

/** One way of arriving at a point, relative to an earlier mark. */
export interface Arrival {
  gate: Value;
  guard: Value | undefined;
  changes: Map<Variable, Value>;
  value: Value;
}

/** The point that the graph of a unit has been built up to: what each variable holds there, and how it is reached. */
export class Cursor {
  /** Undefined where the code is unreachable. */
  gate: Value | undefined;
  /** The gates passed only because the code did not throw. They are kept apart because they choose no result. */
  guard: Value | undefined;
  catcher: Catcher | undefined;
  place: Place;
  loops = 0;
  /** Calls, stores and throws so far. */
  readonly actions: Value[] = [];
  /** Variables whose value may be read again by an enclosing loop. */
  readonly carried = new Set<Variable>();
  /** For each enclosing `try`: every value that each variable has had inside it. */
  readonly histories: Map<Variable, Value[]>[] = [];
  private readonly held = new Map<Variable, Value>();
  private readonly undo: [Variable, Value | undefined][] = [];
  private readonly nothing: Value;

  constructor(
    readonly unit: Unit,
    readonly survey: Survey,
    private readonly nextId: () => number,
  ) {
    this.place = unit.place;
    this.nothing = this.add("literal", unit.fn.endLine, []);
  }

  add(op: Op, line: number, inputs: Value[], expr?: Expr): Value {
    const value = new Value(this.nextId(), op, this.unit, this.place, line, inputs);
    value.expr = expr;
    value.gate = this.gate;
    value.catcher = this.catcher;
    value.inLoop = this.loops > 0;
    if (op !== "literal") this.unit.values.push(value);
    return value;
  }

  /** Adds something whose happening can be observed. */
  act(op: Op, line: number, inputs: Value[], expr?: Expr): Value {
    const value = this.add(op, line, inputs, expr);
    this.gate?.usedBy(value, CONTROLS);
    this.actions.push(value);
    if (this.guard) value.gates = [this.guard];
    return value;
  }

  literal(constant: Constant, line: number): Value {
    const value = this.add("literal", line, []);
    value.constant = constant;
    return value;
  }

  get undefined(): Value {
    return this.nothing;
  }

  current(variable: Variable): Value | undefined {
    return this.held.get(variable);
  }

  bind(variable: Variable, value: Value): void {
    this.undo.push([variable, this.held.get(variable)]);
    this.held.set(variable, value);
    for (const history of this.histories) history.get(variable)?.push(value) ?? history.set(variable, [value]);
  }

  mark(): number {
    return this.undo.length;
  }

  rewind(mark: number): void {
    while (this.undo.length > mark) {
      const [variable, before] = this.undo.pop() as [Variable, Value | undefined];
      if (before) this.held.set(variable, before);
      else this.held.delete(variable);
    }
  }

  /** How this point was reached since the mark, or undefined if it is not. */
  arrival(mark: number, value: Value): Arrival | undefined {
    if (!this.gate) return undefined;
    const changes = new Map<Variable, Value>();
    for (let index = mark; index < this.undo.length; index++) {
      const [variable] = this.undo[index] as [Variable, unknown];
      changes.set(variable, this.held.get(variable) as Value);
    }
    return { gate: this.gate, guard: this.guard, changes, value };
  }

  /**
   * Continues from wherever the arrivals meet; the cursor must be back at their mark. `deciders` choose among them.
   * Returns the value there, and whether the arrivals left anything different behind.
   */
  meet(arrivals: Arrival[], deciders: Value[], line: number): { value: Value; diverges: boolean } {
    const [first] = arrivals;
    this.gate = first?.gate;
    if (!first) return { value: this.nothing, diverges: false };
    this.guard = first.guard;
    if (arrivals.length === 1) {
      for (const [variable, value] of first.changes) this.bind(variable, value);
      return { value: first.value, diverges: false };
    }
    const gates = arrivals.map((arrival) => arrival.gate);
    this.gate = this.join(gates, line);
    const guards = arrivals.flatMap((arrival) => arrival.guard ?? []);
    this.guard = guards.length > 0 ? this.join(guards, line) : undefined;
    let diverges = false;
    for (const variable of new Set(arrivals.flatMap((arrival) => [...arrival.changes.keys()]))) {
      const before = this.held.get(variable);
      const live = this.isLive(variable);
      if (!before && !live) continue;
      const options = arrivals.map((arrival) => arrival.changes.get(variable) ?? before ?? this.nothing);
      diverges ||= !allEqual(options);
      if (live) this.bind(variable, this.choose(options, gates, deciders, line));
    }
    const values = arrivals.map((arrival) => arrival.value);
    return { value: this.choose(values, gates, deciders, line), diverges: diverges || !allEqual(values) };
  }

  choose(options: Value[], gates: Value[] | undefined, deciders: Value[], line: number): Value {
    if (allEqual(options)) return options[0] as Value;
    const phi = this.add("phi", line, options);
    phi.gates = gates;
    for (const decider of deciders) decider.usedBy(phi, CONTROLS);
    return phi;
  }

  join(gates: Value[], line: number): Value {
    const distinct = [...new Set(gates)];
    return distinct.length === 1 ? (distinct[0] as Value) : this.add("join", line, distinct);
  }

  isLive(variable: Variable): boolean {
    const usage = this.survey.usage(variable);
    return usage.readsLeft > 0 || usage.captured || this.carried.has(variable);
  }
}

export function allEqual(values: readonly Value[]): boolean {
  return values.every((value) => areEqual(value, values[0] as Value, 0));
}

const DEEPEST_COMPARISON = 6;

/** Whether two values are certainly equal. A compute on an object is not, since the object may have changed between. */
function areEqual(a: Value, b: Value, depth: number): boolean {
  if (a === b) return depth === 0 || a.primitive || a.unit.package.pure === true;
  if (a.op !== b.op || a.key !== b.key || depth > DEEPEST_COMPARISON) return false;
  if (variantOf(a.expr) !== variantOf(b.expr)) return false;
  if (a.op === "literal") return Object.is(a.constant, b.constant);
  const isTagged = a.op === "record" && a.key !== undefined;
  if (a.op !== "compute" && !isTagged && !(a.op === "get" && a.key !== "[]" && a.unit.package.pure)) return false;
  if (a.inputs.length !== b.inputs.length || a.key === "more" || a.key === "index") return false;
  return a.inputs.every((input, index) => areEqual(input, b.input(index), depth + 1));
}
