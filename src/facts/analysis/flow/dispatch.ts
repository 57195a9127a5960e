import { remembered } from "../../../model/memo.ts";
import type { Constant } from "../../form.ts";
import type { Survey } from "../graph/survey.ts";
import { CALLEE, FIRST_ARGUMENT, isCall, spreadFrom, type Unit, type Value } from "../graph/values.ts";
import type { Heap } from "../heap/heap.ts";
import { type Folded, fold, spell, VARIES, variantNamed } from "../operators.ts";

const MOST_CONTEXTS = 200;
const LARGEST_FOLDED_UNIT = 1500;

/** What a caller's arguments settle inside a function. */
export interface Context {
  /** The gates that cannot pass. */
  closed: ReadonlySet<Value>;
  /** The function that each parameter is. */
  functions: ReadonlyMap<Value, Unit>;
  /** The constant that each parameter is, where it is passed on to a function that tests it. */
  constants: ReadonlyMap<Value, Folded>;
  /** The arguments may settle more than this says. */
  partial: boolean;
}

export interface Dispatch {
  units: readonly Unit[];
  /** It can run code that we do not see. */
  open: boolean;
  /** It runs whatever function the caller supplies. */
  callback: boolean;
  /** Each of the units can really be the one, which the heap alone does not show. */
  eachIsReal: boolean;
}

export const NO_CONTEXT: Context = { closed: new Set(), functions: new Map(), constants: new Map(), partial: false };
const PARTIAL: Context = { ...NO_CONTEXT, partial: true };
const CALLBACK: Dispatch = { units: [], open: true, callback: true, eachIsReal: false };

/** Says what a call runs, and what its arguments settle there. */
export class Dispatcher {
  private readonly byArguments = new Map<Unit, Map<string, Context>>();
  private readonly byEffect = new Map<string, Context>();
  private readonly passedToTest = new Map<Value, boolean>();
  private readonly tested = new Map<Value, boolean>();

  constructor(
    private readonly heap: Heap,
    private readonly survey: Survey,
  ) {}

  of(call: Value, context: Context = NO_CONTEXT): Dispatch {
    const { units, open } = this.heap.calleesOf(call);
    if (!isCall(call)) return { units, open: false, callback: false, eachIsReal: false };
    const callee = call.input(CALLEE);
    const known = this.functionOf(callee, context);
    if (known) return { units: [known], open: false, callback: false, eachIsReal: true };
    if (this.isParameter(callee) || (units.length === 0 && !open)) return CALLBACK;
    const holder = callee.op === "get" ? callee.input(0) : undefined;
    const isThis =
      holder?.op === "receiver" || (holder?.op === "captured" && holder.variable?.owner.receiver === holder.variable);
    return { units, open, callback: false, eachIsReal: callee.op === "load" || isThis };
  }

  /** Whether a call runs a parameter for which the program itself passes no function. */
  isSuppliedFromOutside(call: Value): boolean {
    return this.isParameter(call.input(CALLEE)) && this.heap.calleesOf(call).units.length === 0;
  }

  /** The functions that a call of a parameter can run, if all of them are known. */
  everyCallback(call: Value): readonly Unit[] | undefined {
    const { units, open } = this.heap.calleesOf(call);
    return open || units.length === 0 || call.unit.package.pure ? undefined : units;
  }

  /** The one function that a call runs, whoever calls its caller. */
  only(call: Value): Unit | undefined {
    const { units, open } = this.of(call);
    return units.length === 1 && !open ? units[0] : undefined;
  }

