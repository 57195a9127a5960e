export function indented(text: string, prefix = "  "): string {
  return text.replace(/^(?=.)/gm, prefix);
}

/** Lines joined, less those that are absent. */
export function lines(...parts: (string | false | undefined | readonly string[])[]): string {
  return parts
    .flat()
    .filter((part) => typeof part === "string")
    .join("\n");
}

/** The first `limit` items, then a line that says how many are left and how to get them. */
export function capped(items: readonly string[], limit: number, howToSeeAll = "--json lists all"): string[] {
  return items.length <= limit + 1
    ? [...items]
    : [...items.slice(0, limit), `… and ${items.length - limit} more (${howToSeeAll})`];
}

/** A heading with its items below it, or nothing if there are none. */
export function section(heading: string, items: readonly string[], limit = 20): string[] {
  return items.length === 0 ? [] : [`${heading}:`, ...capped(items, limit).map((item) => indented(item))];
}

/** Code and beliefs may hold terminal escapes, which must be shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
