import { ELEMENT, type Expr } from "../../form.ts";
import type { Builder, Held } from "../builder.ts";
import { library, type Model, type Models, named } from "./model.ts";
import type { ModelCall } from "./model-call.ts";

/** A number or a condition that depends on the collection's contents, the method and its arguments. */
export function lookup(call: ModelCall, args: Expr[] = call.args()): Expr {
  return call.b.library(call.name, [call.self(), ...args], ["elements", "value"]);
}

/** The same, where only the collection's size matters. */
export function position(call: ModelCall, args: Expr[] = []): Expr {
  return call.b.compute(call.name, call.self(), ...args);
}

/** A new list, of what `fill` adds to it for each element of `list`. */
export function collect(b: Builder, list: Held, fill: (inner: Builder, element: Held, out: Held) => Expr): Expr {
  const out = b.hold(b.list());
  b.step(b.each(list, (inner, element) => fill(inner, element, out)));
  return out();
}

/** Adds a value to a list, or its elements if it is itself a list. */
function addFlat(b: Builder, out: Held, value: Expr, depth: number): Expr {
  if (depth === 0) return b.add(out(), value);
  return b.nested((inner) => {
    const part = inner.hold(value);
    const spread = inner.each(part, (_, element) => addFlat(b, out, element(), depth - 1));
    return b.when(b.compute("Array.isArray", part()), spread, b.add(out(), part()));
  });
}

function callback(call: ModelCall, b: Builder, element: Held): Expr {
  return call.invoke(0, [element(), position(call), call.self()], b);
}

function withCallback(lower: Model["lower"]): Model {
  return { arity: 1, lower };
}

/** Stops at the first element for which the callback gives `stopsOn`, and then gives `found`. */
function search(
  stopsOn: boolean,
  found: (call: ModelCall, element: Held) => Expr,
  otherwise?: boolean | number,
): Model {
  return withCallback((call) => {
    const { b } = call;
    const result = b.temporary();
    call.self();
    b.step(b.declare(result, b.literal(otherwise)));
    const turn = (inner: Builder, element: Held, end: object): Expr => {
      const verdict = callback(call, inner, element);
      return b.when(
        stopsOn ? verdict : b.compute("!", verdict),
        b.block([b.assign(result, found(call, element)), b.exit(end)]),
      );
    };
    b.step(b.each(ordered(call), turn));
    return b.read(result);
  });
}

/** The receiver. For a method that starts from the end, a copy, so that it differs from its twin. */
function ordered(call: ModelCall): Held {
  return /Last|Right/.test(call.name) ? call.b.hold(some(call, [])) : call.self;
}

/** A new list of some of the elements, in any order. */
function some(call: ModelCall, args: Expr[]): Expr {
  const { b } = call;
  return collect(b, call.self, (_, element, out) => b.when(position(call, args), b.add(out(), element())));
}

/** Moves or removes elements in place. */
function rearrange(call: ModelCall, list: Held, test: Expr): void {
  const { b } = call;
  b.step(b.when(test, b.block([b.add(list(), b.element(list())), b.set(list(), ELEMENT)])));
}

function sort(call: ModelCall, list: Held): Expr {
  const { b } = call;
  const pair = (): Expr[] => [b.element(list()), b.element(list())];
  const turn = (inner: Builder): Expr => {
    const order = call.count > 0 ? call.invoke(0, pair(), inner) : b.compute("compare as text", ...pair());
    return b.when(order, b.add(list(), b.element(list())));
  };
  b.step(b.each(list, turn));
  return list();
}

function insert(call: ModelCall, list: Held, from: number): void {
  for (const value of call.args(from)) call.b.step(call.b.add(list(), value));
}

const reduce: Model = {
  arity: 2,
  lower(call) {
    const { b } = call;
    const list = ordered(call);
    const total = b.temporary();
    b.step(b.declare(total, call.count > 1 ? call.arg(1) : b.element(list())));
    if (call.count < 2) b.step(b.library(call.name, [call.self()], ["value"], { throws: true }));
    const turn = (inner: Builder, element: Held): Expr =>
      b.assign(total, call.invoke(0, [b.read(total), element(), position(call), call.self()], inner));
    b.step(b.each(list, turn));
    return b.read(total);
  },
};

const forEach = withCallback((call) => {
  call.b.step(call.b.each(call.self, (inner, element) => callback(call, inner, element)));
  return call.b.literal();
});

