import { TrueupError } from "../../model/errors.ts";
import type { Location } from "../../model/finding.ts";
import { misspelt } from "../../model/nearest.ts";
import type { Named } from "./model.ts";

/** What a spec may call its initial states. */
export const INITIAL_NAMES = [
  "init",
  "initial",
  "inits",
  "initialState",
  "initialStates",
  "initial_state",
  "initial_states",
];

const EXAMPLES = {
  bosatsu: `  struct State(count: Int)
  init = [State(0)]
  actions = [("step", State(n) -> [State(n.add(1))] if n.cmp_Int(3) matches LT else [])]
  invariants = [("at most three", State(n) -> n.cmp_Int(3) matches LT | EQ)]`,
  typescript: `  export const init = [{ count: 0 }];
  export const actions = { step: (s) => (s.count < 3 ? { ...s, count: s.count + 1 } : undefined) };
  export const invariants = { "at most three": (s) => s.count <= 3 };`,
};

export type Language = keyof typeof EXAMPLES;

export function shapeHint(...languages: Language[]): string {
  return `A spec looks like this:\n${languages.map((language) => EXAMPLES[language]).join("\nor:\n")}`;
}

export function wrongShape(language: Language, { file, line }: Location, problem: string): TrueupError {
  return new TrueupError({ code: "invalid-spec", message: `${file}:${line}: ${problem}`, hint: shapeHint(language) });
}

/** What would make a spec's verdicts empty or ambiguous, if anything. */
export function vacuityOf(spec: {
  initial: readonly unknown[];
  actions: Named[];
  invariants: Named[];
}): string | undefined {
  if (spec.initial.length === 0) return "The spec has no initial state, so every invariant would hold of nothing.";
  if (spec.invariants.length === 0) return "The spec has no invariant, so there is nothing to check.";
  if (spec.actions.length === 0) return "The spec has no action, so there is nothing to explore.";
  for (const kind of ["actions", "invariants"] as const) {
    const names = spec[kind].map(({ name }) => name);
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated !== undefined) return `Two ${kind} are named ${JSON.stringify(repeated)}.`;
  }
  return undefined;
}

/** Whether a module with these top-level names is meant as a spec. One that the user named gets the benefit of doubt. */
export function isMeantAsSpec(names: readonly string[], isNamed: boolean): boolean {
  const parts = [
    names.some((name) => INITIAL_NAMES.includes(name)),
    names.includes("actions"),
    names.some((name) => misspelt(name, ["invariants"])),
  ];
  const count = parts.filter(Boolean).length;
  return names.includes("invariants") ? isNamed || count > 1 : count > (isNamed ? 1 : 2);
}
