import { remembered } from "../../../model/order.ts";
import { ELEMENT, type Library, type Struct } from "../../form.ts";
import type { Graph } from "../graph/build.ts";
import { CALLEE, FIRST_ARGUMENT, RECEIVER, spreadFrom, type Unit, type Value } from "../graph/values.ts";
import { ANY_KEY, type Escape, EVERY_KEY, getterKey, Slot, Store, setterKey, Thing } from "./store.ts";

const STEPS_PER_VALUE = 12;
const SPARE_STEPS = 200_000;

/** The language or a library calls these on an object by itself, and uses what they give. */
const IMPLICITLY_CALLED = new Set(["toJSON", "then"]);
/** Every object has these, and they look at its fields. */
const REFLECTIVE = new Set(["hasOwnProperty", "propertyIsEnumerable", "call", "apply", "bind"]);

const SYMBOL_KEY = "[symbol]";

/** What a call, or an access that runs an accessor, can run. */
export interface Callees {
  units: Unit[];
  /** It can also run code that we do not see. */
  open: boolean;
}

const NO_CALLEES: Callees = { units: [], open: false };

/** Which objects and functions each value can be, for the whole program and in any order of events. */
export class Heap {
  readonly store: Store;
  readonly callers = new Map<Unit, Value[]>();
  /** Functions that code we do not see can call. */
  readonly calledFromOutside = new Set<Unit>();
  /** For each `served` use: what its clients are sent. */
  readonly served = new Map<Value, Slot>();
  /** The structs that classes declare, with their instances. */
  readonly instancesOf = new Map<Struct, Thing>();
  private readonly slots: (Slot | undefined)[];
  private readonly callees = new Map<Value, Callees>();
  private readonly functions = new Map<Unit, Thing>();
  private readonly instances = new Map<Thing, { instance: Thing; family: Slot; prototype: Thing }>();
  private readonly lists = new Map<Value, Thing>();
  private readonly cells = new Map<string, Thing>();
  /** The contents of every state cell. */
  private readonly cellContents = new Slot(undefined);
  /** Private fields by name: only a class's own code can reach them, whatever becomes of the instance. */
  private readonly privates = new Map<string, Slot>();

  constructor(private readonly graph: Graph) {
    this.slots = new Array(graph.size);
    this.store = new Store(graph.size * STEPS_PER_VALUE + SPARE_STEPS);
    this.store.onEscape = (thing, lost) => this.escaped(thing, lost);
    for (const unit of graph.units) for (const value of unit.values) this.constrain(value);
    for (const value of graph.exposed) this.leak(value, { at: value, why: "exposed" });
    this.store.solve();
    this.supplyUncalled();
    this.openUnresolved();
  }

  thingsOf(value: Value): readonly Thing[] {
    return this.slots[value.id]?.things ?? [];
  }

  calleesOf(value: Value): Callees {
    return this.callees.get(value) ?? NO_CALLEES;
  }

  /** The name of a state cell; undefined for any other thing, and for a cell whose name is computed. */
  cellName(thing: Thing): string | undefined {
    const name = thing.origin?.op === "cell" ? thing.origin.input(0) : undefined;
    return name?.op === "literal" ? String(name.constant) : undefined;
  }

  private slot(value: Value): Slot {
    const known = this.slots[value.id];
    if (known) return known;
    const slot = new Slot(value);
    slot.primitive = value.primitive;
    this.slots[value.id] = slot;
    return slot;
  }

  /** Undefined for a value that is never an object. */
  private source(value: Value): Slot | undefined {
    return value.op === "literal" || value.op === "compute" || value.op === "has" ? undefined : this.slot(value);
  }

  private leak(value: Value, lost: Escape): void {
    this.store.copy(this.source(value), this.store.leak(lost));
  }

  private make(value: Value, kind: Thing["kind"]): Thing {
    const thing = new Thing(kind, value);
    this.store.add(this.slot(value), thing);
    return thing;
  }

