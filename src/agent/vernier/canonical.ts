import { isJsonObject, type Json } from "../../model/json.ts";

/** RFC 8785. `text` is applied to every string and key first. */
export function canonicalJson(value: Json, text: (raw: string) => string = (raw) => raw): string {
  if (typeof value === "string") return JSON.stringify(text(value));
  if (Array.isArray(value)) return `[${value.map((item) => canonicalJson(item, text)).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const items = new Map(Object.entries(value).map(([key, item]) => [text(key), item]));
  // The RFC sorts by UTF-16 unit, as the default order does.
  const members = [...items.keys()]
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(items.get(key) as Json, text)}`);
  return `{${members.join()}}`;
}
