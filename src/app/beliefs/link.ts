import * as z from "zod/mini";
import type { BeliefSet } from "../../graph/belief-set.ts";
import { type Belief, type Link, linksTo, taskId } from "../../graph/beliefs.ts";
import type { LinkState } from "../../graph/drift/anchor.ts";
import { TrueupError } from "../../model/errors.ts";
import { isBeliefId, scenarioNameIn } from "../../model/locator.ts";
import { derived } from "../../model/memo.ts";
import { nearest } from "../../model/nearest.ts";
import { groupBy } from "../../model/order.ts";
import { command } from "../../model/wording.ts";
import { reasonFile } from "../../store/gate/reasons.ts";
import type { Edits } from "../../store/workspace/edits.ts";
import { linkScenario, unlinkScenario } from "../evidence/scenario-links.ts";
import { requireReason } from "../gate/require-reason.ts";
import { type CodeTarget, findCode, possibleIds } from "../locators.ts";
import { invalidInput, operation } from "../operation.ts";
import { requireCode } from "../require-code.ts";
import { name, prose } from "../schemas.ts";
import { editWithCode, type Session } from "../session.ts";
import { putAnchored, setServes } from "./anchoring.ts";
import { keptForEvidence, rememberUnlinked } from "./relinking.ts";

export interface LinkResult {
  from: string;
  /** `state` is absent for an intent that it serves. */
  links: { to: string; added: boolean; state?: LinkState }[];
  warnings: string[];
}

const input = z.strictObject({ from: name, to: z.array(name).check(z.minLength(1)) });

export function requireIntents(beliefs: BeliefSet, typed: readonly string[]): string[] {
  return typed.map((text) => {
    const { id, kind } = beliefs.require(isBeliefId(text) ? text : `int:${text}`);
    if (kind !== "intent") throw invalidInput(`${id} is not an intent.`, "Name an intent, as in int:session-expiry");
    return id;
  });
}

export const link = operation({
  input,
  readOnly: false,
  run: ({ from, to }, environment) =>
    editWithCode(environment, async (session, edits): Promise<LinkResult> => {
      const scenario = scenarioNameIn(from);
      if (scenario !== undefined) {
        const result = await linkScenario(session, edits, scenario, to);
        edits.commit();
        return result;
      }
      const { beliefs } = session;
      const original = beliefs.require(from);
      const cited = to.map(scenarioNameIn).find((each) => each !== undefined);
      if (cited !== undefined)
        throw invalidInput(
          "A scenario is evidence, not a link.",
          `Use: ${command("evidence", original.id, "--scenario", cited)}`,
        );
      const intents = requireIntents(beliefs, to.filter(isBeliefId));
      if (intents.includes(original.id)) throw invalidInput(`${original.id} cannot serve itself.`);
      const targets = to.filter((typed) => !isBeliefId(typed)).map((typed) => requireCode(session, typed));
      const belief = setServes(session, edits, original, [...new Set([...original.serves, ...intents])]);

      const links: LinkResult["links"] = intents.map((id) => ({ to: id, added: !original.serves.includes(id) }));
      const warnings = beliefs.isInForce(original)
        ? []
        : [`${belief.id} is superseded or archived, so its links gate nothing.`];
      const existing = new Map(
        original.links.filter((each) => each.anchor && !each.proposed).map((each) => [each.to, each]),
      );
      for (const target of new Map(targets.map((each) => [each.id, each])).values()) {
        const old = existing.get(target.id) ?? (await keptForEvidence(session, edits, belief, target.id));
        // Linking again must not be a way to clear drift without looking at it.
        const state = old ? (await session.judge.judge({ belief: original, link: old })).state : "clean";
        if (!old) warnings.push(...(await addLink(session, edits, belief, target)));
        else if (state !== "clean")
          warnings.push(
            `${target.id} was linked already, and is ${state}. To accept that: ${command("confirm", belief.id, target.id)}`,
          );
        links.push({ to: target.id, added: !old, state });
      }
      edits.commit();
      return { from: belief.id, links, warnings: [...new Set(warnings)] };
    }),
});

