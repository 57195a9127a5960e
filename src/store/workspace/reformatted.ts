const ONE_LINE_AS_HEADING = /^---\n\n## (version: \d+)\n/;
const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;
const USES_AT_ITS_OWN_LEVEL = /^( +)uses:\n((?:\1["']?sym:.*\n)+)/gm;
const LOCATOR_LINE = /^[ -]*(?:to: )?["']?(?:sym|file):.*$/gm;

/**
 * Undoes what a Markdown formatter that knows no front matter does to it, as Biome's does by default: it takes one
 * line for a heading, flattens nested keys, and turns `__init__` into `**init**`. No line is added or removed.
 */
export function withFrontMatterRestored(text: string): string {
  if (!text.startsWith("---\n\n")) return text;
  return text
    .replace(ONE_LINE_AS_HEADING, "---\n$1\n---\n")
    .replace(FRONT_MATTER, (front) =>
      front
        .replace(
          USES_AT_ITS_OWN_LEVEL,
          (_, indent: string, uses: string) => `${indent}uses:\n${uses.replace(/^ /gm, "   ")}`,
        )
        .replace(LOCATOR_LINE, (line) => line.replace(/\*\*([\p{L}\w]+)\*\*/gu, "__$1__").replace(/\\([_[\]])/g, "$1")),
    );
}