  private constrain(value: Value): void {
    const { store } = this;
    switch (value.op) {
      case "shared":
      case "phi":
      case "store":
        for (const input of value.inputs) store.copy(this.source(input), this.slot(value));
        if (value.variable?.volatile) this.becomeUnknown(value, [value]);
        break;
      case "load":
      case "captured":
        store.copy(this.sharedSlot(value), this.slot(value));
        break;
      case "result":
        for (const input of value.inputs) store.copy(this.source(input), this.resultSlot(value.unit));
        break;
      case "param":
        if (value === value.unit.surplus || value.unit.fn.params[value.unit.params.indexOf(value)]?.rest)
          this.listOf(value);
        break;
      case "unseen":
      case "caught":
        store.add(this.slot(value), store.outside);
        break;
      case "lost":
        this.becomeUnknown(value, value.inputs);
        break;
      case "throw":
        this.leak(value.input(0), { at: value, why: "thrown" });
        break;
      case "yield":
        store.copy(this.source(value.input(0)), this.resultSlot(value.unit));
        store.add(this.slot(value), store.outside);
        break;
      case "closure":
        store.add(this.slot(value), this.functionOf(value.target as Unit, value));
        break;
      case "record":
        if (value.expr?.op !== "class") this.record(value);
        break;
      case "class":
        this.class(value);
        break;
      case "get":
        this.get(value);
        break;
      case "set":
        this.set(value);
        break;
      case "call":
      case "construct":
        this.call(value);
        break;
      case "library":
        this.library(value, value.expr as Library);
        break;
      case "cell":
        this.cell(value);
        break;
      case "read":
        store.watch(this.source(value.input(0)), (cell) => store.copy(this.contentsOf(cell), this.slot(value)));
        break;
      case "write":
        store.watch(this.source(value.input(0)), (cell) =>
          store.copy(this.source(value.input(1)), this.contentsOf(cell)),
        );
        break;
    }
  }

  private sharedSlot({ variable }: Value): Slot | undefined {
    const shared = variable && this.graph.survey.usage(variable).shared;
    return shared && this.slot(shared);
  }

  private becomeUnknown(value: Value, handed: readonly Value[]): void {
    for (const input of handed) this.leak(input, { at: value, why: "unseen" });
    this.store.add(this.slot(value), this.store.outside);
  }

  private listOf(value: Value): Thing {
    return remembered(this.lists, value, () => this.make(value, "list"));
  }

  /** Where a function's `return` and `yield` put their values. */
  private resultSlot({ fn, result }: Unit): Slot {
    return fn.mode === "generator" ? this.store.field(this.listOf(result), ELEMENT) : this.slot(result);
  }

  private functionOf(unit: Unit, origin: Value): Thing {
    return remembered(this.functions, unit, () => Object.assign(new Thing("function", origin), { unit }));
  }

  /** What `new` makes of a function; its `family` has the instances of its subclasses too. */
  private instanceOf(maker: Thing): { instance: Thing; family: Slot; prototype: Thing } {
    return remembered(this.instances, maker, () => {
      const { store } = this;
      const [instance, prototype] = [new Thing("instance", maker.origin), new Thing("instance", maker.origin)];
      const family = new Slot(maker.origin);
      store.add(family, instance);
      store.add(store.field(maker, "prototype"), prototype);
      store.add(store.field(prototype, "constructor"), maker);
      store.watch(store.field(maker, "prototype"), (parent) => store.inherit(instance, parent));
      if (maker.unit?.receiver) store.copy(family, this.slot(maker.unit.receiver));
      if (maker.escape) store.escape(instance, maker.escape);
      return { instance, family, prototype };
    });
  }

  private record(value: Value): void {
    const thing = this.make(value, value.constant === "list" ? "list" : "record");
    this.fill(thing, value, this.slot(value));
  }

