/** Follows an expression along every path, in the manner of an interpreter whose inputs are unknown. */
import type { Expr } from "../../form.ts";
import { isPrimitive } from "../catalog.ts";
import { awaited, evaluateCall, library, mayThrow } from "./calls.ts";
import { computed } from "./conditions.ts";
import { branch, guardedBlock, loop } from "./control.ts";
import { thinned } from "./merge.ts";
import { get, reach, record, set } from "./objects.ts";
import { after, type Outcome, type Path } from "./path.ts";
import { assign, readCell, variable, writeCell } from "./state.ts";
import { constant, NOTHING, NOWHERE, union, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";

export function evaluate(walk: Walk, expr: Expr, start: Path): Outcome[] {
  walk.spend(1);
  const give = (value: Value, path = start): Outcome[] => [{ path, value }];
  switch (expr.op) {
    case "literal":
      return give(constant(expr.value));
    case "variable":
      return variable(walk, expr, start, true);
    case "assign": {
      // Another name for an object is no read of it, until that name is used.
      const isAlias = expr.declares && !isPrimitive(expr.value);
      const values = isAlias ? reach(walk, expr.value, start) : evaluate(walk, expr.value, start);
      return after(values, (value, path) => give(assign(walk, expr, value, path), path));
    }
    case "unseen":
      return give({ kind: "opaque", id: walk.idOf(`unseen ${expr.name}`), unseen: expr.name, ...NOWHERE });
    case "compute":
      return evaluateAll(walk, expr.operands, start, (operands, path) => {
        const value = computed(walk, path, expr.operator, operands);
        const iteration = expr.operator === "more" ? walk.frame?.iteration : undefined;
        const isSettled = iteration === undefined || (value.kind === "constant" && (iteration === 0 || !value.value));
        const outcomes = give(isSettled ? value : walk.unknown(value), path);
        return expr.throws ? mayThrow(walk, outcomes) : outcomes;
      });
    case "record":
      return record(walk, expr, start);
    case "class":
      return give({ ...walk.unknown(NOWHERE), hides: true });
    case "get":
      return get(walk, expr, start, true);
    case "has":
      return evaluateAll(
        walk,
        typeof expr.key === "string" ? [expr.object] : [expr.object, expr.key],
        start,
        (values, path) =>
          give(computed(walk, path, typeof expr.key === "string" ? `has ${expr.key}` : "has", values), path),
      );
    case "set":
      return set(walk, expr, start);
    case "function":
      return give({ kind: "closure", fn: expr.fn, scope: walk.frame, ...NOWHERE });
    case "call":
    case "construct":
      return thinned(walk, evaluateCall(walk, expr, start));
    case "library":
      return evaluateAll(walk, expr.args, start, (args, path) => library(walk, expr, args, path));
    case "cell":
      return after(evaluate(walk, expr.name, start), (name, path) =>
        give({ kind: "cell", name: name.kind === "constant" ? String(name.value) : undefined, ...NOWHERE }, path),
      );
    case "read":
      return after(evaluate(walk, expr.cell, start), (cell, path) => give(readCell(walk, expr, cell, path), path));
    case "write":
      return evaluateAll(walk, [expr.cell, expr.value], start, ([cell, value], path) => {
        writeCell(walk, expr, cell as Value, value as Value, path);
        return give(NOTHING, path);
      });
    case "block": {
      let outcomes = give(NOTHING);
      for (const step of expr.body)
        outcomes = thinned(
          walk,
          after(outcomes, (_, path) => evaluate(walk, step, path)),
        );
      return outcomes.map((outcome) =>
        expr.label && outcome.jump === expr.label ? { path: outcome.path, value: NOTHING } : outcome,
      );
    }
    case "branch":
      return thinned(walk, branch(walk, expr, start));
    case "loop":
      return thinned(walk, loop(walk, expr, start));
    case "exit":
      return [{ path: start, value: NOTHING, jump: expr.label }];
    case "return":
    case "throw":
      return after(evaluate(walk, expr.value, start), (value, path) => [{ path, value, jump: expr.op }]);
    case "try":
      return guardedBlock(walk, expr, start);
    case "await":
      return after(evaluate(walk, expr.value, start), awaited);
    case "yield":
      return after(evaluate(walk, expr.value, start), (value, path) => give(walk.unknown(union([value])), path));
  }
}

/** Evaluates from left to right, and goes on with each path's values. */
export function evaluateAll(
  walk: Walk,
  exprs: readonly Expr[],
  start: Path,
  next: (values: Value[], path: Path) => Outcome[],
): Outcome[] {
  const slots = exprs.map(() => ({}));
  let outcomes: Outcome[] = [{ path: start, value: NOTHING }];
  for (const [index, expr] of exprs.entries()) {
    // The values wait in the store, so that they are merged when their paths are.
    const stored = after(outcomes, (_, from) =>
      after(evaluate(walk, expr, from), (value, path) => {
        path.store.set(slots[index] as object, value);
        return [{ path, value: NOTHING }];
      }),
    );
    outcomes = thinned(walk, stored);
  }
  return after(outcomes, (_, path) => {
    const values = slots.map((slot) => path.store.get(slot) as Value);
    for (const slot of slots) path.store.delete(slot);
    return next(values, path);
  });
}
