import type fs from "node:fs";

/** The stamp of a file that was written so recently that it could change again and keep its times. */
export const UNSETTLED = "";

/** Changes whenever the file does. Take it before reading the file. */
export function stampOf(stats: fs.Stats, now: number): string {
  const hasCoarseClock = stats.mtimeMs % 1000 === 0 && stats.ctimeMs % 1000 === 0;
  if (now - stats.ctimeMs < (hasCoarseClock ? 2100 : 50)) return UNSETTLED;
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
}
