import { slipsInMessages } from "../../agent/message-spelling.ts";
import { trajectoryOfMessages } from "../../agent/providers/messages.ts";
import { parseJson } from "../../agent/providers/values.ts";
import type { Trajectory } from "../../agent/trajectory.ts";
import { eventsIn, looksLikeEvents, trajectoryOfEvents } from "../../agent/vernier/events.ts";
import { TrueupError } from "../../model/errors.ts";
import { invalidFile, refuseConflictMarkers } from "../../model/invalid-file.ts";
import { isJsonObject, type Json } from "../../model/json.ts";
import { strictJson } from "../../model/lenient-json.ts";
import { type JsonPath, JsonSource } from "../../store/json-source.ts";

const MAX_SLIPS = 3;

/** Reads a file of messages or of divergence-v1 events, as one JSON value or as one a line. */
export function trajectoryIn(text: string, name: string): Trajectory {
  const whole = parseJson(text) ?? parseJson(strictJson(text));
  const lines = whole === undefined ? jsonLinesIn(text, name) : undefined;
  const json = whole ?? lines?.items ?? (new JsonSource(name, text).value as Json);
  if (!Array.isArray(json) || (json.length > 0 && !looksLikeEvents(json))) {
    const slips = slipsInMessages(json).slice(0, MAX_SLIPS);
    if (slips.length === 0) return trajectoryOfMessages(json, name);
    const source = lines ? undefined : new JsonSource(name, text, { onRepeat: false });
    const lineOf = (path: JsonPath): number => source?.lineOf(path) ?? lines?.numbers[path[0] as number] ?? 1;
    return withSlips(
      json,
      name,
      slips.map(({ path, cause }) => `${name}:${lineOf(path)}: ${cause}`),
    );
  }
  const hint = 'An event of divergence-v1 is like {"kind": "ToolCall", "tool_name": "search", "arguments": {}}.';
  return trajectoryOfEvents(
    eventsIn(json, (cause) => new TrueupError({ code: "invalid-events", message: `${name}: ${cause}`, hint })),
  );
}

/** Messages that can be read all the same are not judged. Where they cannot be, the slip is the likely cause. */
function withSlips(json: Json, name: string, slips: string[]): Trajectory {
  try {
    const trajectory = trajectoryOfMessages(json, name);
    return { ...trajectory, gaps: [...slips, ...trajectory.gaps] };
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    throw new TrueupError({ code: error.code, message: error.message, hint: slips.join("\n") });
  }
}

/** Undefined unless the first line is an object of its own. */
function jsonLinesIn(text: string, name: string): { items: Json[]; numbers: number[] } | undefined {
  const found = { items: [] as Json[], numbers: [] as number[] };
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*(?:$|\/\/)/.test(line)) continue;
    const item = parseJson(line.trim()) ?? parseJson(strictJson(line));
    if (!isJsonObject(item) && found.items.length === 0) return undefined;
    if (!isJsonObject(item)) {
      refuseConflictMarkers(name, text);
      throw invalidFile(name, index + 1, "this is not valid JSON: each line must be one object.", "Correct that line.");
    }
    found.items.push(item);
    found.numbers.push(index + 1);
  }
  return found.items.length > 0 ? found : undefined;
}
