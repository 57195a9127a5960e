import type { AnyShape } from "./draw.ts";
import type { Finished, Run, Runnable } from "./runnable.ts";
import { built, type Value } from "./shape.ts";

export interface Settings {
  seed: number;
  profile: "small" | "default";
}

/** One value for each of a function's inputs. */
export type Inputs = Value[];

export interface Sample {
  inputs: Inputs;
  run: Finished;
}

/** A parameter: one of the inputs, or a named part of one. */
export interface Variable {
  name: string;
  shape: AnyShape;
  input: number;
  part?: number;
}

export function variablesOf({ inputs }: Runnable): Variable[] {
  return inputs.flatMap(({ name, shape, partNames = [] }, input): Variable[] => {
    if (name !== undefined) return [{ name, shape, input }];
    const parts = shape.kind === "record" ? shape.parts : [];
    return parts.flatMap((inner, part) =>
      partNames[part] ? [{ name: partNames[part], shape: inner, input, part }] : [],
    );
  });
}

export function valueIn(inputs: Inputs, { input, part }: Variable): Value {
  return (part === undefined ? inputs[input] : (inputs[input] as Value[])[part]) as Value;
}

export function withValue(inputs: Inputs, { input, part }: Variable, value: Value): Inputs {
  return inputs.with(input, part === undefined ? value : (inputs[input] as Value[]).with(part, value));
}

export function recordOf(parts: AnyShape[]): AnyShape {
  return { kind: "record", parts, build: (values) => values };
}

export function shapeOfInputs(runnable: Runnable): AnyShape {
  return recordOf(runnable.inputs.map(({ shape }) => shape));
}

function argumentsOf(runnable: Runnable, inputs: Inputs): unknown[] {
  return runnable.inputs.map(({ shape }, index) => built(shape, inputs[index] as Value));
}

export function runOn(runnable: Runnable, batch: readonly Inputs[]): Run[] {
  return runnable.run(batch.map((inputs) => argumentsOf(runnable, inputs)));
}

export function printed(runnable: Runnable, inputs: Inputs): string {
  return runnable.print(argumentsOf(runnable, inputs));
}

/** A run that a verdict may rest on. */
export function isCertain(run: Run | undefined): run is Finished {
  return run !== undefined && run.ending !== "stopped" && !run.isDoubtful;
}

/** How a run ended, without its effects. */
export function endingOf({ ending, result }: Finished): string {
  return `${ending === "threw" ? "throws" : "gives"} ${result}`;
}

/** Everything that was seen of a run. */
export function behaviourOf(run: Finished): string {
  return run.effects ? `${endingOf(run)} (${run.effects})` : endingOf(run);
}
