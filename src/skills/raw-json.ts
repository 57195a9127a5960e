import { stringEnd } from "../model/json.ts";

/**
 * JSON kept as text. Parsing and printing it again would turn `1.0` into `1`, round large integers, reorder
 * integer-like keys and change escapes, and Yield's Python and Go programs would then diverge.
 */
export type RawJson = string;

/** Valid JSON on one line, without the white space between its tokens. */
export function compact(json: RawJson): RawJson {
  const parts: string[] = [];
  for (let at = 0; at < json.length; ) {
    const quote = json.indexOf('"', at);
    const start = quote === -1 ? json.length : quote;
    const end = stringEnd(json, start);
    parts.push(json.slice(at, start).replace(/\s+/g, ""), json.slice(start, end));
    at = end;
  }
  return parts.join("");
}

function member(json: RawJson, name: string): RawJson | undefined {
  if (!json.startsWith("{")) return undefined;
  let found: RawJson | undefined;
  let key: string | undefined;
  let valueStart = 0;
  for (let at = 1, depth = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') {
      const end = stringEnd(json, at);
      key ??= JSON.parse(json.slice(at, end));
      at = end - 1;
    } else if (character === "{" || character === "[") depth++;
    else if (depth > 0) depth -= character === "}" || character === "]" ? 1 : 0;
    else if (character === ":") valueStart = at + 1;
    else if (character === "," || character === "}") {
      // The last of two equal keys counts, as it does for JSON.parse.
      if (key === name) found = json.slice(valueStart, at).trim();
      key = undefined;
    }
  }
  return found;
}

/** The text of the value at a path of keys in valid JSON. */
export function rawAt(json: RawJson, ...path: string[]): RawJson | undefined {
  return path.reduce<RawJson | undefined>((text, name) => text && member(text, name), json.trim());
}

/** An object of ordinary `values`, then members that are JSON already. */
export function rawObject(values: object, raw: Record<string, RawJson | undefined>): RawJson {
  const members = Object.entries(raw).flatMap(([key, text]) => (text === undefined ? [] : `"${key}":${text}`));
  return `{${[JSON.stringify(values).slice(1, -1), ...members].filter(Boolean).join(",")}}`;
}
