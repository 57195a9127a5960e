import { isJsonObject, type Json, type JsonObject } from "../model/json.ts";
import { remembered } from "../model/memo.ts";
import type { IgnoreRules } from "./settings.ts";
import { nameParts } from "./tool-names.ts";

/** Keys whose value is made up for each call, by convention. `id` is not one: it usually names what is changed. */
const PER_CALL_KEY =
  /^(?:x[-_]?)?(?:(?:trace|span|correlation|tool[-_]?call)[-_]?id|traceparent|nonce|(?:idempotency|dedupe?|deduplication)[-_]?(?:key|token|id))$/i;
/** Usually made up too, but it can also name a request that the call acts on. */
const REQUEST_ID =
  /^(?:(?:x[-_]?|client[-_]?)?(?:req(?:uest)?|operation|invocation)[-_]?(?:uu)?id|client[-_]?(?:request[-_]?)?token)$/i;
const IGNORED_TEXT = "\u2026";

interface ArgumentRule {
  tool?: RegExp;
  /** From the top of the arguments if `isRooted`, or else the end of a path. */
  keys: string[];
  isRooted: boolean;
}

interface CompiledRules {
  arguments: ArgumentRule[];
  text: RegExp[];
}

const compiledRules = new WeakMap<IgnoreRules, CompiledRules>();

function compiled(ignore: IgnoreRules): CompiledRules {
  return remembered(compiledRules as Map<IgnoreRules, CompiledRules>, ignore, () => ({
    arguments: ignore.arguments.map(argumentRule),
    text: ignore.text.map((pattern) => new RegExp(pattern, "g")),
  }));
}

function argumentRule(typed: string): ArgumentRule {
  const [, tool, path = ""] = /^(?:([^/]+):\s*)?(.*)$/s.exec(typed.trim()) ?? [];
  const isRooted = path.startsWith("/");
  const pattern = tool?.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
  return {
    tool: pattern === undefined ? undefined : new RegExp(`^${pattern}$`),
    keys: isRooted ? pointerKeys(path) : path.split(/[./]/),
    isRooted,
  };
}

export function pointerKeys(pointer: string): string[] {
  const escaped = pointer.split("/").slice(1);
  return escaped.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function pointerTo(keys: readonly string[]): string {
  return keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export interface Leaf {
  path: string[];
  value: Json;
}

/** Every value that holds no other, with the keys that lead to it. */
export function leavesOf(value: Json, path: string[] = [], leaves: Leaf[] = []): Leaf[] {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (keys.length === 0) leaves.push({ path, value });
  for (const key of keys) leavesOf((value as JsonObject)[key] as Json, [...path, key], leaves);
  return leaves;
}

export function withoutIgnoredText(text: string, ignore: IgnoreRules): string {
  return compiled(ignore).text.reduce((rest, pattern) => rest.replace(pattern, (found) => found && IGNORED_TEXT), text);
}

/**
 * A call's arguments with sorted keys, text in NFC with LF line ends, and nothing that is ignored.
 * `isKnown` says whether the run was given a value: a `request_id` that a user or a tool supplied names something.
 */
export function normalArguments(
  tool: string,
  value: Json,
  ignore: IgnoreRules,
  isKnown: (value: string) => boolean = () => false,
): Json {
  const rules = compiled(ignore).arguments.filter(
    (rule) => !rule.tool || rule.tool.test(tool) || rule.tool.test(nameParts(tool).name),
  );
  const path: string[] = [];
  const isListed = ({ keys, isRooted }: ArgumentRule): boolean =>
    (isRooted ? keys.length === path.length : keys.length <= path.length) &&
    keys.every((key, index) => key === "*" || key === path[path.length - keys.length + index]);
  const child = (key: string, item: Json): Json | undefined => {
    path.push(key);
    const isMadeUp =
      typeof item !== "object" &&
      (PER_CALL_KEY.test(key) ||
        (REQUEST_ID.test(key) && Object.keys(value ?? {}).length > 1 && !isKnown(String(item))));
    const result = isMadeUp || rules.some(isListed) ? undefined : normal(item);
    path.pop();
    return result;
  };
  const normal = (item: Json): Json => {
    if (typeof item === "string") return withoutIgnoredText(folded(item), ignore);
    if (Array.isArray(item)) return item.map((each, index) => child(String(index), each) ?? null);
    if (!isJsonObject(item)) return item;
    // With no prototype, a key named __proto__ is a key like any other.
    const kept: JsonObject = Object.hasOwn(item, "__proto__") ? Object.create(null) : {};
    for (const key of Object.keys(item).sort()) {
      const inner = child(key, item[key] as Json);
      if (inner !== undefined) kept[folded(key)] = inner;
    }
    return kept;
  };
  return value === null || value === "" ? {} : normal(value);
}

function folded(text: string): string {
  return /[^ -~\n]/.test(text) ? text.normalize("NFC").replace(/\r\n?/g, "\n") : text;
}

/** Equal for two calls that ask for the same thing. */
export function callKey(tool: string, value: Json, ignore: IgnoreRules, isKnown?: (value: string) => boolean): string {
  return `${tool} ${JSON.stringify(normalArguments(tool, value, ignore, isKnown))}`;
}
