import { remembered } from "../../../model/memo.ts";
import { ELEMENT } from "../../form.ts";
import type { Analysis } from "../analysis.ts";
import { argumentFor } from "../fields/origins.ts";
import { CALLEE, FIRST_ARGUMENT, isCall, RECEIVER, type Unit, type Value } from "../graph/values.ts";
import type { Accesses, State } from "./accesses.ts";

const MOST_STEPS = 600;
const MOST_WRITES = 12;

/** What some values owe to reads of one piece of state. */
export interface Debt {
  /** A read that they certainly depend on. */
  read: Value | undefined;
  /** Otherwise, a place from which they may. */
  doubt: Value | undefined;
  /** The parameters of their binding that they depend on. */
  params: Set<Value>;
}

interface Item {
  value: Value;
  sure: boolean;
  /** Only this field of the value matters; "" if we do not know which. */
  key: string | undefined;
  /** It was reached from the result of a call, whose arguments are traced at the call. */
  inCallee: boolean;
}

/** Traces values backwards, through helpers and closures, to the reads of state that they come from. */
export class Debts {
  private readonly sideInputs = new Map<Unit, Map<Value, { source: Value; sure: boolean }[]>>();

  constructor(
    private readonly analysis: Analysis,
    private readonly accesses: Accesses,
  ) {}

  of(seeds: readonly Value[], state: State, binding: Unit | undefined): Debt {
    const debt: Debt = { read: undefined, doubt: undefined, params: new Set() };
    const items: Item[] = seeds.map((value) => ({ value, sure: true, key: undefined, inCallee: false }));
    const seen = new Map<Value, Item>();
    for (const [steps, item] of items.entries()) {
      const { value, sure } = item;
      const earlier = seen.get(value);
      const isCovered =
        earlier &&
        (earlier.sure || !sure) &&
        (earlier.key === undefined || earlier.key === item.key) &&
        (!earlier.inCallee || item.inCallee);
      if (value.op === "literal" || isCovered) continue;
      seen.set(
        value,
        earlier && earlier.key !== item.key
          ? Object.assign(item, { key: undefined, sure: sure && item.key === undefined })
          : item,
      );
      if (steps > MOST_STEPS) return { ...debt, doubt: debt.doubt ?? value };
      const read = this.accesses.reads.get(value);
      const relation = read && this.accesses.relate(read.state, state);
      if (relation === "same" && item.sure) return { ...debt, read: value };
      if ((relation && relation !== "different") || this.mayReadUnseen(value, state)) debt.doubt ??= value;
      if (value.op === "param" && value.unit === binding && !item.inCallee) debt.params.add(value);
      else this.trace(item, items, state);
      if (relation !== "different" || !read) continue;
      // Other state may hold what was read from this one.
      for (const write of this.accesses.writesTo(read.state, MOST_WRITES)) {
        items.push({ value: write.value as Value, sure: false, key: undefined, inCallee: true });
      }
    }
    return debt;
  }

  /** Whether a value is made from the object that has the state as a field, in a way that we do not follow. */
  private mayReadUnseen(value: Value, { sort, holder, family }: State): boolean {
    if (value.op === "lost") return true;
    if (sort !== "field" || !holder) return false;
    const { heap, dispatcher } = this.analysis;
    const isHolder = (input: Value) =>
      heap
        .thingsOf(input)
        .some((thing) => (thing.kind !== "outside" || value.op === "get") && heap.thingsOf(holder).includes(thing));
    if (value.op === "get")
      return (
        (value.key === undefined || `.${value.key}` === family) &&
        !this.accesses.reads.has(value) &&
        isHolder(value.input(0))
      );
    const takesWhole =
      value.op === "library" ||
      value.entries?.some(({ kind }) => kind === "spread") ||
      (isCall(value) && dispatcher.of(value).open);
    return !!takesWhole && value.inputs.some(isHolder);
  }

