import { excerpt } from "../../model/wording.ts";
import type { Subject } from "../site.ts";
import type { AnyShape } from "./draw.ts";
import { Influence, Variety } from "./evidence.ts";
import {
  behaviourOf,
  endingOf,
  type Inputs,
  isCertain,
  printed,
  recordOf,
  runOn,
  type Sample,
  type Settings,
  shapeOfInputs,
  type Variable,
  valueIn,
  variablesOf,
  withValue,
} from "./inputs.ts";
import type { Finished, Runnable } from "./runnable.ts";
import type { Search } from "./search.ts";
import type { Value } from "./shape.ts";
import { shrunk } from "./shrink.ts";
import { searchOf } from "./survey.ts";

/** Inputs on which it does not finish prove nothing, and each is slow. */
export const MOST_STOPS = 4;
const SHOWN = 160;

export interface Counterexample {
  summary: string;
  /** `call` can be pasted into a test. Each was run in a fresh state. */
  calls: { call: string; outcome: string }[];
}

/** What would contradict a claim, written as one value so that it can be shrunk as a whole. */
interface Witness {
  shape: AnyShape;
  value: Value;
  callsOf(value: Value): Inputs[];
  contradicts(runs: Finished[]): boolean;
}

interface Hunt {
  varied: Variable[];
  /** Takes each sample in turn. */
  add(sample: Sample): Witness | undefined;
}

/** A counterexample to a claim about a function, if the samples hold one. */
export function refute(
  runnable: Runnable,
  kind: string,
  subject: Subject,
  settings: Settings,
): Counterexample | undefined {
  const hunt = huntFor(runnable, kind, subject);
  const search = hunt && searchOf(runnable, nameOf(subject), settings);
  if (!search || "reason" in search) return undefined;
  search.varied = hunt.varied;
  for (const samples of search.batches()) {
    for (const sample of samples) {
      const witness = isCertain(sample.run) ? hunt.add(sample) : undefined;
      if (witness) return confirmed(runnable, witness, search);
    }
    if (search.stops.length >= MOST_STOPS) break;
  }
  return undefined;
}

export function nameOf(subject: Subject): string {
  return `${subject.package}\0${subject.binding}`;
}

function huntFor(runnable: Runnable, kind: string, { param, callee }: Subject): Hunt | undefined {
  const variables = variablesOf(runnable);
  const named = variables.filter(({ name }) => name === param);
  const differ = ([a, b]: Finished[]): boolean => behaviourOf(a as Finished) !== behaviourOf(b as Finished);
  switch (kind) {
    case "literal-result":
    case "observed-constant":
      return twoResults(runnable, kind === "literal-result");
    case "unused-param":
    case "observed-insensitive":
      return influenceOf(runnable, named, differ);
    case "identical-branches": {
      const deciders = variables.filter(({ input, part }) => part === undefined && runnable.deciders?.includes(input));
      // A throw may have come from the condition itself.
      return influenceOf(
        runnable,
        deciders,
        (runs) => differ(runs) && runs.every(({ ending }) => ending === "returned"),
      );
    }
    case "observed-unreached":
      return everyBranch(runnable, callee);
    default:
      return undefined;
  }
}

function separateCalls(runnable: Runnable, samples: Sample[], contradicts: Witness["contradicts"]): Witness {
  return {
    shape: recordOf(samples.map(() => shapeOfInputs(runnable))),
    value: samples.map(({ inputs }) => inputs),
    callsOf: (value) => value as Inputs[],
    contradicts,
  };
}

function twoResults(runnable: Runnable, throwSuffices: boolean): Hunt {
  const variety = new Variety();
  return {
    varied: [],
    add(sample) {
      if (throwSuffices && sample.run.ending === "threw")
        return separateCalls(runnable, [sample], ([run]) => run?.ending === "threw");
      variety.add(sample);
      return (
        variety.witness && separateCalls(runnable, variety.witness, (runs) => new Set(runs.map(endingOf)).size > 1)
      );
    },
  };
}

function influenceOf(runnable: Runnable, varied: Variable[], contradicts: Witness["contradicts"]): Hunt | undefined {
  if (varied.length === 0) return undefined;
  const influences = varied.map((variable) => new Influence(variable));
  return {
    varied,
    add(sample) {
      for (const influence of influences) influence.add(sample);
      const found = influences.find(({ witness }) => witness && contradicts(witness.map(({ run }) => run)));
      if (!found?.witness) return undefined;
      const { variable } = found;
      const [first, second] = found.witness;
      return {
        shape: recordOf([shapeOfInputs(runnable), variable.shape]),
        value: [first.inputs, valueIn(second.inputs, variable)],
        callsOf(value) {
          const [inputs, other] = value as [Inputs, Value];
          return [inputs, withValue(inputs, variable, other)];
        },
        contradicts,
      };
    },
  };
}

/** The claim is that some branch is never reached, so it takes a call for each to contradict it. */
function everyBranch(runnable: Runnable, callee: string | undefined): Hunt | undefined {
  const wanted = runnable.probes.flatMap((probe, index) =>
    probe.weight !== "silent" && (callee === undefined || probe.callee === callee) ? [index] : [],
  );
  if (wanted.length === 0) return undefined;
  const missedBy = (runs: Finished[]): number =>
    wanted.filter((probe) => !runs.some(({ reached }) => reached.includes(probe))).length;
  const kept: Sample[] = [];
  return {
    varied: [],
    add(sample) {
      const runs = kept.map(({ run }) => run);
      const missed = missedBy([...runs, sample.run]);
      if (missed < missedBy(runs)) kept.push(sample);
      return missed === 0 ? separateCalls(runnable, kept, (all) => missedBy(all) === 0) : undefined;
    },
  };
}

/** Shrinks the witness, and replays what is left before it is shown. */
function confirmed(runnable: Runnable, witness: Witness, search: Search): Counterexample | undefined {
  let stops = 0;
  const replay = (value: Value): Finished[] | undefined => {
    const calls = witness.callsOf(value);
    const runs = runOn(runnable, calls);
    if (runs.at(-1)?.ending === "stopped") stops++;
    return runs.length === calls.length && runs.every(isCertain) && witness.contradicts(runs) ? runs : undefined;
  };
  const value = shrunk(witness.shape, witness.value, search.drawer, (each) => stops < MOST_STOPS && !!replay(each));
  const calls = replay(value)?.map((run, index) => ({
    call: printed(runnable, witness.callsOf(value)[index] as Inputs),
    outcome: excerpt(behaviourOf(run), 4 * SHOWN),
  }));
  const told = calls?.map(({ call, outcome }) => `${excerpt(call, SHOWN)} ${excerpt(outcome, SHOWN)}`);
  return calls && { summary: `${told?.join(", and ")}.`, calls };
}
