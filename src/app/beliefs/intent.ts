import * as z from "zod/mini";
import { INTENT_STATUSES, INTENT_TYPES } from "../../graph/beliefs.ts";
import { wordsOf } from "../../graph/prose.ts";
import { successorsOf } from "../../graph/supersession.ts";
import { command } from "../../model/wording.ts";
import { INTENTS } from "../../store/workspace/layout.ts";
import { statementOf, withStatement } from "../../store/workspace/markdown-sections.ts";
import { requireSlug } from "../../store/workspace/slugs.ts";
import { invalidInput, operation } from "../operation.ts";
import { name, names, prose } from "../schemas.ts";
import { editBeliefs } from "../session.ts";
import { requireIntents } from "./link.ts";

export interface IntentResult {
  id: string;
  file: string;
  created: boolean;
  /** The statement that was replaced. */
  was?: string;
  /** How many links now wait for a confirmation, because the text changed. */
  reworded: number;
  /** The intents that it replaces, and how many of their links no longer gate. */
  superseded: { id: string; links: number }[];
}

export const intent = operation({
  input: z.strictObject({
    slug: name,
    statement: z.optional(prose),
    type: z.optional(z.enum(INTENT_TYPES)),
    status: z.optional(z.enum(INTENT_STATUSES)),
    supersedes: names,
  }),
  readOnly: false,
  run: ({ slug: typed, statement, type, status, supersedes }, environment) =>
    editBeliefs(environment, async ({ beliefs }, edits): Promise<IntentResult> => {
      const wanted = `int:${typed.replace(/^int:/, "").normalize("NFC")}`;
      const existing = beliefs.intents.find((each) => each.id.toLowerCase() === wanted.toLowerCase());
      const slug = existing ? existing.id.slice("int:".length) : requireSlug(typed, "int:");
      if (statement === undefined && (!existing || (!type && !status && supersedes.length === 0))) {
        throw invalidInput(
          `Say what int:${slug} states.`,
          `Use: ${command("intent", slug, "-s", "TEXT")}. To see the existing ones: trueup list`,
        );
      }
      const replaced = requireIntents(beliefs, supersedes).map((id) => beliefs.require(id));
      const circular = existing && replaced.find((old) => old === existing || successorsOf(beliefs, existing).has(old));
      if (circular)
        throw invalidInput(
          `int:${slug} cannot supersede ${circular.id}, which replaces it.`,
          "Write a new intent that supersedes both.",
        );

      const file = existing?.file ?? `${INTENTS}/${slug}.md`;
      const document = existing ? edits.open(file) : edits.create(file, statement ?? "");
      const isRestated =
        statement !== undefined && statement !== statementOf(document.body) && statement !== document.body.trim();
      if (isRestated) document.body = withStatement(document.body, statement);
      if (type || !existing) document.set("type", type ?? "requirement");
      if (status) document.set("status", status);
      for (const old of replaced) document.addTo("supersedes", old.id);
      edits.commit();

      const isReworded = existing !== undefined && wordsOf(existing.text) !== wordsOf(document.body);
      const governed = beliefs
        .governingLinks()
        .filter(
          ({ belief }) => belief === existing || (belief.kind === "task" && belief.serves.includes(`int:${slug}`)),
        );
      return {
        id: `int:${slug}`,
        file,
        created: !existing,
        was: isRestated ? existing?.statement : undefined,
        reworded: isReworded ? governed.length : 0,
        superseded: replaced.map(({ id, links }) => ({ id, links: links.length })),
      };
    }),
});
