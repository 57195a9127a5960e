import type { Branch, Expr } from "../../form.ts";
import { decide } from "./conditions.ts";
import { evaluate } from "./evaluate.ts";
import { Merger, thinned } from "./merge.ts";
import { after, type Outcome, type Path } from "./path.ts";
import { slotOf } from "./state.ts";
import { alsoFrom, NOTHING, NOWHERE, type Origin, union } from "./values.ts";
import type { Walk } from "./walk.ts";

/** A loop's first rounds are followed exactly. Later ones are merged, until they add nothing. */
const EXACT_ROUNDS = 2;
const ROUND_LIMIT = 16;

/** What a conditional or a loop could have changed depends on its tests, whichever way they went. */
function chosenBy(walk: Walk, expr: Expr, path: Path, tests: Origin): void {
  if (tests.may === 0) return;
  for (const variable of walk.catalog.changedBy(expr)) {
    const slot = slotOf(walk, variable);
    const value = slot && path.store.get(slot);
    if (slot && value) path.store.set(slot, alsoFrom(value, tests));
  }
}

function evaluateTest(walk: Walk, conditional: Expr, test: Expr, path: Path): Outcome[] {
  const { frame } = walk;
  if (!frame || frame.asking) return evaluate(walk, test, path);
  frame.asking = conditional;
  const outcomes = evaluate(walk, test, path);
  frame.asking = undefined;
  return outcomes;
}

export function branch(walk: Walk, expr: Expr & Branch, start: Path): Outcome[] {
  const outcomes: Outcome[] = [];
  const take = (index: number, path: Path, tests: Origin): void => {
    for (const slot of walk.frame?.controls ?? [])
      path.store.set(slot, alsoFrom(path.store.get(slot) ?? NOTHING, tests));
    let taken: Outcome[] = [{ path, value: NOTHING }];
    for (const arm of index < 0 ? [] : expr.arms.slice(index)) {
      if (expr.written) path.note({ ...walk.locate(arm.body), note: "takes this branch" });
      taken = after(taken, (_, from) => evaluate(walk, arm.body, from));
      if (!arm.fallsThrough) break;
    }
    for (const outcome of taken) {
      chosenBy(walk, expr, outcome.path, tests);
      outcomes.push({ ...outcome, value: alsoFrom(outcome.value, tests) });
    }
  };
  let open = [{ path: start, tests: NOWHERE }];
  for (const [index, { test }] of expr.arms.entries()) {
    if (!test) continue;
    open = open.flatMap((untested) =>
      evaluateTest(walk, expr, test, untested.path).flatMap((tested) => {
        if (tested.jump) outcomes.push(tested);
        const tests = union([untested.tests, tested.value]);
        const sides = tested.jump ? [] : decide(walk, tested.path, tested.value, expr);
        for (const { path, truth } of sides) if (truth) take(index, path, tests);
        return sides.filter(({ truth }) => !truth).map(({ path }) => ({ path, tests }));
      }),
    );
  }
  const otherwise = expr.arms.findIndex(({ test }) => !test);
  for (const { path, tests } of open) {
    if (otherwise < 0 && expr.written) path.note({ ...walk.locate(expr), note: "takes no branch here" });
    take(otherwise, path, tests);
  }
  return outcomes;
}

export function loop(walk: Walk, expr: Expr & { op: "loop" }, start: Path): Outcome[] {
  const { frame } = walk;
  const control = {};
  const outer = frame?.iteration;
  frame?.controls.push(control);
  const ended: Outcome[] = [];
  const widest = new Map<string, Path>();
  let paths = [start];
  for (let round = 0; paths.length > 0; round++) {
    if (round === ROUND_LIMIT) {
      walk.lose(paths[0] as Path, expr, "this loop could not be followed to its end");
      break;
    }
    if (frame) frame.iteration = round;
    const outcomes = thinned(
      walk,
      paths.flatMap((path) => evaluate(walk, expr.body, path)),
    );
    for (const outcome of outcomes.filter(({ jump }) => jump)) {
      chosenBy(walk, expr, outcome.path, outcome.path.store.get(control) ?? NOWHERE);
      ended.push(outcome.jump === expr.label ? { path: outcome.path, value: NOTHING } : outcome);
    }
    paths = outcomes.filter(({ jump }) => !jump).map(({ path }) => path);
    if (round + 1 >= EXACT_ROUNDS) paths = widened(walk, paths, widest);
  }
  frame?.controls.pop();
  if (frame) frame.iteration = outer;
  return ended;
}

/** The paths that have to go round again, because `widest` did not cover them. */
function widened(walk: Walk, paths: Path[], widest: Map<string, Path>): Path[] {
  const changed = new Set<Path>();
  for (const path of paths) {
    const known = widest.get(path.progress);
    if (!known) widest.set(path.progress, path);
    if (!known || new Merger(walk, known, path).paths().hasWidened) changed.add(known ?? path);
  }
  return [...changed].map((path) => walk.fork(path));
}

export function guardedBlock(walk: Walk, expr: Expr & { op: "try" }, start: Path): Outcome[] {
  const { body, caught, handler, finalizer } = expr;
  walk.catching++;
  const tried = thinned(walk, evaluate(walk, body, start));
  walk.catching--;
  const handled = tried.flatMap((outcome) => {
    if (outcome.jump !== "throw" || !handler) return [outcome];
    const { path, value } = outcome;
    const slot = caught && slotOf(walk, caught);
    if (slot) path.store.set(slot, value);
    path.note({ ...walk.locate(handler), note: "catches what was thrown" });
    return evaluate(walk, handler, path);
  });
  if (!finalizer) return handled;
  return handled.flatMap((outcome) =>
    after(evaluate(walk, finalizer, outcome.path), (_, path) => [{ ...outcome, path }]),
  );
}
