import { beliefProblems } from "../../graph/belief-problems.ts";
import { linkKey } from "../../graph/belief-set.ts";
import { countStates } from "../../graph/drift/anchor.ts";
import { findingOf, type LinkReport } from "../../graph/drift/explain.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import { placeOf } from "../code/governing.ts";
import { judgeEverything } from "../code/last-known.ts";
import type { CheckContext, PartResult } from "../gate/context.ts";
import { linkIdentity } from "../gate/link-identity.ts";
import { withSession } from "../session.ts";
import { filesToExplain, reportsOf } from "./drift.ts";

/** The graph part of `check`. */
export async function checkGraph({ beliefs }: Workspace, context: CheckContext): Promise<PartResult> {
  const problems = context.isMine("belief problems") ? beliefProblems(beliefs) : [];
  if (beliefs.governingLinks().length === 0) return { checked: 0, findings: problems };
  return withSession(context.environment, async (session) => {
    const isMine = (verdict: Verdict): boolean => context.isMine(linkKey(verdict));
    // Every shard gives each link its state, which is quick, so that all agree on which of them get a diff.
    const verdicts = await judgeEverything(session);
    const drifted = [];
    for (const verdict of verdicts.filter(({ state }) => state !== "clean"))
      drifted.push({ verdict, identity: await linkIdentity(session, verdict) });
    const unknown = drifted.filter(({ identity }) => !context.isKnown(identity)).map(({ verdict }) => verdict);
    const touched = unknown.filter((verdict) => context.change?.files.has(placeOf(verdict).path));
    const explained = filesToExplain(context.mayStartCommands ? [...touched, ...unknown] : []);

    const own = drifted.filter(({ verdict }) => isMine(verdict));
    const reports = await reportsOf(
      session,
      own.map(({ verdict }) => verdict),
      explained,
    );
    const findings = own
      .map(({ identity }, index) => ({ ...findingOf(reports[index] as LinkReport), ...identity }))
      .filter(({ severity }) => severity !== "NONE");
    const judged = verdicts.filter(isMine);
    return { checked: judged.length, findings: [...problems, ...findings], links: countStates(judged) };
  });
}
