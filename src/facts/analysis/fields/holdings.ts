import { remembered } from "../../../model/memo.ts";
import type { Struct, Type } from "../../form.ts";
import type { Analysis } from "../analysis.ts";
import type { Value } from "../graph/values.ts";
import { ANY_KEY, type Escape, EVERY_KEY, type Thing } from "../heap/store.ts";
import { withBases } from "./types.ts";

const STEPS_PER_VALUE = 4;
const SPARE_STEPS = 100_000;

/** Where sight of a struct's values was lost: they escape, or come from code that we do not see. */
export interface Loss {
  at: Value;
  why: Escape["why"] | "foreign";
}

/** Which things can be values of which structs, however they are typed where they are made or read. */
export class Holdings {
  readonly losses = new Map<Struct, Loss>();
  private budget = 0;
  private readonly structs = new Map<Thing, Set<Struct>>();
  private readonly types = new Map<Thing, Set<Type>>();
  private readonly pending: [Thing, Type, Value][] = [];
  private readonly contents = new Map<Type, Type>();
  private readonly mattering = new Map<Type, boolean>();
  private readonly lostTypes = new Set<Type>();
  private readonly closures = new Map<Type, Set<Struct>>();

  /** Only the `relevant` structs are followed. */
  constructor(
    private readonly analysis: Analysis,
    private readonly relevant: Set<Struct>,
  ) {
    const { graph, heap } = analysis;
    for (const [struct, instance] of heap.instancesOf)
      this.link(instance, { structs: [struct] }, instance.origin as Value);
    for (const unit of graph.units) {
      for (const value of unit.values) {
        for (const type of value.held ?? []) for (const thing of heap.thingsOf(value)) this.link(thing, type, value);
      }
    }
    this.budget = graph.size * STEPS_PER_VALUE + SPARE_STEPS;
    for (let next = this.pending.pop(); next; next = this.pending.pop()) {
      const [thing, type, at] = next;
      if (thing.escape) this.lose(type, thing.escape);
      else if (this.budget < 0) this.lose(type, { at, why: "crowded" });
      // Everything inside a lost type is lost with it, so there is nothing more to find there.
      if (this.lostTypes.has(type)) this.enrol(thing, type);
      else this.descend(thing, type, at);
    }
  }

  structsOf(thing: Thing): ReadonlySet<Struct> | undefined {
    return this.structs.get(thing);
  }

  /** Data from outside has parts that no code names, so only its types say what is in it. */
  typesOf(thing: Thing): ReadonlySet<Type> | undefined {
    return this.types.get(thing);
  }

  private matters({ structs, contains }: Type): boolean {
    return !!(
      structs?.some((struct) => this.relevant.has(struct)) || contains?.some((struct) => this.relevant.has(struct))
    );
  }

  private link(thing: Thing, type: Type, at: Value): void {
    this.budget--;
    if (!remembered(this.mattering, type, () => this.matters(type))) return;
    if (thing.kind === "outside") this.lose(type, { at, why: "foreign" });
    else if (!this.types.get(thing)?.has(type)) {
      remembered(this.types, thing, () => new Set()).add(type);
      this.pending.push([thing, type, at]);
    }
  }

  /** Records that a thing is held as a type's structs, and returns those that are new for it. */
  private enrol(thing: Thing, type: Type): Struct[] {
    const own = remembered(this.structs, thing, () => new Set());
    const added: Struct[] = [];
    for (const struct of remembered(this.closures, type, () => withBases(type.structs))) {
      if (own.has(struct) || (thing.kind === "list" && !type.structs?.includes(struct))) continue;
      const isOtherVariant =
        struct.nominal &&
        thing.kind === "record" &&
        !thing.origin?.held?.some(({ structs }) => structs?.includes(struct));
      if (isOtherVariant) continue;
      own.add(struct);
      added.push(struct);
    }
    return added;
  }

  private descend(thing: Thing, type: Type, at: Value): void {
    const inside = (key: string, inner: Type) => {
      for (const part of thing.slots.get(key)?.things ?? []) this.link(part, inner, at);
    };
    for (const struct of this.enrol(thing, type)) {
      for (const { name, type: inner } of struct.fields) {
        if (!inner || !this.matters(inner)) continue;
        for (const key of thing.kind === "open" ? [name, EVERY_KEY] : [name, ANY_KEY]) inside(key, inner);
        for (const source of thing.parents ?? [])
          if (source.kind !== "instance") this.link(source, this.onlyField(struct, name), at);
      }
    }
    if (!type.contains?.length) return;
    // A promise is its own content.
    const content = remembered(this.contents, type, () =>
      type.structs === type.contains ? type : { structs: type.contains, contains: type.contains },
    );
    if (content !== type && thing.kind !== "list" && !type.structs?.length) this.link(thing, content, at);
    if (
      content === type &&
      thing.kind !== "list" &&
      thing.kind !== "open" &&
      thing.origin?.held?.some(({ structs }) => structs?.length)
    )
      return;
    if (thing.kind !== "function") for (const key of thing.slots.keys()) inside(key, content);
    else if (thing.unit)
      for (const result of this.analysis.heap.thingsOf(thing.unit.result)) this.link(result, content, at);
  }

  private readonly singleFields = new Map<object, Type>();
  /** A type that says only what one field holds, for the object that the field was copied from. */
  private onlyField(struct: Struct, name: string): Type {
    const field = struct.fields.find((each) => each.name === name) as Struct["fields"][number];
    return remembered(this.singleFields, field, () => {
      const carrier: Struct = { name: "", line: 0, fields: [field] };
      this.relevant.add(carrier);
      return { structs: [carrier] };
    });
  }

  private lose(root: Type, loss: Loss): void {
    const pending = [root];
    for (let type = pending.pop(); type; type = pending.pop()) {
      if (this.lostTypes.has(type)) continue;
      this.lostTypes.add(type);
      for (const struct of withBases([...(type.structs ?? []), ...(type.contains ?? [])])) {
        if (this.losses.has(struct)) continue;
        this.losses.set(struct, loss);
        for (const field of struct.fields) if (field.type && !field.name.startsWith("#")) pending.push(field.type);
      }
    }
  }
}

/** The wanted structs, and every struct that extends one or can have one inside it. */
export function withHolders(wanted: Iterable<Struct>, all: readonly Struct[]): Set<Struct> {
  const holders = new Map<Struct, Struct[]>();
  for (const struct of all) {
    const parts = struct.fields.flatMap(({ type }) => [...(type?.structs ?? []), ...(type?.contains ?? [])]);
    for (const part of [...parts, ...(struct.bases ?? [])]) remembered(holders, part, () => []).push(struct);
  }
  const relevant = new Set(wanted);
  for (const struct of relevant) for (const holder of holders.get(struct) ?? []) relevant.add(holder);
  return relevant;
}
