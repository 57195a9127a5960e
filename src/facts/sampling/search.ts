import { type AnyShape, Drawer, type Spread } from "./draw.ts";
import { hintsFrom, NO_HINTS } from "./hints.ts";
import { type Inputs, type Sample, type Settings, type Variable, withValue } from "./inputs.ts";
import { Random } from "./random.ts";
import type { Run, Stopped } from "./runnable.ts";
import { type Atom, keyOf, type Value } from "./shape.ts";
import { sweep } from "./sweep.ts";

const BATCH = { first: 4, largest: 48 };
/** Fresh draws. The wide ones come after the sweep, and only in the default profile. */
const DRAWS = { near: 48, wide: 48 };
/** How many runs may go by without a new branch, and in all. */
const RUNS = { inVain: 600, total: 4000 };
/** The fuel for one function, in units of about a microsecond. */
const MOST_WORK = 400_000;

export interface Searched {
  /** With the seed, it decides every draw, so no function's samples depend on another's. */
  name: string;
  /** A record of the inputs. */
  shape: AnyShape;
  constants: readonly Atom[];
  run(batch: Inputs[]): Run[];
}

/** Tries inputs, a batch at a time. Those that take a new branch become starting points for more. */
export class Search {
  readonly drawer: Drawer;
  readonly stops: (Stopped & { inputs: Inputs })[] = [];
  /** The variables to vary alone from each starting point. */
  varied: readonly Variable[] = [];
  runs = 0;
  /** Set if it ended at a limit, with inputs left to try. */
  limit: "runs" | "work" | undefined;
  private readonly isSmall: boolean;
  private readonly tried = new Set<string>();
  private readonly branches = new Set<number>();
  private readonly origins: Inputs[] = [];
  private readonly urgent: Inputs[] = [];
  private readonly sweeps: Generator<Value>[] = [];
  private draws = 0;
  private turn = 0;
  private work = 0;
  private lastProgress = 0;

  constructor(
    private readonly searched: Searched,
    { seed, profile }: Settings,
  ) {
    this.isSmall = profile === "small";
    const hints = this.isSmall ? NO_HINTS : hintsFrom(searched.constants);
    this.drawer = new Drawer([searched.shape], new Random(`${seed}\0${searched.name}`), hints);
  }

  /** The caller leaves the loop when it has seen enough. */
  *batches(): Generator<Sample[]> {
    for (let size = BATCH.first; ; size = Math.min(size * 2, BATCH.largest)) {
      const batch = this.nextBatch(size);
      if (batch.length === 0) return;
      if (this.work > MOST_WORK) this.limit = "work";
      else if (this.runs >= RUNS.total) this.limit = "runs";
      if (this.limit) return;
      const runs = this.searched.run(batch);
      for (const skipped of batch.slice(runs.length)) {
        this.tried.delete(keyOf(skipped));
        this.urgent.push(skipped);
      }
      yield runs.flatMap((run, index) => this.noted(batch[index] as Inputs, run));
    }
  }

  private noted(inputs: Inputs, run: Run): Sample[] {
    if (run.ending === "stopped") {
      this.stops.push({ ...run, inputs });
      return [];
    }
    this.runs++;
    this.work += run.work ?? 0;
    const known = this.branches.size;
    for (const probe of run.reached) this.branches.add(-1 - probe);
    for (const mark of run.marks ?? []) this.branches.add(mark);
    if (this.branches.size > known || this.origins.length === 0) {
      this.lastProgress = this.runs;
      this.origins.push(inputs);
      if (!this.isSmall) this.sweeps.push(sweep(this.searched.shape, inputs, this.drawer));
      this.vary(inputs, this.isSmall ? "small" : "hinted");
    }
    return [{ inputs, run }];
  }

  private vary(inputs: Inputs, spread: Spread): void {
    for (const variable of this.varied)
      this.urgent.push(withValue(inputs, variable, this.drawer.draw(variable.shape, spread)));
  }

  private nextBatch(size: number): Inputs[] {
    const batch: Inputs[] = [];
    while (batch.length < size) {
      const inputs = this.next();
      if (!inputs) break;
      const key = keyOf(inputs);
      if (!this.tried.has(key)) batch.push(inputs);
      this.tried.add(key);
    }
    return batch;
  }

  private next(): Inputs | undefined {
    if (this.urgent.length > 0) return this.urgent.shift();
    const mayDraw = this.draws < DRAWS.near;
    const swept = mayDraw && this.turn++ % 3 === 0 ? undefined : this.swept();
    if (swept) return swept;
    if (this.draws >= DRAWS.near + DRAWS.wide) return undefined;
    return this.drawn(this.isSmall || this.draws < BATCH.first ? "small" : mayDraw ? "hinted" : "wide");
  }

  /** From the oldest starting point and the newest by turns: one has the breadth, and the other the depth. */
  private swept(): Inputs | undefined {
    if (this.runs - this.lastProgress > RUNS.inVain) this.sweeps.length = 0;
    while (this.sweeps.length > 0) {
      const index = this.drawer.random.percent(50) ? 0 : this.sweeps.length - 1;
      const step = (this.sweeps[index] as Generator<Value>).next();
      if (!step.done) return step.value as Inputs;
      this.sweeps.splice(index, 1);
    }
    return undefined;
  }

  private drawn(spread: Spread): Inputs {
    const { drawer, searched, origins } = this;
    const turn = this.draws++;
    if (turn === BATCH.first - 1) return drawer.simplest(searched.shape) as Inputs;
    let inputs = drawer.draw(searched.shape, spread) as Inputs;
    // Half of them keep parts of an input that got somewhere.
    if (turn % 2 === 1 && turn > BATCH.first && origins.length > 0) {
      const origin = drawer.random.pick(origins);
      inputs = inputs.map((value, index) => (drawer.random.percent(50) ? (origin[index] as Value) : value));
    }
    if (turn % 4 === 2) inputs = this.withTwins(inputs);
    this.vary(inputs, spread);
    return inputs;
  }

  /** Gives inputs of one type the same value, which chance seldom does. */
  private withTwins(inputs: Inputs): Inputs {
    const { shape } = this.searched;
    const parts = shape.kind === "record" ? shape.parts : [];
    const isAlike = (a: AnyShape, b: AnyShape | undefined): boolean =>
      a === b || (a.kind === b?.kind && !["list", "record", "choice"].includes(a.kind));
    return inputs.map((_, index) => inputs[parts.findIndex((part) => isAlike(part, parts[index]))] as Value);
  }
}
