import type { Cursor } from "./cursor.ts";
import { ASSIGNMENT, condition, expression, operators, postfix, primary } from "./expressions.ts";
import { atItem, item } from "./items.ts";
import { attributes } from "./macros.ts";
import { pattern } from "./patterns.ts";
import { type } from "./types.ts";

export function atBlockLike(cursor: Cursor): boolean {
  if (cursor.atAny("unsafe", "const", "async", "try")) return cursor.at("{", cursor.at("move", 1) ? 2 : 1);
  if (cursor.at("for")) return !cursor.at("<", 1);
  return cursor.atAny("{", "if", "match", "loop", "while") || (cursor.atKind("lifetime") && cursor.at(":", 1));
}

export function blockLike(cursor: Cursor): void {
  const mark = cursor.mark();
  if (cursor.atKind("lifetime")) {
    cursor.take("lifetime");
    cursor.take();
  } else if (cursor.at("{")) {
    block(cursor);
    return;
  }
  const keyword = cursor.peek().text;
  if (keyword !== "{") cursor.take();
  if (keyword === "for") {
    const clause = cursor.mark();
    cursor.field("pattern", pattern);
    cursor.expect("in");
    condition(cursor);
    cursor.finish(clause, "for_clause");
  } else if (["if", "while", "match"].includes(keyword)) condition(cursor);
  else cursor.eat("move");
  if (keyword === "match") {
    cursor.expect("{");
    cursor.sequence("}", matchArm);
  } else block(cursor);
  if (keyword === "if" && cursor.eat("else")) (cursor.at("if") ? blockLike : block)(cursor);
  cursor.finish(mark, /^(if|while|for|loop|match)$/.test(keyword) ? `${keyword}_expression` : "modified_block");
}

function matchArm(cursor: Cursor): void {
  const mark = cursor.mark();
  attributes(cursor);
  cursor.field("pattern", pattern);
  cursor.finish(mark, "arm_pattern");
  if (cursor.eat("if")) expression(cursor);
  cursor.expect("=>");
  const endsItself = statementExpression(cursor);
  cursor.label("body");
  if (!cursor.eat(",") && !endsItself && !cursor.at("}")) cursor.fail();
  cursor.finish(mark, "match_arm");
}

/** An expression where a statement starts. Returns true if it ends in a block, and so needs no `;` or `,`. */
export function statementExpression(cursor: Cursor): boolean {
  const mark = cursor.mark();
  const isBlockLike = atBlockLike(cursor);
  if (isBlockLike) blockLike(cursor);
  else if (atBracedMacro(cursor)) primary(cursor, "value");
  else {
    expression(cursor);
    return false;
  }
  if (!cursor.atAny(".", "?")) return true;
  postfix(cursor, mark);
  operators(cursor, mark, "value", ASSIGNMENT);
  return false;
}

function atBracedMacro(cursor: Cursor): boolean {
  let ahead = cursor.at("::") ? 2 : 0;
  while (cursor.atName(ahead) && cursor.at("::", ahead + 1)) ahead += 3;
  return cursor.atName(ahead) && cursor.at("!", ahead + 1) && cursor.at("{", ahead + 2);
}

export function block(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.expect("{");
  cursor.sequence("}", statement);
  cursor.finish(mark, "block");
}

export function statement(cursor: Cursor): void {
  if (cursor.eat(";") || attributes(cursor)) return;
  if (atItem(cursor)) item(cursor);
  else if (cursor.at("let")) letStatement(cursor);
  else if (!statementExpression(cursor) && !cursor.atCloser()) cursor.expect(";");
}

export function letStatement(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.expect("let");
  cursor.field("pattern", pattern);
  if (cursor.eat(":")) cursor.field("type", type);
  if (cursor.eat("=")) cursor.field("value", expression);
  if (cursor.eat("else")) block(cursor);
  cursor.expect(";");
  cursor.finish(mark, "let_statement");
}
