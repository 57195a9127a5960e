import * as z from "zod/mini";
import type { Verdict } from "../../graph/drift/judge.ts";
import { asTrueupError, isWriteDenied } from "../../model/errors.ts";
import { isWithin } from "../../model/paths.ts";
import { COMPLETED_PLANS } from "../../store/workspace/layout.ts";
import { type SavedRename, saveRenames } from "../beliefs/anchoring.ts";
import { movedScenarioLinks, saveScenarioRenames } from "../evidence/scenario-links.ts";
import { doubtfulClaims, renamedClaims, saveClaimRenames } from "../facts/claim-renames.ts";
import { operation } from "../operation.ts";
import { editWithCode, type Session, withSession } from "../session.ts";
import { judgeEverything } from "./last-known.ts";
import { type IndexSummary, summarise } from "./summary.ts";

export interface BuildResult extends IndexSummary {
  /** How many files this run had to parse. */
  parsed: number;
  renames: SavedRename[];
  /** The workspace files that were changed. */
  written: string[];
  /** Why renames could not be saved. */
  notSaved?: string;
}

/** Plans whose tasks were ticked or unticked by hand, and that now lie in the wrong folder. */
function misfiledPlans({ beliefs }: Session): string[] {
  return beliefs.plans.flatMap((plan) => {
    const { file } = plan;
    const tasks = beliefs.tasksOf(plan);
    return (tasks.length > 0 && tasks.every((task) => task.done)) === isWithin(file, COMPLETED_PLANS) ? [] : [file];
  });
}

async function followedRenames(session: Session): Promise<Verdict[]> {
  return (await judgeEverything(session)).filter((verdict) => verdict.followedRename);
}

export const build = operation({
  input: z.strictObject({}),
  readOnly: false,
  async run(_, environment): Promise<BuildResult> {
    const { result, hasWork, root, doubtful } = await withSession(environment, async (session) => ({
      root: session.root,
      doubtful: await doubtfulClaims(session),
      result: { ...summarise(session.index), parsed: session.index.refreshed.parsed, renames: [], written: [] },
      hasWork:
        (await followedRenames(session)).length > 0 ||
        (await movedScenarioLinks(session)).length > 0 ||
        misfiledPlans(session).length > 0,
    }));
    const claims = await renamedClaims(doubtful, { ...environment, cwd: root });
    if (!hasWork && claims.length === 0) return result;
    try {
      return await editWithCode(environment, async (session, edits) => {
        const renames = await saveRenames(session, edits, await followedRenames(session));
        renames.push(...(await saveScenarioRenames(session, edits)));
        for (const file of misfiledPlans(session)) edits.open(file);
        const saved = await saveClaimRenames(root, edits, claims);
        return { ...result, renames: [...renames, ...saved.renames], written: [...edits.commit(), ...saved.files] };
      });
    } catch (error) {
      const { code, message } = asTrueupError(error);
      // A checkout that is closed to writing is still worth indexing. A disk that fails is an error.
      if (code !== "read-only" && !isWriteDenied(error)) throw error;
      return { ...result, notSaved: message };
    }
  },
});
