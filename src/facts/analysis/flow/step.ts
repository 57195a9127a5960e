import type { Value } from "../graph/values.ts";
import type { Part, Path } from "./paths.ts";
import type { Outcome, OutcomeKind, Reach, Summaries, Summary } from "./summaries.ts";

/** Influence on its way from a value into one of its users, `at`, with the things that can become of it there. */
export class Step {
  constructor(
    readonly all: Summaries,
    readonly summary: Summary,
    readonly reach: Reach,
    readonly at: Value,
    readonly sure: boolean,
    readonly through: Outcome | undefined = undefined,
  ) {}

  get path(): Path {
    return this.reach.path;
  }

  /** The same step, certain only if `sure`. */
  if(sure: boolean, through = this.through): Step {
    if (through === this.through && (sure || !this.sure)) return this;
    return new Step(this.all, this.summary, this.reach, this.at, this.sure && sure, through);
  }

  under(part: Part, path: Path = this.path): Path {
    return path.under(part) ?? this.all.buried;
  }

  flow(path: Path = this.all.whole, value = this.at, since = 0): void {
    const { sure, through } = this;
    this.all.reach(this.summary, { value, path, sure, from: this.reach, since, change: undefined, through });
  }

  /** Changes an object in place, so that the influence is at `path` in it from now on. */
  change(object: Value, path: Path, change: Reach["change"] = "itself", since = this.at.id): void {
    const { sure, through } = this;
    if (!object.primitive)
      this.all.reach(this.summary, { value: object, path, sure, from: this.reach, since, change, through });
  }

  end(kind: OutcomeKind, path: Path = this.all.whole, target?: Value, change?: Reach["change"]): void {
    const { sure, reach, at, through } = this;
    this.all.conclude(this.summary, { kind, path, sure, target, change, reach, at, through });
  }

  /** Decides whether `at` throws. */
  raise(): void {
    if (this.at.catcher) this.flow(this.all.whole, this.at.catcher.raised);
    else this.end("throws");
  }

  /** Is part of what `at` throws. */
  hurl(path: Path = this.all.whole): void {
    if (this.at.catcher) this.flow(path, this.at.catcher.caught);
    else this.end("thrown", path);
  }

  /** Comes to code that we do not see, which may do anything with it. */
  lose(): void {
    const perhaps = this.if(false);
    perhaps.flow();
    perhaps.end("effect");
    perhaps.end("store");
    perhaps.raise();
    perhaps.hurl();
  }
}
