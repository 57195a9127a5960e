import { behaviourOf, endingOf, type Sample, type Variable, valueIn, withValue } from "./inputs.ts";
import { keyOf } from "./shape.ts";

export type Pair = [Sample, Sample];

/** Looks for two samples that differ in one variable alone, and behave differently. */
export class Influence {
  /** How many pairs that returned were alike. */
  alike = 0;
  witness: Pair | undefined;
  private readonly groups = new Map<string, Sample>();

  constructor(readonly variable: Variable) {}

  add(sample: Sample): void {
    if (this.witness) return;
    const others = keyOf(withValue(sample.inputs, this.variable, 0));
    const first = this.groups.get(others);
    if (!first) this.groups.set(others, sample);
    else if (behaviourOf(first.run) !== behaviourOf(sample.run)) this.witness = [first, sample];
    else if (sample.run.ending === "returned" && this.keyIn(first) !== this.keyIn(sample)) this.alike++;
  }

  private keyIn({ inputs }: Sample): string {
    return keyOf(valueIn(inputs, this.variable));
  }
}

/** Looks for two samples that end differently. */
export class Variety {
  first: Sample | undefined;
  witness: Pair | undefined;

  add(sample: Sample): void {
    this.first ??= sample;
    if (!this.witness && endingOf(this.first.run) !== endingOf(sample.run)) this.witness = [this.first, sample];
  }
}
