import * as z from "zod/mini";
import type { Memory } from "../../graph/beliefs.ts";
import type { LinkState } from "../../graph/drift/anchor.ts";
import type { Maturity } from "../../graph/memory/maturity.ts";
import { rankMemories } from "../../graph/memory/ranking.ts";
import { invalidInput, operation } from "../operation.ts";
import { count, flag, name, prose } from "../schemas.ts";
import { type Session, withSession } from "../session.ts";
import { maturityIn } from "./maturity.ts";

export type RecalledMemory = Pick<Memory, "id" | "type" | "statement" | "why" | "file" | "serves" | "supersedes"> &
  Maturity & {
    supersededBy: string[];
    /** The superseded memory that matched, where this one is listed in its place. */
    via?: { id: string; statement: string };
    links: { to: string; state: LinkState | "proposed" | "retired"; now?: string }[];
  };

export interface RecallResult {
  mode: "lexical" | "semantic";
  /** Why recall by meaning, though asked for, was not used. */
  notice?: string;
  /** Best first. */
  memories: RecalledMemory[];
  /** Matches beyond the limit. */
  omitted: number;
}

export const recall = operation({
  input: z.strictObject({
    text: prose,
    all: flag,
    limit: count(5),
    /** By default, on when a model is named or configured. */
    semantic: z.optional(z.boolean()),
    model: z.optional(name),
    download: flag,
  }),
  readOnly: true,
  run: ({ text, all, limit, semantic, model, download }, environment) =>
    withSession(environment, async (session): Promise<RecallResult> => {
      const isExplicit = semantic === true || model !== undefined || download;
      if (semantic === false && isExplicit)
        throw invalidInput("A model is of no use when recall by meaning is off.", "Leave out --no-semantic.");
      const byMeaning = semantic ?? (isExplicit || session.config.memory.model !== undefined);
      const { cosines, notice } = byMeaning
        ? await (await import("./meaning.ts")).similarities(session, text, { model, download, isExplicit })
        : {};
      const matches = rankMemories(session.beliefs, text, { all, cosines });
      const maturityOf = maturityIn(session);
      const memories: RecalledMemory[] = [];
      for (const { memory, via } of matches.slice(0, limit)) {
        const { id, type, statement, why, file, serves, supersedes } = memory;
        memories.push({
          ...{ id, type, statement, why, file, serves, supersedes },
          ...maturityOf(memory),
          supersededBy: session.beliefs.supersededBy(memory).map((each) => each.id),
          via: via && { id: via.id, statement: via.statement },
          links: await linksOf(session, memory),
        });
      }
      return { mode: cosines ? "semantic" : "lexical", notice, memories, omitted: matches.length - memories.length };
    }),
});

async function linksOf({ beliefs, judge }: Session, belief: Memory): Promise<RecalledMemory["links"]> {
  const links: RecalledMemory["links"] = [];
  for (const link of belief.links) {
    if (link.proposed || !beliefs.isInForce(belief)) {
      links.push({ to: link.to, state: link.proposed ? "proposed" : "retired" });
      continue;
    }
    const { state, now } = await judge.judge({ belief, link });
    links.push({ to: link.to, state, now });
  }
  return links;
}
