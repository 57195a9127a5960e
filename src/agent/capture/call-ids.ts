import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";

const objectsIn = (value: Json | undefined): JsonObject[] => [value].flat().filter(isJsonObject);

/**
 * Replaces the ids of the tool calls in a freshly parsed model request by their numbers. Where a provider sends no id,
 * SDKs make up a random one. Which result answers which call still counts.
 */
export function numberCallIds(body: Json): void {
  if (!isJsonObject(body)) return;
  const numbers = new Map<Json, string>();
  const renumber = (holder: JsonObject, key: string, isCall: boolean): void => {
    const id = holder[key];
    if (typeof id !== "string") return;
    if (isCall && !numbers.has(id)) numbers.set(id, `call ${numbers.size + 1}`);
    holder[key] = numbers.get(id) ?? id;
  };
  for (const message of objectsIn(body.messages ?? body.contents ?? body.input)) {
    for (const call of objectsIn(message.tool_calls)) renumber(call, "id", true);
    renumber(message, "tool_call_id", false);
    renumber(message, "call_id", message.type === "function_call");
    for (const part of objectsIn(message.content ?? message.parts)) {
      if (part.type === "tool_use") renumber(part, "id", true);
      renumber(part, "tool_use_id", false);
      for (const call of objectsIn(part.functionCall)) renumber(call, "id", true);
      for (const result of objectsIn(part.functionResponse)) renumber(result, "id", false);
    }
  }
}
