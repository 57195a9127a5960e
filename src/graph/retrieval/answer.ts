import type { SymbolKind } from "../../languages/language.ts";
import { excerpt } from "../../model/wording.ts";
import type { LinkState } from "../drift/anchor.ts";

export interface CodeItem {
  id: string;
  kind: SymbolKind | "file";
  line?: number;
  signature?: string;
  /** How it relates to the symbol that the topic names. */
  relation?: "caller" | "used";
}

export interface BeliefItem {
  id: string;
  kind: "intent" | "decision" | "constraint" | "task" | "claim" | "scenario";
  statement: string;
  why?: string;
  /** Given when it is not simply in force or open: `proposed`, `done`, `archived`, `superseded by …`. */
  status?: string;
  /** Its links that are neither clean nor renamed, the first few of `drifted`. */
  drift?: { to: string; state: LinkState }[];
  drifted?: number;
  /** What `check` runs when its code drifts. */
  evidence?: string[];
  sufficient?: boolean;
}

export type Item = CodeItem | BeliefItem;

export interface Answer {
  /** Best first. */
  items: Item[];
  /** The last line: what was left out and how to get it, or that nothing matched. */
  note?: string;
}

export function isBelief(item: Item): item is BeliefItem {
  return "statement" in item;
}

const MAX_EVIDENCE_LENGTH = 160;

const HEADINGS = [
  "Intents:",
  "Decisions:",
  "Tasks:",
  "Claims:",
  "Scenarios:",
  "Drift (see: trueup drift):",
  "Code:",
] as const;
type Heading = (typeof HEADINGS)[number];

const BELIEF_HEADINGS: Record<BeliefItem["kind"], Heading> = {
  intent: "Intents:",
  decision: "Decisions:",
  constraint: "Decisions:",
  task: "Tasks:",
  claim: "Claims:",
  scenario: "Scenarios:",
};

/** The lines that an item adds, each with its heading. The text is made here because packing must know its cost. */
export function linesOf(item: Item): [Heading, string][] {
  if (!isBelief(item))
    return [
      ["Code:", entry(item.id, item.line && `L${item.line}`, item.signature, item.relation && `(${item.relation})`)],
    ];
  const { id, kind, statement, why, status, drift = [], drifted = 0, evidence, sufficient } = item;
  const cited =
    evidence &&
    `${sufficient ? "Sufficient evidence" : "Evidence"}: ${excerpt(evidence.join(", "), MAX_EVIDENCE_LENGTH)}`;
  const more = drifted > drift.length ? [entry(id, `and ${drifted - drift.length} more`)] : [];
  const driftLines = [...drift.map(({ to, state }) => entry(id, `${state}:`, to)), ...more];
  const marks = [kind === "constraint" && kind, status].filter(Boolean).join(", ");
  return [
    [BELIEF_HEADINGS[kind], entry(id, marks && `(${marks})`, statement, why && `Why: ${why}`, cited)],
    ...driftLines.map((line): [Heading, string] => ["Drift (see: trueup drift):", line]),
  ];
}

/** Control characters go now: escaped on their way to the terminal, they would cost tokens that were not counted. */
function entry(...parts: (string | 0 | undefined)[]): string {
  const text = parts.filter(Boolean).join(" ");
  return `  ${text.replace(/\p{Cc}/gu, " ")}`;
}

export function answerText({ items, note }: Answer): string {
  const lines = items.flatMap(linesOf);
  const sections = HEADINGS.flatMap((heading) => {
    const own = lines.filter(([under]) => under === heading).map(([, line]) => line);
    return own.length > 0 ? [heading, ...own] : [];
  });
  return [...sections, ...(note ? [note] : [])].join("\n");
}
