import { resolve } from "node:path";
import { git } from "../../../system/git.ts";
import type { Draft, DraftFile } from "../draft.ts";
import { blankFile, leave, noteOriginal } from "./wiring.ts";

const COMMENT = "# Added by trueup install: personal settings";

/** This clone's own ignore list, so that no committed file has to change. */
function excludeFile(draft: Draft): DraftFile | undefined {
  const path = git(draft.root, ["rev-parse", "--git-path", "info/exclude"])?.trimEnd();
  return path === undefined ? undefined : draft.file(resolve(draft.root, path));
}

function entryFor(place: string): string {
  return `${COMMENT}\n**/${place}\n`;
}

/** Keeps a personal file that trueup is creating out of the next commit. */
export function excludeIfNew(draft: Draft, place: string): void {
  const { before, text } = draft.file(place);
  if (before !== undefined || text === undefined || git(draft.root, ["check-ignore", "-q", place]) !== undefined)
    return;
  const file = excludeFile(draft);
  if (!file || file.text?.includes(entryFor(place))) return;
  noteOriginal(draft, file, blankFile);
  file.text = entryFor(place) + (file.text ?? "");
}

/** A file that has gained settings of the user's stays ignored. */
export function includeIfGone(draft: Draft, place: string): void {
  const file = draft.file(place).text === undefined ? excludeFile(draft) : undefined;
  if (file?.text?.includes(entryFor(place))) leave(draft, file, file.text.replace(entryFor(place), ""));
}
