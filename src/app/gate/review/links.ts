import type { BeliefSet } from "../../../graph/belief-set.ts";
import { type Belief, type Link, linksTo } from "../../../graph/beliefs.ts";
import type { Anchor } from "../../../graph/drift/anchor.ts";
import { Judge } from "../../../graph/drift/judge.ts";
import { wordsOf } from "../../../graph/prose.ts";
import { derived } from "../../../model/memo.ts";
import { groupBy, sorted } from "../../../model/order.ts";
import type { Workspace } from "../../../store/workspace/workspace.ts";
import type { Environment } from "../../operation.ts";
import { type Session, withSession } from "../../session.ts";
import { counterpart } from "./beliefs.ts";
import { type Draft, missingFrom } from "./draft.ts";

interface Pair {
  old: Belief;
  belief: Belief;
}

/** Confirmations, unlinks and links made proposed, among the beliefs that were in force and still are. */
export async function linkChanges(
  before: BeliefSet,
  { beliefs: now }: Workspace,
  environment: Environment,
): Promise<Draft[]> {
  const pairs = before.all.flatMap((old): Pair[] => {
    const belief = counterpart(now, old);
    return belief && before.isInForce(old) && now.isInForce(belief) ? [{ old, belief }] : [];
  });
  const unserved = pairs.flatMap(({ old, belief }) =>
    old.serves
      .filter((id) => !belief.serves.includes(id))
      .map((to) => draft("unlinked", belief, { to, line: belief.line }, `${belief.id} no longer serves ${to}.`)),
  );
  const edited = pairs.filter(
    ({ old, belief }) => old.links.map(linkText).join() !== belief.links.map(linkText).join(),
  );
  if (edited.length === 0) return unserved;
  return withSession(environment, async (session) => {
    const comparison = new LinkComparison(before, session);
    const drafts = [unserved];
    for (const pair of edited) drafts.push(await comparison.of(pair));
    return drafts.flat();
  });
}

function draft(kind: Draft["kind"], belief: Belief, { to, line }: Pick<Link, "to" | "line">, message: string): Draft {
  const location = { file: belief.file, line };
  return { kind, part: "graph", subject: `${belief.id} ${to}`, message, location, needsReason: true };
}

function linkText({ to, anchor, proposed, why }: Link): string {
  return JSON.stringify([to, codeText(anchor), anchor?.text, proposed ?? false, why]);
}

/** All that an anchor says of the code. */
function codeText(anchor: Anchor | undefined): string {
  if (!anchor) return "";
  const { hash, shape, uses, imports, exposure, errors, twins } = anchor;
  const used = Object.entries(uses).map(([id, print]) =>
    [id, print.hash, print.shape, !!print.isType, !!print.isGuess].join(),
  );
  return JSON.stringify([hash, shape, sorted(used), imports, exposure, errors, twins]);
}

/** Tells a confirmation from a saved rename by judging the earlier link against today's code. */
class LinkComparison {
  private readonly earlierJudge: Judge;

  constructor(
    private readonly before: BeliefSet,
    private readonly session: Session,
  ) {
    this.earlierJudge = new Judge(session.tree, session.resolver, before);
  }

  async of(pair: Pair): Promise<Draft[]> {
    const { old, belief } = pair;
    const gating = belief.links.filter(({ proposed }) => !proposed);
    const gated = old.links.filter(({ proposed }) => !proposed);
    const added = new Set(missingFrom(gated, gating, ({ to }) => to));
    const drafts: Draft[] = [];
    const lost: Link[] = [];
    for (const was of gated) {
      const same = linksTo({ links: gating }, was.to);
      const heir = same.length > 0 ? undefined : await this.heirOf(pair, was, added, gating);
      if (heir && !added.delete(heir)) continue;
      if (!heir && same.length === 0) lost.push(was);
      for (const link of heir ? [heir] : same) {
        const hasNewReason = link.why !== undefined && link.why !== was.why;
        if (hasNewReason || !(await this.confirmsNothing(pair, was, link)))
          drafts.push(confirmation(belief, link, was));
      }
    }
    for (const was of lost) drafts.push(await this.loss(pair, was, added));
    // A link that is new, and has a reason, was confirmed after it was made.
    return [...drafts, ...[...added].filter(({ why }) => why).map((link) => confirmation(belief, link))];
  }

