import { posix } from "node:path";
import { remembered } from "../../../model/memo.ts";
import type { WatchedDisk } from "../../../system/watched-disk.ts";
import type { Resolver } from "./resolver.ts";
import { isBelow, isCode, isComponentFile } from "./source-paths.ts";

const GAP = String.raw`(?:\s|/\*[^*]*\*/|//[^\n]*\n)*`;
/** These match in comments and strings too, which only ever takes in a file too many. */
const SPECIFIER = new RegExp(
  String.raw`\b(?:from|import|require\w*|importActual|src=|path=)${GAP}(?:\(${GAP})?["'\x60]([^"'\x60\n]{1,500})["'\x60]`,
  "g",
);
const COMPUTED_LOAD = /\b(?:import|require)\s*\((?!\s*["'][^"'\n]*["']\s*[,)])|\bimport\.meta\.glob|\brequire\.context/;

/** The specifiers that a text seems to load, without parsing it. */
function specifiersIn(text: string): string[] {
  return [...new Set([...text.matchAll(SPECIFIER)].map((match) => match[1] as string))];
}

/** The files that a text which we cannot parse seems to load. */
export function filesLoadedBy(file: string, disk: WatchedDisk, resolver: Resolver): string[] {
  return specifiersIn(disk.read(file) ?? "").flatMap((specifier) => {
    // In a page, `/src/main.ts` and `main.js` are both paths.
    const spellings = /\.html?$/i.test(file) ? [specifier, `./${specifier}`] : [specifier];
    return spellings.flatMap((each) => resolver.resolve(each, file)?.resolvedFileName ?? []);
  });
}

/**
 * The named files, and all that imports join them to in either direction. A value can travel along any such chain,
 * and other code can meet it only through globals, where it has escaped.
 */
export function connectedFiles(
  named: readonly string[],
  candidates: readonly string[],
  context: { disk: WatchedDisk; resolver: Resolver; packageOf(file: string): string; isOwn(file: string): boolean },
): string[] {
  const { disk, resolver, packageOf, isOwn } = context;
  const reached = new Set(named);
  const others = candidates.filter((file) => !reached.has(file) && (isCode(file) || isComponentFile(file)));
  if (others.length === 0) return [...reached];

  const neighbours = new Map<string, string[]>();
  const join = (a: string, b: string): void => {
    remembered(neighbours, a, () => []).push(b);
    remembered(neighbours, b, () => []).push(a);
  };
  const all = [...named, ...others];
  for (const file of all) {
    for (const target of filesLoadedBy(file, disk, resolver)) if (isOwn(target)) join(file, target);
    if (!isCode(file) || !COMPUTED_LOAD.test(disk.read(file) ?? "")) continue;
    const folder = packageOf(file);
    const inPackage = named.find((each) => isBelow(each, folder) && packageOf(each) === folder);
    if (inPackage) join(file, inPackage);
  }
  // Scripts share their top-level names with no import between them.
  const scripts = all.filter(
    (file) => isCode(file) && !/\b(?:import|export|exports|require)\b/.test(disk.read(file) ?? ""),
  );
  const firstScripts = new Map<string, string>();
  for (const file of scripts)
    join(
      file,
      remembered(firstScripts, posix.dirname(file), () => file),
    );

  for (const file of reached) for (const next of neighbours.get(file) ?? []) reached.add(next);
  return [...reached];
}
