import { digest } from "../model/digest.ts";
import { TrueupError } from "../model/errors.ts";
import type { Finding } from "../model/finding.ts";
import { isBeliefId } from "../model/locator.ts";
import { derived, remembered } from "../model/memo.ts";
import { nearest } from "../model/nearest.ts";
import { groupBy } from "../model/order.ts";
import type { Belief, BeliefFile, Intent, Link, LinkedScenario, Memory, Plan, Task } from "./beliefs.ts";
import { wordsOf } from "./prose.ts";

export interface GoverningLink {
  belief: Belief;
  link: Link;
}

export function linkKey({ belief, link }: GoverningLink): string {
  return `${belief.id} ${link.to}`;
}

/** Every belief of a workspace, with what follows from their references to each other. */
export class BeliefSet {
  readonly all: readonly Belief[];
  readonly plans: readonly Plan[];
  readonly scenarios: readonly LinkedScenario[];
  readonly fileProblems: readonly Finding[];
  /** More than one belief has an id when a merge brought two together. */
  readonly byId: ReadonlyMap<string, Belief[]>;
  private readonly successors = new Map<string, Belief[]>();
  private governing: readonly GoverningLink[] | undefined;
  private readonly textDigests = new Map<Belief, string>();

  constructor(files: readonly BeliefFile[]) {
    this.all = files.flatMap((file) => file.beliefs);
    this.plans = files.flatMap((file) => file.plan ?? []);
    this.scenarios = files.flatMap((file) => file.scenario ?? []);
    this.fileProblems = files.flatMap((file) => file.problems ?? []);
    this.byId = groupBy(this.all, (belief) => belief.id);
    for (const belief of this.all)
      for (const old of belief.supersedes) remembered(this.successors, old, () => []).push(belief);
  }

  get intents(): Intent[] {
    return this.all.filter((belief) => belief.kind === "intent");
  }

  get tasks(): Task[] {
    return this.all.filter((belief) => belief.kind === "task");
  }

  tasksOf({ file }: Plan): readonly Task[] {
    return derived(this, "tasks by file", () => groupBy(this.tasks, (task) => task.file)).get(file) ?? [];
  }

  get memories(): Memory[] {
    return this.all.filter((belief) => belief.kind === "memory");
  }

  supersededBy(belief: Belief): Belief[] {
    return this.successors.get(belief.id) ?? [];
  }

  /** A task stays in force when it is done: that is when its code exists. */
  isInForce(belief: Belief): boolean {
    if (belief.kind === "intent" && belief.status === "archived") return false;
    if (belief.kind === "memory" && belief.archived) return false;
    // A mere proposal must not switch off what it would replace.
    return this.supersededBy(belief).every(
      (successor) => successor.kind === "intent" && successor.status === "proposed",
    );
  }

  /** The links that gate. Each call gives the same objects, so they can be compared and put in sets. */
  governingLinks(): readonly GoverningLink[] {
    this.governing ??= this.all
      .filter((belief) => this.isInForce(belief))
      .flatMap((belief) => belief.links.filter((link) => !link.proposed).map((link) => ({ belief, link })));
    return this.governing;
  }

  /** How many links gate each belief. An intent has those of the tasks that serve it, too. */
  linkCounts(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { belief } of this.governingLinks()) {
      for (const id of [belief.id, ...(belief.kind === "task" ? belief.serves : [])])
        counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    return counts;
  }

  /** The intents that are meant to hold, and that no edit can fail. */
  unlinkedIntents(): Intent[] {
    const counts = this.linkCounts();
    return this.intents.filter((each) => !counts.has(each.id) && each.status !== "proposed" && this.isInForce(each));
  }

  servedBy(belief: Belief): Belief[] {
    return belief.serves.flatMap((id) => this.byId.get(id) ?? []);
  }

  /** A task's code answers to the intents that the task serves, so their text governs it too. */
  textDigest(belief: Belief): string {
    return remembered(this.textDigests, belief, () => {
      const served = belief.kind === "task" ? this.servedBy(belief).map((each) => wordsOf(each.text)) : [];
      const digestOf = (text: string): string => digest([wordsOf(text), ...served.sort()].join("\n"));
      const earlier = belief.kind === "task" ? belief.earlierTexts?.map(digestOf) : undefined;
      return earlier?.find((each) => belief.links.some(({ anchor }) => anchor?.text === each)) ?? digestOf(belief.text);
    });
  }

  /** The one belief that `typed` names. The prefix and the letter case may be left to this. */
  require(typed: string): Belief {
    const matches = this.matching(typed.normalize("NFC"));
    const [first, second] = matches;
    if (first && !second) return first;
    if (first) {
      throw new TrueupError({
        code: "ambiguous-locator",
        message: `${typed} names ${matches.length} beliefs: ${matches.map(({ id, file, line }) => `${id} (${file}:${line})`).join(", ")}.`,
        hint: "Use a full locator. If two have the same one, edit the file to give one of them another number or name.",
      });
    }
    const near = nearest(typed, this.byId.keys());
    const ofCode =
      "That looks like code. A belief comes first, as in: trueup link int:SLUG PATH#NAME. To choose links by their code, use --path.";
    const ofBelief =
      near.length > 0 ? `The nearest are: ${near.join(", ")}` : 'Write one with: trueup intent SLUG -s "TEXT"';
    throw new TrueupError({
      code: "unknown-locator",
      message: `There is no intent, task or memory named ${typed}.`,
      hint: !isBeliefId(typed) && /^(sym|file):|#|\.\p{L}/u.test(typed) ? ofCode : ofBelief,
    });
  }

  private matching(typed: string): Belief[] {
    const exact = this.byId.get(typed);
    if (exact) return exact;
    const wanted = typed.toLowerCase();
    const spellings = derived(this, "by spelling", () => {
      const beliefs = new Map<string, Belief[]>();
      for (const belief of this.all) {
        const id = belief.id.toLowerCase();
        for (const key of [id, id.slice(id.indexOf(":") + 1)]) remembered(beliefs, key, () => []).push(belief);
      }
      return beliefs;
    });
    const found = spellings.get(wanted) ?? [];
    return found.length === 0 && /^mem:[0-9a-f]{4,}$/.test(wanted)
      ? this.all.filter(({ id }) => id.startsWith(wanted))
      : found;
  }
}
