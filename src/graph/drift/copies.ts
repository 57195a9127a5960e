import type { SymbolFacts } from "../../languages/file-facts.ts";
import { derived } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import type { CodeBase, ShapedEntry } from "../code/code-base.ts";
import { familyOf } from "../code/scopes.ts";
import { merged } from "./twins.ts";

/** Finds code that is like a symbol. Generated code has thousands of one shape, so each list is made only once. */

const NONE: readonly ShapedEntry[] = [];

/** The symbols of one shape, in the languages that the file at `path` can refer to. */
export function shapedLike(code: CodeBase, path: string, shape: string): readonly ShapedEntry[] {
  const all = code.symbolsShaped(shape);
  return derived(all, "by family", () => groupBy(all, (entry) => familyOf(entry.path))).get(familyOf(path)) ?? NONE;
}

export function having(
  entries: readonly ShapedEntry[],
  key: "hash" | "twinKey",
  value: string,
): readonly ShapedEntry[] {
  return derived(entries, `by ${key}`, () => groupBy(entries, (entry) => entry[key])).get(value) ?? NONE;
}

/** The symbols that differ from this one at most in their own and their owners' names. It is among them. */
export function copiesOf(
  code: CodeBase,
  path: string,
  { shape, hash, twinKey = hash }: SymbolFacts,
): readonly ShapedEntry[] {
  const shaped = shapedLike(code, path, shape);
  return derived(shaped, `copies ${hash} ${twinKey}`, () => {
    const twins = having(shaped, "twinKey", twinKey);
    const others = having(shaped, "hash", hash).filter((entry) => entry.twinKey !== twinKey);
    return others.length === 0 ? twins : merged([twins, others]);
  });
}

/** Paths, as the places of whole files. */
export function wholeFiles(paths: readonly string[]): readonly { path: string; name: string }[] {
  return derived(paths, "whole files", () => paths.map((path) => ({ path, name: "" })));
}
