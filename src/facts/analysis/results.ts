import { remembered } from "../../model/memo.ts";
import { type Constant, ELEMENT } from "../form.ts";
import { closedGates, type Dispatcher } from "./flow/dispatch.ts";
import type { Survey } from "./graph/survey.ts";
import { FIRST_ARGUMENT, spreadFrom, type Unit, type Value } from "./graph/values.ts";
import type { Changes } from "./heap/changes.ts";
import type { Heap } from "./heap/heap.ts";
import type { Thing } from "./heap/store.ts";
import { type Folded, fold, isKnownOperator, spell, VARIES } from "./operators.ts";

const MOST_STEPS = 400;
const DEEPEST_CALL = 40;
const LARGEST_FOLDED_UNIT = 400;

/** One thing that a value can be. */
export interface Option {
  at: Value;
  /** Its constant, if it is a primitive one. */
  constant: Folded;
  /** How it is written, if it is a literal: a constant, or a tagged record of literals. */
  text: string | undefined;
  /** Some run can really give it, as far as the code shows. */
  real: boolean;
}

/** A call that is being looked through. */
interface Frame {
  call: Value;
  unit: Unit;
  caller: Frame | undefined;
  closed: ReadonlySet<Value> | undefined;
  depth: number;
}

/** Finds the values that a value can be, looking through variables, constant objects and calls. */
export class Results {
  private steps = 0;
  private readonly constants = new Map<Value, Folded>();
  /** The literal that each function was found to return, whatever it is given. */
  readonly settled = new Map<Unit, Option>();

  constructor(
    private readonly survey: Survey,
    private readonly heap: Heap,
    private readonly changes: Changes,
    private readonly dispatcher: Dispatcher,
  ) {}

  optionsOf(value: Value): Option[] {
    this.steps = 0;
    return this.options(value, undefined, new Set());
  }

  constantOf(value: Value): Folded {
    return remembered(this.constants, value, () => {
      const option = only(this.optionsOf(value));
      return option ? option.constant : VARIES;
    });
  }

  private options(value: Value, frame: Frame | undefined, within: Set<Value>): Option[] {
    if (value.op === "literal") return [literal(value, value.constant)];
    const opaque = [{ at: value, constant: VARIES, text: undefined, real: true } as Option];
    if (++this.steps > MOST_STEPS) return opaque;
    // Going round a loop or a recursion adds nothing, unless something is computed on the way.
    if (within.has(value)) return value.op === "phi" ? [] : opaque;
    within.add(value);
    const options = this.expand(value, frame, within) ?? opaque;
    within.delete(value);
    return options;
  }

  private expand(value: Value, frame: Frame | undefined, within: Set<Value>): Option[] | undefined {
    const follow = (next: Value) => this.options(next, frame, within);
    switch (value.op) {
      case "phi":
      case "result":
        return value.inputs.flatMap((input, index) => {
          const gate = value.gates?.[index];
          if (gate && frame?.closed?.has(gate)) return [];
          return unlessDoubted(follow(input), value.key !== undefined || this.isDoubtful(gate) || isCounted(value));
        });
      case "param": {
        const position = value.unit.params.indexOf(value);
        if (frame?.unit !== value.unit || position < 0 || value.unit.fn.params[position]?.rest) return undefined;
        if (position >= spreadFrom(frame.call)) return undefined;
        const argument = frame.call.inputs[position + FIRST_ARGUMENT];
        return argument ? this.options(argument, frame.caller, new Set()) : [literal(frame.call, undefined)];
      }
      case "store":
        return follow(value.input(0));
      case "load":
      case "captured": {
        const { variable } = value;
        const stored =
          variable && this.survey.isFixed(variable) ? this.survey.usage(variable).shared?.inputs[0] : undefined;
        return stored && stored.op !== "param" ? this.options(stored, undefined, within) : undefined;
      }
      case "compute": {
        if (!isKnownOperator(value.key as string) || dependsOnRound(value)) return undefined;
        const operands: Folded[] = [];
        for (const input of value.inputs) {
          const operand = only(follow(input));
          if (!operand) return undefined;
          operands.push(operand.constant);
        }
        const constant = fold(value.key as string, operands);
        return constant === VARIES ? undefined : [literal(value, constant)];
      }
      case "record":
        return this.tagged(value, follow);
      case "get":
        return dependsOnRound(value) ? undefined : this.field(value, follow(value.input(0)));
      case "call":
        return this.call(value, frame);
      default:
        return undefined;
    }
  }

  private tagged(record: Value, follow: (value: Value) => Option[]): Option[] | undefined {
    if (dependsOnRound(record)) return undefined;
    const isList = record.constant === "list" && record.unit.package.pure;
    if ((record.key === undefined && !isList) || record.entries?.some(({ kind }) => kind !== "field")) return undefined;
    const parts = record.inputs.map((input) => only(follow(input))?.text);
    if (parts.includes(undefined)) return undefined;
    const text = isList
      ? `[${parts.join(", ")}]`
      : parts.length > 0
        ? `${record.key}(${parts.join(", ")})`
        : record.key;
    return [{ at: record, constant: VARIES, text, real: true }];
  }

