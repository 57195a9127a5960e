import { ELEMENT, type Expr } from "../../form.ts";
import type { Builder, Held } from "../builder.ts";
import { collect, lookup, position } from "./arrays.ts";
import { type Model, type Models, named } from "./model.ts";
import type { ModelCall } from "./model-call.ts";

// A set is a list of its members, and a map is a list of [key, value] lists, which is what iterating them gives.

const SHARED: Models = {
  ...named("delete clear", {
    lower(call) {
      const isThere = call.b.hold(call.count > 0 ? lookup(call) : position(call));
      call.b.step(call.b.when(isThere(), call.b.set(call.self(), ELEMENT)));
      return call.count > 0 ? isThere() : call.b.literal();
    },
  }),
};

function mapped(part: (b: Builder, element: Held) => Expr): Model {
  return { lower: (call) => collect(call.b, call.self, (b, element, out) => b.add(out(), part(b, element))) };
}

function visit(parts: (b: Builder, element: Held) => Expr[]): Model {
  return {
    arity: 1,
    lower(call) {
      call.b.step(call.b.each(call.self, (b, element) => call.invoke(0, [...parts(b, element), call.self()], b)));
      return call.b.literal();
    },
  };
}

function hasKey(call: ModelCall): Expr {
  const { b } = call;
  return b.compute(call.name, call.self(), b.element(b.element(call.self()), 0), call.arg(0));
}

export const MAP_METHODS: Models = {
  ...SHARED,
  has: { arity: 1, lower: hasKey },
  get: { arity: 1, lower: (call) => call.b.when(hasKey(call), call.b.element(call.b.element(call.self()), 1)) },
  set: {
    arity: 2,
    lower(call) {
      call.b.step(call.b.add(call.self(), call.b.list([call.arg(0), call.arg(1)])));
      return call.self();
    },
  },
  keys: mapped((b, pair) => b.element(pair(), 0)),
  values: mapped((b, pair) => b.element(pair(), 1)),
  entries: mapped((_, pair) => pair()),
  forEach: visit((b, pair) => [b.element(pair(), 1), b.element(pair(), 0)]),
};

export const SET_METHODS: Models = {
  ...SHARED,
  has: { arity: 1, lower: (call) => lookup(call) },
  add: {
    arity: 1,
    lower(call) {
      call.b.step(call.b.add(call.self(), call.arg(0)));
      return call.self();
    },
  },
  ...named(
    "keys values",
    mapped((_, member) => member()),
  ),
  entries: mapped((b, member) => b.list([member(), member()])),
  forEach: visit((_, member) => [member(), member()]),
};

function filled(part: (b: Builder, element: Held) => Expr): Model {
  return {
    arity: 1,
    lower(call) {
      const { b } = call;
      const out = b.hold(b.builtIn(call.name));
      const source = (): Expr => call.arg(0);
      if (call.count > 0) b.step(b.each(source, (inner, element) => b.add(out(), part(inner, element))));
      return out();
    },
  };
}

export const COLLECTION_CONSTRUCTORS: Models = {
  ...named(
    "Set WeakSet",
    filled((_, member) => member()),
  ),
  ...named(
    "Map WeakMap",
    filled((b, pair) => b.list([b.element(pair(), 0), b.element(pair(), 1)])),
  ),
};