  /** Puts a record's entries in a thing. `selves` are the receivers that its methods and accessors can have. */
  private fill(thing: Thing, record: Value, selves: Slot): void {
    const { store } = this;
    for (const [index, entry] of (record.entries ?? []).entries()) {
      const input = record.input(index);
      const source = this.source(input);
      if (entry.kind === "key") continue;
      if (entry.kind === "parent") {
        thing.inheritsData = true;
        store.watch(source, (parent) => store.inherit(thing, parent));
        continue;
      }
      if (entry.kind === "spread") {
        thing.defines = undefined;
        if (thing.kind === "list")
          store.watch(source, (from) => store.copy(this.read(from, ELEMENT), store.field(thing, ELEMENT)));
        else store.watch(source, (from) => store.inherit(thing, from));
        continue;
      }
      const method = input.op === "closure" ? input.target : undefined;
      if (method?.receiver) store.copy(selves, this.slot(method.receiver));
      if (entry.kind === "computed") {
        store.copy(source, store.field(thing, method && isUnseenName(record.input(index - 1)) ? SYMBOL_KEY : ANY_KEY));
        // A well-known symbol: the language calls it, and for an iterator takes the elements from what it gives.
        if (method && isUnseenName(record.input(index - 1))) this.protocol(thing, method, input);
        continue;
      }
      if (thing.kind !== "list") thing.defines = (thing.defines ?? new Set()).add(entry.name);
      if (entry.kind === "field") {
        store.copy(source, entry.name.startsWith("#") ? this.privateSlot(entry.name) : store.field(thing, entry.name));
        if (method && IMPLICITLY_CALLED.has(entry.name)) this.leak(input, { at: input, why: "unseen" });
      } else if (method) this.accessor(thing, entry.kind, entry.name, input, selves);
    }
  }

  private protocol(thing: Thing, method: Unit, closure: Value): void {
    this.calledFromOutside.add(method);
    for (const param of method.params) this.store.add(this.slot(param), this.store.outside);
    if (method.fn.mode === "generator") this.store.copy(this.resultSlot(method), this.store.field(thing, ELEMENT));
    else {
      this.leak(method.result, { at: closure, why: "unseen" });
      this.store.add(this.store.field(thing, ELEMENT), this.store.outside);
    }
  }

  private accessor(thing: Thing, kind: "get" | "set", name: string, closure: Value, selves: Slot): void {
    const { store } = this;
    const unit = closure.target as Unit;
    const key = kind === "get" ? getterKey(name) : setterKey(name);
    const slotOf = (owner: Thing, slot: string) =>
      name.startsWith("#") ? this.privateSlot(slot) : store.field(owner, slot);
    thing.defines?.add(key);
    this.calledFromOutside.add(unit);
    store.copy(this.slot(closure), slotOf(thing, key));
    const [param] = unit.params;
    if (kind === "get") store.copy(this.slot(unit.result), slotOf(thing, name));
    else if (param) store.watch(selves, (self) => store.copy(slotOf(self, name), this.slot(param)));
  }

  private privateSlot(key: string): Slot {
    return remembered(this.privates, key, () => new Slot(undefined));
  }

  private class(value: Value): void {
    const { store } = this;
    const maker = this.functionOf(value.target as Unit, value);
    const { instance, family, prototype } = this.instanceOf(maker);
    if (value.expr?.op === "class" && value.expr.struct) this.instancesOf.set(value.expr.struct, instance);
    store.add(this.slot(value), maker);
    const makers = new Slot(value);
    store.add(makers, maker);
    this.fill(prototype, value.input(1), family);
    this.fill(maker, value.input(2), makers);
    maker.defines = (maker.defines ?? new Set()).add("prototype");
    prototype.defines = (prototype.defines ?? new Set()).add("constructor");
    const parent = value.inputs[3];
    store.watch(parent && this.source(parent), (base) => {
      store.inherit(maker, base);
      if (base.kind === "function") {
        store.watch(store.field(base, "prototype"), (inherited) => store.inherit(prototype, inherited));
        store.copy(family, this.instanceOf(base).family);
      } else if (base.kind === "outside" || base.kind === "open") {
        store.inherit(prototype, store.outside);
        store.copy(family, store.leak({ at: value, why: "unseen" }));
      }
    });
  }

  private read(thing: Thing, key: string | undefined): Slot {
    if (key === "prototype" && thing.kind === "function") this.instanceOf(thing);
    return this.store.field(thing, key ?? EVERY_KEY);
  }

