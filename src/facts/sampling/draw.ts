import { remembered } from "../../model/memo.ts";
import type { Hints } from "./hints.ts";
import type { Random } from "./random.ts";
import { type Atom, heightsOf, type Shape, type Value } from "./shape.ts";

export type AnyShape = Shape<unknown>;
export type AtomKind = "integer" | "number" | "text" | "character";

/** `small` is all that the profile of that name draws. `wide` comes last, since large inputs make slow runs. */
export type Spread = "small" | "hinted" | "wide";

const DEEPEST = 5;
/** After this many parts, the rest of a value is as simple as it can be. */
const MOST_PARTS = 60;
const LETTERS = "abcxyz";
const PRINTABLE = "abcdefxyzABCXYZ0123456789 _-./:@,#";

/** Draws values of a set of shapes, and of the shapes inside them. */
export class Drawer {
  private readonly heights: Map<AnyShape, number>;
  private readonly possible = new Map<AnyShape, number[]>();
  private parts = 0;

  constructor(
    shapes: readonly AnyShape[],
    readonly random: Random,
    readonly hints: Hints,
  ) {
    this.heights = heightsOf(shapes);
  }

  canDraw(shape: AnyShape): boolean {
    return this.heights.has(shape);
  }

  /** The options of a choice that have values, the shallowest first. */
  optionsOf(shape: AnyShape & { kind: "choice" }): number[] {
    const height = (option: number): number => this.heights.get(shape.options[option] as AnyShape) ?? -1;
    return remembered(this.possible, shape, () =>
      [...shape.options.keys()].filter((option) => height(option) >= 0).sort((a, b) => height(a) - height(b)),
    );
  }

  simplest(shape: AnyShape): Value {
    switch (shape.kind) {
      case "list":
        return [];
      case "record":
        return shape.parts.map((part) => this.simplest(part));
      case "choice": {
        const option = this.optionsOf(shape)[0] as number;
        return { option, value: this.simplest(shape.options[option] as AnyShape) };
      }
      default:
        return { integer: 0n, number: 0, text: "", character: "a" }[shape.kind];
    }
  }

  draw(shape: AnyShape, spread: Spread): Value {
    this.parts = 0;
    return this.nested(shape, spread, 0);
  }

  private nested(shape: AnyShape, spread: Spread, depth: number): Value {
    const isCrowded = depth > DEEPEST || this.parts++ > MOST_PARTS;
    switch (shape.kind) {
      case "record":
        return shape.parts.map((part) => this.nested(part, spread, depth + 1));
      case "list": {
        if (isCrowded || !this.canDraw(shape.item)) return [];
        const length = this.random.below(spread === "wide" ? 9 : 4);
        return Array.from({ length }, () => this.nested(shape.item, spread, depth + 1));
      }
      case "choice": {
        if (isCrowded) return this.simplest(shape);
        const option = this.random.pick(this.optionsOf(shape));
        return { option, value: this.nested(shape.options[option] as AnyShape, spread, depth) };
      }
      default:
        return this.atom(shape.kind, spread);
    }
  }

  private atom(kind: AtomKind, spread: Spread): Atom {
    const { random } = this;
    const hints: Atom[] = this.hints[kind];
    // Twice, to favour the first.
    if (spread !== "small" && random.percent(50)) return hints[random.below(random.below(hints.length) + 1)] as Atom;
    const isWide = spread === "wide" && random.percent(60);
    if (kind === "character") return random.pick(isWide ? PRINTABLE : LETTERS);
    if (kind === "text") {
      const length = random.below(isWide ? 24 : 4);
      return Array.from({ length }, () => random.pick(isWide ? PRINTABLE : LETTERS)).join("");
    }
    const size = random.below(isWide ? 10 ** (2 + random.below(6)) : random.percent(70) ? 6 : 21);
    const whole = random.percent(20) ? 0 - size : size;
    if (kind === "integer") return BigInt(whole);
    return isWide && random.percent(20) ? whole / 8 : whole;
  }
}
