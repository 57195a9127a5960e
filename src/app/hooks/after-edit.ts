import type { GoverningLink } from "../../graph/belief-set.ts";
import type { Belief } from "../../graph/beliefs.ts";
import { severityOf } from "../../graph/drift/anchor.ts";
import { explain, type LinkReport } from "../../graph/drift/explain.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { filesBehind, mayHaveTouched } from "../../graph/drift/touched.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/order.ts";
import type { Conversation } from "../../store/conversation.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import type { SavedRename } from "../beliefs/anchoring.ts";
import { placeOf } from "../code/governing.ts";
import { judgeEverything, linkKey, updateLastKnown } from "../code/last-known.ts";
import type { Environment } from "../operation.ts";
import { editWithCode, type Session, withSession } from "../session.ts";
import type { Briefing } from "./briefing.ts";

export interface Edit {
  workspace: Workspace;
  /** The edited files, from the root. */
  files: readonly string[];
  /** The links that depend on them. */
  links: readonly GoverningLink[];
  conversation: Conversation;
}

const STATES = ["indirect", "changed", "reworded", "gone"];

export async function briefAfterEdit(edit: Edit, environment: Environment): Promise<Briefing> {
  const { workspace, files, links, conversation } = edit;
  const only = [...new Set([...files, ...links.flatMap(filesBehind)])];
  const first = await withSession(
    environment,
    async (session) => {
      // In an index that lacks most files, a name can seem to lead nowhere.
      const isSound = ({ cause }: Verdict): boolean =>
        session.index.isComplete ||
        cause.kind !== "uses-changed" ||
        cause.uses.some((id) => files.includes(parseCodeLocator(id)?.path ?? ""));
      const verdicts = (await session.judge.judgeAll(links)).map(
        (verdict): Verdict => (isSound(verdict) || verdict.isReworded ? verdict : { ...verdict, state: "clean" }),
      );
      const touched = verdicts.filter((verdict) => isTouched(session, files, verdict));
      // Where code went, and whether it had a twin, cannot be told from a few files.
      const needsWholeTree =
        conversation.isSearching ||
        verdicts.some((verdict) => verdict.followedRename || (verdict.state === "gone" && touched.includes(verdict)));
      if (needsWholeTree) return { touched, drift: undefined };
      updateLastKnown(session, files, verdicts);
      return { touched, drift: await newDrift(session, verdicts, conversation) };
    },
    { workspace, only },
  );
  const { drift, renames } = first.drift ? { drift: first.drift, renames: [] } : await followRenames(edit, environment);
  return { kind: "edit", beliefs: untoldBeliefs(edit, first.touched), drift, renames };
}

function isTouched({ index }: Session, files: readonly string[], verdict: Verdict): boolean {
  const place = placeOf({ link: verdict.link });
  if (!files.includes(place.path)) return false;
  return place.kind === "file" || mayHaveTouched(place.name, index.factsBefore(place.path), index.facts(place.path));
}

async function followRenames(
  edit: Edit,
  environment: Environment,
): Promise<{ drift: LinkReport[]; renames: SavedRename[] }> {
  const { conversation } = edit;
  const ofThisEdit = new Set(edit.links.map(linkKey));
  const wasGone = (verdict: Verdict): boolean => conversation.hasHeard(`gone ${linkKey(verdict)}`);
  const { saveRenames } = await import("../beliefs/anchoring.ts");
  return editWithCode(environment, async (session, edits) => {
    const all = await judgeEverything(session);
    const verdicts = all.filter((verdict) => ofThisEdit.has(linkKey(verdict)) || wasGone(verdict));
    const renames = await saveRenames(
      session,
      edits,
      all.filter((verdict) => verdict.followedRename),
    );
    edits.commit();
    conversation.isSearching = verdicts.some((verdict) => verdict.state === "gone");
    return { renames, drift: await newDrift(session, verdicts, conversation) };
  });
}

/** Each link's drift is told once, and again only after the link has been in another state. */
async function newDrift(
  session: Session,
  verdicts: readonly Verdict[],
  conversation: Conversation,
): Promise<LinkReport[]> {
  const { indirect } = session.config.check;
  const reports: LinkReport[] = [];
  for (const verdict of verdicts) {
    const key = linkKey(verdict);
    for (const state of STATES) if (state !== verdict.state) conversation.forget(`${state} ${key}`);
    const isNews = severityOf(verdict.state, indirect) !== "NONE" && conversation.isNews(`${verdict.state} ${key}`);
    // A confirmation in between starts the link afresh, even if no hook saw it clean.
    const isNewAnchor =
      severityOf(verdict.state, indirect) !== "NONE" &&
      conversation.isNews(`${key} ${JSON.stringify(verdict.link.anchor)}`);
    // The agent has just made the change, so it needs no diff. History only serves to name a successor.
    if (isNews || isNewAnchor)
      reports.push(
        await explain(session.tree, session.beliefs, verdict, { indirect, withHistory: verdict.state === "gone" }),
      );
  }
  return reports;
}

function untoldBeliefs(
  { workspace: { beliefs }, conversation }: Edit,
  touched: readonly Verdict[],
): { belief: Belief; code: string[] }[] {
  const governing = new Map<Belief, Set<string>>();
  for (const { belief, link, now } of touched) {
    const served = beliefs.servedBy(belief).filter((each) => beliefs.isInForce(each));
    for (const each of [...served, belief]) remembered(governing, each, () => new Set()).add(now ?? link.to);
  }
  return [...governing]
    .filter(([belief]) => conversation.isNews(`${belief.id} ${belief.text}`))
    .map(([belief, code]) => ({ belief, code: [...code] }));
}
