import fs from "node:fs";
import { join } from "node:path";
import { type GoverningLink, linkKey } from "../../graph/belief-set.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import { baseNameOf } from "../../model/paths.ts";
import { readLastKnown } from "../../store/last-known.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import { ifPossible, readText } from "../../system/files.ts";

/**
 * The links that name another file, but whose code may be in one of these by now. Agents move files through the
 * shell, which fires no hook, so such a move is not saved yet.
 */
export function linksDisplacedTo({ root, beliefs }: Workspace, files: readonly string[]): GoverningLink[] {
  const links = beliefs.governingLinks();
  const moved = links.length === 0 ? {} : (readLastKnown(root)?.moved ?? {});
  const exists = new Map<string, boolean>();
  let text: string | undefined;
  return links.filter((each) => {
    if (files.includes(moved[linkKey(each)] ?? "")) return true;
    const locator = parseCodeLocator(each.link.to);
    if (!locator || remembered(exists, locator.path, () => fs.existsSync(join(root, locator.path)))) return false;
    if (locator.kind === "file") return files.some((file) => baseNameOf(file) === baseNameOf(locator.path));
    text ??= files.map((file) => ifPossible(() => readText(join(root, file)))).join("\n");
    return locator.name.split(".").every((name) => text?.includes(name));
  });
}
