import { block } from "./blocks.ts";
import type { Cursor } from "./cursor.ts";
import { expression, literal } from "./expressions.ts";
import { parameters } from "./items.ts";
import { attributes, macroArguments } from "./macros.ts";

export function atPath(cursor: Cursor): boolean {
  return cursor.atName() || cursor.at("::") || cursor.atPart("<");
}

/** `a::b<T>::c`. Outside a type, arguments need `::` before them. */
export function path(cursor: Cursor, isType: boolean): void {
  const mark = cursor.mark();
  if (cursor.atPart("<")) {
    cursor.expectPart("<");
    cursor.field("type", type);
    if (cursor.eat("as")) cursor.field("trait", type);
    cursor.expectPart(">");
    cursor.finish(mark, "qualified_type");
    if (!cursor.at("::")) cursor.fail();
  } else if (!cursor.at("::")) cursor.name();
  while (true) {
    const hasColons = cursor.at("::");
    const next = cursor.peek(hasColons ? 2 : 0).text;
    const opensArguments = next === "<" || next === "<<" || (isType && next === "(");
    if (!hasColons && !(isType && opensArguments)) return;
    if (cursor.mark() > mark) cursor.label("path");
    cursor.eat("::");
    const isAncestor = cursor.at("super");
    if (!opensArguments) cursor.name("name");
    else if (next === "(") signature(cursor);
    else typeArguments(cursor);
    cursor.finish(mark, opensArguments ? "generic" : isAncestor ? "ancestor" : "path");
  }
}

function signature(cursor: Cursor): void {
  parameters(cursor);
  if (cursor.eat("->")) singleType(cursor);
}

export function typeArguments(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.list("<", ">", typeArgument);
  cursor.finish(mark, "type_arguments", "arguments");
}

function typeArgument(cursor: Cursor): void {
  const mark = cursor.mark();
  if (cursor.at("{")) block(cursor);
  else if (!literal(cursor)) type(cursor);
  if (!cursor.atAny("=", ":")) return;
  cursor.label("label");
  if (cursor.eat("=")) typeArgument(cursor);
  else colonAndBounds(cursor);
  cursor.finish(mark, "type_binding");
}

export function type(cursor: Cursor): void {
  const mark = cursor.mark();
  const isObject = atTraitObject(cursor);
  if (isObject) cursor.take();
  bound(cursor);
  if (!isObject && !cursor.at("+")) return;
  while (cursor.eat("+") && atBound(cursor)) bound(cursor);
  cursor.finish(mark, "bounds");
}

function atTraitObject(cursor: Cursor): boolean {
  const next = cursor.peek(1);
  const isGlobalPath = next.text === "::" && next.start > cursor.peek().end;
  return (
    cursor.at("impl") ||
    (cursor.at("dyn") && (next.kind !== "punctuation" || isGlobalPath || ["(", "?"].includes(next.text)))
  );
}

/** A type that does not go on past a `+`, as after `&` and `as`. */
export function singleType(cursor: Cursor): void {
  const mark = cursor.mark();
  if (atTraitObject(cursor)) type(cursor);
  else if (cursor.at("(")) parenthesized(cursor, type);
  else if (cursor.atAny("!", "_", "...")) cursor.take();
  else if (cursor.eat("[")) {
    type(cursor);
    const hasLength = cursor.eat(";");
    if (hasLength) expression(cursor);
    cursor.expect("]");
    cursor.finish(mark, hasLength ? "array_type" : "slice_type");
  } else if (cursor.atPart("&")) {
    cursor.expectPart("&");
    if (cursor.atKind("lifetime")) cursor.take("lifetime");
    cursor.eat("mut");
    cursor.field("type", singleType);
    cursor.finish(mark, "reference_type");
  } else if (cursor.eat("*")) {
    if (!cursor.eat("const")) cursor.expect("mut");
    cursor.field("type", singleType);
    cursor.finish(mark, "pointer_type");
  } else if (binder(cursor)) {
    cursor.field("type", bound);
    cursor.finish(mark, "higher_ranked_type");
  } else if (cursor.atAny("fn", "unsafe", "extern")) {
    cursor.eat("unsafe");
    abi(cursor);
    cursor.expect("fn");
    signature(cursor);
    cursor.finish(mark, "function_type");
  } else {
    path(cursor, true);
    if (cursor.at("!")) macroArguments(cursor, mark);
  }
}

/** `(a)` or a tuple, of types, patterns or expressions. */
export function parenthesized(cursor: Cursor, element: (cursor: Cursor) => void): void {
  const mark = cursor.mark();
  const isTuple = cursor.list("(", ")", element) || cursor.mark() - mark === 2 || cursor.nodes.at(-2)?.type === "rest";
  cursor.finish(mark, isTuple ? "tuple" : "parenthesized");
}

export function abi(cursor: Cursor): void {
  const mark = cursor.mark();
  if (!cursor.eat("extern")) return;
  if (cursor.atKind("string")) cursor.take("string");
  cursor.finish(mark, "abi");
}

/** `for<'a>`. */
export function binder(cursor: Cursor): boolean {
  if (!cursor.eat("for")) return false;
  if (!cursor.atPart("<")) cursor.fail();
  generics(cursor);
  return true;
}

function atBound(cursor: Cursor): boolean {
  return cursor.atName() || cursor.atKind("lifetime") || cursor.atAny("::", "(", "?", "~", "for", "use", "const");
}

function bound(cursor: Cursor): void {
  const mark = cursor.mark();
  if (cursor.atKind("lifetime")) cursor.take("lifetime");
  else if (cursor.eat("use")) {
    typeArguments(cursor);
    cursor.finish(mark, "captures");
  } else if (cursor.atAny("?", "~", "const") || (cursor.at("async") && cursor.atName(1))) {
    cursor.take();
    bound(cursor);
    cursor.finish(mark, "modified_bound");
  } else singleType(cursor);
}

export function colonAndBounds(cursor: Cursor): void {
  const mark = cursor.mark();
  if (!cursor.eat(":")) return;
  while (atBound(cursor)) {
    bound(cursor);
    if (!cursor.eat("+")) break;
  }
  cursor.finish(mark, "bounds", "bounds");
}

export function generics(cursor: Cursor): void {
  if (!cursor.atPart("<")) return;
  const mark = cursor.mark();
  cursor.list("<", ">", typeParameter);
  cursor.finish(mark, "type_parameters", "generics");
}

function typeParameter(cursor: Cursor): void {
  const mark = cursor.mark();
  attributes(cursor);
  const isConstant = cursor.eat("const");
  if (cursor.atKind("lifetime")) cursor.take("lifetime");
  else cursor.name("name");
  if (isConstant) {
    cursor.expect(":");
    type(cursor);
  } else colonAndBounds(cursor);
  if (cursor.eat("=")) typeArgument(cursor);
  cursor.finish(mark, "type_parameter");
}

export function whereClause(cursor: Cursor): void {
  const mark = cursor.mark();
  if (!cursor.eat("where")) return;
  while (!cursor.atAny("{", ";", "=")) {
    const predicate = cursor.mark();
    bound(cursor);
    if (!cursor.at(":")) cursor.fail();
    colonAndBounds(cursor);
    cursor.finish(predicate, "where_predicate");
    if (!cursor.eat(",")) break;
  }
  cursor.finish(mark, "where_clause");
}
