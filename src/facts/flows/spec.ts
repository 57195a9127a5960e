import { TrueupError } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";

/** A name or a pattern, with the line of the flow file that holds it. */
export interface Written {
  text: string;
  line: number;
}

export interface Guard {
  call: Written;
  /** `true`, `false`, `returns`, a constructor's name or a field's name. By default, `true`, or nothing at all. */
  gives?: string;
  /** What its arguments must come from. */
  on: Written[];
}

export interface DeclaredWrite {
  state: Written;
  from: Written[];
  optional: boolean;
}

/** How some mutations must go. */
export interface Flow {
  name: Written;
  packages: Written[];
  mutations: Written[];
  read: Written[];
  guard?: Guard;
  write: DeclaredWrite[];
  allowsOtherWrites: boolean;
}

export interface Layer {
  name: Written;
  packages: Written[];
  mayReach: Written[];
}

export interface FlowFile {
  file: string;
  flows: Flow[];
  layers: Layer[];
}

/** Each is a bit of a number while a mutation is followed. */
export const SOURCE_LIMIT = 30;

/** The state, parameters and functions whose values a flow asks about. */
export function sourcesOf({ read, guard, write }: Flow): Written[] {
  const all = [...read, ...(guard?.on ?? []), ...write.flatMap(({ state, from }) => [state, ...from])];
  return all.filter((source, index) => all.findIndex(({ text }) => text === source.text) === index);
}

export function matchesNothing(file: string, written: Written, what: string, options: Iterable<string>): TrueupError {
  const near = nearest(written.text, options);
  return new TrueupError({
    code: "flow-matches-nothing",
    message: `${file}:${written.line}: \`${written.text}\` matches no ${what}.`,
    hint: near.length > 0 ? `The nearest: ${near.join(", ")}.` : "Correct it, or name the paths that hold the code.",
  });
}
