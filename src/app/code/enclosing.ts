import { lastName } from "../../languages/file-facts.ts";
import { symbolId } from "../../model/locator.ts";
import { escapedForRegExp } from "../../model/text.ts";
import type { CodeIndex } from "../../store/index/code-index.ts";

/** The symbols of these files inside which a function or a class of this name seems to be declared. The index has none. */
export function functionsDeclaring(index: CodeIndex, name: string, paths: readonly string[]): string[] {
  if (!/^[\p{L}\w$]+$/u.test(name)) return [];
  const word = `${escapedForRegExp(name)}(?![\\p{L}\\w$])`;
  const declaration = new RegExp(
    `\\b(?:def|function\\*?|fn|func|fun|class) +${word}|\\b${word} *:?= *(?:async +)?(?:function\\b|func\\b|lambda\\b|(?:\\w+|\\([^()]*\\)[^=()]*) *=>)`,
    "u",
  );
  const holders = paths.flatMap((path) => {
    const text = index.read(path);
    if (!text?.includes(name)) return [];
    return text.split("\n").flatMap((line, at) => {
      const holder = line.includes(name) && declaration.test(line) ? symbolAround(index, path, at + 1) : undefined;
      return holder && lastName(holder) !== name ? symbolId(path, holder) : [];
    });
  });
  return [...new Set(holders)];
}

/** The innermost. */
export function symbolAround(index: CodeIndex, path: string, line: number): string | undefined {
  const around = (index.facts(path)?.symbols ?? []).flatMap(({ name, spans }) =>
    spans
      .filter(([first, last]) => first <= line && line <= last)
      .map(([first, last]) => ({ name, size: last - first })),
  );
  return around.sort((a, b) => a.size - b.size || b.name.length - a.name.length)[0]?.name;
}
