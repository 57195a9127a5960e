import { remembered } from "../../../model/memo.ts";
import { ELEMENT, type Library } from "../../form.ts";
import type { Graph } from "../graph/build.ts";
import { type Unit, unseenName, type Value } from "../graph/values.ts";
import { type Callees, CallRules } from "./calls.ts";
import { ObjectRules } from "./objects.ts";
import { Space } from "./space.ts";
import { EVERY_KEY, Slot, type Store, Thing } from "./store.ts";

const NO_CALLEES: Callees = { units: [], open: false };

const isProxyClass = (value: Value) => value.key === "Proxy" && unseenName(value) === "Proxy";

/** Which objects and functions each value can be, for the whole program and in any order of events. */
export class Heap {
  readonly store: Store;
  readonly callers: CallRules["callers"];
  readonly calledFromOutside: CallRules["calledFromOutside"];
  readonly served: CallRules["served"];
  readonly instancesOf: ObjectRules["instancesOf"];
  readonly makesProxies: boolean;
  private readonly space: Space;
  private readonly calls: CallRules;
  private readonly objects: ObjectRules;
  private readonly cells = new Map<string, Thing>();
  /** The contents of every state cell. */
  private readonly cellContents = new Slot(undefined);
  private mergedCells = false;

  constructor(graph: Graph) {
    this.space = new Space(graph);
    const makers = graph.units.flatMap(({ values }) => values.filter(isProxyClass));
    this.makesProxies = makers.length > 0;
    this.calls = new CallRules(this.space, this.makesProxies);
    this.objects = new ObjectRules(this.space, this.calls);
    this.store = this.space.store;
    ({ callers: this.callers, calledFromOutside: this.calledFromOutside, served: this.served } = this.calls);
    this.instancesOf = this.objects.instancesOf;
    this.store.onEscape = (thing, lost) => this.calls.escaped(thing, lost);
    for (const unit of graph.units) for (const value of unit.values) this.constrain(value);
    for (const maker of makers) this.store.add(this.space.slot(maker), this.store.proxy);
    // A thing keeps the first way in which it escapes, so the certain ways go first.
    for (const isCertain of [true, false]) {
      for (const value of graph.exposed)
        if ((value.unit.package.isEntryPoint === true) === isCertain)
          this.space.leak(value, { at: value, why: "exposed" });
      this.store.solve();
    }
    this.calls.supplyUncalled();
    this.calls.openUnresolved();
  }

  thingsOf(value: Value): readonly Thing[] {
    return this.space.slots[value.id]?.things ?? [];
  }

  calleesOf(value: Value): Callees {
    return this.calls.callees.get(value) ?? NO_CALLEES;
  }

  /** The name of a state cell; undefined for any other thing, and for a cell whose name is computed. */
  cellName(thing: Thing): string | undefined {
    const name = thing.origin?.op === "cell" ? thing.origin.input(0) : undefined;
    return name?.op === "literal" ? String(name.constant) : undefined;
  }

  private constrain(value: Value): void {
    const { store } = this;
    switch (value.op) {
      case "shared":
      case "phi":
      case "store":
        for (const input of value.inputs) store.copy(this.space.source(input), this.space.slot(value));
        if (value.variable?.volatile) this.space.becomeUnknown(value, [value]);
        break;
      case "load":
      case "captured":
        store.copy(this.sharedSlot(value), this.space.slot(value));
        break;
      case "result":
        for (const input of value.inputs) store.copy(this.space.source(input), this.space.resultSlot(value.unit));
        break;
      case "param":
        if (value === value.unit.surplus || value.unit.fn.params[value.unit.params.indexOf(value)]?.rest)
          this.space.listOf(value);
        break;
      case "unseen":
      case "caught":
        store.add(this.space.slot(value), store.outside);
        break;
      case "lost":
        this.space.becomeUnknown(value, value.inputs);
        break;
      case "throw":
        this.space.leak(value.input(0), { at: value, why: "thrown" });
        break;
      case "yield":
        store.copy(this.space.source(value.input(0)), this.space.resultSlot(value.unit));
        store.add(this.space.slot(value), store.outside);
        break;
      case "closure":
        store.add(this.space.slot(value), this.space.functionOf(value.target as Unit, value));
        break;
      case "record":
        if (value.expr?.op !== "class") this.objects.record(value);
        break;
      case "class":
        this.objects.class(value);
        break;
      case "get":
        this.objects.get(value);
        break;
      case "set":
        this.objects.set(value);
        break;
      case "call":
      case "construct":
        this.calls.call(value);
        break;
      case "library":
        this.library(value, value.expr as Library);
        break;
      case "cell":
        this.cell(value);
        break;
      case "read":
        store.watch(this.space.source(value.input(0)), (cell) =>
          store.copy(this.contentsOf(cell), this.space.slot(value)),
        );
        break;
      case "write":
        store.watch(this.space.source(value.input(0)), (cell) =>
          store.copy(this.space.source(value.input(1)), this.contentsOf(cell)),
        );
        break;
    }
  }

  private sharedSlot({ variable }: Value): Slot | undefined {
    const shared = variable && this.space.graph.survey.usage(variable).shared;
    return shared && this.space.slot(shared);
  }

  private library(value: Value, { uses, gives }: Library): void {
    const { store } = this;
    const result = gives === "primitive" ? undefined : this.space.make(value, gives === "list" ? "list" : "open");
    for (const [index, use] of uses.entries()) {
      const argument = value.inputs[index] && this.space.source(value.input(index));
      if (use === "served") store.watch(argument, (handler) => this.calls.serve(value, handler));
      if (result?.kind !== "list" || (use !== "elements" && use !== "values")) continue;
      const key = use === "elements" ? ELEMENT : EVERY_KEY;
      store.watch(argument, (from) => store.copy(this.space.read(from, key), store.field(result, ELEMENT)));
    }
  }

  private cell(value: Value): void {
    const name = value.input(0);
    const key = name.op === "literal" ? `named ${String(name.constant)}` : `computed ${value.id}`;
    const cell = remembered(this.cells, key, () => new Thing("record", value));
    this.store.add(this.space.slot(value), cell);
    if (value.inputs[1]) this.store.copy(this.space.source(value.input(1)), this.contentsOf(cell));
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
}
