import type { Position } from "./core.ts";

/** Turns offsets in `text` into lines and columns. */
export function locatorFor(text: string): (offset: number) => Position {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  // The end of a file is on its last line, not on the empty one after it.
  if (starts.length > 1 && starts.at(-1) === text.length) starts.pop();
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  };
}
