import { remembered } from "../../../model/memo.ts";
import { ELEMENT } from "../../form.ts";
import { CALLEE, FIRST_ARGUMENT, RECEIVER, spreadFrom, type Unit, type Value } from "../graph/values.ts";
import type { Space } from "./space.ts";
import { type Escape, Slot, Thing } from "./store.ts";

/** Every object has these, and they look at its fields. */
const REFLECTIVE = new Set(["hasOwnProperty", "propertyIsEnumerable", "call", "apply", "bind"]);

/** What a call, or an access that runs an accessor, can run. */
export interface Callees {
  units: Unit[];
  /** It can also run code that we do not see. */
  open: boolean;
}

/** The constraints of calls, which find the call graph as they are solved. */
export class CallRules {
  readonly callees = new Map<Value, Callees>();
  readonly callers = new Map<Unit, Value[]>();
  /** Functions that code we do not see can call. */
  readonly calledFromOutside = new Set<Unit>();
  /** For each `served` use: what its clients are sent. */
  readonly served = new Map<Value, Slot>();

  constructor(
    private readonly space: Space,
    private readonly makesProxies: boolean,
  ) {}

  runAccessors(access: Value, key: string): void {
    const { store } = this.space;
    const run = (slot: Slot) => store.watch(slot, ({ unit }) => unit && this.link(access, unit));
    if (access.key?.startsWith("#")) run(this.space.privateSlot(key));
    else
      store.watch(
        this.space.source(access.input(0)),
        (thing) => thing.kind !== "outside" && run(store.field(thing, key)),
      );
  }

  private calleesFor(call: Value): Callees {
    return remembered(this.callees, call, () => ({ units: [], open: false }));
  }

  /** False if the link was there already. */
  private link(call: Value, unit: Unit): boolean {
    const { units } = this.calleesFor(call);
    if (units.includes(unit)) return false;
    units.push(unit);
    remembered(this.callers, unit, () => []).push(call);
    return true;
  }

  call(call: Value): void {
    const { store } = this.space;
    const [callee, receiver] = [call.input(CALLEE), call.input(RECEIVER)];
    this.calleesFor(call);
    const key = callee.op === "get" && callee.input(0) === receiver ? callee.key : undefined;
    if (key === undefined || key.startsWith("#")) {
      store.watch(this.space.source(callee), (thing) => {
        if (this.invoke(call, thing) && thing.unit?.receiver)
          store.copy(this.space.source(receiver), this.space.slot(thing.unit.receiver));
      });
      return;
    }
    // Each method gets only the receivers that have it.
    store.watch(this.space.source(receiver), (self) => {
      if (self.kind === "list" || (REFLECTIVE.has(key) && !self.defines?.has(key))) this.openCall(call);
      store.watch(this.space.read(self, key), (thing) => {
        this.invoke(call, thing);
        if (thing.unit?.receiver) store.add(this.space.slot(thing.unit.receiver), self);
      });
    });
  }

  /** True the first time that a call is found to run this function. */
  private invoke(call: Value, thing: Thing): boolean {
    const { store } = this.space;
    const { unit } = thing;
    if (thing.kind === "outside" || thing.kind === "open") this.openCall(call);
    if (!unit || !this.link(call, unit)) return false;
    if (call.op === "construct") store.add(this.space.slot(call), this.space.instanceOf(thing).instance);
    store.copy(this.space.slot(unit.result), this.space.slot(call));
    const spread = spreadFrom(call);
    for (let index = 0; index < call.inputs.length - FIRST_ARGUMENT; index++) {
      const argument = this.space.source(call.input(index + FIRST_ARGUMENT));
      if (index < spread) this.pass(argument, unit, index);
      else {
        const elements = new Slot(call);
        store.watch(argument, (list) => store.copy(this.space.read(list, ELEMENT), elements));
        for (let later = Math.min(spread, unit.params.length); later <= unit.params.length; later++)
          this.pass(elements, unit, later);
      }
    }
    return true;
  }

  private pass(argument: Slot | undefined, unit: Unit, index: number): void {
    const input = unit.paramAt(index);
    if (!input) return;
    this.space.store.copy(
      argument,
      input.within !== undefined
        ? this.space.store.field(this.space.listOf(input.param), ELEMENT)
        : this.space.slot(input.param),
    );
  }

  private openCall(call: Value): void {
    const callees = this.calleesFor(call);
    if (callees.open) return;
    callees.open = true;
    this.space.becomeUnknown(call, call.inputs.slice(RECEIVER));
    const { store } = this.space;
    // Unseen code that is given a proxy may give it back.
    for (const input of this.makesProxies ? call.inputs : [])
      store.watch(
        this.space.source(input),
        (thing) => thing === store.proxy && store.add(this.space.slot(call), thing),
      );
  }

  serve(at: Value, { unit }: Thing): void {
    const sent = remembered(this.served, at, () => {
      const slot = new Slot(at);
      this.space.store.watch(slot, (work) => {
        if (work.unit?.fn.mode === "deferred") this.space.store.copy(this.space.slot(work.unit.result), slot);
      });
      return slot;
    });
    if (!unit) {
      this.space.store.add(sent, this.space.store.outside);
      return;
    }
    this.supply(unit);
    this.space.store.copy(this.space.slot(unit.result), sent);
  }

  escaped(thing: Thing, lost: Escape): void {
    const { store } = this.space;
    const { unit } = thing;
    if (!unit) return;
    this.calledFromOutside.add(unit);
    const outside = store.field(store.outside, ELEMENT);
    for (let index = 0; index <= unit.params.length; index++) this.pass(outside, unit, index);
    if (unit.receiver) store.add(this.space.slot(unit.receiver), store.outside);
    this.space.leak(unit.result, lost);
    const made = this.space.instances.get(thing);
    if (made) store.escape(made.instance, lost);
  }

  /** Gives a function arguments about which nothing is known. */
  private supply(unit: Unit): void {
    if (this.calledFromOutside.has(unit)) return;
    this.calledFromOutside.add(unit);
    for (const [index, param] of [...unit.params, ...(unit.surplus ? [unit.surplus] : [])].entries()) {
      const supplied = new Slot(param);
      this.space.store.add(supplied, new Thing("open", param));
      this.pass(supplied, unit, index);
    }
  }

  /** A function that nothing calls is still judged, as if something did. Outer functions go first, and call inner ones. */
  supplyUncalled(): void {
    const levels: Unit[][] = [];
    const depths = new Map<Unit | undefined, number>();
    for (const unit of this.space.graph.units) {
      const depth = (depths.get(unit.parent) ?? -1) + 1;
      depths.set(unit, depth);
      levels[depth] ??= [];
      levels[depth].push(unit);
    }
    for (const level of levels) {
      for (const unit of level) if (!this.callers.has(unit)) this.supply(unit);
      this.space.store.solve();
    }
  }

  /** A call that was found to run nothing runs something that we do not know of, such as a method of a primitive. */
  openUnresolved(): void {
    for (const [call, { units }] of this.callees) {
      if (units.length === 0 && !call.unit.package.pure) this.openCall(call);
    }
    this.space.store.solve();
  }
}
