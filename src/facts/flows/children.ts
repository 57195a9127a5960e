import type { Entry, Expr, Key } from "../form.ts";

/** The expressions directly inside `expr`, but not the bodies of functions. */
export function childrenOf(expr: Expr): Expr[] {
  return partsOf(expr).filter((part) => typeof part === "object");
}

function partsOf(expr: Expr): (Key | undefined)[] {
  const ofEntry = (entry: Entry): Key[] => ("spread" in entry ? [entry.spread] : [entry.key, entry.value]);
  switch (expr.op) {
    case "literal":
    case "variable":
    case "unseen":
    case "function":
    case "exit":
      return [];
    case "assign":
    case "return":
    case "throw":
    case "await":
    case "yield":
      return [expr.value];
    case "compute":
      return expr.operands;
    case "record":
      return expr.entries.flatMap(ofEntry);
    case "class":
      return [expr.parent, ...[...expr.members, ...expr.statics].flatMap(ofEntry)];
    case "get":
    case "has":
      return [expr.object, expr.key];
    case "set":
      return [expr.object, expr.key, expr.value];
    case "call":
    case "construct":
      return [expr.callee, expr.receiver, ...expr.args];
    case "library":
      return expr.args;
    case "cell":
      return [expr.name, expr.initial];
    case "read":
      return [expr.cell];
    case "write":
      return [expr.cell, expr.value];
    case "block":
      return expr.body;
    case "branch":
      return expr.arms.flatMap(({ test, body }) => [test, body]);
    case "loop":
      return [expr.body];
    case "try":
      return [expr.body, expr.handler, expr.finalizer];
  }
}
