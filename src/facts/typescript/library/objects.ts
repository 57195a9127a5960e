import type ts from "typescript-api";
import type { Expr, Key } from "../../form.ts";
import type { Context } from "../context.ts";
import { fixedKey } from "../keys.ts";
import { collect } from "./arrays.ts";
import { checking, fallible, library, type Model, type Models, named } from "./model.ts";
import type { ModelCall } from "./model-call.ts";

function keyAt(call: ModelCall, index: number): Key {
  const node = call.nodes[index];
  return (node && fixedKey(call.cx, node)) ?? call.arg(index);
}

function valuesOf(call: ModelCall, index: number): Expr {
  return call.b.library(call.name, [call.arg(index)], ["values"], { gives: "list" });
}

function isNothing(node: ts.Expression | undefined, { ts }: Context): boolean {
  return !node || node.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === "undefined");
}

const assign: Model = {
  arity: 20,
  lower(call) {
    const { b, values } = call;
    if (values[0]?.op === "record" && !values[0].list) return b.record(call.take().map((spread) => ({ spread })));
    for (const [index, source] of values.entries()) {
      if (index === 0) continue;
      const keys =
        source.op === "record" ? source.entries.map((entry) => ("key" in entry ? entry.key : undefined)) : [undefined];
      if (keys.every((key) => typeof key === "string"))
        for (const key of keys) b.step(b.set(call.arg(0), key, b.get(call.arg(index), key)));
      else b.step(b.set(call.arg(0), b.compute("a key of", call.arg(index)), b.element(valuesOf(call, index))));
    }
    return call.arg(0);
  },
};

const ownKey: Model = { arity: 2, lower: (call) => call.b.compute(call.name, call.b.has(call.arg(0), keyAt(call, 1))) };
const printing = library(["deep"], { effect: true });

export const OBJECT_FUNCTIONS: Models = {
  ...named("Object.keys Object.getOwnPropertyNames", library(["keys"], { gives: "list" })),
  "Object.values": library(["values"], { gives: "list" }),
  "Object.entries": {
    arity: 1,
    lower(call) {
      const { b } = call;
      const key = (): Expr => b.element(b.library(call.name, [call.arg(0)], ["keys"], { gives: "list" }));
      return collect(b, b.hold(valuesOf(call, 0)), (_, value, out) => b.add(out(), b.list([key(), value()])));
    },
  },
  "Object.fromEntries": {
    arity: 1,
    lower(call) {
      const { b } = call;
      const out = b.hold(b.record([]));
      b.step(
        b.each(
          () => call.arg(0),
          (_, pair) => b.set(out(), b.element(pair(), 0), b.element(pair(), 1)),
        ),
      );
      return out();
    },
  },
  "Object.assign": assign,
  "Object.create": {
    arity: 1,
    lower: (call) => ({ op: "record", entries: [], parent: call.take()[0], line: call.b.line }),
  },
  ...named("Object.freeze Object.seal Object.preventExtensions", {
    arity: 1,
    lower(call) {
      const [given] = call.values;
      if (given?.op === "record") return Object.assign(call.take()[0] as Expr, { lockedBy: call.name });
      call.b.step(call.b.library(call.name, [call.arg(0)], ["value"], { effect: true }));
      return call.arg(0);
    },
  }),
  ...named("Object.hasOwn Reflect.has Object.prototype.hasOwnProperty.call", ownKey),
  "Reflect.get": { arity: 2, lower: (call) => call.b.get(call.arg(0), keyAt(call, 1)) },
  "JSON.parse": { ...fallible(library(["value"], { gives: "fresh" })), arity: 1 },
  "JSON.stringify": {
    arity: 3,
    applies: ([, replacer], cx) => isNothing(replacer, cx),
    lower(call) {
      // It throws on a cycle, which matters only to code that is ready for that.
      const { cx, nodes } = call;
      const guard =
        nodes[0] && cx.ts.findAncestor(nodes[0], (node) => cx.ts.isTryStatement(node) || cx.ts.isFunctionLike(node));
      const throws = guard !== undefined && cx.ts.isTryStatement(guard);
      return call.b.library(call.name, call.take(), ["deep", "value"], { throws, mayThrow: call.isStatement });
    },
  },
  structuredClone: { ...checking(library(["deep"], { gives: "fresh" })), arity: 1 },
  ...named("log info warn error debug trace dir table assert group groupCollapsed", printing, "console."),
  ...named("count countReset time timeEnd timeLog groupEnd clear", printing, "console."),
  ...named("stdout.write stderr.write", { ...printing, arity: 1 }, "process."),
  ...named("import:util.inspect import:util.format import:util.isDeepStrictEqual", library(["deep"])),
};

export const OBJECT_METHODS: Models = {
  hasOwnProperty: {
    arity: 1,
    lower: (call: ModelCall) => call.b.compute(call.name, call.b.has(call.self(), keyAt(call, 0))),
  },
};

export const FUNCTION_METHODS: Models = {
  call: {
    arity: 20,
    lower: (call) => ({
      op: "call",
      callee: call.self(),
      receiver: call.arg(0),
      args: call.args(1),
      line: call.b.line,
    }),
  },
  apply: {
    arity: 2,
    lower(call) {
      const list = call.count > 1 ? call.arg(1) : call.b.list();
      return { op: "call", callee: call.self(), receiver: call.arg(0), args: [list], spreadFrom: 0, line: call.b.line };
    },
  },
  bind: {
    arity: 20,
    lower(call) {
      const [callee, receiver, bound] = [call.self(), call.arg(0), call.args(1)];
      return call.b.closure((b) => {
        const args = [...bound, b.parameter(true)()];
        return { op: "call", callee, receiver, args, spreadFrom: bound.length, line: b.line };
      });
    },
  },
};
