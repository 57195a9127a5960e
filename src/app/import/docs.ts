import fs from "node:fs";
import * as z from "zod/mini";
import { withoutGeneratedBlocks } from "../../graph/import/docs/generated-blocks.ts";
import { FORMATS, formatOf } from "../../graph/import/docs/index.ts";
import type { SourceDocument } from "../../graph/import/document.ts";
import { beliefDrafts, type Note, pathOfSource, withDistinctKeys } from "../../graph/import/draft.ts";
import { mentionedCode } from "../../graph/import/mentions.ts";
import { TrueupError } from "../../model/errors.ts";
import { refuseConflictMarkers } from "../../model/invalid-file.ts";
import { MB } from "../../model/limits.ts";
import { groupBy } from "../../model/order.ts";
import { findRoot, requireFolder } from "../../store/workspace/layout.ts";
import { repositoryTop } from "../../system/git.ts";
import { operation } from "../operation.ts";
import { flag } from "../schemas.ts";
import type { Session } from "../session.ts";
import type { Importer } from "./merge.ts";
import { runImport } from "./run.ts";
import { bodyDocument, sourceDocument, withoutFrontMatter } from "./sources.ts";

export const MAX_DOCUMENT_MB = 1;

export const importDocs = operation({
  input: z.strictObject({ dryRun: flag }),
  readOnly: false,
  run({ dryRun }, environment) {
    const cwd = requireFolder(environment.cwd);
    return runImport({ root: findRoot(cwd) ?? repositoryTop(cwd) ?? cwd, dryRun, read }, environment);
  },
});

function read(session: Session): Importer {
  const notes: Note[] = [];
  const claimed = groupBy(session.index.paths(), formatOf);
  const readings = FORMATS.map((format) =>
    format.read((claimed.get(format) ?? []).flatMap((path) => readDocument(session, path, notes) ?? [])),
  );
  const drafts = withDistinctKeys(readings.flatMap((reading) => reading.drafts));
  for (const draft of beliefDrafts(drafts)) {
    // An option that was turned down governs nothing.
    const text = draft.text.replace(/^## Options considered$[\s\S]*/m, "");
    const named = mentionedCode(session.index, text, pathOfSource(draft.source));
    draft.links = named.map((to) => ({ to, proposed: true }));
  }
  return {
    name: "docs",
    drafts,
    notes: [...notes, ...readings.flatMap((reading) => reading.notes)],
    arrive: async ({ to }) => ({ to, state: "proposed" }),
  };
}

/** These files were not written for trueup, so one that it cannot read stops nothing. */
function readDocument({ tree }: Session, path: string, notes: Note[]): SourceDocument | undefined {
  const leftOut = (cause: string): undefined => void notes.push({ source: path, message: `Left out: ${cause}` });
  const real = tree.realFile(path);
  if (real === undefined) return leftOut("it is not a file inside the repository.");
  if (fs.statSync(real).size > MAX_DOCUMENT_MB * MB) return leftOut(`it is larger than ${MAX_DOCUMENT_MB} MB.`);
  const whole = tree.read(path);
  if (whole === undefined) return leftOut("it cannot be read as text.");
  const text = withoutGeneratedBlocks(whole);
  try {
    refuseConflictMarkers(path, whole);
    return sourceDocument(path, text);
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    if (error.code === "merge-conflict") return leftOut(error.message);
    notes.push({ source: path, message: `Read without its front matter. ${error.message}` });
    return bodyDocument(path, withoutFrontMatter(text));
  }
}
