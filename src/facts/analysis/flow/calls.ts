import { ELEMENT } from "../../form.ts";
import type { Survey } from "../graph/survey.ts";
import { CALLEE, FIRST_ARGUMENT, isCall, RECEIVER, spreadFrom, type Unit, type Value } from "../graph/values.ts";
import { type Dispatch, type Dispatcher, NO_CONTEXT } from "./dispatch.ts";
import type { Path } from "./paths.ts";
import type { Step } from "./step.ts";
import type { Outcome } from "./summaries.ts";

const MOST_CALLEES = 12;
const MOST_BESIDE_UNSEEN = 3;

/** Where influence enters a function that is called. */
type Entrance = (unit: Unit) => { start: Value; path: Path; sure: boolean }[];

/** Whether a call runs a method of an object that the caller supplies, which can really be unseen code. */
function isSupplied(call: Value): boolean {
  let holder = call.input(CALLEE);
  if (holder.op !== "get") return false;
  while (holder.op === "get" || holder.op === "call") holder = holder.input(0);
  return holder.op === "param" || holder.op === "receiver" || holder.op === "captured";
}

/** Carries influence through calls, by the summaries of what they run. The step is at a call or an accessor's use. */
export class Calls {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly survey: Survey,
  ) {}

  /** The influence decides whether the call is made. */
  decided(step: Step): void {
    const dispatch = this.dispatcher.of(step.at, step.summary.context);
    this.enter(step, dispatch, (unit) => [{ start: unit.entry, path: step.all.whole, sure: true }], false);
  }

  asInput(step: Step, index: number): void {
    const { at: call, path } = step;
    if (index === CALLEE) {
      this.asCallee(step);
      return;
    }
    const dispatch = this.dispatcher.of(call, step.summary.context);
    if (index === RECEIVER) {
      this.enter(step, dispatch, ({ receiver }) => (receiver ? [{ start: receiver, path, sure: true }] : []), true);
      return;
    }
    const position = index - FIRST_ARGUMENT;
    const spread = spreadFrom(call);
    const entrance: Entrance = (unit) => {
      const list = call.input(index);
      const isForwarded = position === spread && list.op === "param" && list.users.length === 2;
      const exact =
        position < spread
          ? position
          : isForwarded && typeof path.first === "number"
            ? position + path.first
            : undefined;
      if (exact === undefined) {
        const starts = [
          ...unit.params.slice(Math.min(spread, unit.params.length - 1)),
          ...(unit.surplus ? [unit.surplus] : []),
        ];
        return starts.map((start) => ({ start, path: step.all.whole, sure: path.isWhole && starts.length === 1 }));
      }
      const input = unit.paramAt(exact);
      const passed = position < spread ? path : (path.rest as Path);
      return input
        ? [
            {
              start: input.param,
              path: input.within === undefined ? passed : step.under(input.within, passed),
              sure: true,
            },
          ]
        : [];
    };
    this.enter(step, dispatch, entrance, true);
  }

  /** The influence is on the object whose accessor runs, or on the value that a setter is given. */
  intoAccessor(step: Step, isValue: boolean): void {
    const dispatch = this.dispatcher.of(step.at);
    const entrance: Entrance = (unit) => {
      const start = isValue ? unit.params[0] : unit.receiver;
      return start ? [{ start, path: step.path, sure: true }] : [];
    };
    this.enter(step, dispatch, entrance, true);
  }

  /** Influence on a variable passes into a closure only if the closure's function does something with it. */
  captured(step: Step, index: number): void {
    const target = step.at.target as Unit;
    const start = target.capturedInputs[index] as Value;
    step.all.listen(start, step.path, NO_CONTEXT, (outcome) =>
      step.if(outcome.sure, outcome).flow(step.under(start), step.at, step.reach.since),
    );
  }

  private asCallee(step: Step): void {
    const { at: call, path } = step;
    if (typeof path.first === "object") {
      const { first: start, rest } = path;
      const dispatch = { units: [start.unit], open: false, callback: false, eachIsReal: true };
      this.enter(step, dispatch, () => [{ start, path: rest as Path, sure: true }], true);
    } else if (path.isWhole || path.buried) {
      const { units, open } = this.dispatcher.of(call, step.summary.context);
      const differs = open || units.length > 1 || units.some((unit) => unit.free.size > 0);
      const chooses = step.if(path.isWhole && differs);
      chooses.flow();
      if (open && !call.unit.package.pure) chooses.end("effect");
      this.decided(chooses);
    }
  }

  private enter(step: Step, dispatch: Dispatch, entrance: Entrance, givesResult: boolean): void {
    const { at: call, summary } = step;
    const { units, open } = dispatch;
    if (!step.sure && summary.isSaturated) return;
    if (open) {
      // If we see every callback that is ever passed, one of them must take the value.
      const passed = dispatch.callback && step.sure ? this.dispatcher.everyCallback(call) : undefined;
      const isTaken = passed?.some((unit) => entrance(unit).some(({ start }) => start.users.length > 0)) ?? true;
      this.unseen(step.if(isTaken), dispatch, givesResult);
    }
    const isBlurred = open && !call.unit.package.pure && units.length > (step.sure ? MOST_BESIDE_UNSEEN : 0);
    if (isBlurred || units.length > (step.sure ? MOST_CALLEES : MOST_BESIDE_UNSEEN)) {
      // So many functions can run, besides unseen ones, that this is a callback in all but name.
      const takes = (unit: Unit) => entrance(unit).some(({ start }) => start.users.length > 0);
      if (isBlurred && (isSupplied(call) ? units.some(takes) : units.every(takes))) step.end("effect");
      step.lose();
      return;
    }
    // Unless each callee can really be the one, a use is certain only once all of them have one.
    const unproven = new Set(dispatch.eachIsReal || units.length === 1 ? [] : units);
    const waiting: Outcome[] = [];
    // Handing it to a callee that can be unseen code is a use, unless a callee that we know may ignore it.
    const perhapsIgnoring = new Set(open && step.sure && !call.unit.package.pure ? units : []);
    for (const unit of units) {
      if (!step.all.spend(summary, step.reach)) return;
      const context = this.dispatcher.contextOf(call, unit, summary.context);
      for (const { start, path, sure } of entrance(unit)) {
        step.all.listen(start, path, context, (outcome) => {
          if (outcome.kind === "result" && !givesResult) return;
          const isUse = outcome.kind !== "result" && (outcome.sure || isSupplied(call));
          if (isUse && perhapsIgnoring.delete(unit) && perhapsIgnoring.size === 0) step.end("effect");
          const isSure = sure && outcome.sure;
          if ((!isSure && summary.isSaturated) || !step.all.spend(summary, step.reach)) return;
          if (isSure && unproven.delete(unit) && unproven.size === 0) {
            for (const earlier of waiting) this.leave(step.if(true, earlier), earlier, unit);
          }
          if (isSure && unproven.size > 0) waiting.push(outcome);
          this.leave(step.if(isSure && unproven.size === 0, outcome), outcome, unit);
        });
      }
    }
  }

  private unseen(step: Step, { units, callback }: Dispatch, givesResult: boolean): void {
    const { at: call } = step;
    if (call.unit.package.pure && call.inputs.length > FIRST_ARGUMENT) {
      if (givesResult) step.if(callback && units.length === 0).flow();
      return;
    }
    step.if(units.length === 0).end("effect");
    // A caller is free to pass a callback whose result depends on its argument.
    const isFree = callback && step.path.isWhole && this.dispatcher.isSuppliedFromOutside(call);
    if (givesResult) step.if(call.unit.package.pure === true || isFree).flow();
    const perhaps = step.if(false);
    perhaps.end("store");
    if (call.unit.package.pure) return;
    perhaps.raise();
    perhaps.hurl();
  }

  /** Continues in the caller from an outcome in the callee. */
  private leave(step: Step, outcome: Outcome, callee: Unit): void {
    const { at: call } = step;
    const { kind, path, target } = outcome;
    const { mode } = callee.fn;
    if (kind === "result") {
      step.flow(path);
      return;
    }
    // A generator does nothing until its result is iterated.
    if (mode === "generator") step.flow(step.under(ELEMENT, step.all.whole));
    const happens = step.if(mode !== "generator");
    if (kind === "throws" || kind === "thrown") {
      // An async function's error is thrown wherever its result is awaited, or else reported.
      if (mode === "async") happens.end("effect");
      if (kind === "throws") happens.if(mode !== "async").raise();
      else happens.if(mode !== "async").hurl(path);
    } else if (!target) happens.end(kind);
    else if (this.isOutOfScope(target, call.unit)) happens.end("store");
    else if (kind === "assigned") this.assigned(happens, target, path);
    else {
      const holder = this.holderOf(call, target);
      if (holder) happens.change(holder, path, outcome.change);
      else if (target.op === "captured") happens.end("into", path, target, outcome.change);
      else happens.if(false).end("store");
    }
  }

  /** Whether a captured variable belongs to a function that does not enclose this one, so that here it is just state. */
  private isOutOfScope({ op, variable }: Value, unit: Unit): boolean {
    if ((op !== "captured" && op !== "shared") || !variable) return false;
    const { home } = this.survey.usage(variable);
    for (let around: Unit | undefined = unit; around; around = around.parent) if (around === home) return false;
    return true;
  }

  private assigned(step: Step, shared: Value, path: Path): void {
    const { unit } = step.at;
    if (shared.unit !== unit) step.end("assigned", path, shared);
    const own = shared.unit === unit ? shared : shared.variable && unit.captured.get(shared.variable);
    if (own) step.flow(path, own, step.at.id);
  }

  /** The caller's value that the callee knows as this input. */
  private holderOf(call: Value, input: Value): Value | undefined {
    const { unit } = call;
    if (input.op === "captured" && input.variable) {
      const { shared } = this.survey.usage(input.variable);
      if (shared?.unit !== unit) return unit.captured.get(input.variable);
      return this.survey.isFixed(input.variable) ? shared.inputs[0] : shared;
    }
    if (!isCall(call)) return call.input(input.op === "receiver" ? 0 : 1);
    if (input.op === "receiver") return call.op === "construct" ? call : call.input(RECEIVER);
    const position = input.unit.params.indexOf(input);
    if (position < 0 || position >= spreadFrom(call) || input.unit.fn.params[position]?.rest) return undefined;
    return call.inputs[position + FIRST_ARGUMENT];
  }
}
