import { fileAt } from "../../../system/git.ts";
import type { Draft, DraftFile } from "../draft.ts";
import type { Launcher, WiredCommand } from "../launcher.ts";
import { type Blanks, WHOLE_FILE } from "../originals.ts";

export interface Site {
  draft: Draft;
  launcher: Launcher;
  /** The host's name. */
  host: string;
}

/** One part of a host's wiring. It reads and changes the draft, never the disk. */
export interface Wiring {
  label: string;
  /** Where it may be. */
  places: readonly string[];
  /** Returns a note if it left something of the user's in its place. */
  add(): string | undefined;
  remove(): void;
  find(): Found;
}

export interface Found {
  /** `custom` is the user's own version, which trueup neither changes nor judges. */
  state: "absent" | "partial" | "present" | "custom";
  commands: WiredCommand[];
}

export const ABSENT: Found = { state: "absent", commands: [] };
export const CUSTOM: Found = { state: "custom", commands: [] };

type BlankFinder = (text: string) => Blanks;

export const blankFile: BlankFinder = (text): Blanks => (text.trim() === "" ? { [WHOLE_FILE]: text } : {});

/** Whether a file may hold any wiring. One that cannot is never parsed just to look for some. */
export function mentionsTrueup(text: string | undefined): text is string {
  return text?.includes("trueup") === true;
}

/** Call it before adding to a file. */
export function noteOriginal({ originals }: Draft, { name, before }: DraftFile, find: BlankFinder): void {
  if (mentionsTrueup(before) && originals.blanksOf(name)) return;
  originals.noteBlanks(name, before === undefined ? {} : find(before));
}

/** What was empty before trueup came: from the record, or else from the last commit. */
export function originalBlanks({ originals, root }: Draft, { name }: DraftFile, find: BlankFinder): Blanks {
  const recorded = originals.blanksOf(name);
  if (recorded) return recorded;
  const committed = fileAt(root, "HEAD", name);
  try {
    return committed === undefined ? {} : find(committed);
  } catch {
    // A committed version that does not parse tells nothing.
    return {};
  }
}

/** Sets what is left of a text file after a removal, and deletes it if only trueup had a use for it. */
export function leave(draft: Draft, file: DraftFile, rest: string): void {
  file.text = rest.trim() === "" && !(WHOLE_FILE in originalBlanks(draft, file, blankFile)) ? undefined : rest;
}
