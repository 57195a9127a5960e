import { BeliefSet } from "../../graph/belief-set.ts";
import type { Belief } from "../../graph/beliefs.ts";
import type { Anchor, LinkState } from "../../graph/drift/anchor.ts";
import {
  type BeliefDraft,
  beliefDrafts,
  type DraftLink,
  type FileDraft,
  type Note,
  type Reading,
} from "../../graph/import/draft.ts";
import { groupBy } from "../../model/order.ts";
import { parseBeliefFile } from "../../store/workspace/belief-files.ts";
import type { Edits, LinkOwner } from "../../store/workspace/edits.ts";
import { putAnchored } from "../beliefs/anchoring.ts";
import type { Session } from "../session.ts";
import { ASPECTS, createFile, ensureTask } from "./belief-writer.ts";
import { type Ledger, linkMarkOf, linkMarksIn, markOf } from "./ledger.ts";
import { isDeleted, type Place, Placement } from "./placement.ts";

/** A link as it will be stored, and the state that it will then be in. */
export interface Arrival {
  to: string;
  state: LinkState | "proposed";
  anchor?: Anchor;
  now?: string;
  /** Why it is not clean, or is not quite what its source said. */
  remark?: string;
}

export interface Importer extends Reading {
  name: "yigraf" | "docs";
  /** `text` is the digest of the text that will govern the link. */
  arrive(link: DraftLink, belief: Belief, text: string): Promise<Arrival>;
}

export interface ImportedBelief {
  id: string;
  kind: FileDraft["kind"] | "task";
  source: string;
}

export interface Changes {
  added: ImportedBelief[];
  /** Their source changed since the last import. */
  updated: ImportedBelief[];
  /** How many were imported before, and are as they were. */
  unchanged: number;
  /** The links that this import adds. */
  links: (Omit<Arrival, "anchor"> & { from: string })[];
  notes: Note[];
}

interface Item extends Place {
  draft: BeliefDraft;
  owner: LinkOwner;
  marks: Set<string>;
  isUpdated?: boolean;
}

/**
 * Brings drafts into the workspace, in memory. Only what a source says for the first time is applied, so whatever a
 * person has since edited, confirmed, unlinked or deleted stays so.
 */
