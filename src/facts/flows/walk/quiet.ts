import { childrenOf } from "../../analysis/tree.ts";
import type { Expr, Fn } from "../../form.ts";
import type { Walk } from "./walk.ts";

/** Whether a call of `start` certainly writes no state and asks no guard, so that it need not be followed. */
export function isQuiet(walk: Walk, start: Fn): boolean {
  const { catalog, watcher } = walk;
  const isPure = catalog.packageOf.get(start)?.pure === true;
  const functions = new Set([start]);
  const isLoud = (expr: Expr): boolean => {
    if (expr.op === "function") functions.add(expr.fn);
    const named = expr.op === "variable" ? catalog.definitionOf(expr) : undefined;
    if (named?.op === "function") functions.add(named.fn);
    if (expr.op === "unseen") return watcher.isGuard(expr.name);
    // Pure code only describes its writes, and nothing runs a value that was not followed.
    if (isPure) return false;
    if (expr.op === "assign") return !expr.declares && !functions.has(expr.variable.owner);
    if (expr.op === "set") {
      const isOwn = expr.object.op === "variable" && functions.has(expr.object.variable.owner);
      return !isOwn || catalog.definitionOf(expr.object).op !== "record";
    }
    if (expr.op !== "call" && expr.op !== "construct") return expr.op === "write";
    return expr.state !== undefined || !["function", "unseen"].includes(catalog.definitionOf(expr.callee).op);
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
