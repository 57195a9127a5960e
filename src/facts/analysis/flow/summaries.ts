import { remembered } from "../../../model/memo.ts";
import type { Value } from "../graph/values.ts";
import { type Context, NO_CONTEXT } from "./dispatch.ts";
import { Path } from "./paths.ts";

/** How many different paths into one value are followed apart. */
const MOST_PATHS = 6;
const MOST_OUTCOMES = 24;
/** How many different paths and contexts one input is summarised for. */
const MOST_SUMMARIES = 64;
const STEPS_PER_SUMMARY = 3000;
const STEPS_WHEN_SATURATED = 150;
/** Short certain paths are followed whatever is left of the budget. */
const STEPS_ALWAYS_ALLOWED = 40;
/** For one question, with all the summaries that it opens; and the same once the program's budget is spent. */
const STEPS_PER_QUESTION = 60_000;
const STEPS_PER_LATE_QUESTION = 150;
const EVERY_OUTCOME = ["result", "effect", "store", "throws", "thrown"] as const;

/** The influence of a summary's start has come to this value. */
export interface Reach {
  value: Value;
  path: Path;
  /** Every step on the way is really taken. Otherwise we only could not rule it out. */
  sure: boolean;
  from: Reach | undefined;
  /** If the value was changed in place: the id of what changed it. Otherwise 0. */
  since: number;
  /** The change is still to be traced to whoever else holds the value: `part` if it was to something inside it. */
  change: "itself" | "part" | undefined;
  /** What happened in the function that was called on the way here. */
  through: Outcome | undefined;
}

export type OutcomeKind =
  | "result"
  /** Something outside the program can see it. */
  | "effect"
  /** It is kept where other code can read it. */
  | "store"
  /** It decides whether there is an error, or is in the error. */
  | "throws"
  | "thrown"
  /** It is put inside an input, or assigned to a captured variable: `target`. */
  | "into"
  | "assigned";

export interface Outcome {
  kind: OutcomeKind;
  path: Path;
  sure: boolean;
  target: Value | undefined;
  change: Reach["change"];
  /** The last value that it came to, and what uses that. */
  reach: Reach;
  at: Value;
  through: Outcome | undefined;
}

/** All that one value, or a part of it, influences beyond its function. */
export class Summary {
  readonly outcomes: Outcome[] = [];
  /** Both are dropped once it is complete. */
  listeners: ((outcome: Outcome) => void)[] | undefined = [];
  seen: Map<Value, Reach[]> | undefined = new Map();
  steps = 0;
  /** A bit for each kind of outcome that the whole value may have. With all of them, only certain steps add anything. */
  kinds = 0;

  constructor(
    readonly start: Value,
    readonly path: Path,
    readonly context: Context,
  ) {}

  get isSaturated(): boolean {
    return this.kinds === 2 ** EVERY_OUTCOME.length - 1;
  }
}

/** The worklist that completes summaries, each of which may wait on others, without recursion. */
export class Summaries {
  readonly whole: Path;
  readonly buried: Path;
  private readonly known = new Map<Value, Summary[]>();
  private readonly unfinished: Summary[] = [];
  private allowance = 0;
  private queue: (Summary | Reach)[] = [];
  /** What is only possible waits for what is certain, so that it never takes the budget or the place of a witness. */
  private doubtful: (Summary | Reach)[] = [];
  private readonly news: (() => void)[] = [];

  constructor(
    private budget: number,
    private readonly step: (summary: Summary, reach: Reach) => void,
  ) {
    ({ whole: this.whole, buried: this.buried } = Path.roots());
  }

  /** The finished summary of a value. */
  complete(start: Value, context: Context): Summary {
    this.allowance = this.budget > 0 ? STEPS_PER_QUESTION : STEPS_PER_LATE_QUESTION;
    const summary = this.open(start, this.whole, context);
    while (this.queue.length > 0 || this.doubtful.length > 0 || this.news.length > 0) {
      for (let tell = this.news.pop(); tell; tell = this.news.pop()) tell();
      // In rounds, so that the first path found is a short one.
      const round = this.queue.length > 0 ? this.queue : this.doubtful;
      if (round === this.queue) this.queue = [];
      else this.doubtful = [];
      for (let index = 0; index < round.length; index += 2)
        this.step(round[index] as Summary, round[index + 1] as Reach);
    }
    for (const finished of this.unfinished.splice(0)) finished.listeners = finished.seen = undefined;
    return summary;
  }

