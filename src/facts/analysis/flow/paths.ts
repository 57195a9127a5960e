import { remembered } from "../../../model/memo.ts";
import type { Value } from "../graph/values.ts";

/** A field's name, a position in a list, or the variable that a closure captured, as its function's input. */
export type Part = string | number | Value;

const DEEPEST_PART = 5;

/** Where inside a value the influence sits. Equal paths are the same object. */
export class Path {
  private readonly longer = new Map<Part, Path>();

  private constructor(
    readonly first: Part | undefined,
    readonly rest: Path | undefined,
    private readonly depth: number,
    /** The place is not known: it is somewhere inside. */
    readonly buried: boolean,
  ) {}

  /** The value itself, and all that is in it; and somewhere inside it. */
  static roots(): { whole: Path; buried: Path } {
    const buried = new Path(undefined, undefined, DEEPEST_PART, true);
    return { whole: new Path(undefined, undefined, 0, false), buried };
  }

  get isWhole(): boolean {
    return this.depth === 0;
  }

  /** This path, seen from a value that has it under `part`. Undefined if that is too deep to tell. */
  under(part: Part): Path | undefined {
    if (this.depth >= DEEPEST_PART) return undefined;
    return remembered(this.longer, part, () => new Path(part, this, this.depth + 1, false));
  }
}
