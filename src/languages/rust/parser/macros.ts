import { letStatement, statement, statementExpression } from "./blocks.ts";
import { CLOSERS, type Cursor, type Draft, type Production } from "./cursor.ts";
import { expression } from "./expressions.ts";
import { atItem, item } from "./items.ts";
import { pattern } from "./patterns.ts";
import { type } from "./types.ts";

/** Escapes first, so that `{{a}}` and `\u{a}` are passed over. Then the names in `{a}` and `{:a$}`. */
const FORMAT_NAME = /\{\{|\\u\{|\\.|\{([\p{L}_][\p{L}\w]*)(?=[}:])|(?<=[:.<^>])([\p{L}_][\p{L}\w]*)(?=\$)/gu;

/** Returns whether there were any. */
export function attributes(cursor: Cursor): boolean {
  const first = cursor.mark();
  while (cursor.at("#")) {
    const mark = cursor.mark();
    cursor.take();
    cursor.eat("!");
    if (!cursor.at("[")) cursor.fail();
    tokenTree(cursor);
    cursor.finish(mark, "attribute");
  }
  return cursor.mark() > first;
}

/** The rest of a macro call, whose name starts at `mark`. */
export function macroArguments(cursor: Cursor, mark: number): void {
  cursor.label("function");
  cursor.expect("!");
  tokenTree(cursor);
  cursor.finish(mark, "macro_call");
}

/** Brackets that may hold any tokens. What reads as Rust is parsed as Rust, since rustfmt formats it as such. */
export function tokenTree(cursor: Cursor): void {
  cursor.once(() =>
    bracketed(cursor, "token_tree", () => {
      while (!cursor.atCloser()) {
        if (cursor.atAny(",", ";")) cursor.take();
        else if (!cursor.attempt(attributesOrItem) && !FRAGMENTS.some((fragment) => cursor.attempt(fragment)))
          looseTokens(cursor);
        else if (cursor.nodes.at(-1)?.type === "string") splitFormatString(cursor);
      }
    }),
  );
}

function bracketed(cursor: Cursor, nodeType: string, contents: Production): void {
  const mark = cursor.mark();
  const close = CLOSERS.get(cursor.peek().text) ?? cursor.fail();
  cursor.take();
  contents(cursor);
  cursor.expect(close);
  cursor.finish(mark, nodeType);
}

function attributesOrItem(cursor: Cursor): void {
  if (attributes(cursor)) return;
  if (atItem(cursor)) item(cursor);
  else letStatement(cursor);
}

function atArgumentEnd(cursor: Cursor): boolean {
  return cursor.atCloser() || cursor.atAny(",", ";");
}

function wholeArgument(production: Production): Production {
  return (cursor) => {
    production(cursor);
    if (!atArgumentEnd(cursor)) cursor.fail();
  };
}

const FRAGMENTS: Production[] = [
  wholeArgument(expression),
  wholeArgument(type),
  wholeArgument(pattern),
  (cursor) => statementExpression(cursor) || cursor.fail(),
];

/** Tokens up to the end of an argument or of a `{ }` group. Only names, paths and calls are made out. */
function looseTokens(cursor: Cursor): void {
  do {
    const { kind, text } = cursor.peek();
    if (CLOSERS.has(text)) tokenTree(cursor);
    else if (cursor.atName() || (text === "." && cursor.atName(1))) looseName(cursor);
    else cursor.take(kind === "string" ? kind : undefined);
    if (text === "{") return;
  } while (!atArgumentEnd(cursor));
}

function looseName(cursor: Cursor): void {
  const mark = cursor.mark();
  if (cursor.eat(".")) {
    cursor.name("name");
    cursor.finish(mark, "member");
  } else cursor.name();
  while (cursor.atAny(".", "::") && cursor.atName(cursor.peek().text.length)) {
    const isPath = cursor.at("::");
    cursor.label(isPath ? "path" : "value");
    cursor.take();
    cursor.name("name");
    cursor.finish(mark, isPath ? "path" : "member");
  }
  if (cursor.at("!") && CLOSERS.has(cursor.peek(1).text)) macroArguments(cursor, mark);
  else if (cursor.at("(")) {
    cursor.label("function");
    tokenTree(cursor);
    cursor.finish(mark, "call");
  }
}

/** Gives the names in `"{total}"` leaves of their own. */
function splitFormatString(cursor: Cursor): void {
  const string = cursor.nodes.at(-1) as Draft;
  const names = [...cursor.peek(-1).text.matchAll(FORMAT_NAME)].filter((match) => match[1] ?? match[2]);
  if (names.length === 0) return;
  cursor.nodes.pop();
  const mark = cursor.mark();
  let from = string.start;
  for (const name of names) {
    const start = string.start + name.index + (name[1] ? "{".length : 0);
    cursor.leaf("string_part", false, from, start);
    from = string.start + name.index + name[0].length;
    cursor.leaf("identifier", true, start, from);
  }
  cursor.leaf("string_part", false, from, string.end);
  cursor.finish(mark, "format_string");
}

/** What follows `macro_rules`. */
export function macroRules(cursor: Cursor): void {
  cursor.expect("!");
  cursor.field("name", () => cursor.take("identifier"));
  const hasRules = cursor.attempt(() =>
    bracketed(cursor, "macro_rules_body", () => {
      do if (!cursor.atCloser()) macroRule(cursor);
      while (cursor.eat(";"));
    }),
  );
  if (!hasRules) tokenTree(cursor);
  cursor.label("body");
}

function macroRule(cursor: Cursor): void {
  matcher(cursor);
  cursor.expect("=>");
  const isCode = cursor.attempt(() =>
    bracketed(cursor, "block", () => {
      while (!cursor.atCloser()) statement(cursor);
    }),
  );
  if (!isCode) tokenTree(cursor);
}

/** In a matcher every token counts as it stands. */
function matcher(cursor: Cursor): void {
  bracketed(cursor, "matcher", () => {
    while (!cursor.atCloser()) {
      if (CLOSERS.has(cursor.peek().text)) matcher(cursor);
      else cursor.take("token");
    }
  });
}
