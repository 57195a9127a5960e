/**
 * What the functions of the built-in packages do, in the form. A model is expanded at each call, with its callback in
 * place, so that the lists and callbacks of different callers never mix.
 */
import type { Expr } from "../../form.ts";
import { PREDEF, TRUEUP_IO } from "../builtin/names.ts";
import type { Global } from "../core.ts";
import type { Builder, Reusable } from "./builder.ts";

/** An argument that is not yet lowered. Use it once, in one of the two ways. */
export interface Argument {
  value(b: Builder): Expr;
  apply(b: Builder, ...args: Expr[]): Expr;
}

/** Its number of parameters after `b` is the function's arity. */
export type Model = (b: Builder, ...args: Argument[]) => Expr;

export function modelOf({ package: from, name }: Global): Model | undefined {
  if (from === PREDEF) return PREDEF_MODELS.get(name);
  return from === TRUEUP_IO ? IO_MODELS.get(name) : undefined;
}

function unary(operator: string): Model {
  return (b, a) => b.compute(operator, a.value(b));
}

function binary(operator: string): Model {
  return (b, left, right) => b.compute(operator, left.value(b), right.value(b));
}

function family(names: string, model: (name: string) => Model): Record<string, Model> {
  return Object.fromEntries(names.split(" ").map((name) => [name, model(name)]));
}

function fold(b: Builder, items: Expr, start: Expr, step: (total: Expr, item: Expr) => Expr): Expr {
  const steps: Expr[] = [];
  const list = b.keep(items, steps);
  const folded = b.repeat(start, b.compute("more", list()), (total) => step(total(), b.element(list())));
  return b.block(steps, folded);
}

/** Gives `body` the arguments' values, each of which it may use many times. */
function kept(b: Builder, args: Argument[], body: (...values: Reusable[]) => Expr): Expr {
  const steps: Expr[] = [];
  const values = args.map((arg) => b.keep(arg.value(b), steps));
  return b.block(steps, body(...values));
}

function stringOrder(b: Builder): Expr {
  return b.tagged("Order", { to_Fn: b.function(2, (inner, params) => inner.compute("cmp_String", ...params)) });
}

function dict(b: Builder, order: Expr, entries: Expr): Expr {
  return b.tagged("Dict", { order, entries });
}

function holdsKey(b: Builder, from: Reusable, key: Reusable): Expr {
  const entries = (): Expr => b.get(from(), "entries");
  const compared = b.call(b.get(b.get(from(), "order"), "to_Fn"), key(), b.get(b.element(entries()), "item1"));
  return b.all([b.compute("more", entries()), b.compute("is:EQ", compared)]);
}

/** The entries that a key picks or leaves. A key that varies can pick any, and a constant one only some. */
function byKey(b: Builder, name: string, from: Reusable, key: Expr): Expr {
  return { ...b.library(name, "list", [b.get(from(), "entries"), "elements"], [key, "value"]), selects: isFixed(key) };
}

function isFixed(key: Expr): boolean {
  return key.op === "literal" || (key.op === "variable" && key.variable.binding !== undefined);
}

/** Whether a list of pairs is written out with one literal key twice. */
function repeatsKey(list: Expr): boolean {
  const partsOf = (whole: Expr | undefined): Expr[] =>
    whole?.op === "record" ? whole.entries.flatMap((entry) => ("value" in entry ? [entry.value] : [])) : [];
  const keys = partsOf(list)
    .map((pair) => partsOf(pair)[0])
    .flatMap((key) => (key?.op === "literal" ? [key.value] : []));
  return new Set(keys).size < keys.length;
}

function otherEntries(b: Builder, from: Reusable, key: Reusable): Expr {
  const others = byKey(b, "remove_key", from, key());
  return b.choose(holdsKey(b, from, key), others, b.get(from(), "entries"));
}

function uncurried(arity: number): Model {
  return (b, curried) =>
    b.function(arity, (inner, params) => params.reduce((callee, arg) => inner.call(callee, arg), curried.value(inner)));
}

