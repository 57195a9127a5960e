import type { KindDescription } from "../site.ts";

/** The kinds of static card. */
export const CARD_KINDS: readonly KindDescription[] = [
  { kind: "dead-field", keys: ["struct", "field"], doc: "No code reads this field." },
  {
    kind: "boundary-field",
    keys: ["struct", "field"],
    doc: "No code here reads this field, but it is served or sent across a boundary.",
  },
  { kind: "literal-result", keys: ["binding"], doc: "Every call returns the same literal." },
  {
    kind: "identical-branches",
    keys: ["binding"],
    doc: "Every branch does the same, so the condition decides nothing.",
  },
  { kind: "unused-param", keys: ["binding", "param"], doc: "The parameter reaches no result, error or effect." },
  {
    kind: "discarded-argument",
    keys: ["binding", "callee", "param"],
    doc: "The binding passes a value for a parameter that the callee cannot use.",
  },
  { kind: "detached-read", keys: ["binding", "state"], doc: "State is read, and the value reaches nothing." },
  {
    kind: "blind-write",
    keys: ["binding", "state"],
    doc: "State is overwritten, unconditionally, with a value that owes nothing to a read of it.",
  },
  { kind: "package-reach", keys: ["target"], doc: "This package uses names from another." },
];

/** Has sites and can be claimed, but is never a card. */
export const REACHES: KindDescription = {
  kind: "reaches",
  keys: ["binding", "param"],
  doc: "A dataflow path leads from the parameter to the result.",
};