/** Anchors a belief to code as it is now, and returns any warning. */
export async function addLink(
  session: Session,
  edits: Edits,
  belief: Belief,
  { id, path }: CodeTarget,
  text = session.beliefs.textDigest(belief),
): Promise<string[]> {
  if (await keptForEvidence(session, edits, belief, id))
    return [`${id} was linked before, and has drifted. To accept that: ${command("confirm", belief.id, id)}`];
  const anchor = await session.judge.stamp(id, text);
  if (!anchor)
    throw new TrueupError({
      code: "unknown-locator",
      message: `${id} vanished while it was being linked.`,
      hint: "Run it again.",
    });
  putAnchored(session, edits, belief, { to: id, anchor });
  const line = anchor.errors ? (await session.tree.filePrint(path))?.errorLines[0] : undefined;
  return line ? [`${path}:${line} has a syntax error, so its links may drift when it is mended or reformatted.`] : [];
}

/** The link that typed text names: by its stored target, or by where that code is today. */
export async function requireLink(session: Session, belief: Belief, typed: string): Promise<Link> {
  const ids = [...possibleIds(session, typed), findCode(session, typed)?.id];
  const [stored] = ids.flatMap((id) => linksTo(belief, id));
  if (stored) return stored;
  const [byName, namesake] = belief.links.filter(({ to }) => to.endsWith(`#${typed}`) || to.endsWith(`.${typed}`));
  if (byName && !namesake) return byName;
  const moved = await derived(session, `moved links of ${belief.id}`, () =>
    session.judge.judgeAll(belief.links.map((each) => ({ belief, link: each }))).then((verdicts) =>
      groupBy(
        verdicts.filter(({ now }) => now !== undefined),
        ({ now }) => now,
      ),
    ),
  );
  const [followed] = ids.flatMap((id) => moved.get(id) ?? []);
  if (followed) return followed.link;
  const near = nearest(typed, [...belief.links.map((each) => each.to), ...belief.serves]);
  throw new TrueupError({
    code: "unknown-link",
    message: `${belief.id} is not linked to ${typed}.`,
    hint:
      near.length > 0
        ? `Its nearest links are: ${near.join(", ")}`
        : `It has no links. Add one with: ${command("link", belief.id, typed)}`,
  });
}

export const unlink = operation({
  input: z.extend(input, { why: z.optional(prose) }),
  readOnly: false,
  run: ({ from, to, why }, environment) =>
    editWithCode(environment, async (session, edits): Promise<{ from: string; unlinked: string[] }> => {
      requireReason(session.config, why, "unlink");
      const orphans = session.beliefs.plans.flatMap(({ slug, file, orphans: lost }) =>
        lost
          .filter((orphan) => taskId(slug, orphan.task) === from && to.includes(orphan.to))
          .map((orphan) => ({ file, ...orphan })),
      );
      for (const orphan of orphans) edits.removeLink({ file: orphan.file, number: orphan.task }, orphan.to);
      const result =
        orphans.length > 0
          ? { from, unlinked: orphans.map((orphan) => orphan.to) }
          : await removeLinks(session, edits, from, to);
      const subjects = result.unlinked.map((id) => `${result.from} ${id}`);
      if (why) edits.attach(reasonFile(session.root, subjects, why));
      edits.commit();
      return result;
    }),
});

async function removeLinks(
  session: Session,
  edits: Edits,
  from: string,
  to: readonly string[],
): Promise<{ from: string; unlinked: string[] }> {
  const scenario = scenarioNameIn(from);
  if (scenario !== undefined) return unlinkScenario(session, edits, scenario, to);
  const belief = session.beliefs.require(from);
  const unlinked: string[] = [];
  for (const typed of to)
    unlinked.push(belief.serves.includes(typed) ? typed : (await requireLink(session, belief, typed)).to);
  setServes(
    session,
    edits,
    belief,
    belief.serves.filter((id) => !unlinked.includes(id)),
  );
  for (const id of unlinked) edits.removeLink(belief, id);
  rememberUnlinked(session, belief, unlinked);
  return { from: belief.id, unlinked };
}
