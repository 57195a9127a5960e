import { derived } from "../../model/memo.ts";
import type { Lexer } from "../shared/curly/lexer.ts";
import type { Piece } from "../shared/curly/pieces.ts";

const RAW_OPENER = /(?:u8|[uUL])?R"[^\s()\\]{0,16}\(/y;
/** A delimiter may itself hold quotes, so this can start with several closers. */
const RAW_CLOSERS = /\)[^\s()\\]{0,16}"/g;
const STRING = /(?:u8|[uUL])?"(?:[^"\\\n]|\\[\s\S])*(?:"|(?<unclosed>))/y;
const CHARACTER = /(?:u8|[uUL])?'(?:[^'\\\n]|\\[\s\S])+(?:'|(?<unclosed>))/y;

export function readLiteral(lexer: Lexer): Piece | undefined {
  return readRawString(lexer) ?? lexer.match(STRING, "string_literal") ?? lexer.match(CHARACTER, "character");
}

function readRawString(lexer: Lexer): Piece | undefined {
  const opener = lexer.peek(RAW_OPENER);
  if (!opener) return undefined;
  const closer = `)${opener.slice(opener.indexOf('"') + 1, -1)}"`;
  const from = lexer.position + opener.length;
  // Each opener can have a delimiter of its own, so one failed search says nothing about the next.
  const last = derived(lexer, "raw closers", () => lastPlaceOfClosers(lexer.source)).get(closer) ?? -1;
  return last < from ? undefined : lexer.takeUntil(lexer.source.indexOf(closer, from) + closer.length, "raw_string");
}

function lastPlaceOfClosers(source: string): Map<string, number> {
  const places = new Map<string, number>();
  for (const { 0: text, index } of source.matchAll(RAW_CLOSERS))
    for (const quote of text.matchAll(/"/g)) places.set(text.slice(0, quote.index + 1), index);
  return places;
}
