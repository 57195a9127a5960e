import { remembered } from "../../../model/memo.ts";
import { ELEMENT, type Variable } from "../../form.ts";
import type { Analysis } from "../analysis.ts";
import { FIRST_ARGUMENT, type Value } from "../graph/values.ts";
import type { Thing } from "../heap/store.ts";

const LONGEST_CHAIN = 4;

/** A piece of state, as one place in the code names it. */
export interface State {
  sort: "variable" | "field" | "cell" | "named";
  /** For a reader. Undefined for a cell that can be several. */
  name: string | undefined;
  /** States of different families are different state. */
  family: Variable | string;
  /** The object or cell, or for named state the key. */
  holder: Value | undefined;
}

export interface Access {
  at: Value;
  state: State;
  /** What a write stores. */
  value?: Value;
}

/** Every read and write of state. */
export class Accesses {
  readonly reads = new Map<Value, Access>();
  readonly writes = new Map<Value, Access>();
  private readonly byName = new Map<State["name"], Access[]>();

  constructor(private readonly analysis: Analysis) {
    // Writes first: on an object from outside, only they show which fields are state.
    for (const { values } of analysis.graph.units)
      for (const value of values) if (value.op === "set") this.classify(value);
    for (const { values } of analysis.graph.units)
      for (const value of values) if (value.op !== "set") this.classify(value);
  }

  /** The first writes of this very state. */
  writesTo(state: State, limit: number): Access[] {
    const found: Access[] = [];
    for (const write of this.byName.get(state.name) ?? []) {
      if (this.relate(state, write.state) === "same" && found.push(write) >= limit) break;
    }
    return found;
  }

  relate(a: State, b: State): "same" | "perhaps" | "different" {
    if (a.family !== b.family) return "different";
    if (a.holder === b.holder) return "same";
    if (!a.holder || !b.holder) return "perhaps";
    if (a.sort === "named") {
      if (a.holder.op !== "literal" || b.holder.op !== "literal") return "perhaps";
      return a.holder.constant === b.holder.constant ? "same" : "different";
    }
    const { heap } = this.analysis;
    const [left, right] = [heap.thingsOf(a.holder), heap.thingsOf(b.holder)];
    const isVague = (thing: Thing) =>
      thing.kind === "outside" || thing.kind === "open" || (a.sort === "cell" && heap.cellName(thing) === undefined);
    const overlaps = left.some((thing) => right.includes(thing)) || left.length + right.length === 0;
    if (a.name !== undefined && a.name === b.name && overlaps) return "same";
    return overlaps || left.some(isVague) || right.some(isVague) ? "perhaps" : "different";
  }

  /** The state that a helper reaches through an input, as the caller that passes `holder` for it knows it. */
  seenFrom(state: State, given: Value): State {
    if (state.sort === "cell") return this.cell(given);
    const holder = this.resolved(given);
    const owner = state.sort === "field" ? this.nameOf(holder, 0) : undefined;
    return { ...state, holder, name: owner === undefined ? state.name : `${owner}${String(state.family)}` };
  }

  private cell(cell: Value): State {
    const holder = this.resolved(cell);
    const things = this.analysis.heap.thingsOf(holder);
    const name = things.length === 1 ? this.analysis.heap.cellName(things[0] as Thing) : undefined;
    return { sort: "cell", name, family: "cell", holder };
  }

  /** Through closures, to the value that a variable was given. */
  resolved(value: Value): Value {
    const { survey } = this.analysis.graph;
    const { variable } = value;
    const stored =
      value.op === "captured" && variable && survey.isFixed(variable)
        ? survey.usage(variable).shared?.inputs[0]
        : undefined;
    return stored ?? value;
  }

  private classify(at: Value): void {
    const { op, variable, expr } = at;
    if ((op === "load" || op === "store") && variable && this.isState(variable)) {
      const state: State = { sort: "variable", name: variable.name, family: variable, holder: undefined };
      this.add(op === "load" ? { at, state } : { at, state, value: at.input(0) });
    } else if (op === "read") this.add({ at, state: this.cell(at.input(0)) });
    else if (op === "write") this.add({ at, state: this.cell(at.input(0)), value: at.input(1) });
    else if (op === "get" || op === "set") this.field(at);
    else if (op === "call" && expr?.op === "call" && expr.state) {
      const { access, name } = expr.state;
      const args = at.inputs.slice(FIRST_ARGUMENT);
      const key = args.length > (access === "read" ? 0 : 1) ? this.resolved(args[0] as Value) : undefined;
      const state: State = { sort: "named", name, family: `named ${name}`, holder: key };
      this.add(access === "read" ? { at, state } : { at, state, value: args.at(-1) ?? at.input(1) });
    }
  }

  private add(access: Access): void {
    (access.value ? this.writes : this.reads).set(access.at, access);
    if (access.value) remembered(this.byName, access.state.name, () => []).push(access);
  }

  private isState(variable: Variable): boolean {
    const { survey } = this.analysis.graph;
    const { reassigned, assignedElsewhere } = survey.usage(variable);
    return variable.name !== "" && reassigned && assignedElsewhere && survey.isGlobal(variable);
  }

  private field(at: Value): void {
    const { heap } = this.analysis;
    const { key } = at;
    const isElement = key === ELEMENT || key === undefined;
    // Adding to a collection overwrites nothing, and a loop over one need not want each element.
    if (isElement && (at.op === "set" || at.inLoop)) return;
    const holder = this.resolved(at.input(0));
    const owner = this.nameOf(holder, 0);
    if (owner === undefined || heap.calleesOf(at).units.length > 0) return;
    const isChanged = (thing: Thing) => this.analysis.changes.has(thing, key);
    const isForeign = heap.thingsOf(holder).every(({ kind }) => kind === "outside");
    const isWritten = () => heap.thingsOf(holder).some(isChanged) || (isForeign && this.byName.has(`${owner}.${key}`));
    if (at.op === "get" && !isWritten()) return;
    const state: State = { sort: "field", name: isElement ? owner : `${owner}.${key}`, family: `.${key}`, holder };
    if (at.op === "get") this.add({ at, state });
    else if (at.expr?.op === "set" && at.expr.value) this.add({ at, state, value: at.input(1) });
  }

  /** How an object is reached from `this` or from a top-level variable, if it is. */
  private nameOf(value: Value, depth: number): string | undefined {
    if (value.op === "receiver") return "this";
    if (value.op === "load") return value.variable?.name || undefined;
    if (value.op !== "get" || value.key === undefined || value.key === ELEMENT || depth >= LONGEST_CHAIN)
      return undefined;
    const owner = this.nameOf(this.resolved(value.input(0)), depth + 1);
    return owner === undefined ? undefined : `${owner}.${value.key}`;
  }
}