  private trace(item: Item, items: Item[], state: State): void {
    const { graph, heap, dispatcher, doubts, feasibility } = this.analysis;
    const { value, key } = item;
    const add = (next: Value | undefined, sure: boolean, nextKey?: string, inCallee = item.inCallee) => {
      if (next) items.push({ value: next, sure: item.sure && sure, key: nextKey, inCallee });
    };
    for (const { source, sure } of this.sideInputsOf(value))
      add(
        source,
        sure && (value.op === "record" ? key === undefined : value.op === "choice" || !doubts.mayBeEqual(value)),
      );
    switch (value.op) {
      case "phi":
      case "result":
      case "store":
        for (const [index, input] of value.inputs.entries())
          add(
            input,
            value.key === undefined && (value.op === "store" || feasibility.canPass(value.gates?.[index])),
            key,
          );
        break;
      case "load":
      case "captured":
      case "shared": {
        const variable = value.variable as NonNullable<Value["variable"]>;
        if (this.accesses.reads.has(value)) break;
        for (const stored of graph.survey.usage(variable).shared?.inputs ?? [])
          add(stored, graph.survey.isFixed(variable), key);
        break;
      }
      case "param": {
        const callers = item.inCallee ? [] : (heap.callers.get(value.unit) ?? []);
        for (const call of callers)
          add(argumentFor(call, value) ?? call, callers.length === 1 && !!argumentFor(call, value), key);
        break;
      }
      case "get":
        add(value.input(0), true, key === undefined ? (value.key ?? "") : "");
        add(value.inputs[1], true);
        for (const getter of heap.calleesOf(value).units) add(getter.result, true, key, true);
        break;
      case "record":
        for (const [index, entry] of (value.entries ?? []).entries()) {
          const isOther = entry.kind === "field" && key !== undefined && key !== "" && entry.name !== key;
          if (!isOther)
            add(
              value.input(index),
              key === undefined || (entry.kind === "field" && entry.name === key && entry.position === undefined),
            );
        }
        break;
      case "closure":
        add(value.target?.result, false, undefined, true);
        for (const input of value.inputs) add(input, false);
        break;
      case "call":
      case "construct": {
        // A method of another instance reads that instance's field.
        const isOnOther =
          state.name?.startsWith("this.") && this.accesses.resolved(value.input(RECEIVER)).op !== "receiver";
        this.traceCall(value, key, dispatcher.only(value), (next, sure, nextKey, inCallee) =>
          add(next, sure && !(inCallee && isOnOther), nextKey, inCallee),
        );
        break;
      }
      case "choice":
        add(value.inputs[0], !doubts.mayDecideNothing(value));
        for (const thrower of value.inputs.length === 0 ? (value.catcher?.throwers ?? []) : []) add(thrower, false);
        break;
      // Which cell it is says nothing of what is in it.
      case "read":
      case "cell":
        break;
      default:
        for (const input of value.inputs) add(input, value.op !== "compute" || feasibility.canVary(value));
    }
  }

  private traceCall(
    call: Value,
    key: string | undefined,
    only: Unit | undefined,
    add: (next: Value | undefined, sure: boolean, key?: string, inCallee?: boolean) => void,
  ): void {
    const { heap, influence } = this.analysis;
    const isPlain = call.op === "call" && only !== undefined;
    if (this.accesses.reads.has(call)) return;
    for (const unit of heap.calleesOf(call).units) {
      add(unit.result, isPlain, key, true);
      if (call.op === "construct") add(unit.receiver, false, undefined, true);
    }
    const callee = call.input(CALLEE);
    if (!only || only.free.size > 0) add(callee, callee.op === "phi");
    for (let index = RECEIVER; index < call.inputs.length; index++) {
      const argument = call.input(index);
      const param = only && (index === RECEIVER ? only.receiver : only.params[index - FIRST_ARGUMENT]);
      if (argument.op === "literal") continue;
      if (!param || argumentFor(call, param) !== argument)
        add(argument, !only && heap.calleesOf(call).units.length === 0 && call.unit.package.pure === true);
      else {
        const outcomes = influence.of(param).filter(({ kind }) => kind !== "throws" && kind !== "effect");
        const isSure = outcomes.some(
          ({ kind, sure, path }) =>
            kind === "result" && sure && (key === undefined || path.isWhole || path.first === key),
        );
        if (outcomes.length > 0) add(argument, isSure, argument.op === "record" ? "" : undefined);
      }
    }
  }

  /** What a value depends on other than its inputs: what chooses it, and what changes it in place. */
  private sideInputsOf(value: Value): { source: Value; sure: boolean }[] {
    const all = remembered(this.sideInputs, value.unit, () => {
      const found = new Map<Value, { source: Value; sure: boolean }[]>();
      const add = (user: Value, source: Value, sure: boolean) =>
        remembered(found, user, () => []).push({ source, sure });
      for (const source of value.unit.values) {
        for (let index = 0; index < source.users.length; index += 2) {
          const [user, how] = [source.users[index] as Value, source.users[index + 1] as number];
          if (how < 0 && (user.op === "phi" || user.op === "result")) add(user, source, how === -1);
        }
        const changed = source.op === "set" ? [source.input(0)] : isCall(source) ? source.inputs.slice(RECEIVER) : [];
        for (let object of value.unit.package.pure ? [] : changed) {
          while (object.op === "get") object = object.input(0);
          if (!LOCAL_OBJECTS.has(object.op) || object.primitive) continue;
          // What is added to a new list, as by `map` or `filter`, is in it.
          const isFilled =
            object.constant === "list" && source.op === "set" && source.input(0) === object && source.key === ELEMENT;
          for (const input of [...source.inputs, source.gate])
            if (input && input !== object) add(object, input, isFilled && input === source.inputs[1]);
          if (isCall(source))
            for (const unit of this.analysis.heap.calleesOf(source).units) {
              for (const inner of unit.values) if (this.accesses.reads.has(inner)) add(object, inner, false);
            }
        }
      }
      return found;
    });
    return all.get(value) ?? [];
  }
}

const LOCAL_OBJECTS = new Set(["record", "construct", "call", "library", "phi"]);
