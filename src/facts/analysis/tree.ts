import type { Entry, Expr, Key, Struct } from "../form.ts";

/** The expressions directly inside one, in order of evaluation. A function's body is not inside its `function` node. */
export function childrenOf(expr: Expr): readonly Expr[] {
  switch (expr.op) {
    case "literal":
    case "variable":
    case "unseen":
    case "function":
    case "exit":
      return NONE;
    case "assign":
    case "return":
    case "throw":
    case "await":
    case "yield":
      return [expr.value];
    case "compute":
      return expr.operands;
    case "record":
      return [...present(expr.parent), ...expr.entries.flatMap(partsOf)];
    case "class":
      return [...present(expr.parent), ...expr.members.flatMap(partsOf), ...expr.statics.flatMap(partsOf)];
    case "get":
    case "has":
      return typeof expr.key === "string" ? [expr.object] : [expr.object, expr.key];
    case "set":
      return present(expr.object, computed(expr.key), expr.value);
    case "call":
    case "construct":
      return expr.receiver ? [expr.callee, expr.receiver, ...expr.args] : [expr.callee, ...expr.args];
    case "library":
      return expr.args;
    case "cell":
      return present(expr.name, expr.initial);
    case "read":
      return [expr.cell];
    case "write":
      return [expr.cell, expr.value];
    case "block":
      return expr.body;
    case "branch":
      return expr.arms.flatMap((arm) => present(arm.test, arm.body));
    case "loop":
      return [expr.body];
    case "try":
      return present(expr.body, expr.handler, expr.finalizer);
  }
}

/** Visits every expression under `root`, those of nested functions too, parents first and without recursion. */
export function forEachUnder(root: Expr, visit: (expr: Expr) => void): void {
  const pending = [root];
  for (let expr = pending.pop(); expr; expr = pending.pop()) {
    visit(expr);
    if (expr.op === "function") pending.push(expr.fn.body);
    if (expr.op === "class") pending.push(expr.construct.body);
    const children = childrenOf(expr);
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index] as Expr);
  }
}

/** The variant whose field a `get` takes. Fields of one name in two variants are different fields. */
export function variantOf(expr: Expr | undefined): Struct | undefined {
  const struct = expr?.op === "get" ? expr.object.type?.structs?.[0] : undefined;
  return struct?.nominal ? struct : undefined;
}

const NONE: readonly Expr[] = [];
const present = (...exprs: (Expr | undefined)[]) => exprs.filter((expr) => expr !== undefined);
const computed = (key: Key) => (typeof key === "string" ? undefined : key);
const partsOf = (entry: Entry) => ("spread" in entry ? [entry.spread] : present(computed(entry.key), entry.value));
