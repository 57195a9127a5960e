import * as z from "zod/mini";
import type { GoverningLink } from "../../graph/belief-set.ts";
import type { LinkState } from "../../graph/drift/anchor.ts";
import { explain } from "../../graph/drift/explain.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { keepReason } from "../../store/gate/reasons.ts";
import type { Edits } from "../../store/workspace/edits.ts";
import { requireReason } from "../gate/require-reason.ts";
import { requireCode } from "../locators.ts";
import { invalidInput, operation } from "../operation.ts";
import { flag, name, names, prose } from "../schemas.ts";
import { editWithCode, type Session, withSession } from "../session.ts";
import { putAnchored } from "./anchoring.ts";
import { linksOf, withinPaths } from "./drift.ts";
import { requireLink } from "./link.ts";

export interface ConfirmResult {
  /** Each with the state that it was in. */
  confirmed: { from: string; to: string; state: LinkState | "proposed"; now?: string }[];
  /** Links whose code is gone or cannot be read, so that there is nothing to confirm. */
  refused: { from: string; to: string; state: LinkState; message?: string; fix?: string }[];
  dryRun: boolean;
}

const input = z.strictObject({
  from: z.optional(name),
  to: names,
  why: z.optional(prose),
  now: z.optional(name),
  paths: names,
  all: flag,
  proposed: flag,
  acceptSyntaxErrors: flag,
  dryRun: flag,
});
type Request = z.output<typeof input>;

export const confirm = operation({
  input,
  readOnly: false,
  async run(request, environment): Promise<ConfirmResult> {
    if (request.from === undefined && !request.all && request.paths.length === 0) {
      throw invalidInput(
        "Say which links to confirm.",
        "Use: trueup confirm FROM [TO], --path PATH or --all. List them with: trueup drift",
      );
    }
    if (request.dryRun) return withSession(environment, (session) => confirmLinks(session, request));
    return editWithCode(environment, (session, edits) => confirmLinks(session, request, edits));
  },
});

async function chosenLinks(session: Session, { from, to, proposed }: Request): Promise<readonly GoverningLink[]> {
  const { beliefs } = session;
  const belief = from === undefined || to.length === 0 ? undefined : beliefs.require(from);
  if (belief)
    return Promise.all(to.map(async (typed) => ({ belief, link: await requireLink(session, belief, typed) })));
  const proposals = beliefs.all.flatMap((each) =>
    each.links.filter((link) => link.proposed).map((link) => ({ belief: each, link })),
  );
  return linksOf(beliefs, from, proposed ? proposals : beliefs.governingLinks());
}

async function confirmLinks(session: Session, request: Request, edits?: Edits): Promise<ConfirmResult> {
  if (edits) requireReason(session.config, request.why, "confirm");
  const sameReason: string[] = [];
  const result: ConfirmResult = { confirmed: [], refused: [], dryRun: request.dryRun };
  const moved = request.now === undefined ? undefined : requireCode(session, request.now).id;
  const chosen = await session.judge.judgeAll(await chosenLinks(session, request));
  // With no TO, --now means the only link, or the only one that is gone.
  const verdicts = moved === undefined || chosen.length === 1 ? chosen : chosen.filter(({ state }) => state === "gone");
  if (moved !== undefined && (verdicts.length !== 1 || request.from === undefined))
    throw invalidInput("--now moves one link.", "Use: trueup confirm FROM TO --now NEW");
  for (const verdict of withinPaths(session, verdicts, request.paths)) {
    const { belief, link, state } = verdict;
    const isRecordingReason = request.why !== undefined && request.to.length > 0;
    if (state === "clean" && !link.proposed && moved === undefined && !isRecordingReason) continue;
    // Refuses when a merge gave two tasks one number: their links cannot be told apart.
    session.beliefs.require(belief.id);
    const to = moved ?? verdict.now ?? link.to;
    const anchor = isRefused(verdict, request)
      ? undefined
      : await session.judge.stamp(to, session.beliefs.textDigest(belief));
    if (!anchor) {
      const { message, fix } = await explain(session.tree, session.beliefs, verdict, {
        indirect: "warn",
        withHistory: result.refused.length < 20,
      });
      result.refused.push({ from: belief.id, to: link.to, state, message, fix });
      continue;
    }
    if (edits) putAnchored(session, edits, belief, { to, anchor, why: request.why }, link.to);
    if (link.why === request.why) sameReason.push(`${belief.id} ${to}`);
    result.confirmed.push({
      from: belief.id,
      to: link.to,
      state: link.proposed ? "proposed" : state,
      now: to === link.to ? undefined : to,
    });
  }
  edits?.commit();
  // Beside the link, a reason that is given again would look like one left over from the last confirmation.
  if (edits && request.why && sameReason.length > 0) keepReason(session.root, sameReason, request.why);
  return result;
}

function isRefused({ cause }: Verdict, request: Request): boolean {
  return cause.kind === "syntax-error" && !request.acceptSyntaxErrors && request.now === undefined;
}
