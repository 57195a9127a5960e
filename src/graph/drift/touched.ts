import type { FileFacts } from "../../languages/file-facts.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import type { BeliefSet, GoverningLink } from "../belief-set.ts";

/** The files that a link's verdict depends on: its own first, then those of what it uses. */
export function filesBehind({ link }: GoverningLink): string[] {
  return [link.to, ...Object.keys(link.anchor?.uses ?? {})].flatMap((id) => parseCodeLocator(id)?.path ?? []);
}

/** The links whose verdict an edit to these files can change. */
export function linksBehind(beliefs: BeliefSet, files: readonly string[]): GoverningLink[] {
  const prefixes = files.map((file) => `sym:${file}#`);
  const isTouched = (id: string): boolean =>
    id.startsWith("file:")
      ? files.includes(id.slice("file:".length))
      : prefixes.some((prefix) => id.startsWith(prefix));
  return beliefs
    .governingLinks()
    .filter(({ link }) => isTouched(link.to) || Object.keys(link.anchor?.uses ?? {}).some(isTouched));
}

/** Whether an edit may have been to a symbol. It is ruled out only when the file's code changed, and all of that elsewhere. */
export function mayHaveTouched(name: string, before: FileFacts | undefined, after: FileFacts | undefined): boolean {
  if (!before || !after || before.hash === after.hash) return true;
  const [old, now] = [before, after].map((facts) => facts.symbols.find((symbol) => symbol.name === name));
  return old?.hash !== now?.hash || old?.exposure !== now?.exposure;
}