  listen(start: Value, path: Path, context: Context, listener: (outcome: Outcome) => void): void {
    const known = this.known.get(start) ?? [];
    const isPlain = (path.isWhole || path.buried) && context === NO_CONTEXT;
    if (
      !isPlain &&
      known.length >= MOST_SUMMARIES &&
      !known.some((each) => each.path === path && each.context === context)
    ) {
      // A function that is known to use what it captured is used by whatever uses the function.
      const isFunction = typeof path.first === "object" && context.closed.size === 0;
      this.listen(start, this.whole, NO_CONTEXT, (outcome) =>
        listener(isFunction && outcome.kind !== "result" ? outcome : { ...outcome, sure: false }),
      );
      if (isFunction) this.listen(start, this.buried, NO_CONTEXT, listener);
      return;
    }
    const summary = this.open(start, path, context);
    summary.listeners?.push(listener);
    for (const outcome of summary.outcomes.slice()) listener(outcome);
  }

  reach(summary: Summary, reach: Reach): void {
    if (reach.value.op === "literal" || (!reach.sure && summary.isSaturated)) return;
    const seen = summary.seen as Map<Value, Reach[]>;
    const earlier = seen.get(reach.value);
    if (earlier?.some((other) => covers(other, reach))) return;
    if (earlier && earlier.length >= MOST_PATHS) {
      Object.assign(reach, { path: this.whole, sure: false, since: 0, change: reach.change && "part" });
      if (earlier.some((other) => covers(other, reach))) return;
    }
    if (!this.spend(summary, reach)) return;
    if (earlier) earlier.push(reach);
    else seen.set(reach.value, [reach]);
    (reach.sure ? this.queue : this.doubtful).push(summary, reach);
  }

  /** Pays for one step. Out of budget, it gives the summary up and is false. */
  spend(summary: Summary, reach: Reach): boolean {
    const limit = summary.isSaturated ? STEPS_WHEN_SATURATED : STEPS_PER_SUMMARY;
    if (summary.steps < limit && (this.allowance > 0 || (reach.sure && summary.steps < STEPS_ALWAYS_ALLOWED))) {
      summary.steps++;
      this.allowance--;
      this.budget--;
      return true;
    }
    this.giveUp(summary, reach);
    return false;
  }

  conclude(summary: Summary, outcome: Outcome): void {
    const { outcomes } = summary;
    const isKnown = () =>
      outcomes.some(
        (other) =>
          other.kind === outcome.kind &&
          other.target === outcome.target &&
          other.change === outcome.change &&
          (other.path === outcome.path ? other.sure || !outcome.sure : other.path.isWhole && !outcome.sure),
      );
    if (isKnown()) return;
    if (outcomes.length >= MOST_OUTCOMES && (outcome.target || !outcome.path.isWhole)) {
      const kind = outcome.kind === "result" ? "result" : "store";
      const sure = outcome.sure && kind === "result";
      Object.assign(outcome, {
        kind,
        path: sure ? this.buried : this.whole,
        sure,
        target: undefined,
        change: undefined,
      });
      if (isKnown()) return;
    }
    outcomes.push(outcome);
    const bit = (EVERY_OUTCOME as readonly string[]).indexOf(outcome.kind);
    if (bit >= 0 && outcome.path.isWhole) summary.kinds |= 1 << bit;
    for (const listener of summary.listeners ?? []) this.news.push(() => listener(outcome));
  }

  private open(start: Value, path: Path, context: Context): Summary {
    const summaries = remembered(this.known, start, () => []);
    const known = summaries.find((summary) => summary.path === path && summary.context === context);
    if (known) return known;
    const summary = new Summary(start, path, context);
    summaries.push(summary);
    this.unfinished.push(summary);
    const sure = !context.partial;
    this.reach(summary, { value: start, path, sure, from: undefined, since: 0, change: undefined, through: undefined });
    return summary;
  }

  /** Out of budget: anything may follow. */
  private giveUp(summary: Summary, reach: Reach): void {
    if (summary.isSaturated) return;
    const lost = { path: this.whole, sure: false, target: undefined, change: undefined, through: undefined };
    for (const kind of EVERY_OUTCOME) {
      this.conclude(summary, { ...lost, kind, reach, at: reach.value });
    }
  }
}

/** Whether following `earlier` finds all that following `later` would. */
function covers(earlier: Reach, later: Reach): boolean {
  if (later.change && earlier.change !== later.change) return false;
  if (!later.sure) return earlier.path === later.path || earlier.path.isWhole;
  return (
    earlier.sure &&
    earlier.path === later.path &&
    (earlier.since === later.since || (earlier.since === 0 && earlier.path.isWhole))
  );
}
