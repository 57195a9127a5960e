import type { JsonObject } from "../../model/json.ts";
import { compareText } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";

export const DEFAULT_TIMEOUT_SECONDS = 300;

/** Something that can show a belief to be false. Paths start at the root. */
export type EvidenceSource =
  | { kind: "claim"; id: string }
  | { kind: "inline-claim"; claim: JsonObject }
  | { kind: "claims"; file: string }
  /** With no `invariant`, all of them. */
  | { kind: "spec"; file: string; invariant?: string }
  /** `timeout` is in seconds. */
  | { kind: "command"; command: string; timeout?: number }
  | { kind: "scenario"; name: string };

/** `line` is where the belief's file names it. */
export type EvidenceItem = EvidenceSource & { line: number };

export interface BeliefEvidence {
  items: EvidenceItem[];
  /** The author's word that the belief is true whenever every item holds. */
  sufficient: boolean;
  /** The file lacks the version that makes a release without evidence refuse it. */
  isUnversioned?: boolean;
}

export interface Outcome {
  outcome: "holds" | "fails" | "not-judged";
  /** What was seen, as a sentence. */
  summary: string;
  witness: string[];
  /** A scenario held with its tools answered from the record, so their code did not run. */
  skipsTools?: boolean;
  /** The error's code, if it could not be run. */
  couldNotRun?: string;
}

export interface EvidenceResult extends Outcome {
  name: string;
  /** The belief that names it. */
  of: string;
}

/** The same for two items that name the same thing, whatever their timeouts. */
export function itemKey(item: EvidenceSource): string {
  if (item.kind === "command") return `command ${item.command}`;
  if (item.kind !== "inline-claim") return itemName(item);
  return `claim ${JSON.stringify(Object.entries(item.claim).sort(([a], [b]) => compareText(a, b)))}`;
}

/** Such as `claim ships-by-region`. */
export function itemName(item: EvidenceSource): string {
  switch (item.kind) {
    case "claim":
      return `claim ${item.id}`;
    case "inline-claim":
      return `claim ${claimWords(item.claim)}`;
    case "claims":
      return `claims ${item.file}`;
    case "spec":
      return `spec ${item.file}${item.invariant === undefined ? "" : ` "${item.invariant}"`}`;
    case "command":
      return `command \`${excerpt(item.command, 120)}\``;
    case "scenario":
      return `scenario ${item.name}`;
  }
}

/** Such as `reaches shipping(region) in src/price.ts`. The claim need not be valid. */
export function claimWords(claim: object): string {
  const { kind, of, binding, callee, param, struct, field, target, package: scope } = claim as JsonObject;
  const call = [binding, callee].filter(Boolean).join(" -> ") + (param ? `(${param})` : "");
  const member = [struct, field].filter(Boolean).join(".");
  return [kind, of, call, member, target && `-> ${target}`, scope && `in ${scope}`].filter(Boolean).join(" ");
}

/** A belief's evidence as listings show it. Empty if it has none. */
export function evidenceListing({ evidence }: { evidence?: BeliefEvidence }): {
  evidence?: string[];
  sufficient?: boolean;
} {
  return evidence?.items.length ? { evidence: evidence.items.map(itemName), sufficient: evidence.sufficient } : {};
}
