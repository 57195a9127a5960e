import { isJsonObject, parsedJson } from "../model/json.ts";
import { type ProgramFailure, type ProgramOutput, protocolFailure, readOutput } from "./program-output.ts";

const OUTPUT_START = /\{\s*"(?:type|envelope|terminal|divergence|requirements)"/g;

function asOutput(text: string): ProgramOutput | ProgramFailure | undefined {
  const value = parsedJson(text);
  const isOutput = isJsonObject(value) && "type" in value && (value.envelope || value.terminal || value.divergence);
  return isOutput ? readOutput(text, value) : undefined;
}

/** Finds a one-shot program's output among whatever else its author printed, which is `rest`. */
export function splitPlainOutput(stdout: string): { output: ProgramOutput | ProgramFailure; rest: string } {
  const whole = asOutput(stdout);
  if (whole) return { output: whole, rest: "" };
  const outputs: (ProgramOutput | ProgramFailure)[] = [];
  const rest = stdout.split(/(?<=\n)/).map((line) => {
    for (const { index } of line.matchAll(OUTPUT_START)) {
      const output = asOutput(line.slice(index));
      if (!output) continue;
      outputs.push(output);
      return line.slice(0, index);
    }
    return line;
  });
  const [only] = outputs;
  // A second output means that the program carried on past a step that had no answer.
  const problem = only
    ? `it printed ${outputs.length} outputs for one step`
    : "it ended without a request or an ending";
  return { output: only && outputs.length === 1 ? only : protocolFailure(problem), rest: rest.join("") };
}
