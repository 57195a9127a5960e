import { childrenOf } from "../../analysis/tree.ts";
import type { Expr, Fn } from "../../form.ts";
import { isPrimitive } from "../catalog.ts";
import type { Walk } from "./walk.ts";

function isPlain(arg: Expr): boolean {
  return arg.op === "literal" || arg.op === "compute" || isPrimitive(arg);
}

/** Whether a call of `start` certainly writes no state and asks no guard, so that it need not be followed. */
export function isQuiet(walk: Walk, start: Fn): boolean {
  const { catalog, watcher } = walk;
  const isPure = catalog.packageOf.get(start)?.pure === true;
  const functions = new Set([start]);
  /** Whether it is an object that these functions made, and not another name for one from outside. */
  const isFresh = (object: Expr): boolean => {
    if (object.op !== "variable") return object.op === "record";
    const { variable } = object;
    const initial = catalog.reassigned.has(variable) ? undefined : catalog.initial.get(variable);
    return functions.has(variable.owner) && initial !== undefined && isFresh(initial);
  };
  const isLoud = (expr: Expr): boolean => {
    if (expr.op === "function") functions.add(expr.fn);
    const named = expr.op === "variable" ? catalog.definitionOf(expr) : undefined;
    if (named?.op === "function") functions.add(named.fn);
    if ((expr.op === "get" || expr.op === "set") && typeof expr.key === "string") {
      for (const { value, accessor } of catalog.members.get(expr.key) ?? []) {
        if (accessor && value.op === "function") functions.add(value.fn);
      }
    }
    if (expr.op === "unseen") return watcher.isGuard(expr.name);
    // Pure code only describes its writes, and nothing runs a value that was not followed.
    if (isPure) return false;
    if (expr.op === "assign") return !expr.declares && !functions.has(expr.variable.owner);
    if (expr.op === "set") return !isFresh(expr.object);
    if (expr.op !== "call" && expr.op !== "construct") return expr.op === "write";
    const callee = catalog.definitionOf(expr.callee).op;
    // A library could write to any object that it is handed.
    return expr.state !== undefined || (callee !== "function" && !(callee === "unseen" && expr.args.every(isPlain)));
  };
  for (const fn of functions) {
    if (fn !== start && watcher.isGuard(fn.name)) return false;
    const pending = [fn.body];
    for (let expr = pending.pop(); expr; expr = pending.pop()) {
      walk.spend(1);
      if (isLoud(expr)) return false;
      for (const child of childrenOf(expr)) pending.push(child);
    }
  }
  return true;
}
