import type { Struct, Type } from "../../form.ts";

/** The structs that a value of these is held as: themselves, and all that they extend. */
export function withBases(structs: readonly Struct[] | undefined): Set<Struct> {
  const all = new Set(structs);
  for (const struct of all) for (const base of struct.bases ?? []) all.add(base);
  return all;
}

/** Visits the structs that can be anywhere in a value of a type, except under those for which `visit` is false. */
export function forEachInside(type: Type, visit: (struct: Struct) => boolean): void {
  const pending = [...(type.structs ?? []), ...(type.contains ?? [])];
  for (let struct = pending.pop(); struct; struct = pending.pop()) {
    if (!visit(struct)) continue;
    pending.push(...(struct.bases ?? []));
    for (const { name, type: inner } of struct.fields) {
      if (inner && !inner.partly && !isHidden(name)) pending.push(...(inner.structs ?? []), ...(inner.contains ?? []));
    }
  }
}

/** Private and symbol keys are left out when an object is enumerated or serialised. */
export const isHidden = (field: string) => field.startsWith("#") || field.startsWith("@@");
