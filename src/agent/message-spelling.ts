import { isJsonObject, type Json, type JsonObject } from "../model/json.ts";
import { remembered } from "../model/memo.ts";
import { resembled } from "../model/nearest.ts";

type Path = (string | number)[];

export interface Slip {
  path: Path;
  cause: string;
}

const MESSAGE_KEYS = [
  "role",
  "type",
  "content",
  "parts",
  "tool_calls",
  "function_call",
  "tool_call_id",
  "arguments",
  "output",
];
const CALL_KEYS = ["type", "function", "name", "arguments"];
const BLOCK_KEYS = ["type", "text", "name", "input", "content", "tool_use_id", "is_error"];
const ROLES = ["system", "developer", "user", "assistant", "tool", "function", "model"];
const BLOCK_TYPES = ["text", "tool_use", "tool_result"];
/** Real keys of providers and frameworks, that happen to be close to one above. */
const NO_SLIPS = ["context", "intent", "comment", "time", "date", "rule", "code", "path", "next", "test", "error"];

/**
 * Misspellings in a list of messages that was written by hand. Providers add keys freely, so readers skip those that they
 * do not know, and two runs whose calls are both under `tool_call` would compare as equal.
 */
export function slipsInMessages(json: Json): Slip[] {
  const key = isJsonObject(json) ? ["messages", "input", "contents"].find((each) => json[each]) : undefined;
  const slips: Slip[] = [];
  const meanings = new Map<string, string>();
  const each = (list: Json | undefined, path: Path, check: (item: JsonObject, path: Path) => void): void => {
    if (Array.isArray(list))
      for (const [at, item] of list.entries()) if (isJsonObject(item)) check(item, [...path, at]);
  };
  const checkKeys = (object: Json | undefined, known: string[], path: Path): void => {
    if (!isJsonObject(object)) return;
    for (const [typed, value] of Object.entries(object)) {
      if (known.includes(typed) || value === null || NO_SLIPS.includes(typed)) continue;
      const meant = remembered(meanings, `${known[0]} ${known[1]} ${typed}`, () => resembled(typed, known) ?? "");
      if (meant !== "" && !Object.hasOwn(object, meant) && !(Array.isArray(value) && value.length === 0))
        slips.push({ path: [...path, typed], cause: `\`${typed}\` is not a known key. Did you mean \`${meant}\`?` });
    }
  };
  const checkValue = (object: JsonObject, name: string, known: string[], path: Path): void => {
    const typed = object[name];
    const meant = typeof typed === "string" && !known.includes(typed) ? resembled(typed, known) : undefined;
    if (meant)
      slips.push({ path: [...path, name], cause: `\`${name}\` cannot be ${typed}. Did you mean \`${meant}\`?` });
  };
  each(key ? (json as JsonObject)[key] : json, key ? [key] : [], (message, path) => {
    checkKeys(message, MESSAGE_KEYS, path);
    checkValue(message, "role", ROLES, path);
    checkKeys(message.function_call, CALL_KEYS, [...path, "function_call"]);
    each(message.tool_calls, [...path, "tool_calls"], (call, at) => {
      checkKeys(call, CALL_KEYS, at);
      checkKeys(call.function, CALL_KEYS, [...at, "function"]);
    });
    each(message.content, [...path, "content"], (block, at) => {
      // Vercel's blocks are refused as a whole.
      if (block.type === "tool-call" || block.type === "tool-result") return;
      checkKeys(block, BLOCK_KEYS, at);
      checkValue(block, "type", BLOCK_TYPES, at);
    });
  });
  return slips;
}
