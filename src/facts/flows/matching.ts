import { isWithin, joinPath } from "../../model/paths.ts";

/** `*` stands for any characters but `separators`, and `**` for any at all. */
function matchesGlob(pattern: string, text: string, separators: string): boolean {
  // Every place that the pattern so far can end at: a regular expression could backtrack for a long time.
  let ends = [0];
  for (const token of pattern.match(/\*\*\/|\*+|[^*]+/g) ?? []) {
    if (!token.startsWith("*")) {
      ends = ends.filter((end) => text.startsWith(token, end)).map((end) => end + token.length);
      continue;
    }
    const reached = new Set<number>(ends);
    for (const end of reached) {
      if (end < text.length && (token !== "*" || !separators.includes(text.charAt(end)))) reached.add(end + 1);
    }
    const starts = ends;
    ends = [...reached].filter((end) => token !== "**/" || starts.includes(end) || text[end - 1] === "/");
  }
  return ends.includes(text.length);
}

/** By its name or its file. As in claims, a folder or a prefix means all below it, with or without a last `/*`. */
export function matchesPackage(typed: string, { name, file }: { name: string; file: string }): boolean {
  const pattern = joinPath(
    typed
      .normalize()
      .replaceAll("\\", "/")
      .replace(/(?:^|\/)\*\*?$/, ""),
  );
  return [name.normalize(), file.normalize()].some(
    (text) => isWithin(text, pattern) || matchesGlob(pattern, text, "/") || matchesGlob(`${pattern}/**`, text, "/"),
  );
}

/** A `*` does not go into a nested function or a method, nor match a binding that a later one hides. */
export function matchesBinding(pattern: string, name: string): boolean {
  return pattern === name || matchesGlob(pattern, name, ".#(");
}

/** Whether the dotted path `inner` is `outer` or a part of it. */
export function isPartOf(inner: string, outer: string): boolean {
  return inner === outer || inner.startsWith(`${outer}.`);
}

export function overlaps(a: string, b: string): boolean {
  return isPartOf(a, b) || isPartOf(b, a);
}
