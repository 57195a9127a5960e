import { digest } from "../../model/digest.ts";
import { isLoopback } from "../../model/http.ts";
import { isJsonObject, type Json } from "../../model/json.ts";
import { sorted } from "../../model/order.ts";
import { normalArguments, pointerKeys, withoutIgnoredText } from "../arguments.ts";
import { isModelCall } from "../providers/registry.ts";
import type { HttpRequest, ToolUse } from "../recording.ts";
import type { IgnoreRules } from "../settings.ts";
import { numberCallIds } from "./call-ids.ts";
import { type Difference, differencesIn } from "./differences.ts";
import { bufferOf, exactJson, textOf } from "./json-text.ts";

/** What a call asks for, less all that may vary: headers, key order, spacing, and what the rules ignore. */
export interface Asking {
  /** `method` and `url`, or `tool`. */
  target: Record<string, string>;
  body: Json;
}

const MAX_DEPTH = 200;

export function requestAsking(request: HttpRequest, ignore: IgnoreRules): Asking {
  const target = { method: request.method, url: withoutIgnoredText(addressOf(request), ignore) };
  const content = contentOf(request);
  if (isModelCall(request)) numberCallIds(content);
  return { target, body: withoutIgnored(content, ignore.request.map(pointerKeys), ignore, 0) };
}

export function toolAsking({ channel, server, tool, arguments: value }: ToolUse, ignore: IgnoreRules): Asking {
  const place = channel === "mcp" ? ` of ${withoutIgnoredText(server ?? "an MCP server", ignore)}` : "";
  return { target: { tool: tool + place }, body: normalArguments(tool, value, ignore) };
}

export function askingDifferences(recorded: Asking, live: Asking): Difference[] {
  const names = Object.keys({ ...recorded.target, ...live.target });
  const ofTarget = names.flatMap((name) => differencesIn(recorded.target[name], live.target[name], name));
  return [...ofTarget, ...differencesIn(recorded.body, live.body)];
}

/** Empty if the one request may be answered with the other's response. Both must have been scrubbed. */
export function requestDifferences(recorded: HttpRequest, live: HttpRequest, ignore: IgnoreRules): Difference[] {
  return askingDifferences(requestAsking(recorded, ignore), requestAsking(live, ignore));
}

/** Which server runs a model is a setting, as is the port of a local one. */
function addressOf(request: HttpRequest): string {
  if (!URL.canParse(request.url)) return request.url;
  const { hostname, origin, pathname, searchParams } = new URL(request.url);
  const server = isModelCall(request) ? "" : isLoopback(hostname) ? "localhost" : origin;
  searchParams.sort();
  const readable = (part: string): string => part.replace(/[%&=]/g, encodeURIComponent);
  const query = [...searchParams].map((pair) => pair.map(readable).join("=")).join("&");
  return server + pathname.replace(/%5BREDACTED%5D/gi, "[REDACTED]").replace(/%3A/gi, ":") + (query && `?${query}`);
}

function contentOf({ body, headers }: HttpRequest): Json {
  const type = headers["content-type"] ?? "";
  const text = textOf(body);
  const [, boundary] = /^multipart\/.*boundary="?([^";]+)/i.exec(type) ?? [];
  if (boundary) return (text ?? bufferOf(body).toString("latin1")).replaceAll(boundary, "boundary");
  if (text === undefined) return `${body.length} bytes with digest ${digest(body)}`;
  const json = exactJson(text);
  if (json !== undefined || !type.includes("x-www-form-urlencoded")) return json ?? text;
  const form = new URLSearchParams(text);
  return Object.fromEntries([...form.keys()].map((name) => [name, form.getAll(name).join("\n")]));
}

/** `pointers` are what is left of those that lead here. */
function withoutIgnored(value: Json, pointers: string[][], ignore: IgnoreRules, depth: number): Json {
  if (typeof value === "string") return withoutIgnoredText(value.replaceAll("\r\n", "\n"), ignore);
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return value;
  const child = (key: string, item: Json): Json | undefined => {
    const rest = pointers.filter(([first]) => first === key || first === "*").map((keys) => keys.slice(1));
    return rest.some((keys) => keys.length === 0) ? undefined : withoutIgnored(item, rest, ignore, depth + 1);
  };
  if (!isJsonObject(value)) return value.map((item, index) => child(String(index), item) ?? null);
  const entries = sorted(Object.keys(value)).map((key) => [key, child(key, value[key] as Json)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}
