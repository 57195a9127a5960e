export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `JSON.parse` takes any depth, but whatever walks or prints the result recurses. */
export function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (depth === 0) return true;
  for (const inner of Object.values(value)) if (isDeeperThan(depth - 1, inner)) return true;
  return false;
}

/** For a value that should be text and may be anything. `String` throws on an object with a key named `toString`. */
export function spelled(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Undefined if it is not JSON. */
export function parsedJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Where the string that opens at `start` ends. Not a regular expression, which overflows on megabytes. */
export function stringEnd(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (json[before] === "\\") before--;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return json.length;
}

/** Asked before parsing, which takes some 30 times the size of a text of brackets. */
export function isTextDeeperThan(depth: number, json: string): boolean {
  if (json.length <= depth) return false;
  for (let at = 0, open = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = stringEnd(json, at) - 1;
    else if (character === "]" || character === "}") open--;
    else if ((character === "[" || character === "{") && ++open > depth) return true;
  }
  return false;
}
