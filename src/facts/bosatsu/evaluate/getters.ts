import type { Constructor } from "../core.ts";
import { wrongType } from "./halt.ts";
import { isBuiltBy } from "./patterns.ts";
import { asChar, asItems, asText, type External, type Host, joined } from "./predef.ts";
import type { Getter } from "./steps.ts";
import { Data, NOTHING, type Value } from "./values.ts";

export function constantGetter(value: Value): Getter {
  return () => value;
}

export function externalGetter(external: External, [a, b]: readonly Getter[]): Getter {
  const first = a as Getter;
  return b ? (frame) => external(first(frame), b(frame)) : (frame) => external(first(frame));
}

export function dataGetter(of: Constructor, args: readonly Getter[]): Getter {
  const [a, b, c] = args;
  if (!a) return constantGetter(new Data(of, NOTHING));
  if (!b) return (frame) => new Data(of, [a(frame)]);
  if (!c) return (frame) => new Data(of, [a(frame), b(frame)]);
  return (frame) =>
    new Data(
      of,
      args.map((arg) => arg(frame)),
    );
}

/** `S { x: a, ..base }` */
export function updateGetter(of: Constructor, args: readonly (Getter | undefined)[], base: Getter): Getter {
  return (frame) => {
    const old = base(frame);
    if (!isBuiltBy(of, old)) throw wrongType(of.name, old);
    return new Data(
      of,
      args.map((arg, index) => (arg ? arg(frame) : (old.fields[index] as Value))),
    );
  };
}

export function listGetter(items: readonly { get: Getter; splice: boolean }[], host: Host): Getter {
  const { basics } = host;
  const last = items.at(-1);
  // The last splice is shared and not copied, which is what makes `[x, *xs]` cheap.
  const tail = last?.splice ? last.get : constantGetter(basics.empty);
  const front = (last?.splice ? items.slice(0, -1) : items).toReversed();
  return (frame) => {
    let list = tail(frame);
    if (!basics.isList(list)) throw wrongType("List", list);
    for (const { get, splice } of front) {
      list = splice ? basics.list(asItems(get(frame), host), list) : new Data(basics.cons, [get(frame), list]);
    }
    return list;
  };
}

export function textGetter(parts: readonly { get: Getter; isChar: boolean }[], { meter }: Host): Getter {
  return (frame) =>
    joined(
      parts.map(({ get, isChar }) => (isChar ? asChar : asText)(get(frame))),
      meter,
    );
}
