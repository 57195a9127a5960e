import type { Intent, Memory } from "../beliefs.ts";

/** What a reader found in another tool's files, before it is given a place in the workspace. */

export interface DraftLink {
  /** As the source spells it. */
  to: string;
  /** The source's own fingerprint of the code, and how that was computed. */
  hash?: string;
  algorithm?: string;
  proposed?: boolean;
}

interface Origin {
  /** Names it from one import to the next. Drafts refer to each other by key. */
  key: string;
  /** A path, then perhaps `#` and a heading. */
  source: string;
}

interface DraftBase extends Origin {
  /** Its Markdown. */
  text: string;
  serves: string[];
  supersedes: string[];
  links: DraftLink[];
}

interface OwnFile {
  /** What its file is named after. */
  name: string;
  /** Front matter that trueup has no use for, and keeps for the reader. */
  kept?: Record<string, unknown>;
}

export interface IntentDraft extends DraftBase, OwnFile, Pick<Intent, "kind" | "type" | "status"> {}

export interface MemoryDraft extends DraftBase, OwnFile, Pick<Memory, "kind" | "type" | "archived"> {}

export interface TaskDraft extends DraftBase {
  kind: "task";
  number: number;
  done: boolean;
}

export interface PlanDraft extends Origin, OwnFile {
  kind: "plan";
  /** Its Markdown, with a numbered line for each task. */
  text: string;
  tasks: TaskDraft[];
}

export type BeliefDraft = IntentDraft | MemoryDraft | TaskDraft;
export type FileDraft = IntentDraft | MemoryDraft | PlanDraft;

/** Something that did not arrive as it was written. */
export interface Note {
  source: string;
  message: string;
}

export interface Reading {
  drafts: FileDraft[];
  notes: Note[];
}

export function unrelated(): Pick<DraftBase, "serves" | "supersedes" | "links"> {
  return { serves: [], supersedes: [], links: [] };
}

export function beliefDrafts(drafts: readonly FileDraft[]): BeliefDraft[] {
  return drafts.flatMap((draft): BeliefDraft[] => (draft.kind === "plan" ? draft.tasks : [draft]));
}

export function pathOfSource(source: string): string {
  return source.replace(/(\.(?:md|markdown|mdx))#.*$/i, "$1");
}

/** Gives a later draft its own key where an earlier one has the same, as two headings with one title do. */
export function withDistinctKeys<Draft extends Origin>(drafts: readonly Draft[]): Draft[] {
  const counts = new Map<string, number>();
  return drafts.map((draft) => {
    const count = (counts.get(draft.key) ?? 0) + 1;
    counts.set(draft.key, count);
    return count === 1 ? draft : { ...draft, key: `${draft.key}~${count}` };
  });
}
