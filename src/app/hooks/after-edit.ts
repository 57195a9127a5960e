import { type GoverningLink, linkKey } from "../../graph/belief-set.ts";
import type { Belief } from "../../graph/beliefs.ts";
import { severityOf } from "../../graph/drift/anchor.ts";
import { explain, type LinkReport } from "../../graph/drift/explain.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { canBeJudgedBy, filesBehind, mayHaveTouched } from "../../graph/drift/touched.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import type { Conversation } from "../../store/conversation.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import type { SavedRename } from "../beliefs/anchoring.ts";
import { placeOf } from "../code/governing.ts";
import { judgeEverything, updateLastKnown } from "../code/last-known.ts";
import type { Environment } from "../operation.ts";
import { editWithCode, type Session, withSession } from "../session.ts";
import type { Briefing } from "./briefing.ts";

export interface Edit {
  workspace: Workspace;
  /** The edited files, from the root. */
  files: readonly string[];
  /** The links that depend on them. */
  links: readonly GoverningLink[];
  /** Those of `links` that name another file, and whose code may have moved to an edited one. */
  displaced: readonly GoverningLink[];
  conversation: Conversation;
}

/** Of beliefs, and of drifted links. report/briefing.ts shows this many. */
const TOLD_AT_ONCE = 6;
const STATES = ["indirect", "changed", "reworded", "gone"];

export async function briefAfterEdit(edit: Edit, environment: Environment): Promise<Briefing> {
  const { workspace, files, links, displaced, conversation } = edit;
  const only = [...new Set([...files, ...links.flatMap(filesBehind)])];
  const first = await withSession(
    environment,
    async (session) => {
      // In an index that lacks most files, a name can seem to lead nowhere.
      const isSound = ({ cause }: Verdict): boolean =>
        session.index.isComplete ||
        cause.kind !== "uses-changed" ||
        cause.rebound?.some((place) => files.some((file) => place.startsWith(`${file}:`))) ||
        cause.uses.some((id) => files.includes(parseCodeLocator(id)?.path ?? ""));
      const verdicts = (await session.judge.judgeAll(links)).map(
        (verdict): Verdict => (isSound(verdict) || verdict.isReworded ? verdict : { ...verdict, state: "clean" }),
      );
      // Some hosts fire two hooks for one edit, and the second finds the index already up to date.
      const unseen = files.filter((file) => {
        const hash = session.index.facts(file)?.hash;
        return hash === undefined || conversation.isNews(`${workspace.revision} ${file} ${hash}`);
      });
      const touched = verdicts.filter(
        (verdict) => isTouched(session, unseen, verdict) || displaced.some(({ link }) => link === verdict.link),
      );
      // Where code went, and whether it had a twin, cannot be told from a few files.
      const needsWholeTree =
        conversation.isSearching ||
        verdicts.some((verdict) => verdict.followedRename || (verdict.state === "gone" && touched.includes(verdict)));
      if (needsWholeTree) return { touched, drift: undefined };
      updateLastKnown(session, files, verdicts);
      return { touched, drift: await newDrift(session, verdicts, conversation) };
    },
    { workspace, only, isEnough: (path, base, now) => canBeJudgedBy(links, path, base, now) },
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
    // With the anchor, since a confirmation in between starts the link afresh even if no hook saw it clean.
    const facts = [`${verdict.state} ${key}`, `${key} ${JSON.stringify(verdict.link.anchor)}`];
    if (severityOf(verdict.state, indirect) === "NONE" || !isUntold(conversation, facts, reports.length < TOLD_AT_ONCE))
      continue;
    // The agent has just made the change, so it needs no diff. History only serves to name a successor.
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
  const untold: { belief: Belief; code: string[] }[] = [];
  for (const [belief, code] of governing) {
    if (isUntold(conversation, [`${belief.id} ${belief.text}`], untold.length < TOLD_AT_ONCE))
      untold.push({ belief, code: [...code] });
  }
  return untold;
}

/** What there is no room for is only counted now, so it stays untold for the next edit. */
function isUntold(conversation: Conversation, facts: readonly string[], hasRoom: boolean): boolean {
  return facts.map((fact) => (hasRoom ? conversation.isNews(fact) : !conversation.hasHeard(fact))).includes(true);
}
