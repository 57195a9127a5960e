import { CARD_KINDS, REACHES } from "../cards/kinds.ts";
import { FLOW_KINDS } from "../kinds.ts";
import { OBSERVED_KINDS } from "../sampling/kinds.ts";
import type { KindDescription, Subject } from "../site.ts";
import type { SubjectKey } from "../subject.ts";

export const CLAIMS_VERSION = 1;

export interface Claim extends Subject {
  kind: string;
  /** For `literal-result`: the literal. */
  value?: string | number | boolean | null;
  /** For `drained`: the kind, and every card of it in the scope, each by its id or its keys. */
  of?: string;
  cards?: (string | (Partial<Subject> & Pick<Claim, "value">))[];
  /** The author's name for the claim, by which a belief can cite it. */
  id?: string;
  why?: string;
}

const DRAINED = "drained";
const ABSENT = "no-";

/** The kinds whose sites a claim can be about. */
export const FACT_KINDS: readonly KindDescription[] = [...CARD_KINDS, REACHES, ...FLOW_KINDS, ...OBSERVED_KINDS];

export const CLAIM_KINDS: readonly string[] = [
  ...FACT_KINDS.map(({ kind }) => kind),
  ...FACT_KINDS.map(({ kind }) => ABSENT + kind),
  DRAINED,
];

/** Whether the claim says that a fact holds, that none does, or which ones do. */
export type Stance = "presence" | "absence" | "drained";

export function stanceOf({ kind }: Pick<Claim, "kind">): Stance {
  if (kind === DRAINED) return "drained";
  return kind.startsWith(ABSENT) ? "absence" : "presence";
}

/** The kind of fact that the claim is about. */
export function factKindOf(claim: Pick<Claim, "kind" | "of">): KindDescription | undefined {
  const name = { presence: claim.kind, absence: claim.kind.slice(ABSENT.length), drained: claim.of }[stanceOf(claim)];
  return FACT_KINDS.find(({ kind }) => kind === name);
}

/** The keys that name one subject. The kind's others only narrow it. */
export function requiredKeys({ kind, keys }: KindDescription): SubjectKey[] {
  if (keys.includes("flow")) return [];
  const optional = ["state", ...(kind === "observed-unreached" ? ["callee"] : [])];
  return keys.filter((key) => !optional.includes(key));
}
