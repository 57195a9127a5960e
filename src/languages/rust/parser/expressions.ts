import { atBlockLike, block, blockLike } from "./blocks.ts";
import { CLOSERS, type Cursor } from "./cursor.ts";
import { attributes, macroArguments } from "./macros.ts";
import { pattern, singlePattern } from "./patterns.ts";
import { binder, parenthesized, path, singleType, type, typeArguments } from "./types.ts";

const LEVELS = [
  "= += -= *= /= %= ^= &= |= <<= >>=",
  ".. ..=",
  "||",
  "&&",
  "== != < > <= >=",
  "|",
  "^",
  "&",
  "<< >>",
  "+ -",
  "* / %",
  "as",
];
const PRECEDENCE = new Map(LEVELS.flatMap((operators, level) => operators.split(" ").map((text) => [text, level])));
export const ASSIGNMENT = 0;
const RANGE = 1;
const COMPARISON = 4;
const OPERAND_STARTS = new Set("( [ { - ! * & && | || .. ..= < << :: #".split(" "));

/** In a condition, a `{` opens the body and not a struct literal. */
type Place = "value" | "condition";

export function expression(cursor: Cursor): void {
  binary(cursor, "value", ASSIGNMENT);
}

export function condition(cursor: Cursor): void {
  binary(cursor, "condition", ASSIGNMENT);
}

function atOperand(cursor: Cursor, place: Place): boolean {
  if (cursor.at("{")) return place === "value";
  return cursor.atKind("punctuation") ? OPERAND_STARTS.has(cursor.peek().text) : !cursor.atAny("", "as", "else");
}

function binary(cursor: Cursor, place: Place, lowest: number): void {
  const mark = cursor.mark();
  unary(cursor, place);
  operators(cursor, mark, place, lowest);
}

export function operators(cursor: Cursor, mark: number, place: Place, lowest: number): void {
  while (true) {
    const level = PRECEDENCE.get(cursor.peek().text);
    if (level === undefined || level < lowest) return;
    if (cursor.eat("as")) {
      singleType(cursor);
      cursor.finish(mark, "cast");
      continue;
    }
    cursor.take();
    if (level !== RANGE || atOperand(cursor, place)) binary(cursor, place, level === ASSIGNMENT ? level : level + 1);
    cursor.finish(mark, level === ASSIGNMENT ? "assignment" : "binary");
    // Comparisons do not chain, which is how `Vec<T>` in a macro is told from an expression.
    if (level === COMPARISON && PRECEDENCE.get(cursor.peek().text) === COMPARISON) cursor.fail();
  }
}

function unary(cursor: Cursor, place: Place): void {
  const mark = cursor.mark();
  if (cursor.atAny("..", "..=")) {
    cursor.take();
    if (atOperand(cursor, place)) binary(cursor, place, RANGE + 1);
    cursor.finish(mark, "binary");
    return;
  }
  if (cursor.atPart("&")) {
    cursor.expectPart("&");
    if (cursor.at("raw") && (cursor.at("const", 1) || cursor.at("mut", 1))) {
      cursor.take();
      cursor.take();
    } else cursor.eat("mut");
  } else if (cursor.atAny("-", "!", "*")) cursor.take();
  else if (!attributes(cursor)) {
    primary(cursor, place);
    postfix(cursor, mark);
    return;
  }
  unary(cursor, place);
  cursor.finish(mark, "unary");
}

export function postfix(cursor: Cursor, mark: number): void {
  while (true) {
    if (cursor.eat("?")) cursor.finish(mark, "try");
    else if (cursor.at("(")) {
      cursor.label("function");
      cursor.list("(", ")", expression);
      cursor.finish(mark, "call");
    } else if (cursor.eat("[")) {
      expression(cursor);
      cursor.expect("]");
      cursor.finish(mark, "index");
    } else if (cursor.at(".")) {
      cursor.label("value");
      cursor.take();
      fieldName(cursor, "name");
      cursor.finish(mark, "member");
      if (!cursor.at("::")) continue;
      cursor.label("path");
      cursor.take();
      typeArguments(cursor);
      cursor.finish(mark, "generic");
    } else return;
  }
}

export function fieldName(cursor: Cursor, field: string): void {
  if (cursor.atKind("number")) cursor.field(field, () => cursor.take("number"));
  else cursor.name(field);
}

/** Takes a literal if one is next, with its sign. */
export function literal(cursor: Cursor): boolean {
  const mark = cursor.mark();
  const { kind } = cursor.peek();
  if (kind === "string" || kind === "number" || kind === "character") cursor.take(kind);
  else if (cursor.atAny("true", "false")) cursor.take("boolean");
  else if (cursor.at("-") && cursor.atKind("number", 1)) {
    cursor.take();
    cursor.take("number");
    cursor.finish(mark, "unary");
  } else return false;
  return true;
}

export function primary(cursor: Cursor, place: Place): void {
  const mark = cursor.mark();
  if (literal(cursor)) return;
  if (atBlockLike(cursor)) blockLike(cursor);
  else if (cursor.at("(")) parenthesized(cursor, expression);
  else if (cursor.at("[")) array(cursor);
  else if (cursor.at("_")) cursor.take("wildcard");
  else if (cursor.atAny("return", "break", "continue", "yield")) {
    cursor.take();
    if (cursor.atKind("lifetime") && !cursor.at(":", 1)) cursor.take("lifetime");
    if (atOperand(cursor, place)) binary(cursor, place, ASSIGNMENT);
    cursor.finish(mark, "jump");
  } else if (cursor.eat("let")) {
    cursor.field("pattern", pattern);
    cursor.expect("=");
    binary(cursor, place, COMPARISON);
    cursor.finish(mark, "let_condition");
  } else if (atClosure(cursor)) closure(cursor, place);
  else {
    path(cursor, false);
    if (cursor.at("!") && CLOSERS.has(cursor.peek(1).text)) macroArguments(cursor, mark);
    else if (cursor.at("{") && place === "value") {
      cursor.label("type");
      cursor.list("{", "}", fieldValue);
      cursor.finish(mark, "struct_literal");
    }
  }
}

function array(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.list("[", "]", () => {
    expression(cursor);
    if (cursor.eat(";")) expression(cursor);
  });
  cursor.finish(mark, "array");
}

function fieldValue(cursor: Cursor): void {
  const mark = cursor.mark();
  attributes(cursor);
  if (cursor.at(":", 1)) {
    fieldName(cursor, "label");
    cursor.take();
    cursor.field("value", expression);
  } else if (cursor.at("..")) expression(cursor);
  else cursor.name("value");
  cursor.finish(mark, "field_value");
}

function atClosure(cursor: Cursor): boolean {
  if (cursor.atAny("async", "static")) return ["|", "||", "move"].includes(cursor.peek(1).text);
  return cursor.atAny("|", "||", "move", "for");
}

function closure(cursor: Cursor, place: Place): void {
  const mark = cursor.mark();
  binder(cursor);
  while (cursor.atAny("async", "static", "move")) cursor.take();
  const list = cursor.mark();
  cursor.list("|", "|", () => {
    const parameter = cursor.mark();
    attributes(cursor);
    cursor.field("pattern", singlePattern);
    if (cursor.eat(":")) cursor.field("type", type);
    cursor.finish(parameter, "parameter");
  });
  cursor.finish(list, "parameters");
  if (cursor.eat("->")) {
    singleType(cursor);
    block(cursor);
  } else binary(cursor, place, ASSIGNMENT);
  cursor.label("body");
  cursor.finish(mark, "closure");
}