  private get(value: Value): void {
    const { store } = this;
    const { key } = value;
    const into = this.slot(value);
    if (key?.startsWith("#")) store.copy(this.privateSlot(key), into);
    else store.watch(this.source(value.input(0)), (thing) => store.copy(this.read(thing, key), into));
    if (key !== undefined && this.graph.survey.accessorNames.has(key)) this.runAccessors(value, getterKey(key));
  }

  private set(value: Value): void {
    const { store } = this;
    const { key } = value;
    const stored = this.source(value.input(1));
    if (key !== undefined && this.graph.survey.accessorNames.has(key)) this.runAccessors(value, setterKey(key));
    if (!stored) return;
    if (key?.startsWith("#")) {
      store.copy(stored, this.privateSlot(key));
      return;
    }
    store.watch(this.source(value.input(0)), (thing) => {
      if (thing === store.outside) store.copy(stored, store.leak({ at: value, why: "unseen" }));
      else if (key === "__proto__") store.watch(stored, (parent) => store.inherit(thing, parent));
      else store.copy(stored, this.read(thing, key ?? ANY_KEY));
    });
  }

  private runAccessors(access: Value, key: string): void {
    const { store } = this;
    const run = (slot: Slot) => store.watch(slot, ({ unit }) => unit && this.link(access, unit));
    if (access.key?.startsWith("#")) run(this.privateSlot(key));
    else store.watch(this.source(access.input(0)), (thing) => thing !== store.outside && run(store.field(thing, key)));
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

  private call(call: Value): void {
    const { store } = this;
    const [callee, receiver] = [call.input(CALLEE), call.input(RECEIVER)];
    this.calleesFor(call);
    const key = callee.op === "get" && callee.input(0) === receiver ? callee.key : undefined;
    if (key === undefined || key.startsWith("#")) {
      store.watch(this.source(callee), (thing) => {
        if (this.invoke(call, thing) && thing.unit?.receiver)
          store.copy(this.source(receiver), this.slot(thing.unit.receiver));
      });
      return;
    }
    // Each method gets only the receivers that have it.
    store.watch(this.source(receiver), (self) => {
      if (self.kind === "list" || (REFLECTIVE.has(key) && !self.defines?.has(key))) this.openCall(call);
      store.watch(this.read(self, key), (thing) => {
        this.invoke(call, thing);
        if (thing.unit?.receiver) store.add(this.slot(thing.unit.receiver), self);
      });
    });
  }

  /** True the first time that a call is found to run this function. */
  private invoke(call: Value, thing: Thing): boolean {
    const { store } = this;
    const { unit } = thing;
    if (thing.kind === "outside" || thing.kind === "open") this.openCall(call);
    if (!unit || !this.link(call, unit)) return false;
    if (call.op === "construct") store.add(this.slot(call), this.instanceOf(thing).instance);
    store.copy(this.slot(unit.result), this.slot(call));
    const spread = spreadFrom(call);
    for (let index = 0; index < call.inputs.length - FIRST_ARGUMENT; index++) {
      const argument = this.source(call.input(index + FIRST_ARGUMENT));
      if (index < spread) this.pass(argument, unit, index);
      else {
        const elements = new Slot(call);
        store.watch(argument, (list) => store.copy(this.read(list, ELEMENT), elements));
        for (let later = Math.min(spread, unit.params.length); later <= unit.params.length; later++)
          this.pass(elements, unit, later);
      }
    }
    return true;
  }

  private pass(argument: Slot | undefined, unit: Unit, index: number): void {
    const input = unit.paramAt(index);
    if (!input) return;
    this.store.copy(
      argument,
      input.within !== undefined ? this.store.field(this.listOf(input.param), ELEMENT) : this.slot(input.param),
    );
  }

  private openCall(call: Value): void {
    const callees = this.calleesFor(call);
    if (callees.open) return;
    callees.open = true;
    this.becomeUnknown(call, call.inputs.slice(RECEIVER));
  }

  private library(value: Value, { uses, gives }: Library): void {
    const { store } = this;
    const result = gives === "primitive" ? undefined : this.make(value, gives === "list" ? "list" : "open");
    for (const [index, use] of uses.entries()) {
      const argument = value.inputs[index] && this.source(value.input(index));
      if (use === "served") store.watch(argument, (handler) => this.serve(value, handler));
      if (result?.kind !== "list" || (use !== "elements" && use !== "values")) continue;
      const key = use === "elements" ? ELEMENT : EVERY_KEY;
      store.watch(argument, (from) => store.copy(this.read(from, key), store.field(result, ELEMENT)));
    }
  }

  private serve(at: Value, { unit }: Thing): void {
    const sent = remembered(this.served, at, () => {
      const slot = new Slot(at);
      this.store.watch(slot, (work) => {
        if (work.unit?.fn.mode === "deferred") this.store.copy(this.slot(work.unit.result), slot);
      });
      return slot;
    });
    if (!unit) {
      this.store.add(sent, this.store.outside);
      return;
    }
    this.supply(unit);
    this.store.copy(this.slot(unit.result), sent);
  }

  private cell(value: Value): void {
    const name = value.input(0);
    const key = name.op === "literal" ? `named ${String(name.constant)}` : `computed ${value.id}`;
    const cell = remembered(this.cells, key, () => new Thing("record", value));
    this.store.add(this.slot(value), cell);
    if (value.inputs[1]) this.store.copy(this.source(value.input(1)), this.contentsOf(cell));
  }

  /** A cell whose name we do not know may be any cell. */
  private contentsOf(cell: Thing): Slot {
    const { store, cellContents } = this;
    if (this.cellName(cell) !== undefined) return store.field(cell, ELEMENT);
    if (!this.mergedCells) {
      this.mergedCells = true;
      this.store.later(() => {
        for (const named of this.cells.values()) {
          store.copy(store.field(named, ELEMENT), cellContents);
          store.copy(cellContents, store.field(named, ELEMENT));
        }
      });
    }
    return cellContents;
  }
  private mergedCells = false;

  private escaped(thing: Thing, lost: Escape): void {
    const { store } = this;
    const { unit } = thing;
    if (!unit) return;
    this.calledFromOutside.add(unit);
    const outside = store.field(store.outside, ELEMENT);
    for (let index = 0; index <= unit.params.length; index++) this.pass(outside, unit, index);
    if (unit.receiver) store.add(this.slot(unit.receiver), store.outside);
    this.leak(unit.result, lost);
    const made = this.instances.get(thing);
    if (made) store.escape(made.instance, lost);
  }

  /** Gives a function arguments about which nothing is known. */
  private supply(unit: Unit): void {
    if (this.calledFromOutside.has(unit)) return;
    this.calledFromOutside.add(unit);
    for (const [index, param] of [...unit.params, ...(unit.surplus ? [unit.surplus] : [])].entries()) {
      const supplied = new Slot(param);
      this.store.add(supplied, new Thing("open", param));
      this.pass(supplied, unit, index);
    }
  }

  /** A function that nothing calls is still judged, as if something did. Outer functions go first, and call inner ones. */
  private supplyUncalled(): void {
    const levels: Unit[][] = [];
    const depths = new Map<Unit | undefined, number>();
    for (const unit of this.graph.units) {
      const depth = (depths.get(unit.parent) ?? -1) + 1;
      depths.set(unit, depth);
      levels[depth] ??= [];
      levels[depth].push(unit);
    }
    for (const level of levels) {
      for (const unit of level) if (!this.callers.has(unit)) this.supply(unit);
      this.store.solve();
    }
  }

  /** A call that was found to run nothing runs something that we do not know of, such as a method of a primitive. */
  private openUnresolved(): void {
    for (const [call, { units }] of this.callees) {
      if (units.length === 0 && !call.unit.package.pure) this.openCall(call);
    }
    this.store.solve();
  }
}

function isUnseenName(key: Value): boolean {
  return key.op === "unseen" || (key.op === "get" && key.input(0).op === "unseen");
}
