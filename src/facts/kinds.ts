import { CARD_KINDS } from "./cards/kinds.ts";
import { OBSERVED_KINDS } from "./sampling/kinds.ts";
import type { KindDescription } from "./site.ts";

export const FLOW_KINDS: readonly KindDescription[] = [
  { kind: "flow-instance", keys: ["binding", "flow"], doc: "The mutation goes as its flow declares, on every path." },
  {
    kind: "flow-divergence",
    keys: ["binding", "flow", "target"],
    doc: "The code departs from a declared flow or layer.",
  },
];

/** Every kind that can be on the agenda. */
export const AGENDA_KINDS: readonly KindDescription[] = [...CARD_KINDS, ...FLOW_KINDS, ...OBSERVED_KINDS];

export function isObserved(kind: string): boolean {
  return OBSERVED_KINDS.some((each) => each.kind === kind);
}
