import type { Json } from "../../model/json.ts";
import { excerpt } from "../../model/wording.ts";
import { sharedEnds } from "../shared-ends.ts";
import type { Difference } from "./differences.ts";
import type { Miss } from "./playback.ts";

const SHOWN_DIFFERENCES = 5;
const CONTEXT = 40;
const WIDTH = 200;

export function missText({ kind, call, nearest }: Miss): string {
  if (kind === "uncaptured")
    return `the agent tried to reach ${call} in a way that trueup cannot capture, and was refused.`;
  const noun = kind === "http" ? "request" : "tool call";
  const opening = `the record lacks the ${noun} ${excerpt(call, WIDTH)}, so it was not executed.`;
  if (!nearest) return `${opening} It holds no ${noun} at all.`;
  const heading = `${opening}\nThe nearest recorded ${noun} is number ${nearest.number}, ${excerpt(nearest.call, WIDTH)}`;
  if (nearest.differences.length === 0) return `${heading}. It is the same, but the agent now makes it more often.`;
  return [`${heading}, which differs at:`, ...differenceLines(nearest.differences)].join("\n");
}

/** Each place, with the part of each side that differs. */
function differenceLines(differences: readonly Difference[]): string[] {
  const shown = differences.slice(0, SHOWN_DIFFERENCES).flatMap(({ pointer, recorded, live }) => {
    const [before, now] = [textOfValue(recorded), textOfValue(live)];
    const [start, end] = sharedEnds(before, now);
    const window = (text: string): string => {
      const [from, to] = [Math.max(0, start - CONTEXT), Math.min(text.length - end + CONTEXT, start + WIDTH)];
      return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
    };
    return [`  ${excerpt(pointer, WIDTH)}`, `    recorded: ${window(before)}`, `    now:      ${window(now)}`];
  });
  const rest = differences.length - SHOWN_DIFFERENCES;
  return rest > 0 ? [...shown, `  … and ${rest} more`] : shown;
}

function textOfValue(value: Json | undefined): string {
  return value === undefined ? "(absent)" : JSON.stringify(value);
}
