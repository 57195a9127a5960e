import { TrueupError } from "../model/errors.ts";
import { derived } from "../model/memo.ts";
import { nearest } from "../model/nearest.ts";
import { folderOf, foldersAbove } from "../model/paths.ts";
import { possiblePaths } from "./locators.ts";
import type { Session } from "./session.ts";

/** Files and folders to narrow a command to. One that matches nothing is an error, never an empty answer. */
export function requirePaths(session: Session, typed: readonly string[], alsoKnown: readonly string[] = []): string[] {
  if (typed.length === 0) return [];
  const known = [...session.index.paths(), ...alsoKnown];
  const withFolders = new Set(known);
  // A set's iterator visits what is added on the way.
  for (const path of withFolders) withFolders.add(folderOf(path));
  return typed.map((text) => {
    const paths = possiblePaths(session, text.replace(/^file:/, ""), text.startsWith("file:"));
    const path = paths.find((each) => each === "" || withFolders.has(each));
    if (path !== undefined) return path;
    const reason = paths[0] === undefined ? undefined : session.tree.whyNotIndexed(paths[0]);
    throw new TrueupError({
      code: "unknown-path",
      message: reason ? `${text} is not indexed, because ${reason}.` : `No indexed file is at or below ${text}.`,
      hint: `The nearest are: ${nearest(paths[0] ?? text, known).join(", ")}`,
    });
  });
}

export function isInAny(path: string, folders: readonly string[]): boolean {
  if (folders.length === 0) return true;
  const wanted = derived(folders, "set", () => new Set(folders));
  return wanted.has(path) || foldersAbove(path).some((folder) => wanted.has(folder));
}
