import type ts from "typescript-api";
import { ELEMENT, type Entry, type Expr } from "../form.ts";
import type { Builder } from "./builder.ts";
import type { Context } from "./context.ts";
import { lowerFunction, type Membership } from "./functions.ts";
import { memberKey } from "./keys.ts";

/** A method or an accessor, of a class or an object literal. */
export function lowerMethod(cx: Context, node: ts.MethodDeclaration | ts.AccessorDeclaration, of?: Membership): Entry {
  const key = memberKey(cx, node.name);
  if (!node.body) return { key, value: { op: "literal", value: undefined, line: cx.fn.line } };
  const fn = lowerFunction(cx, node, of);
  const value: Expr = { op: "function", fn, line: fn.line };
  if (cx.ts.isMethodDeclaration(node)) {
    fn.role = "method";
    return { key, value };
  }
  const isGetter = cx.ts.isGetAccessor(node);
  fn.role = isGetter ? "getter" : "setter";
  return { key, value, accessor: isGetter ? "get" : "set" };
}

/** Iteration is lowered as taking elements, so an object with an iterator gets a getter of its elements that runs it. */
export function iterationEntries(b: Builder, entries: readonly Entry[]): Entry[] {
  const source = entries.find((each) => "key" in each && (each.key === "@@iterator" || each.key === "@@asyncIterator"));
  if (!source || !("key" in source)) return [];
  const isGenerator = source.value.op === "function" && source.value.fn.mode === "generator";
  const getter = b.closure((inner, fn) => {
    fn.role = "getter";
    fn.receiver = inner.temporary();
    const iterator = inner.callMethod(inner.read(fn.receiver), source.key, []);
    // A hand-written iterator has `next`, `return` and `throw`, which the language calls.
    return isGenerator ? inner.element(iterator) : inner.escape("iteration", [iterator]);
  });
  return [{ key: ELEMENT, value: getter, accessor: "get" }];
}
