import { behaviourOf, type Inputs, isCertain, printed, runOn, type Settings, shapeOfInputs } from "./inputs.ts";
import { MOST_STOPS } from "./refute.ts";
import type { Finished, Run, Runnable } from "./runnable.ts";
import { Search } from "./search.ts";
import { fits } from "./shape.ts";
import { shrunk } from "./shrink.ts";

const NO_EVIDENCE: Finished = { ending: "returned", result: "", reached: [], isDoubtful: true };

export interface Difference {
  /** It can be pasted into a test of either version. */
  call: string;
  before: string;
  after: string;
}

/** An input, valid for both versions of a function, on which they behave differently. */
export function differenceBetween(
  before: Runnable,
  after: Runnable,
  name: string,
  settings: Settings,
): Difference | undefined {
  const shape = shapeOfInputs(after);
  const oldShape = shapeOfInputs(before);
  // A value may fit both shapes and mean something else in each, as when fields were reordered.
  const argumentsOf = (runnable: Runnable, inputs: Inputs): string => printed(runnable, inputs).replace(/^[^(]*/, "");
  const isShared = (inputs: Inputs): boolean =>
    fits(oldShape, inputs) && argumentsOf(before, inputs) === argumentsOf(after, inputs);

  let stops = 0;
  const differenceAt = (inputs: Inputs): Difference | undefined => {
    if (!isShared(inputs)) return undefined;
    const [[old], [now]] = [runOn(before, [inputs]), runOn(after, [inputs])];
    if (old?.ending === "stopped" || now?.ending === "stopped") stops++;
    if (!isCertain(old) || !isCertain(now) || behaviourOf(old) === behaviourOf(now)) return undefined;
    return { call: printed(after, inputs), before: behaviourOf(old), after: behaviourOf(now) };
  };

  const runBoth = (batch: Inputs[]): Run[] => {
    const shared = batch.filter(isShared);
    const olds = runOn(before, shared);
    const nows = runOn(after, shared.slice(0, olds.length));
    const end = nows.length < shared.length ? batch.indexOf(shared[nows.length] as Inputs) : batch.length;
    return batch.slice(0, end).map((inputs) => compared(olds[shared.indexOf(inputs)], nows[shared.indexOf(inputs)]));
  };

  // What only one version mentions is where they are likeliest to part.
  const changed = [before, after].flatMap(({ constants }) =>
    constants.filter((each) => !before.constants.includes(each) || !after.constants.includes(each)),
  );
  const search = new Search({ name, shape, constants: [...changed, ...after.constants], run: runBoth }, settings);
  if (!search.drawer.canDraw(shape)) return undefined;
  for (const samples of search.batches()) {
    const found = samples.find(({ run }) => run.result === "different");
    const stillDiffers = (inputs: unknown): boolean => stops < MOST_STOPS && !!differenceAt(inputs as Inputs);
    if (found) return differenceAt(shrunk(shape, found.inputs, search.drawer, stillDiffers) as Inputs);
    if (search.stops.length >= MOST_STOPS) break;
  }
  return undefined;
}

/** Two runs as one, which takes the branches of both. */
function compared(old: Run | undefined, now: Run | undefined): Run {
  if (!old || !now) return NO_EVIDENCE;
  if (old.ending === "stopped") return old;
  if (now.ending === "stopped") return now;
  const both = (of: (run: Finished) => number[]): number[] => [
    ...of(old).map((each) => 2 * each),
    ...of(now).map((each) => 2 * each + 1),
  ];
  const differs = isCertain(old) && isCertain(now) && behaviourOf(old) !== behaviourOf(now);
  return {
    ending: "returned",
    result: differs ? "different" : "same",
    reached: both(({ reached }) => reached),
    marks: both(({ marks }) => marks ?? []),
    work: (old.work ?? 0) + (now.work ?? 0),
  };
}