export class Merge {
  private readonly changes: Changes = { added: [], updated: [], unchanged: 0, links: [], notes: [] };
  private readonly items = new Map<string, Item>();
  private readonly touched = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly edits: Edits,
    private readonly ledger: Ledger,
    private readonly importer: Importer,
    private readonly dryRun: boolean,
  ) {}

  async run(): Promise<Changes> {
    const { changes, importer, ledger } = this;
    const placement = new Placement(this.session.beliefs, ledger, importer.name, importer.drafts);
    for (const draft of importer.drafts) this.write(draft, placement);
    for (const item of this.items.values()) this.relate(item);
    // Anchors hold the digest of the text as it will be. Each file is then written once, whole, with its links.
    const future = this.futureBeliefs();
    for (const item of this.items.values()) {
      await this.link(item, future);
      const { id, draft, marks } = item;
      ledger.set(placement.keyOf(draft), { id, marks });
      if (item.isUpdated && item.existing) changes.updated.push({ id, kind: draft.kind, source: draft.source });
      else if (item.existing) changes.unchanged++;
    }
    // What a reader says of a source was said when that was imported, unless nothing of it ever was.
    const isOld = groupBy(beliefDrafts(importer.drafts), ({ source }) => source);
    const fresh = new Set([...changes.added, ...changes.updated].map(({ source }) => source));
    const news = importer.notes.filter(({ source }) => fresh.has(source) || !isOld.has(source));
    return { ...changes, notes: [...news, ...placement.notes, ...changes.notes] };
  }

  private write(draft: FileDraft, placement: Placement): void {
    const place = placement.places.get(draft) as Place;
    if (isDeleted(place)) return;
    const file = place.existing?.file ?? createFile(this.edits, draft, place.id, this.importer.name).file;
    if (!place.existing) this.added(draft, place.id, file);
    if (draft.kind !== "plan") {
      this.track(draft, place, { file });
      return;
    }
    this.ledger.set(placement.keyOf(draft), { id: place.id, marks: new Set() });
    for (const task of draft.tasks) {
      const taskPlace = placement.places.get(task) as Place;
      if (isDeleted(taskPlace)) continue;
      const number = Number(taskPlace.id.slice(taskPlace.id.lastIndexOf("/") + 1));
      if (!taskPlace.existing) {
        ensureTask(this.edits.open(file), task, number);
        this.added(task, taskPlace.id, file);
      }
      this.track(task, taskPlace, { file, number });
    }
  }

  private added({ kind, source }: FileDraft | BeliefDraft, id: string, file: string): void {
    this.changes.added.push({ id, kind, source });
    this.touched.add(file);
  }

  private track(draft: BeliefDraft, place: Place, owner: LinkOwner): void {
    const marks = new Set([...ASPECTS.map(({ name, of }) => markOf(name, of(draft))), ...linkMarksIn(place.before)]);
    const item: Item = { ...place, draft, owner, marks };
    this.items.set(draft.key, item);
    const { existing, before } = place;
    if (!existing || !("kind" in existing) || !before) return;
    for (const { name, of, write } of ASPECTS) {
      if (before.marks.has(markOf(name, of(draft))) || of(existing) === of(draft)) continue;
      if (before.marks.has(markOf(name, of(existing)))) {
        write(this.edits, existing, draft);
        this.touch(item);
      } else
        this.changes.notes.push({
          source: draft.source,
          message: `The ${name} of ${place.id} changed there and here. This one is kept.`,
        });
    }
  }

  private touch(item: Item): void {
    item.isUpdated = true;
    this.touched.add(item.owner.file);
  }

  /** Records that the source says something, and tells whether it does so for the first time. */
  private isNews({ marks, existing, before }: Item, relation: string, target: string): boolean {
    const mark = linkMarkOf(relation, target);
    marks.add(mark);
    // Without a line in the ledger, a link that is missing may have been removed on purpose.
    return !existing || (before !== undefined && !before.marks.has(mark));
  }

  private relate(item: Item): void {
    for (const relation of ["serves", "supersedes"] as const) {
      for (const key of item.draft[relation]) {
        const id = this.items.get(key)?.id;
        if (id === undefined || id === item.id || !this.isNews(item, relation, id)) continue;
        if (relation === "serves") this.edits.putLink(item.owner, { to: id });
        else this.edits.open(item.owner.file).addTo("supersedes", id);
        this.touch(item);
      }
    }
  }

  private futureBeliefs(): BeliefSet {
    const untouched = this.session.beliefs.all.filter(({ file }) => !this.touched.has(file));
    const edited = [...this.touched].map((file) => parseBeliefFile(file, this.edits.open(file).toString()));
    return new BeliefSet([{ beliefs: untouched }, ...edited]);
  }

  private async link(item: Item, future: BeliefSet): Promise<void> {
    const [belief] = future.byId.get(item.id) ?? [];
    const isInForce = belief !== undefined && future.isInForce(belief);
    const links = item.draft.links.filter(({ to }) => this.isNews(item, "link", to));
    if (!belief) return;
    const arrivals: Arrival[] = [];
    for (const link of links) {
      if (isInForce || !link.proposed)
        arrivals.push(await this.importer.arrive(link, belief, future.textDigest(belief)));
    }
    for (const [to, group] of groupBy(arrivals, (arrival) => arrival.to)) {
      // Two line ranges of one file become one link, which is clean only if both are.
      const { anchor, ...arrival } = group.reduce((a, b) => (RANKS.indexOf(b.state) > RANKS.indexOf(a.state) ? b : a));
      const old = belief.links.find((link) => link.to === to || link.to === arrival.now);
      if (old && (!old.proposed || arrival.state === "proposed")) continue;
      const isCurrent = anchor !== undefined && (arrival.state === "clean" || arrival.state === "renamed");
      if (isCurrent && !this.dryRun) putAnchored(this.session, this.edits, belief, { to, anchor });
      else this.edits.putLink(item.owner, { to, anchor, proposed: arrival.state === "proposed" });
      if (isInForce) this.changes.links.push({ from: belief.id, ...arrival });
      this.touch(item);
    }
  }
}

const RANKS: readonly Arrival["state"][] = ["proposed", "clean", "renamed", "changed", "gone"];
