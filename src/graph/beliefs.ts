import type { Finding } from "../model/finding.ts";
import { derived } from "../model/memo.ts";
import { groupBy } from "../model/order.ts";
import type { Anchor } from "./drift/anchor.ts";
import type { BeliefEvidence } from "./evidence/items.ts";

export const INTENT_TYPES = ["requirement", "goal", "capability"] as const;
export const INTENT_STATUSES = ["active", "proposed", "satisfied", "archived"] as const;
export const MEMORY_TYPES = ["decision", "constraint"] as const;

/** A belief's tie to one symbol or file. */
export interface Link {
  to: string;
  /** Where it is written in the belief's file. */
  line: number;
  /** Absent on a link that was typed by hand or imported, and never confirmed. */
  anchor?: Anchor;
  /** The reason given when it was last confirmed. */
  why?: string;
  /** A suggestion, which gates nothing until someone accepts it. */
  proposed?: boolean;
}

export interface BeliefBase {
  id: string;
  /** From the repository's root. */
  file: string;
  line: number;
  /** What it says, as it is shown. */
  statement: string;
  /** All of its prose. Links are `reworded` when this changes. */
  text: string;
  links: Link[];
  serves: string[];
  supersedes: string[];
  /** The document that it was imported from. */
  source?: string;
  /** A task has none of its own. */
  evidence?: BeliefEvidence;
}

export interface Intent extends BeliefBase {
  kind: "intent";
  type: (typeof INTENT_TYPES)[number];
  status: (typeof INTENT_STATUSES)[number];
}

export interface Task extends BeliefBase {
  kind: "task";
  plan: string;
  number: number;
  done: boolean;
  /** What the first release may have taken for its text, where that is more. Its links hold the digest of one. */
  earlierTexts?: string[];
}

/** A decision or a constraint, with its reasoning. */
export interface Memory extends BeliefBase {
  kind: "memory";
  type: (typeof MEMORY_TYPES)[number];
  why: string;
  archived: boolean;
}

export type Belief = Intent | Task | Memory;

export interface Plan {
  id: string;
  slug: string;
  title: string;
  file: string;
  /** Links of tasks whose line was deleted. */
  orphans: { task: number; to: string; line: number }[];
}

/** The code that an agent scenario exercises. These links do not drift: the scenario itself judges a change. */
export interface LinkedScenario {
  id: string;
  name: string;
  file: string;
  links: Link[];
}

/** What one Markdown file of the workspace holds. */
export interface BeliefFile {
  beliefs: Belief[];
  plan?: Plan;
  scenario?: LinkedScenario;
  /** What is amiss in how it is written. */
  problems?: Finding[];
}

export function taskId(plan: string, number: number): string {
  return `task:${plan}/${number}`;
}

/** A belief's links to one locator. It may have thousands of others. */
export function linksTo({ links }: Pick<Belief, "links">, to: string | undefined): readonly Link[] {
  return derived(links, "by target", () => groupBy(links, (link): string | undefined => link.to)).get(to) ?? [];
}
