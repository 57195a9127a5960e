import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import { compareText } from "../../model/order.ts";
import { pointerKeys, pointerTo } from "../arguments.ts";
import type { DivergenceIgnores } from "../settings.ts";
import type { AppliedIgnore } from "../verdict.ts";
import { canonicalJson } from "./canonical.ts";

// Python's `$` allows one line end, and its `\d` is any decimal digit.
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\n?$/i;
const TIMESTAMP = new RegExp(
  "^#{4}-#{2}-#{2}T#{2}:#{2}:#{2}(?:\\.#{1,9})?(?:Z|[+-]#{2}:#{2})\\n?$".replaceAll("#", "\\p{Nd}"),
  "u",
);
const MARK = "$vernier_ignore";

export interface Scrubbed {
  canonical: string;
  /** Each is a mechanism, a space and a pointer. */
  ignored: string[];
}

export function scrubber({ pointers, uuids, timestamps }: DivergenceIgnores): (value: Json) => Scrubbed {
  const paths = pointers.map((pointer) => ({ pointer, keys: pointerKeys(pointer) }));
  return (value) => {
    const ignored: string[] = [];
    let tree = value;
    for (const { pointer, keys } of paths) {
      const marked = withMark(tree, keys, 0);
      if (marked === undefined) continue;
      tree = marked;
      ignored.push(`pointer ${pointer}`);
    }
    const path: string[] = [];
    const child = (key: string, item: Json): Json => {
      path.push(key);
      const isLong = typeof item === "string" && item.length >= 20;
      const shape =
        isLong && ((uuids && UUID.test(item) && "uuid") || (timestamps && TIMESTAMP.test(item) && "iso_timestamp"));
      if (shape) ignored.push(`${shape} ${pointerTo(path)}`);
      const result = shape ? { [MARK]: true } : withoutShapes(item);
      path.pop();
      return result;
    };
    const withoutShapes = (node: Json): Json => {
      if (Array.isArray(node)) return node.map((item, index) => child(String(index), item));
      if (!isJsonObject(node) || (MARK in node && Object.keys(node).length === 1)) return node;
      return Object.fromEntries(Object.entries(node).map(([key, item]) => [key, child(key, item)]));
    };
    return { canonical: canonicalJson(withoutShapes(tree)), ignored };
  };
}

/** A copy with the value at `keys` replaced. Undefined if there is none. */
function withMark(node: Json, keys: readonly string[], depth: number): Json | undefined {
  const key = keys[depth];
  if (key === undefined) return { [MARK]: true };
  if (Array.isArray(node)) {
    // As a Python index, a negative one counts from the end.
    const item = /^[+-]?\d+$/.test(key) ? node.at(Number(key)) : undefined;
    const marked = item === undefined ? undefined : withMark(item, keys, depth + 1);
    return marked && node.with(Number(key), marked);
  }
  const marked =
    isJsonObject(node) && Object.hasOwn(node, key) ? withMark(node[key] as Json, keys, depth + 1) : undefined;
  return marked && { ...(node as JsonObject), [key]: marked };
}

/** Each couple is what was ignored in the baseline and in the candidate. */
export function appliedIgnores(couples: readonly (readonly [string[], string[]])[]): AppliedIgnore[] {
  const applied = new Map<string, AppliedIgnore>();
  for (const [inA, inB] of couples) {
    if (inA.length + inB.length === 0) continue;
    const [a, b] = [new Set(inA), new Set(inB)];
    for (const key of [...a, ...b]) {
      const side = !b.has(key) ? "a" : a.has(key) ? "both" : "b";
      const mechanism = key.slice(0, key.indexOf(" ")) as AppliedIgnore["mechanism"];
      applied.set(`${side} ${key}`, { mechanism, pointer: key.slice(mechanism.length + 1), side });
    }
  }
  return [...applied.values()].sort(
    (x, y) => compareText(x.mechanism, y.mechanism) || compareText(x.pointer, y.pointer) || compareText(x.side, y.side),
  );
}
