import { remembered } from "../../../model/memo.ts";
import { ELEMENT } from "../../form.ts";
import type { Graph } from "../graph/build.ts";
import type { Unit, Value } from "../graph/values.ts";
import { type Escape, EVERY_KEY, Slot, Store, Thing } from "./store.ts";

const STEPS_PER_VALUE = 12;
const SPARE_STEPS = 200_000;

/** The slots of a program's values, and the things that its code makes. */
export class Space {
  readonly store: Store;
  readonly slots: (Slot | undefined)[];
  readonly instances = new Map<Thing, { instance: Thing; family: Slot; prototype: Thing }>();
  private readonly functions = new Map<Unit, Thing>();
  private readonly lists = new Map<Value, Thing>();
  /** Private fields by name: only a class's own code can reach them, whatever becomes of the instance. */
  private readonly privates = new Map<string, Slot>();

  constructor(readonly graph: Graph) {
    this.slots = new Array(graph.size);
    this.store = new Store(graph.size * STEPS_PER_VALUE + SPARE_STEPS);
  }

  slot(value: Value): Slot {
    const known = this.slots[value.id];
    if (known) return known;
    const slot = new Slot(value);
    slot.primitive = value.primitive;
    this.slots[value.id] = slot;
    return slot;
  }

  /** Undefined for a value that is never an object. */
  source(value: Value): Slot | undefined {
    return value.op === "literal" || value.op === "compute" || value.op === "has" ? undefined : this.slot(value);
  }

  leak(value: Value, lost: Escape): void {
    this.store.copy(this.source(value), this.store.leak(lost));
  }

  make(value: Value, kind: Thing["kind"]): Thing {
    const thing = new Thing(kind, value);
    this.store.add(this.slot(value), thing);
    return thing;
  }

  becomeUnknown(value: Value, handed: readonly Value[]): void {
    for (const input of handed) this.leak(input, { at: value, why: "unseen" });
    this.store.add(this.slot(value), this.store.outside);
  }

  listOf(value: Value): Thing {
    return remembered(this.lists, value, () => this.make(value, "list"));
  }

  /** Where a function's `return` and `yield` put their values. */
  resultSlot({ fn, result }: Unit): Slot {
    return fn.mode === "generator" ? this.store.field(this.listOf(result), ELEMENT) : this.slot(result);
  }

  functionOf(unit: Unit, origin: Value): Thing {
    return remembered(this.functions, unit, () => Object.assign(new Thing("function", origin), { unit }));
  }

  /** What `new` makes of a function; its `family` has the instances of its subclasses too. */
  instanceOf(maker: Thing): { instance: Thing; family: Slot; prototype: Thing } {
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

  privateSlot(key: string): Slot {
    return remembered(this.privates, key, () => new Slot(undefined));
  }

  read(thing: Thing, key: string | undefined): Slot {
    if (key === "prototype" && thing.kind === "function") this.instanceOf(thing);
    return this.store.field(thing, key ?? EVERY_KEY);
  }
}
