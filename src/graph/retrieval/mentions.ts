import { groupBy } from "../../model/order.ts";
import { baseNameOf, extensionOf } from "../../model/paths.ts";
import { modulePathOf } from "./roles.ts";
import { TUNING } from "./tuning.ts";

/** A file that the topic names by its path, in prose or in a stack frame. */
export interface Mention {
  path: string;
  /** From 0 to 1: how surely this file is meant, less for a frame far from the failure. */
  weight: number;
  isFrame: boolean;
  line?: number;
  /** The text around the path, where a frame names its function. */
  near: string;
}

const EXTENSION = /\.[A-Za-z][A-Za-z\d]{0,7}(?![\w-]|\.\w)/g;
/** `:12`, `", line 12`, `:line 12`, `(12,3)`, ` on line 12`, `: line 12`, `#L12`. */
const LINE = /^(?::|\(|#L|"?[,:]? ?(?:on )?line )(\d+)/;
const NAME_CHARACTER = /[\w.\u00c0-\u024f-]/;
const MAX_PATH_LENGTH = 300;
/** A trace names the compiled file, and the repository holds its source. */
const SCRIPT = /\.[cm]?[jt]sx?$/;
/** The weight of a file whose name fits and whose folder does not. */
const OTHER_FOLDER = 0.15;

/** Paths may come from another machine, so the files that share the longest ending with one are taken. */
export function mentionsIn(text: string, paths: readonly string[]): Mention[] {
  const extensions = new Set(text.match(EXTENSION)?.map(sameForScripts));
  if (extensions.size === 0) return [];
  const possible = paths.filter((path) => extensions.has(sameForScripts(path.slice(path.lastIndexOf(".")))));
  const byName = groupBy(possible, (path) => sameForScripts(baseNameOf(path)));
  const lines = text.replaceAll("\\", "/").split("\n");
  const found = lines.flatMap((line, number) =>
    [...line.matchAll(EXTENSION)].map(({ 0: extension, index = 0 }): Mention[] => {
      const end = index + extension.length;
      const before = sameForScripts(line.slice(Math.max(end - MAX_PATH_LENGTH, 0), end));
      const after = line.slice(end, end + MAX_PATH_LENGTH);
      const lineNumber = LINE.exec(after)?.[1];
      // Go and Rust name the function on the line above.
      const above = /\.(?:go|rs)$/.test(extension) ? lines[number - 1]?.slice(0, MAX_PATH_LENGTH) : "";
      return filesEnding(before, byName, extension).map((file) => ({
        ...file,
        isFrame: lineNumber !== undefined || after.startsWith(" in "),
        line: lineNumber === undefined ? undefined : Number(lineNumber),
        near: `${above ?? ""} ${before.replace(/[^\s(]*$/, "")} ${after}`,
      }));
    }),
  );
  const frames = found.filter(([first]) => first?.isFrame && first.weight > OTHER_FOLDER);
  // Python alone prints the innermost frame last.
  if (frames[0]?.[0]?.path.endsWith(".py")) frames.reverse();
  for (const [depth, frame] of frames.entries())
    for (const mention of frame) mention.weight /= 1 + TUNING.frameDecay * depth;
  return found.flat();
}

function sameForScripts(path: string): string {
  return path.replace(SCRIPT, ".js");
}

function filesEnding(
  text: string,
  byName: ReadonlyMap<string, string[]>,
  extension: string,
): Pick<Mention, "path" | "weight">[] {
  const lastSegment = baseNameOf(text);
  // A name may hold spaces or brackets, so each boundary is tried, the longest name first.
  for (let start = 0; start < lastSegment.length; start++) {
    const namesakes = isBoundary(lastSegment, start) ? byName.get(lastSegment.slice(start)) : undefined;
    if (!namesakes) continue;
    const fits = namesakes.map((path) => {
      const shared = sharedSegments(text, sameForScripts(path));
      return { path, shared, fit: shared + (extensionOf(path) === extension ? 0.5 : 0) };
    });
    const bestFit = fits.reduce((most, { fit }) => Math.max(most, fit), 0);
    const best = fits.filter(({ fit }) => fit === bestFit);
    const hasFolder = start === 0 && lastSegment !== text;
    return best.map(({ path, shared }) => {
      const isElsewhere = hasFolder && shared === 1 && path.includes("/") && extensionOf(path) === extension;
      return { path, weight: (isElsewhere ? OTHER_FOLDER : 1) / best.length };
    });
  }
  return [];
}

function isBoundary(text: string, index: number): boolean {
  return !NAME_CHARACTER.test(text[index - 1] ?? "");
}

function sharedSegments(text: string, path: string): number {
  const segments = path.split("/");
  for (let count = segments.length; count > 1; count--) {
    const ending = segments.slice(-count).join("/");
    if (text.endsWith(ending) && isBoundary(text, text.length - ending.length)) return count;
  }
  return 1;
}

/** The files that qualified names lead to, such as shop/cart.py for `shop.cart.Cart.add`, each with a weight up to 1. */
export function modulesIn(chains: readonly string[][], paths: readonly string[]): Map<string, number> {
  const weights = new Map<string, number>();
  if (chains.length === 0) return weights;
  const byName = groupBy(paths, (path) => baseNameOf(modulePathOf(path)));
  for (const parts of chains) {
    for (let count = Math.min(parts.length, MAX_PATH_LENGTH); count > 1; count--) {
      const written = parts.slice(0, count).join("/");
      const namesakes = byName.get(parts[count - 1] ?? "") ?? [];
      const fits = namesakes.filter((path) => sharedSegments(written, modulePathOf(path)) > 1);
      for (const path of fits) weights.set(path, Math.max(weights.get(path) ?? 0, 1 / fits.length));
      if (fits.length > 0) break;
    }
  }
  return weights;
}
