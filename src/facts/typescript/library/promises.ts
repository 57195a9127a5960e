import type { Node } from "typescript-api";
import { ELEMENT, type Expr } from "../../form.ts";
import type { Builder, Held } from "../builder.ts";
import { collect } from "./arrays.ts";
import { type Model, type Models, named } from "./model.ts";
import type { ModelCall } from "./model-call.ts";

// A promise stands for the value that it resolves to, so each of these is an async function that awaits it.

function attempt(b: Builder, body: Expr, handle: (error: Expr) => Expr): Expr {
  const caught = b.temporary();
  return { op: "try", body, caught, handler: handle(b.read(caught)), line: b.line };
}

function settling(arity: number, body: (call: ModelCall, b: Builder) => Expr): Model {
  return { arity, lower: (call) => call.b.promise((b) => body(call, b)) };
}

function isGiven({ values }: ModelCall, index: number): boolean {
  return values[index] !== undefined && values[index].op !== "literal";
}

/** Awaits the receiver, and returns what the callback at `index` makes of a failure. */
function awaitOrRecover(call: ModelCall, b: Builder, index: number): Held {
  if (!isGiven(call, index)) return b.hold(b.await(call.self()));
  const value = b.temporary();
  const recover = (error: Expr): Expr => b.leave("return", call.invoke(index, [error], b));
  b.step(attempt(b, b.declare(value, b.await(call.self())), recover));
  return () => b.read(value);
}

export const PROMISE_METHODS: Models = {
  ...named(
    "then",
    settling(2, (call, b) => {
      const value = awaitOrRecover(call, b, 1);
      return isGiven(call, 0) ? call.invoke(0, [value()], b) : value();
    }),
  ),
  catch: settling(1, (call, b) => awaitOrRecover(call, b, 0)()),
  finally: settling(1, (call, b) => ({
    op: "try",
    body: b.leave("return", b.await(call.self())),
    finalizer: b.await(call.invoke(0, [], b)),
    line: b.line,
  })),
};

function settled(b: Builder, promise: Expr): Expr {
  const outcome = (status: string, key: string, value: Expr): Expr =>
    b.record([
      { key: "status", value: b.literal(status) },
      { key, value },
    ]);
  const result = b.temporary();
  const fulfil = b.declare(result, outcome("fulfilled", "value", b.await(promise)));
  return b.block([
    attempt(b, fulfil, (error) => b.assign(result, outcome("rejected", "reason", error))),
    b.read(result),
  ]);
}

export const PROMISE_FUNCTIONS: Models = {
  "Promise.resolve": settling(1, (call) => call.arg(0)),
  "Promise.reject": settling(1, (call, b) => b.leave("throw", call.arg(0))),
  "Promise.all": settling(1, (call, b) => {
    const [given] = call.values;
    const isTuple = given?.op === "record" && given.entries.every((entry) => "key" in entry && entry.key === ELEMENT);
    if (isTuple) return b.list(given.entries.map((_, position) => b.await(b.element(call.arg(0), position))));
    return collect(
      b,
      () => call.arg(0),
      (_, promise, out) => b.add(out(), b.await(promise())),
    );
  }),
  "Promise.allSettled": settling(1, (call, b) =>
    collect(
      b,
      () => call.arg(0),
      (inner, promise, out) => b.add(out(), settled(inner, promise())),
    ),
  ),
  ...named(
    "Promise.race Promise.any",
    settling(1, (call, b) => b.when(b.compute(call.name, call.arg(0)), b.await(b.element(call.arg(0))))),
  ),
};

function resolvesOnce({ cx: { ts }, nodes: [executor] }: ModelCall): boolean {
  const name = executor && ts.isFunctionLike(executor) ? executor.parameters[0]?.name : undefined;
  if (!executor || !name || !ts.isIdentifier(name)) return false;
  let mentions = 0;
  const count = (node: Node): void => {
    if (ts.isIdentifier(node) && node !== name && node.text === name.text) mentions++;
    ts.forEachChild(node, count);
  };
  count(executor);
  return mentions === 1;
}

export const PROMISE_CONSTRUCTORS: Models = {
  Promise: settling(1, (call, b) => {
    const [executor] = call.values;
    const canReject = executor?.op !== "function" || executor.fn.params.length > 1 || executor.fn.allArguments;
    const [values, errors] = [b.hold(b.list()), b.hold(b.list())];
    const into = (list: Held): Expr =>
      b.closure((inner) => inner.block([inner.add(list(), inner.parameter()()), inner.literal()]));
    b.step(call.invoke(0, canReject ? [into(values), into(errors)] : [into(values)], b));
    b.step(b.await(b.literal()));
    if (canReject) b.step(b.when(b.compute("more", errors()), b.leave("throw", b.element(errors()))));
    // Only the first call of `resolve` counts, so with several it is not certain which value does.
    if (!resolvesOnce(call)) return b.when(b.compute("more", values()), b.element(values()));
    b.step(b.each(values, (_, value) => b.leave("return", value())));
    return b.literal();
  }),
};
