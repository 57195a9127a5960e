import type { SymbolKind } from "../language.ts";
import type { Draft } from "../shared/drafts.ts";
import { spelling } from "./tokenizer.ts";

export const OBJECT_KINDS = new Map<string, SymbolKind>([
  ["table", "table"],
  ["view", "view"],
  ["function", "function"],
  ["procedure", "function"],
  ["proc", "function"],
  ["trigger", "function"],
  ["aggregate", "function"],
  ["event", "function"],
  ["type", "type"],
  ["domain", "type"],
  ["index", "constant"],
  ["policy", "constant"],
  ["sequence", "variable"],
]);

const QUALIFIERS = new Set(
  `or replace alter temp temporary global local unlogged foreign virtual external materialized recursive unique
  clustered nonclustered columnstore fulltext spatial constraint sql security invoker definer algorithm`.split(/\s+/),
);
const BEFORE_NAME = new Set(["if", "not", "exists", "only", "concurrently"]);
const LONGEST_PREFIX = 24;

/** The start of a CREATE, ALTER or DROP statement. */
export interface Header {
  verb: string;
  /** A key of `OBJECT_KINDS`. */
  object: string;
  objectAt: number;
  nameAt: number;
}

export function headerAt(tokens: readonly Draft[], start: number): Header | undefined {
  const verb = spelling(tokens[start]);
  if (verb !== "create" && verb !== "alter" && verb !== "drop") return undefined;
  for (let at = start + 1; at < start + LONGEST_PREFIX; at++) {
    const object = spelling(tokens[at]);
    const qualifiesNext = /^(event trigger|aggregate function)$/.test(`${object} ${spelling(tokens[at + 1])}`);
    if (OBJECT_KINDS.has(object) && !qualifiesNext) {
      let nameAt = at + 1;
      while (BEFORE_NAME.has(spelling(tokens[nameAt]))) nameAt++;
      return { verb, object, objectAt: at, nameAt };
    }
    // The value in MySQL's `DEFINER = user@host` may be any word.
    const isValue = /^[=@]$/.test(spelling(tokens[at - 1]));
    if (tokens[at]?.type === "terminator") break;
    if (tokens[at]?.type === "word" && !QUALIFIERS.has(object) && !qualifiesNext && !isValue) break;
  }
  return undefined;
}

export function isRoutine(header: Header | undefined): boolean {
  return (
    header !== undefined && header.verb !== "drop" && /^(function|proc|procedure|trigger|event)$/.test(header.object)
  );
}
