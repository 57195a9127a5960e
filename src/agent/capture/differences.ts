import { isJsonObject, type Json } from "../../model/json.ts";
import { sorted } from "../../model/order.ts";
import { pointerTo } from "../arguments.ts";
import { REDACTED } from "./secrets.ts";

/** One place where two requests differ. A side that lacks the place has no value. */
export interface Difference {
  /** A JSON Pointer into the body, or `method`, `url`, `tool`, or `body` for all of it. */
  pointer: string;
  recorded?: Json;
  live?: Json;
}

export function differencesIn(recorded: Json | undefined, live: Json | undefined, pointer = ""): Difference[] {
  if (recorded === live) return [];
  if (Array.isArray(recorded) && Array.isArray(live)) {
    const longer = recorded.length > live.length ? recorded : live;
    return longer.flatMap((_, index) => differencesIn(recorded[index], live[index], `${pointer}/${index}`));
  }
  if (isJsonObject(recorded) && isJsonObject(live)) {
    return sorted(new Set([...Object.keys(recorded), ...Object.keys(live)])).flatMap((key) => {
      const [before, now] = [recorded, live].map((side) => (Object.hasOwn(side, key) ? side[key] : undefined));
      return differencesIn(before, now, pointer + pointerTo([key]));
    });
  }
  const areTexts = typeof recorded === "string" && typeof live === "string";
  return areTexts && (fits(live, recorded) || fits(recorded, live))
    ? []
    : [{ pointer: pointer || "body", recorded, live }];
}

/** A word that was known as a secret on one machine may not be on another, so a mark stands for any one word. */
function fits(text: string, scrubbed: string): boolean {
  const [first = "", ...parts] = scrubbed.split(REDACTED);
  if (parts.length === 0 || !text.startsWith(first)) return false;
  let at = first.length;
  for (const [index, part] of parts.entries()) {
    const start = index === parts.length - 1 ? text.length - part.length : text.indexOf(part, at + 1);
    if (start <= at || !text.startsWith(part, start) || /[\s"&]/.test(text.slice(at, start))) return false;
    at = start + part.length;
  }
  return true;
}
