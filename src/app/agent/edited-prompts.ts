import fs from "node:fs";
import { join } from "node:path";
import { anchorOf, holdsWhole } from "../../agent/redrive/prompt-source.ts";
import { phrasesOf, templatesFor } from "../../agent/redrive/prompt-template.ts";
import { variationOf } from "../../agent/redrive/prompts.ts";
import { sorted } from "../../model/order.ts";
import { LOG_FILE } from "../../store/runs/format.ts";
import { WORKSPACE } from "../../store/workspace/layout.ts";
import { ifPossible, readText } from "../../system/files.ts";
import { fileAt } from "../../system/git.ts";
import { commitAdding, filesEditedSince, filesHolding } from "../../system/git-search.ts";
import type { AgentProject } from "./project.ts";
import type { Probe } from "./redrive-probe.ts";

/**
 * The files that spelt out a later prompt, such as a sub-agent's, or its template, when the run was committed, if no file does now.
 * To see that prompt as it is sent, the agent would have to run its tools.
 */
export function editedPromptFiles({ root }: AgentProject, { nearest: { run, scripts }, today }: Probe): string[] {
  const prompts = new Set(scripts.flatMap(({ turns }) => turns).map(({ request }) => request.prompt.system.text));
  prompts.delete(today.prompt.system.text);
  const first = scripts[0]?.opening.prompt.system.text ?? "";
  prompts.delete(first);
  const added = commitAdding(root, `${run.path}/${LOG_FILE}`);
  const revision = added ?? "HEAD";
  // HEAD can be older than a run that is not committed, so there only a later edit counts.
  const isLater = (file: string): boolean =>
    (ifPossible(() => fs.statSync(join(root, file)).mtimeMs) ?? 0) > Date.parse(run.recording.startedAt ?? "");
  // The first prompt with another time or count in it is seen in the first request.
  const edited = [...prompts].flatMap(
    (prompt) =>
      lostWhole(root, revision, prompt) ?? (variationOf(first, prompt) ? [] : lostTemplate(root, revision, prompt)),
  );
  return sorted(new Set(edited.filter((file) => added !== undefined || isLater(file))));
}

function textNow(root: string, file: string): string {
  return ifPossible(() => readText(join(root, file))) ?? "";
}

/** Undefined if no file held it whole. */
function lostWhole(root: string, revision: string, prompt: string): string[] | undefined {
  const anchor = anchorOf(prompt);
  if (anchor === undefined) return undefined;
  const holders = filesHolding(root, anchor, WORKSPACE, revision).filter((file) =>
    holdsWhole(fileAt(root, revision, file) ?? "", prompt),
  );
  if (holders.length === 0) return undefined;
  const holdsNow = (file: string): boolean => holdsWhole(textNow(root, file), prompt);
  return holders.some(holdsNow) || filesHolding(root, anchor, WORKSPACE).some(holdsNow) ? [] : holders;
}

function lostTemplate(root: string, revision: string, prompt: string): string[] {
  const phrases = phrasesOf(prompt);
  const edited = new Set(phrases.length > 0 ? filesEditedSince(root, revision) : []);
  if (edited.size === 0) return [];
  const lost = filesHolding(root, phrases, WORKSPACE, revision).flatMap((file) => {
    if (!edited.has(file)) return [];
    const [then = [], now = []] = [fileAt(root, revision, file) ?? "", textNow(root, file)].map((source) =>
      templatesFor(source, prompt),
    );
    return then.length > 0 && !then.some((template) => now.includes(template)) ? [{ file, then }] : [];
  });
  if (lost.length === 0) return [];
  // It may have moved, or be written out with its values now.
  const sources = filesHolding(root, phrases, WORKSPACE).map((file) => textNow(root, file));
  if (sources.some((source) => holdsWhole(source, prompt))) return [];
  const kept = new Set(sources.flatMap((source) => templatesFor(source, prompt)));
  return lost.filter(({ then }) => !then.some((template) => kept.has(template))).map(({ file }) => file);
}
