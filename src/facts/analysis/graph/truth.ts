import type { Value } from "./values.ts";

const FARTHEST_TEST = 8;

/** Whether a value is known to be truthy or falsy under a gate: it is constant, or was tested on the way there. */
export function truthOf(value: Value, under: Value | undefined, depth: number): boolean | undefined {
  if (value.op === "literal") return Boolean(value.constant);
  if (value.op === "closure" || value.op === "class" || (value.op === "record" && value.key === undefined)) return true;
  let gate = under;
  for (let steps = 0; gate?.op === "gate" && steps < FARTHEST_TEST; steps++, gate = gate.input(1)) {
    if (gate.input(0).inputs[0] === value) return gate.constant as boolean;
  }
  if (depth > 3) return undefined;
  if (value.op === "compute" && value.key === "!") {
    const inner = truthOf(value.input(0), under, depth + 1);
    return inner === undefined ? undefined : !inner;
  }
  if (value.op !== "phi" || !value.gates) return undefined;
  const truths = value.inputs.map((input, index) => truthOf(input, value.gates?.[index], depth + 1));
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}
