import type { Package } from "../form.ts";
import type { Binding, Catalog } from "./catalog.ts";
import type { Conformance } from "./outcome.ts";
import type { Flow } from "./spec.ts";
import { evaluate } from "./walk/evaluate.ts";
import { after, type Outcome, Path } from "./walk/path.ts";
import { placeNamed, receiverPlace } from "./walk/state.ts";
import { callThrough } from "./walk/unseen.ts";
import { OutOfSteps, Walk } from "./walk/walk.ts";
import { Watcher } from "./walk/watcher.ts";

/** Follows one mutation along every path, with its parameters and the state unknown, and holds it against its flow. */
export function followMutation(catalog: Catalog, home: Package, binding: Binding, flow: Flow): Conformance {
  const watcher = new Watcher(flow, binding.name);
  const at = { file: home.file, line: binding.line };
  for (const spot of home.blindSpots) watcher.lose({ file: home.file, ...spot });
  let outcomes: Outcome[] = [];
  try {
    outcomes = run(new Walk(catalog, watcher, home), binding);
  } catch (error) {
    // A RangeError is the stack, which code that nests deeply in each of many calls can exhaust.
    if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
    watcher.lose({ ...at, note: "it has too many paths to follow" });
  }
  const ends = outcomes.filter(({ jump, value }) => !jump && value.promise !== "rejected").map(({ path }) => path);
  return watcher.conclude(ends, at);
}

function run(walk: Walk, { value: site, fn }: Binding): Outcome[] {
  const outcomes = after(evaluate(walk, site, new Path()), (callee, start) => {
    if (callee.kind !== "closure" && !walk.package.pure) walk.lose(start, site, "it is not a function of the program");
    const receiver = fn?.receiver && receiverPlace(walk, start, fn.receiver);
    return callThrough(walk, { site, callee, receiver }, start, ({ fn: { params } }, path) =>
      params.map(({ variable }) =>
        placeNamed(walk, path, [variable.name], { isState: false, isPrimitive: variable.type?.primitive }),
      ),
    );
  });
  for (const { path, value, jump } of walk.package.pure ? outcomes : []) {
    const hasRun = path.read !== 0 || path.written !== 0 || path.guard !== "unasked";
    const mayBeWork = value.kind === "opaque" ? value.hides : value.kind === "place" && !value.isPrimitive;
    if (!jump && !hasRun && mayBeWork) walk.lose(path, site, "it may give an IO value that could not be followed");
  }
  return outcomes;
}
