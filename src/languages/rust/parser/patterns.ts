import { block } from "./blocks.ts";
import type { Cursor } from "./cursor.ts";
import { fieldName, literal } from "./expressions.ts";
import { attributes, macroArguments } from "./macros.ts";
import { atPath, parenthesized, path } from "./types.ts";

const RANGES = ["..", "..=", "..."];

export function pattern(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.eat("|");
  do singlePattern(cursor);
  while (cursor.eat("|"));
  if (cursor.mark() - mark > 1) cursor.finish(mark, "or_pattern");
}

/** A pattern without alternatives, as a closure's parameter is. */
export function singlePattern(cursor: Cursor): void {
  const mark = cursor.mark();
  if (cursor.at("_")) cursor.take("wildcard");
  else if (cursor.at("(")) parenthesized(cursor, pattern);
  else if (cursor.at("[")) {
    cursor.list("[", "]", pattern);
    cursor.finish(mark, "slice_pattern");
  } else if (cursor.atPart("&")) {
    cursor.expectPart("&");
    cursor.eat("mut");
    singlePattern(cursor);
    cursor.finish(mark, "reference_pattern");
  } else if (cursor.atAny("ref", "mut") || (cursor.at("box") && cursor.atKind("word", 1))) {
    cursor.take();
    singlePattern(cursor);
    cursor.finish(mark, "binding_pattern");
  } else if (cursor.eat("const")) {
    block(cursor);
    cursor.finish(mark, "modified_block");
  } else if (cursor.atAny(...RANGES)) range(cursor, mark);
  else if (!literal(cursor)) afterPath(cursor, mark);
  if (cursor.atAny(...RANGES)) range(cursor, mark);
}

function range(cursor: Cursor, mark: number): void {
  cursor.take();
  if (!literal(cursor) && atPath(cursor)) path(cursor, false);
  cursor.finish(mark, cursor.mark() - mark === 1 ? "rest" : "range_pattern");
}

function afterPath(cursor: Cursor, mark: number): void {
  path(cursor, false);
  if (cursor.at("!")) macroArguments(cursor, mark);
  else if (cursor.eat("@")) {
    singlePattern(cursor);
    cursor.finish(mark, "binding_pattern");
  } else if (cursor.at("(")) {
    cursor.label("type");
    cursor.list("(", ")", pattern);
    cursor.finish(mark, "variant_pattern");
  } else if (cursor.at("{")) {
    cursor.label("type");
    cursor.list("{", "}", fieldPattern);
    cursor.finish(mark, "struct_pattern");
  }
}

function fieldPattern(cursor: Cursor): void {
  const mark = cursor.mark();
  attributes(cursor);
  if (cursor.at(":", 1)) {
    fieldName(cursor, "label");
    cursor.take();
  }
  pattern(cursor);
  cursor.finish(mark, "field_pattern");
}
