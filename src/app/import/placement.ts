import type { BeliefSet } from "../../graph/belief-set.ts";
import { type Belief, type Plan, taskId } from "../../graph/beliefs.ts";
import type { BeliefDraft, FileDraft, Note, PlanDraft } from "../../graph/import/draft.ts";
import { pairUp } from "../../graph/import/matching.ts";
import { digest } from "../../model/digest.ts";
import { TrueupError } from "../../model/errors.ts";
import { groupBy } from "../../model/order.ts";
import { MEMORY_ID_LENGTH } from "../../store/workspace/new-memory.ts";
import { requireSlug, slugOf } from "../../store/workspace/slugs.ts";
import type { Ledger, LedgerEntry } from "./ledger.ts";

const MAX_SLUG_LENGTH = 56;

/** Where a draft goes. With `before` and no `existing`, it was imported once and has been deleted since. */
export interface Place {
  id: string;
  existing?: Belief | Plan;
  /** What the ledger knows of it. Absent for one that is new, or whose import was cut short. */
  before?: LedgerEntry;
}

export function isDeleted({ before, existing }: Place): boolean {
  return before !== undefined && existing === undefined;
}

/** Gives every draft an id: the one that it had at an earlier import, or else a free one. */
export class Placement {
  readonly places = new Map<BeliefDraft | PlanDraft, Place>();
  readonly notes: Note[] = [];
  private readonly existing: Map<string, Belief | Plan>;
  private readonly taken: Set<string>;
  /** By id, the ledger's keys that no draft has any more. */
  private readonly strays = new Map<string, string>();
  private readonly claimed = new Set<string>();

  constructor(
    private readonly beliefs: BeliefSet,
    private readonly ledger: Ledger,
    private readonly importer: string,
    drafts: readonly FileDraft[],
  ) {
    this.existing = new Map([...beliefs.all, ...beliefs.plans].map((each) => [each.id, each]));
    this.taken = new Set(
      [...this.existing.keys(), ...[...ledger.values()].map(({ id }) => id)].map((id) => id.toLowerCase()),
    );
    const plans = drafts.filter((draft) => draft.kind === "plan");
    const live = new Set([...drafts, ...plans.flatMap(({ tasks }) => tasks)].map((draft) => this.keyOf(draft)));
    for (const [key, { id }] of ledger) {
      if (key.startsWith(`${importer} `) && !live.has(key)) this.strays.set(id, key);
      else this.claimed.add(id);
    }
    const others = drafts.filter((draft) => draft.kind !== "plan");
    this.recognise(
      others,
      beliefs.all.filter(({ kind }) => kind !== "task"),
    );
    for (const draft of others) if (!this.places.has(draft)) this.places.set(draft, { id: this.freeId(draft) });
    for (const plan of plans) this.placePlan(plan);
    for (const id of this.strays.keys()) {
      const [belief] = beliefs.byId.get(id) ?? [];
      if (belief?.source && beliefs.isInForce(belief) && !(belief.kind === "task" && belief.done))
        this.notes.push({ source: belief.source, message: `${id} is no longer in its source, and is kept.` });
    }
  }

  keyOf({ key }: { key: string }): string {
    return `${this.importer} ${key}`;
  }

  private recognise(drafts: readonly BeliefDraft[], candidates: readonly Belief[]): void {
    const unknown = drafts.filter((draft) => !this.recall(draft));
    const free = (): Belief[] => candidates.filter(({ id, source }) => source !== undefined && !this.claimed.has(id));
    for (const [draft, belief] of pairUp(unknown, free())) this.adopt(draft, belief);
    // A source that holds one belief names it, however much either was edited.
    const bySource = groupBy(free(), ({ source }) => source);
    for (const [source, [draft, rival]] of groupBy(drafts, (each) => each.source)) {
      const [belief, other] = bySource.get(source) ?? [];
      if (draft && belief?.kind === draft.kind && !rival && !other && !this.places.has(draft))
        this.adopt(draft, belief);
    }
  }

  private recall(draft: BeliefDraft | PlanDraft): boolean {
    const before = this.ledger.get(this.keyOf(draft));
    if (before) this.places.set(draft, { id: before.id, before, existing: this.existing.get(before.id) });
    return before !== undefined;
  }

  private adopt(draft: BeliefDraft | PlanDraft, existing: Belief | Plan): void {
    const oldKey = this.strays.get(existing.id) ?? "";
    this.places.set(draft, { id: existing.id, existing, before: this.ledger.get(oldKey) });
    this.ledger.delete(oldKey);
    this.strays.delete(existing.id);
    this.claimed.add(existing.id);
  }

  private placePlan(draft: PlanDraft): void {
    const tasksOf = (id: string): Belief[] => this.beliefs.tasks.filter(({ plan }) => `plan:${plan}` === id);
    if (!this.recall(draft)) {
      const isSame = ({ id }: Plan): boolean => {
        const tasks = tasksOf(id);
        const isMoved = this.strays.has(id) && pairUp(draft.tasks, tasks).size * 2 > tasks.length;
        return !this.claimed.has(id) && (tasks[0]?.source === draft.source || isMoved);
      };
      const old = this.beliefs.plans.find(isSame);
      if (old) this.adopt(draft, old);
      else this.places.set(draft, { id: this.freeId(draft) });
    }
    const place = this.places.get(draft) as Place;
    const slug = place.id.slice("plan:".length);
    if (isDeleted(place)) return;
    if (!place.existing) {
      for (const task of draft.tasks) this.places.set(task, { id: taskId(slug, task.number) });
      return;
    }
    this.recognise(draft.tasks, tasksOf(place.id));
    // A task that a person added here too has had none of its source's links yet.
    for (const known of draft.tasks.flatMap((task) => this.places.get(task) ?? []))
      if (place.before) known.before ??= { id: known.id, marks: new Set() };
    for (const task of draft.tasks.filter((each) => !this.places.has(each))) {
      let { number } = task;
      while (this.taken.has(taskId(slug, number).toLowerCase())) number++;
      this.taken.add(taskId(slug, number).toLowerCase());
      this.places.set(task, { id: taskId(slug, number) });
    }
  }

  private freeId(draft: FileDraft): string {
    const idAt = (attempt: number): string => {
      if (draft.kind === "memory") return `mem:${digest(`${this.keyOf(draft)} ${attempt}`).slice(0, MEMORY_ID_LENGTH)}`;
      return `${draft.kind === "plan" ? "plan" : "int"}:${slugFor(draft)}${attempt === 1 ? "" : `-${attempt}`}`;
    };
    let attempt = 1;
    while (this.taken.has(idAt(attempt).toLowerCase())) attempt++;
    const id = idAt(attempt);
    if (attempt > 1 && draft.kind !== "memory")
      this.notes.push({ source: draft.source, message: `${idAt(1)} is taken, so this is ${id}.` });
    this.taken.add(id.toLowerCase());
    return id;
  }
}

/** A name that is a slug already is kept, so that locators in people's notes still work. */
function slugFor({ name, kind }: FileDraft): string {
  try {
    return requireSlug(name, "");
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    return slugOf(name, MAX_SLUG_LENGTH) || kind;
  }
}
