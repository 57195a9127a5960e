import { distance } from "fastest-levenshtein";
import { compareText } from "./order.ts";

/** The options most like `typed`, best first. One that holds it, or differs only in case, comes before the rest. */
export function nearest(typed: string, options: Iterable<string>, limit = 3): string[] {
  const wanted = typed.toLowerCase().slice(0, 300);
  return [...new Set(options)]
    .map((option) => {
      const text = option.toLowerCase();
      const edits = distance(wanted, text);
      return { option, cost: text.includes(wanted) ? edits / 1000 : edits };
    })
    .sort((a, b) => a.cost - b.cost || compareText(a.option, b.option))
    .slice(0, limit)
    .map(({ option }) => option);
}

/** The option that `typed` is probably a misspelling of. */
export function misspelt(typed: string, options: readonly string[]): string | undefined {
  const [best] = nearest(typed, options, 1);
  return best !== undefined && distance(typed.toLowerCase(), best.toLowerCase()) <= (best.length > 5 ? 2 : 1)
    ? best
    : undefined;
}
