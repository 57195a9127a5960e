import { excerpt } from "../../model/wording.ts";
import { Influence, Variety } from "./evidence.ts";
import {
  endingOf,
  type Inputs,
  printed,
  runOn,
  type Sample,
  type Settings,
  shapeOfInputs,
  variablesOf,
} from "./inputs.ts";
import type { NotRunnable, Probe, Runnable } from "./runnable.ts";
import { Search } from "./search.ts";

/** A function gets at least this many runs, so that one which often fails to finish is noticed. */
const LEAST_RUNS = 12;
/** For a function that can get no card, but may hide a runaway in a branch. */
const UNTELLING_RUNS = 28;
/** For a function that has thrown every time so far. */
const FAILING_RUNS = 200;
const SHOWN_CALL = 120;

export function searchOf(runnable: Runnable, name: string, settings: Settings): Search | NotRunnable {
  const { constants } = runnable;
  const search = new Search(
    { name, shape: shapeOfInputs(runnable), constants, run: (batch) => runOn(runnable, batch) },
    settings,
  );
  const missing = runnable.inputs.find(({ shape }) => !search.drawer.canDraw(shape));
  if (!missing) return search;
  return { reason: `no value can be made for ${missing.name ? `\`${missing.name}\`` : "one of its inputs"}` };
}

export function mayGetCards({ isStateful, isLoose, inputs }: Runnable): boolean {
  return !isStateful && !isLoose && inputs.length > 0;
}

/** What the samples of one function showed. */
export class Survey {
  readonly variety = new Variety();
  readonly influences: Influence[];
  readonly reached = new Set<number>();
  readonly marks = new Set<number>();
  readonly touched = new Set<number>();
  runs = 0;
  returned = 0;
  hasEffects = false;
  isOpaque = false;
  /** More than the inputs decides what it does, so runs in a fresh state show no pattern that is really there. */
  isUnsteady = false;
  firstFailure: Sample | undefined;

  constructor(readonly runnable: Runnable) {
    this.influences = runnable.isVoid ? [] : variablesOf(runnable).map((variable) => new Influence(variable));
  }

  add(sample: Sample): void {
    const { run } = sample;
    this.runs++;
    this.isUnsteady ||= run.isUnsteady === true;
    for (const probe of run.reached) this.reached.add(probe);
    for (const mark of run.marks ?? []) this.marks.add(mark);
    if (run.ending === "threw") this.firstFailure ??= sample;
    if (run.isDoubtful) return;
    if (run.ending === "returned") this.returned++;
    this.isOpaque ||= run.isOpaque === true;
    this.hasEffects ||= Boolean(run.effects);
    for (const input of run.touched ?? []) this.touched.add(input);
    this.variety.add(sample);
    for (const influence of this.influences) influence.add(sample);
  }

  get mayBeConstant(): boolean {
    return !this.runnable.isVoid && !this.isOpaque && !this.variety.witness;
  }

  get maybeInsensitive(): Influence[] {
    if (this.isOpaque) return [];
    return this.influences.filter(({ witness, variable }) => !witness && !this.touched.has(variable.input));
  }

  /** The outermost branches that no sample took. */
  get unreached(): Probe[] {
    return this.runnable.probes.filter(
      ({ parent, weight }, index) =>
        weight !== "silent" && !this.reached.has(index) && (parent === undefined || this.reached.has(parent)),
    );
  }

  /** Whether a pattern in the samples says something of the function, and not just of the samples. */
  get isTelling(): boolean {
    return !this.isUnsteady && mayGetCards(this.runnable);
  }

  /** Whether more samples could change a card. */
  get isOpen(): boolean {
    if (this.runs < LEAST_RUNS) return true;
    if (!this.isTelling) return this.runs < UNTELLING_RUNS && this.unreached.length > 0;
    if (this.returned === 0) return this.runs < FAILING_RUNS;
    return this.mayBeConstant || this.maybeInsensitive.length > 0 || this.unreached.length > 0;
  }
}

/** Samples a function until nothing that a card could say is left open, or there is nothing more to try. */
export function surveyOf(runnable: Runnable, name: string, settings: Settings): Survey | NotRunnable {
  const search = searchOf(runnable, name, settings);
  if ("reason" in search) return search;
  const survey = new Survey(runnable);
  const shown = (inputs: Inputs): string => excerpt(printed(runnable, inputs), SHOWN_CALL);
  search.varied = survey.influences.map(({ variable }) => variable);
  for (const samples of search.batches()) {
    const [stop] = search.stops;
    if (stop) return { reason: stop.isForAnyInput ? stop.reason : `${stop.reason}, in ${shown(stop.inputs)}` };
    for (const sample of samples) survey.add(sample);
    if (!survey.isOpen) break;
    search.varied = survey.maybeInsensitive.map(({ variable }) => variable);
  }
  if (search.limit && survey.isTelling)
    return { reason: `it needs more ${search.limit === "work" ? "time" : "runs"} than a function gets` };
  const failure = survey.firstFailure;
  if (survey.returned > 0 || survey.isUnsteady || !failure) return survey;
  return { reason: `every sample threw: ${shown(failure.inputs)} ${excerpt(endingOf(failure.run), SHOWN_CALL)}` };
}