  /** A field of an object literal that nothing changes. */
  private field(get: Value, objects: Option[]): Option[] | undefined {
    const [object] = objects;
    const entries = object?.at.entries;
    if (!entries || objects.length > 1 || get.key === undefined || get.key === ELEMENT) return undefined;
    const index = entries.findLastIndex((entry) => !("name" in entry) || entry.name === get.key);
    if (entries[index]?.kind !== "field") return undefined;
    const isFrozen =
      object.at.key !== undefined || this.heap.thingsOf(object.at).every((thing) => this.isUntouched(thing, get.key));
    const given = object.at.input(index);
    return isFrozen && (given.op === "literal" || given.op === "record" || !object.at.unit.parent)
      ? this.options(given, undefined, new Set())
      : undefined;
  }

  private isUntouched(thing: Thing, key: string | undefined): boolean {
    return !thing.escape && !this.changes.has(thing, key) && !this.changes.has(thing, undefined);
  }

  private call(call: Value, caller: Frame | undefined): Option[] | undefined {
    const unit = this.dispatcher.only(call);
    const depth = (caller?.depth ?? 0) + 1;
    if (!unit || (unit.fn.mode !== undefined && unit.fn.mode !== "deferred")) return undefined;
    const settled = this.settled.get(unit);
    if (settled) return [settled];
    if (depth > DEEPEST_CALL) return undefined;
    const constants = new Map<Value, Folded>();
    const frame: Frame = { call, unit, caller, closed: undefined, depth };
    let isRecursive = false;
    for (let outer = caller; outer; outer = outer.caller) isRecursive ||= outer.unit === unit;
    if (isRecursive) return this.recursion(call);
    for (const param of unit.result.inputs.length > 1 || unit.forks.length > 0 ? unit.params : []) {
      const argument = only(this.options(param, frame, new Set()));
      if (argument && argument.constant !== VARIES) constants.set(param, argument.constant);
    }
    const isFolded = constants.size > 0 && unit.values.length <= LARGEST_FOLDED_UNIT;
    const known = constants.size;
    if (isFolded) frame.closed = closedGates(unit, constants);
    const options = this.options(unit.result, frame, new Set());
    // With constant arguments, which of several returns is taken may be settled in a way that we did not follow.
    const passesOnlyInputs = known === 0 && call.inputs.slice(FIRST_ARGUMENT).every((input) => !isMadeHere(input));
    return unlessDoubted(options, options.length > 1 && !passesOnlyInputs);
  }

  /** A recursive call gives nothing new if the function returns only literals and what such calls give. */
  private recursion(call: Value): Option[] | undefined {
    const unit = this.dispatcher.only(call) as Unit;
    const isPlain = (value: Value, depth: number): boolean =>
      value.op === "literal" ||
      (value.op === "call" && this.dispatcher.only(value) === unit) ||
      (value.op === "phi" && depth < 4 && value.inputs.every((input) => isPlain(input, depth + 1)));
    if (!unit.result.inputs.every((input) => isPlain(input, 0))) return undefined;
    const literals = (value: Value): Option[] =>
      value.op === "literal"
        ? [{ ...literal(value, value.constant), real: false }]
        : value.op === "call"
          ? []
          : value.inputs.flatMap(literals);
    return literals(unit.result);
  }

  /** Whether a gate is passed only if something throws that is not known to. */
  isDoubtful(gate: Value | undefined): boolean {
    for (let at = gate; at?.op === "gate"; at = at.input(1)) {
      const choice = at.input(0);
      if (choice.inputs.length > 0 || !at.constant) continue;
      const throws = (value: Value) => value.op === "throw" || (value.expr as { throws?: boolean } | undefined)?.throws;
      if (!choice.catcher?.throwers.some(throws)) return true;
    }
    return false;
  }
}

/** Whether a phi is at the head of a loop whose first round is settled, so that the loop always or never runs. */
function isCounted({ gates, gate: head, op }: Value): boolean {
  if (op !== "phi" || gates || head?.op !== "join") return false;
  const isSettled = (value: Value, depth: number): boolean => {
    if (value.op === "phi" && value.gate === head) return isSettled(value.input(0), depth + 1);
    if (value.op === "compute" || value.op === "get")
      return depth < 4 && value.inputs.every((input) => isSettled(input, depth + 1));
    return value.op === "literal" || value.op === "record" || value.op === "load";
  };
  return [...head.eachUser()].some(
    (user) => user.op === "gate" && user.input(0).inputs.every((test) => isSettled(test, 0)),
  );
}

const literal = (at: Value, constant: Constant): Option => ({ at, constant, text: spell(constant), real: true });
const isMadeHere = (value: Value) =>
  value.op === "literal" ||
  value.op === "record" ||
  value.op === "closure" ||
  value.op === "load" ||
  value.op === "call";
const unlessDoubted = (options: Option[], doubted: boolean) =>
  doubted ? options.map((option) => ({ ...option, real: false })) : options;
const dependsOnRound = (compute: Value) =>
  compute.inLoop && compute.inputs.some((input) => input.op !== "literal" && input.inLoop);

/** The one literal that all the options are. */
export function only(options: readonly Option[]): Option | undefined {
  const [first] = options;
  return first?.text !== undefined && options.every(({ text }) => text === first.text) ? first : undefined;
}