export const ARRAY_METHODS: Models = {
  forEach,
  map: withCallback((call) =>
    collect(call.b, call.self, (inner, element, out) => inner.add(out(), callback(call, inner, element))),
  ),
  flatMap: withCallback((call) =>
    collect(call.b, call.self, (inner, element, out) => addFlat(inner, out, callback(call, inner, element), 1)),
  ),
  filter: withCallback((call) =>
    collect(call.b, call.self, (inner, element, out) =>
      inner.when(callback(call, inner, element), inner.add(out(), element())),
    ),
  ),
  ...named(
    "find findLast",
    search(true, (_, element) => element()),
  ),
  ...named(
    "findIndex findLastIndex",
    search(true, (call) => position(call), -1),
  ),
  some: search(true, ({ b }) => b.literal(true), false),
  every: search(false, ({ b }) => b.literal(false), true),
  ...named("reduce reduceRight", reduce),
  ...named("includes indexOf lastIndexOf", library(["elements", "value"])),
  ...named("join toString", {
    lower(call) {
      const { b } = call;
      const texts = collect(b, call.self, (_, element, out) => b.add(out(), b.compute("concat", element())));
      return b.library(call.name, [texts, ...call.args()], ["elements", "value"]);
    },
  }),
  at: { lower: (call) => call.b.when(position(call, call.args()), call.b.element(call.self())) },
  ...named("slice toReversed", { lower: (call) => some(call, call.args()) }),
  values: { lower: (call) => some(call, []) },
  keys: { lower: (call) => collect(call.b, call.self, (b, _, out) => b.add(out(), position(call))) },
  entries: {
    lower: (call) => collect(call.b, call.self, (b, element, out) => b.add(out(), b.list([position(call), element()]))),
  },
  flat: { arity: 0, lower: (call) => collect(call.b, call.self, (b, element, out) => addFlat(b, out, element(), 1)) },
  concat: {
    lower(call) {
      const out = call.b.hold(call.b.joined([call.self()]));
      for (const value of call.args()) call.b.step(addFlat(call.b, out, value, 1));
      return out();
    },
  },
  ...named("push unshift", {
    lower(call) {
      if (call.name.endsWith("unshift")) rearrange(call, call.self, position(call));
      insert(call, call.self, 0);
      return position(call);
    },
  }),
  ...named("pop shift", {
    lower(call) {
      const taken = call.b.hold(call.b.when(position(call), call.b.element(call.self())));
      rearrange(call, call.self, position(call));
      return taken();
    },
  }),
  splice: {
    lower(call) {
      const bounds = (): Expr[] => call.args().slice(0, 2);
      const removed = call.b.hold(some(call, bounds()));
      rearrange(call, call.self, position(call, bounds()));
      insert(call, call.self, 2);
      return removed();
    },
  },
  ...named("toSpliced with", {
    lower(call) {
      const bounds = call.name.endsWith("with") ? 1 : 2;
      const out = call.b.hold(some(call, call.args().slice(0, bounds)));
      insert(call, out, bounds);
      return out();
    },
  }),
  ...named("reverse copyWithin", {
    lower(call) {
      rearrange(call, call.self, position(call, call.args()));
      return call.self();
    },
  }),
  fill: {
    lower(call) {
      call.b.step(call.b.when(position(call, call.args(1)), call.b.add(call.self(), call.arg(0))));
      return call.self();
    },
  },
  sort: withCallback((call) => sort(call, call.self)),
  toSorted: withCallback((call) => sort(call, call.b.hold(call.b.joined([call.self()])))),
};

const sized: Model = {
  arity: 1,
  applies: ([size], { ts, world }) => !size || world.types.isAll(world.types.raw(size), ts.TypeFlags.NumberLike),
  lower(call) {
    const size = Object.assign(call.b.compute("Array", call.arg(0)), { mayThrow: call.isStatement });
    return collect(call.b, call.b.hold(size), (b, _, out) => b.add(out(), b.literal()));
  },
};

export const ARRAY_FUNCTIONS: Models = {
  Array: sized,
  "Array.of": { arity: 20, lower: (call) => call.b.list(call.take()) },
  "Array.from": {
    arity: 2,
    lower(call) {
      const { b } = call;
      const source = (): Expr => call.arg(0);
      // An object that is not iterable gives as many elements as its `length` says.
      const index = b.hold(b.compute(call.name, source(), b.get(source(), "length")));
      return collect(b, source, (inner, element, out) => {
        const value = call.count > 1 ? call.invoke(1, [element(), index()], inner) : element();
        return b.when(index(), b.add(out(), value));
      });
    },
  },
};

export const ARRAY_CONSTRUCTORS: Models = { Array: sized };
