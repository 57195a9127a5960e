import { join } from "node:path";
import { listOf, objectOf, parseJson } from "../../agent/providers/values.ts";
import { type Event, eventsIn } from "../../agent/vernier/events.ts";
import { digest } from "../../model/digest.ts";
import { TrueupError, UPGRADE_HINT } from "../../model/errors.ts";
import { spelled } from "../../model/json.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { readText } from "../../system/files.ts";

/** Kept beside an imported run, so that divergence-v1 goes on giving Vernier's verdict on it. */
const FILE = "vernier-events.json";
const VERSION = 1;

export function writeProjection(folder: string, events: readonly Event[]): void {
  writeAtomically(
    join(folder, FILE),
    `${JSON.stringify({ version: VERSION, digest: digest(JSON.stringify(events)), events })}\n`,
  );
}

/** Undefined for a run that was not imported. */
export function readProjection(folder: string, shown: string): Event[] | undefined {
  const text = readText(join(folder, FILE));
  if (text === undefined) return undefined;
  const stored = objectOf(parseJson(text));
  if (Number(spelled(stored.version)) > VERSION) {
    const message = `${shown}/${FILE} has format version ${spelled(stored.version)}, and this trueup reads up to ${VERSION}.`;
    throw new TrueupError({ code: "newer-format", message, hint: UPGRADE_HINT });
  }
  const damaged = (): TrueupError =>
    new TrueupError({ code: "damaged-record", message: `${shown}/${FILE} is damaged.`, hint: "Restore it from git." });
  if (stored.digest !== digest(JSON.stringify(listOf(stored.events)))) throw damaged();
  return eventsIn(listOf(stored.events), damaged);
}