  contextOf(call: Value, unit: Unit, around: Context): Context {
    if (!isCall(call)) return NO_CONTEXT;
    const constants = new Map<Value, Folded>();
    const functions = new Map<Value, Unit>();
    let key = "";
    for (const [index, param] of unit.params.entries()) {
      if (index >= spreadFrom(call) || unit.fn.params[index]?.rest) break;
      const argument = call.inputs[index + FIRST_ARGUMENT];
      const fn = argument && this.functionOf(argument, around);
      const isPassedOn = argument !== undefined && around.constants.has(argument);
      const variant = argument && this.variantOf(argument);
      const constant = (isPassedOn ? around.constants.get(argument) : (variant ?? argument?.constant)) as Constant;
      if (fn) functions.set(param, fn);
      else if (
        (!argument || argument.op === "literal" || isPassedOn || variant) &&
        (this.isTested(param) || this.isPassedToTest(param, 0))
      )
        constants.set(param, constant);
      else continue;
      key += `${index}:${fn ? `#${fn.entry.id}` : spell(constant)} `;
    }
    if (key === "") return NO_CONTEXT;
    const known = remembered(this.byArguments, unit, () => new Map<string, Context>());
    if (!known.has(key) && known.size >= MOST_CONTEXTS) return PARTIAL;
    return remembered(known, key, () => {
      if (constants.size > 0 && unit.values.length > LARGEST_FOLDED_UNIT) return PARTIAL;
      const passedOn = new Map([...constants].filter(([param]) => this.isPassedToTest(param, 0)));
      const closed = constants.size > 0 ? closedGates(unit, constants) : new Set<Value>();
      const ids = [...closed, ...[...functions].flatMap(([param, fn]) => [param, fn.entry])].map(({ id }) => id);
      const context = { closed, functions, constants: passedOn, partial: false };
      if (passedOn.size > 0) return context;
      if (ids.length === 0) return NO_CONTEXT;
      return remembered(this.byEffect, ids.join(), () => context);
    });
  }

  private variantOf({ op, key }: Value): Constant {
    return op === "record" && key !== undefined ? variantNamed(key) : undefined;
  }

  private functionOf(value: Value, context: Context): Unit | undefined {
    if (value.op === "closure" || value.op === "class") return value.target;
    if (value.op === "param") return context.functions.get(value);
    const { variable } = value;
    if ((value.op !== "load" && value.op !== "captured") || !variable || !this.survey.isFixed(variable))
      return undefined;
    const { initial } = this.survey.usage(variable);
    const fn = initial?.op === "function" ? initial.fn : initial?.op === "class" ? initial.construct : undefined;
    return fn && this.survey.unitOf.get(fn);
  }

  private isParameter({ op, variable }: Value): boolean {
    if (op !== "captured" || !variable) return op === "param";
    return this.survey.usage(variable).shared?.inputs[0]?.op === "param" && this.survey.isFixed(variable);
  }

  private isPassedToTest(param: Value, depth: number): boolean {
    return remembered(this.passedToTest, param, () =>
      [...param.eachUser()].some((call) => {
        const position = isCall(call) ? call.inputs.indexOf(param) - FIRST_ARGUMENT : -1;
        const next = position >= 0 ? this.only(call)?.params[position] : undefined;
        return !!next && (this.isTested(next) || (depth < 3 && this.isPassedToTest(next, depth + 1)));
      }),
    );
  }

  private isTested(param: Value): boolean {
    const reachesTest = (value: Value, depth: number): boolean => {
      for (const user of value.eachUser()) {
        if (user.op === "choice") return true;
        if ((user.op === "compute" || user.op === "phi") && depth < 3 && reachesTest(user, depth + 1)) return true;
      }
      return false;
    };
    return remembered(this.tested, param, () => reachesTest(param, 0));
  }
}

/** Folds a unit with some of its values known, adding to `constants`. Returns the gates that then cannot pass. */
export function closedGates(unit: Unit, constants: Map<Value, Folded>): Set<Value> {
  const closed = new Set<Value>();
  const constantOf = (value: Value): Folded => {
    if (value.op === "literal") return value.constant;
    return constants.has(value) ? constants.get(value) : VARIES;
  };
  const learn = (value: Value, constant: Folded) => constant !== VARIES && constants.set(value, constant);
  for (const value of unit.values) {
    const { op, inputs, gates } = value;
    if (op === "compute") learn(value, fold(value.key as string, inputs.map(constantOf)));
    else if (op === "choice" && inputs[0]) learn(value, constantOf(inputs[0]));
    else if (op === "join" && inputs.every((input) => closed.has(input) || input.id > value.id)) closed.add(value);
    else if (op === "gate") {
      const tested = constantOf(value.input(0));
      if (closed.has(value.input(1)) || (tested !== VARIES && Boolean(tested) !== value.constant)) closed.add(value);
    } else if ((op === "phi" || op === "result") && gates) {
      const options = inputs.filter((_, index) => !closed.has(gates[index] as Value)).map(constantOf);
      if (options.length > 0 && options.every((option) => Object.is(option, options[0]))) learn(value, options[0]);
    }
  }
  return closed;
}
