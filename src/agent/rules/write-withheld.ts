import { described, type Rule } from "./rule.ts";

export const writeWithheld: Rule = {
  id: "write-withheld",
  severity: "HIGH",
  aspect: "writes",
  doc: {
    what: "In a live diff, the model asked for a write that the record has no answer to. It was not executed.",
    why: "In production it would have run, so it also counts as made in the other rules.",
  },
  check: ({ b }) =>
    b.effects
      .filter(({ result }) => result?.outcome === "withheld")
      .map((call) => ({ detail: `${described(call)} is not in the record, and was not executed`, b: call.at })),
};
