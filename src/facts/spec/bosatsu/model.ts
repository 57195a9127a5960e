import type { Package, Workspace } from "../../bosatsu/core.ts";
import { Evaluator } from "../../bosatsu/evaluate/evaluator.ts";
import { attempt, Halt, wrongType } from "../../bosatsu/evaluate/halt.ts";
import type { Budget } from "../../bosatsu/evaluate/meter.ts";
import { isBuiltBy } from "../../bosatsu/evaluate/patterns.ts";
import { printValue } from "../../bosatsu/evaluate/print.ts";
import { typeNameOf, type Value } from "../../bosatsu/evaluate/values.ts";
import { hasTrouble, type Model, type Trouble, type Visit } from "../model.ts";
import { wrongShape } from "../shape.ts";
import { Codec } from "./codec.ts";
import { declarationOf, type NamedFunction, statesIn } from "./declaration.ts";
import { readsOf, writesOf } from "./footprints.ts";

/** For one call of an action or an invariant. */
const BUDGET: Budget = { fuel: 50_000_000, memoryMib: 256 };

export function bosatsuModel(spec: Package, workspace: Workspace): Model {
  const evaluator = new Evaluator(workspace);
  const codec = new Codec(evaluator);
  const metered = <Result>(work: () => Result): Result => {
    evaluator.meter.refill(BUDGET);
    return work();
  };
  const answer = <Result>(work: () => Result): Result | Trouble => {
    const result = attempt(() => metered(work));
    if (!(result instanceof Halt)) return result;
    const place = result.location ? ` (${result.location.file}:${result.location.line})` : "";
    return { trouble: `was stopped: ${result.message}${place}` };
  };

  const { initial, actions, invariants, bounds } = metered(() => declarationOf(spec, evaluator));
  const initialTexts = answer(() => initial.map((state) => codec.encode(state)));
  if ("trouble" in initialTexts)
    throw wrongShape("bosatsu", { file: spec.file, line: 1 }, `\`init\` ${initialTexts.trouble}.`);

  const holds = (invariant: number, state: Value) =>
    isBuiltBy(evaluator.basics.true.of, evaluator.call((invariants[invariant] as NamedFunction).run, [state]));
  const successors = ({ run }: NamedFunction, state: Value): readonly Value[] => {
    const result = evaluator.call(run, [state]);
    const states = statesIn(result, evaluator) ?? [result];
    for (const next of states) if (typeNameOf(next) !== typeNameOf(state)) throw wrongType(typeNameOf(state), next);
    return states;
  };

  return {
    name: spec.name,
    file: spec.file,
    initial: initialTexts,
    actions,
    invariants,
    bounds,
    async visit(states, question) {
      const visits: Visit[] = [];
      for (const text of states) {
        const state = metered(() => codec.decode(text));
        const follow = (action: NamedFunction) =>
          answer(() => successors(action, state).map((next) => codec.encode(next)));
        const visit = {
          invariants: question.invariants.map((invariant) => answer(() => holds(invariant, state))),
          actions: question.withActions ? actions.map(follow) : [],
        };
        visits.push(visit);
        if (hasTrouble(visit)) break;
      }
      return visits;
    },
    identity: (state) => state,
    describe: (state) => metered(() => printValue(codec.decode(state), evaluator, { withFieldNames: true }).text),
    async replay(steps, invariant) {
      let state: Value | undefined;
      for (const step of steps) {
        const from = state as Value;
        const action = step.action === undefined ? undefined : actions[step.action];
        state = metered(() =>
          (action ? successors(action, from) : initial).find((next) => codec.encode(next) === step.state),
        );
        if (state === undefined) return false;
      }
      return !metered(() => holds(invariant, state as Value));
    },
    footprints: async () => ({
      reads: invariants.map(({ run }) => readsOf(run)),
      writes: actions.map(({ run }) => writesOf(run)),
    }),
  };
}