const PREDEF_MODELS = new Map<string, Model>(
  Object.entries<Model>({
    add: binary("+"),
    sub: binary("-"),
    mul: binary("*"),
    ...family("eq_Int eq_String eq_Char eq_Bool", () => binary("===")),
    xor: binary("!=="),
    not: unary("!"),
    // The form's `/` and `%` round as JavaScript does, so these stay unknown functions.
    ...family("div mod_Int gcd_Int and_Int or_Int xor_Int shift_left_Int shift_right_Int", binary),
    ...family("addf subf mulf divf eq_Float64 eq_Comparison", binary),
    ...family("cmp_Int cmp_Float64 cmp_String cmp_Char cmp_Bool cmp_Comparison", binary),
    ...family("not_Int popcount_Int int_to_String char_to_Int char_to_String length_String length_List", unary),
    tail_or_empty_String: unary("tail_or_empty_String"),
    and: (b, left, right) => b.choose(left.value(b), right.value(b), b.literal(false)),
    or: (b, left, right) => b.choose(left.value(b), b.literal(true), right.value(b)),
    implies: (b, left, right) => b.choose(left.value(b), right.value(b), b.literal(true)),
    div_mod: (b, left, right) =>
      kept(b, [left, right], (x, y) =>
        b.tagged("Tuple2", { item1: b.compute("div", x(), y()), item2: b.compute("mod_Int", x(), y()) }),
      ),
    ...family(
      "string_to_Int int_to_Char uncons_String range",
      (name) => (b, a) => b.library(name, "fresh", [a.value(b), "value"]),
    ),
    ...family(
      "partition_String rpartition_String",
      (name) => (b, text, separator) =>
        b.library(name, "fresh", [text.value(b), "value"], [separator.value(b), "value"]),
    ),
    ...family(
      "char_List_to_String concat_String",
      (name) => (b, list) => b.library(name, "primitive", [list.value(b), "deep"]),
    ),
    trace: (b, prefix, item) =>
      kept(b, [item], (value) => {
        const printed = b.library("trace", "primitive", [prefix.value(b), "value"], [value(), "deep"]);
        return b.block([{ ...printed, effect: true }], value());
      }),

    reverse: (b, list) => b.reordered("reverse", list.value(b)),
    concat: (b, first, second) => b.list({ spread: first.value(b) }, { spread: second.value(b) }),
    reverse_concat: (b, first, second) =>
      b.list({ spread: b.reordered("reverse", first.value(b)) }, { spread: second.value(b) }),
    foldl_List: (b, list, start, step) =>
      fold(b, list.value(b), start.value(b), (total, item) => step.apply(b, total, item)),
    foldr_List: (b, list, step, start) =>
      fold(b, b.reordered("reverse", list.value(b)), start.value(b), (total, item) => step.apply(b, item, total)),
    map_List: (b, list, change) =>
      fold(b, list.value(b), b.list(), (done, item) => b.list({ spread: done }, change.apply(b, item))),
    flat_map_List: (b, list, expand) =>
      fold(b, list.value(b), b.list(), (done, item) => b.list({ spread: done }, { spread: expand.apply(b, item) })),
    replicate_List: (b, item, count) =>
      fold(b, b.library("range", "fresh", [count.value(b), "value"]), b.list(), (done) =>
        b.list({ spread: done }, item.value(b)),
      ),
    build_List: (b, build) => {
      const prepend = b.function(2, (inner, [item, rest]) => inner.list(item as Expr, { spread: rest as Expr }));
      return build.apply(b, prepend, b.list());
    },
    range_fold: (b, low, high, start, step) => {
      const numbers = b.library("range_fold", "fresh", [low.value(b), "value"], [high.value(b), "value"]);
      return fold(b, numbers, start.value(b), (total, item) => step.apply(b, total, item));
    },
    int_loop: (b, count, state, step) => {
      const left = b.variable("(count)");
      const first = b.declare(left, count.value(b));
      const looped = b.repeat(state.value(b), b.compute(">", b.use(left), b.literal(0n)), (total) => {
        const steps: Expr[] = [];
        const pair = b.keep(step.apply(b, b.use(left), total()), steps);
        const shrinks = b.compute("<", b.get(pair(), "item1"), b.use(left));
        steps.push(b.assign(left, b.choose(shrinks, b.get(pair(), "item1"), b.literal(0n))));
        return b.block(steps, b.get(pair(), "item2"));
      });
      return b.block([first], looped);
    },
    uncurry2: uncurried(2),
    uncurry3: uncurried(3),

    string_Order: stringOrder,
    empty_Dict: (b, order) => dict(b, order.value(b), b.list()),
    clear_Dict: (b, from) => dict(b, b.get(from.value(b), "order"), b.list()),
    ...family("dict_keeping_first dict_keeping_last", (name) => (b, entries) => {
      const list = entries.value(b);
      return dict(b, stringOrder(b), repeatsKey(list) ? b.selection(name, list) : b.reordered(name, list));
    }),
    items: (b, from) => b.reordered("items", b.get(from.value(b), "entries")),
    add_key: (b, from, key, value) =>
      kept(b, [from, key], (old, name) => {
        const entry = b.tagged("Tuple2", { item1: name(), item2: value.value(b) });
        return dict(b, b.get(old(), "order"), b.list(entry, { spread: otherEntries(b, old, name) }));
      }),
    remove_key: (b, from, key) =>
      kept(b, [from, key], (old, name) => {
        const left = otherEntries(b, old, name);
        return dict(b, b.get(old(), "order"), isFixed(name()) ? b.selection("other keys", left) : left);
      }),
    get_key: (b, from, key) =>
      kept(b, [from, key], (old, name) => {
        const found = byKey(b, "get_key", old, name());
        return b.choose(
          holdsKey(b, old, name),
          b.tagged("Some", { v: b.get(b.element(found), "item2") }),
          b.tagged("None"),
        );
      }),
  }),
);

/** An IO value is deferred work, and running it is a call without arguments. */
const IO_MODELS = new Map<string, Model>(
  Object.entries<Model>({
    pure: (outer, value) => outer.deferred((b) => value.value(b)),
    flat_map: (outer, io, next) => outer.deferred((b) => b.call(next.apply(b, b.call(io.value(b))))),
    named_cell: (outer, name, initial) =>
      outer.deferred((b) => ({ op: "cell", line: b.line, name: name.value(b), initial: initial.value(b) })),
    read: (outer, cell) => outer.deferred((b) => ({ op: "read", line: b.line, cell: cell.value(b) })),
    write: (outer, cell, value) =>
      outer.deferred((b) =>
        b.block([{ op: "write", line: b.line, cell: cell.value(b), value: value.value(b) }], b.tagged("Unit")),
      ),
    serve: (b, path, handler) => ({
      ...b.library("serve", "fresh", [path.value(b), "value"], [handler.value(b), "served"]),
      effect: true,
    }),
  }),
);
