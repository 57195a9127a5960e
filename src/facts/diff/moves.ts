import { groupBy } from "../../model/order.ts";
import type { BindingOutline, PackageFacts, Subject } from "../site.ts";

interface Definition {
  package: string;
  name: string;
  /** What stays the same when it is only moved or renamed. */
  shape: string;
  /** What it must keep to be followed although it changed: a function that was moved and edited keeps its name. */
  outline: BindingOutline | undefined;
}

export interface Counterparts {
  before: BindingOutline & { package: string };
  after: BindingOutline & { package: string };
}

const keyOf = (inPackage: string, name: string): string => `${inPackage}\n${name}`;

function bindingsOf(packages: readonly PackageFacts[]): Definition[] {
  return packages.flatMap(({ name: inPackage, bindings }) =>
    bindings.map((outline) => ({ package: inPackage, name: outline.name, shape: outline.shape, outline })),
  );
}

function structsOf(packages: readonly PackageFacts[]): Definition[] {
  return packages.flatMap(({ name: inPackage, structs }) =>
    structs.map(({ name, fields }) => ({
      package: inPackage,
      name,
      shape: fields.toSorted().join(),
      outline: undefined,
    })),
  );
}

/** From the surest likeness to the weakest. Each pairs only what the earlier ones left, and only one to one. */
const LIKENESSES: ((definition: Definition) => string)[] = [
  (definition) => keyOf(definition.package, definition.name),
  ({ name, shape }) => keyOf(name, shape),
  (definition) => `${definition.package.split("/").at(-1)}\n${definition.name}`,
  ({ name }) => name,
  (definition) => keyOf(definition.package, definition.shape),
];

function paired(before: Definition[], after: Definition[]): Map<string, [Definition, Definition]> {
  const pairs = new Map<string, [Definition, Definition]>();
  const [lost, found] = [new Set(before), new Set(after)];
  for (const likeness of LIKENESSES) {
    const candidates = groupBy(found, likeness);
    for (const [key, [old, ...rivals]] of groupBy(lost, likeness)) {
      const [now, ...others] = candidates.get(key) ?? [];
      if (!old || !now || rivals.length + others.length > 0) continue;
      pairs.set(keyOf(old.package, old.name), [old, now]);
      lost.delete(old);
      found.delete(now);
    }
  }
  return pairs;
}

/** Follows each definition of one version to the other, through moves and renames. */
export class Moves {
  private readonly bindings: Map<string, [Definition, Definition]>;
  private readonly structs: Map<string, [Definition, Definition]>;
  /** Where most of a package's definitions went, for a package that is gone. */
  private readonly packages = new Map<string, string>();

  constructor(before: readonly PackageFacts[], after: readonly PackageFacts[]) {
    this.bindings = paired(bindingsOf(before), bindingsOf(after));
    this.structs = paired(structsOf(before), structsOf(after));
    const remaining = new Set(after.map(({ name }) => name));
    const moved = [...this.bindings.values(), ...this.structs.values()].filter(([old]) => !remaining.has(old.package));
    for (const [name, pairs] of groupBy(moved, ([old]) => old.package)) {
      const [largest] = [...groupBy(pairs, ([, now]) => now.package)].sort((a, b) => b[1].length - a[1].length);
      if (largest) this.packages.set(name, largest[0]);
    }
  }

  counterparts(): Counterparts[] {
    return [...this.bindings.values()].map(([old, now]) => ({
      before: { ...(old.outline as BindingOutline), package: old.package },
      after: { ...(now.outline as BindingOutline), package: now.package },
    }));
  }

  /** An earlier subject, under the names that it has now. */
  follow(subject: Subject): Subject {
    const { binding, struct, param, callee, target } = subject;
    const [old, now] =
      (binding !== undefined ? this.bindings.get(keyOf(subject.package, binding)) : undefined) ??
      (struct !== undefined ? this.structs.get(keyOf(subject.package, struct)) : undefined) ??
      [];
    const followed = { ...subject, package: now?.package ?? this.packages.get(subject.package) ?? subject.package };
    if (target !== undefined) followed.target = this.packages.get(target) ?? target;
    if (!old || !now) return followed;
    followed[binding === undefined ? "struct" : "binding"] = now.name;
    const [from, to] = callee === undefined ? [old, now] : (this.calledBy(old, callee) ?? []);
    if (callee !== undefined && to) followed.callee = to.name;
    if (param !== undefined && from?.outline && to?.outline) followed.param = renamed(param, from.outline, to.outline);
    return followed;
  }

  private calledBy(caller: Definition, callee: string): [Definition, Definition] | undefined {
    this.byName ??= groupBy(this.bindings.values(), ([old]) => old.name);
    return this.byName
      .get(callee)
      ?.find(([old]) =>
        old.outline?.users.some((user) => user.package === caller.package && user.binding === caller.name),
      );
  }

  private byName: Map<string, [Definition, Definition][]> | undefined;
}

/** A parameter whose name is gone is the new name in its position. */
export function renamed(param: string, before: BindingOutline, after: BindingOutline): string {
  const inItsPlace = after.params[before.params.indexOf(param)];
  const isRenamed =
    inItsPlace !== undefined &&
    before.params.length === after.params.length &&
    !after.params.includes(param) &&
    !before.params.includes(inItsPlace);
  return isRenamed ? inItsPlace : param;
}