  /** The link that stands where the code of `was` went. */
  private async heirOf({ old }: Pair, was: Link, added: ReadonlySet<Link>, gating: Link[]): Promise<Link | undefined> {
    const { now, state } = await this.earlierJudge.judge({ belief: old, link: was });
    if (now !== undefined) return linksTo({ links: gating }, now)[0];
    if (state !== "gone" || !was.anchor) return undefined;
    const byHash = derived(added, "by hash", () => groupBy(added, ({ anchor }) => anchor?.hash));
    return byHash.get(was.anchor.hash)?.find((link) => added.has(link));
  }

  private async confirmsNothing(pair: Pair, was: Link, link: Link): Promise<boolean> {
    const [from, to] = [was.anchor, link.anchor];
    if (!from || !to) return from === to;
    if (from.text !== to.text && !this.onlyServesOthers(pair, from)) return false;
    if (was.to === link.to && codeText(from) === codeText(to)) return true;
    const verdict = await this.earlierJudge.judge({ belief: pair.old, link: was });
    if (verdict.cause.kind === "same") return true;
    if (
      verdict.cause.kind === "uses-changed" &&
      codeText(await this.earlierJudge.carriedOver(verdict)) === codeText(to)
    )
      return true;
    // A rename was saved, and then the code was edited: the link vouches for the same code, and is reported as drift.
    const { state } = await this.session.judge.judge({ belief: pair.belief, link });
    return from.shape !== "" && from.shape === to.shape && (state === "changed" || state === "gone");
  }

  /** Naming an intent that a task serves changes the text digest of its current links, and rewords nothing. */
  private onlyServesOthers({ old, belief }: Pair, from: Anchor): boolean {
    const isUnchanged = (each: Belief): boolean => {
      const earlier = counterpart(this.before, each);
      return !earlier || !old.serves.includes(each.id) || wordsOf(earlier.text) === wordsOf(each.text);
    };
    return (
      from.text === this.before.textDigest(old) &&
      wordsOf(old.text) === wordsOf(belief.text) &&
      this.session.beliefs.servedBy(belief).every(isUnchanged)
    );
  }

  private async loss({ old, belief }: Pair, was: Link, added: Set<Link>): Promise<Draft> {
    const proposal = linksTo(belief, was.to)[0];
    if (proposal)
      return draft(
        "proposed",
        belief,
        proposal,
        `The link from ${belief.id} to ${was.to} was made proposed, so it no longer gates.`,
      );
    // `confirm --now` leaves one link where another was, with the reason if one was given.
    const { state } = await this.earlierJudge.judge({ belief: old, link: was });
    const withReason = derived(added, "with a reason", () => [...added].filter(({ why }) => why).reverse());
    const moved = withReason.pop() ?? (state === "gone" && added.size === 1 ? [...added][0] : undefined);
    if (moved && added.delete(moved)) return confirmation(belief, moved, was);
    return draft("unlinked", belief, { to: was.to, line: belief.line }, `${belief.id} was unlinked from ${was.to}.`);
  }
}

function confirmation(belief: Belief, link: Link, was?: Link): Draft {
  const isMoved = was !== undefined && was.to !== link.to;
  const message = `${belief.id} was confirmed for ${link.to}${isMoved ? `, in place of ${was.to}` : ""}.`;
  return {
    ...draft("confirmed", belief, link, message),
    // One that was there already was given for the last confirmation.
    why: link.why === was?.why ? undefined : link.why,
    alsoKnownAs: isMoved ? [`${belief.id} ${was.to}`] : [],
  };
}
