import type { KindDescription } from "../site.ts";

export const OBSERVED_KINDS: readonly KindDescription[] = [
  { kind: "observed-constant", keys: ["binding"], doc: "Every sample gave one result." },
  { kind: "observed-insensitive", keys: ["binding", "param"], doc: "Varying this input never changed the result." },
  { kind: "observed-unreached", keys: ["binding", "callee"], doc: "No sample reached this branch or call." },
];
