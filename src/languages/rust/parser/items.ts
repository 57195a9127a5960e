import { block } from "./blocks.ts";
import type { Cursor, Production } from "./cursor.ts";
import { expression } from "./expressions.ts";
import { attributes, macroArguments, macroRules, tokenTree } from "./macros.ts";
import { singlePattern } from "./patterns.ts";
import { abi, colonAndBounds, generics, path, type, whereClause } from "./types.ts";

const QUALIFIERS = new Set(["default", "const", "async", "unsafe", "safe", "auto", "extern"]);

/** By the keyword that the item has after its visibility and qualifiers. */
const ITEMS = new Map<string, [type: string, rest: Production]>([
  ["fn", ["function_item", functionRest]],
  ["struct", ["struct_item", structRest]],
  ["union", ["struct_item", structRest]],
  ["enum", ["enum_item", enumRest]],
  ["trait", ["trait_item", traitRest]],
  ["type", ["type_item", aliasRest]],
  ["const", ["const_item", valueRest]],
  ["static", ["static_item", valueRest]],
  ["mod", ["mod_item", moduleRest]],
  ["use", ["use_item", useRest]],
  ["crate", ["crate_item", useRest]],
  ["macro_rules", ["macro_item", macroRules]],
  ["macro", ["macro_item", declarativeMacroRest]],
]);

/** How many tokens of qualifiers come before the item's keyword. */
function qualifierCount(cursor: Cursor): number {
  let count = 0;
  while (QUALIFIERS.has(cursor.peek(count).text)) {
    const next = cursor.peek(count + 1).text;
    if (cursor.at("const", count) && !["fn", "unsafe", "async", "extern", "trait"].includes(next)) break;
    count += cursor.atKind("string", count + 1) ? 2 : 1;
  }
  return count;
}

export function atItem(cursor: Cursor): boolean {
  if (cursor.atAny("pub", "extern") || (cursor.at("unsafe") && cursor.at("extern", 1))) return true;
  const ahead = qualifierCount(cursor);
  const { text } = cursor.peek(ahead);
  if (text === "macro_rules") return cursor.at("!", ahead + 1) && cursor.atKind("word", ahead + 2);
  if (text === "impl" || text === "use") return true;
  return (
    text !== "crate" &&
    ITEMS.has(text) &&
    cursor.atKind("word", ahead + 1) &&
    !cursor.at("as", ahead + 1) &&
    !cursor.at("move", ahead + 1)
  );
}

/** An item, or the attributes before one, or a macro call in its place. */
export function member(cursor: Cursor): void {
  if (cursor.eat(";") || attributes(cursor)) return;
  if (atItem(cursor)) {
    item(cursor);
    return;
  }
  const mark = cursor.mark();
  path(cursor, false);
  macroArguments(cursor, mark);
}

export function item(cursor: Cursor): void {
  const mark = cursor.mark();
  visibility(cursor);
  while (qualifierCount(cursor) > 0) {
    if (cursor.at("extern")) abi(cursor);
    else cursor.take();
  }
  if (cursor.at("impl") || (cursor.at("{") && cursor.nodes.at(-1)?.type === "abi")) {
    if (cursor.eat("impl")) implHeaderRest(cursor);
    cursor.finish(mark, "header", "header");
    members(cursor);
    cursor.finish(mark, "impl_item");
    return;
  }
  const [itemType, rest] = ITEMS.get(cursor.peek().text) ?? cursor.fail();
  cursor.take();
  rest(cursor);
  cursor.finish(mark, itemType);
}

function visibility(cursor: Cursor): void {
  const mark = cursor.mark();
  if (!cursor.eat("pub")) return;
  const isKeyword = ["crate", "self", "super"].includes(cursor.peek(1).text) && cursor.at(")", 2);
  if (cursor.at("(") && (isKeyword || cursor.at("in", 1))) {
    while (!cursor.eat(")")) cursor.take();
  }
  cursor.finish(mark, "visibility");
}

function members(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.expect("{");
  cursor.sequence("}", member);
  cursor.finish(mark, "members", "body");
}

function nameAndGenerics(cursor: Cursor): void {
  cursor.name("name");
  generics(cursor);
}

function functionRest(cursor: Cursor): void {
  nameAndGenerics(cursor);
  parameters(cursor);
  if (cursor.eat("->")) type(cursor);
  whereClause(cursor);
  if (!cursor.eat(";")) cursor.field("body", block);
}

export function parameters(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.list("(", ")", parameter);
  cursor.finish(mark, "parameters");
}

function parameter(cursor: Cursor): void {
  const mark = cursor.mark();
  attributes(cursor);
  const isNamed = cursor.attempt(() => {
    cursor.field("pattern", singlePattern);
    cursor.expect(":");
  });
  // A function type's parameters need no names. `self` and `&mut self` read as types too.
  if (!isNamed && cursor.at("self", 1)) cursor.eat("mut");
  cursor.field("type", type);
  cursor.finish(mark, "parameter");
}

function structRest(cursor: Cursor): void {
  nameAndGenerics(cursor);
  // `bitflags!` declares `struct Flags: u32 { … }`.
  if (cursor.isTentative && cursor.eat(":")) {
    type(cursor);
    cursor.field("body", tokenTree);
    return;
  }
  if (cursor.at("(")) fields(cursor);
  whereClause(cursor);
  if (cursor.at("{")) cursor.field("body", fields);
  else cursor.expect(";");
}

function fields(cursor: Cursor): void {
  const mark = cursor.mark();
  const isNamed = cursor.at("{");
  cursor.list(isNamed ? "{" : "(", isNamed ? "}" : ")", () => {
    const field = cursor.mark();
    attributes(cursor);
    visibility(cursor);
    if (isNamed) {
      cursor.name("label");
      cursor.expect(":");
    }
    cursor.field("type", type);
    if (cursor.eat("=")) expression(cursor);
    cursor.finish(field, "field");
  });
  cursor.finish(mark, "fields");
}

function enumRest(cursor: Cursor): void {
  nameAndGenerics(cursor);
  whereClause(cursor);
  const mark = cursor.mark();
  cursor.list("{", "}", () => {
    const variant = cursor.mark();
    attributes(cursor);
    visibility(cursor);
    cursor.name("label");
    if (cursor.atAny("(", "{")) fields(cursor);
    if (cursor.eat("=")) expression(cursor);
    cursor.finish(variant, "variant");
  });
  cursor.finish(mark, "variants", "body");
}

function traitRest(cursor: Cursor): void {
  nameAndGenerics(cursor);
  colonAndBounds(cursor);
  if (cursor.eat("=")) type(cursor);
  whereClause(cursor);
  if (!cursor.eat(";")) members(cursor);
}

function implHeaderRest(cursor: Cursor): void {
  generics(cursor);
  cursor.eat("const");
  if (cursor.atName(1) || cursor.at("::", 1)) cursor.eat("!");
  type(cursor);
  if (cursor.at("for")) {
    cursor.label("trait");
    cursor.take();
    type(cursor);
  }
  cursor.label("type");
  whereClause(cursor);
}

function aliasRest(cursor: Cursor): void {
  nameAndGenerics(cursor);
  colonAndBounds(cursor);
  whereClause(cursor);
  if (cursor.eat("=")) cursor.field("type", type);
  whereClause(cursor);
  cursor.expect(";");
}

function valueRest(cursor: Cursor): void {
  // `lazy_static!` declares `static ref`, and it and `thread_local!` need no last semicolon.
  if (cursor.at("mut") || (cursor.isTentative && cursor.at("ref"))) cursor.take();
  if (!cursor.eat("_")) cursor.name("name");
  cursor.expect(":");
  cursor.field("type", type);
  if (cursor.eat("=")) expression(cursor);
  if (!cursor.isTentative || !cursor.atCloser()) cursor.expect(";");
}

function moduleRest(cursor: Cursor): void {
  cursor.name("name");
  if (!cursor.eat(";")) members(cursor);
}

function useRest(cursor: Cursor): void {
  useTree(cursor);
  cursor.expect(";");
}

function useTree(cursor: Cursor): void {
  const mark = cursor.mark();
  cursor.eat("::");
  const start = cursor.mark();
  let isOpen = true;
  while (isOpen && cursor.atName()) {
    cursor.name("name");
    if (cursor.mark() - start > 1) cursor.finish(start, "path");
    cursor.label("path");
    isOpen = cursor.eat("::");
  }
  if (isOpen && !cursor.eat("*")) cursor.list("{", "}", useTree);
  if (!isOpen && cursor.eat("as")) cursor.field("label", () => (cursor.at("_") ? cursor.take() : cursor.name()));
  cursor.finish(mark, "use_tree");
}

function declarativeMacroRest(cursor: Cursor): void {
  cursor.name("name");
  if (cursor.at("(")) tokenTree(cursor);
  cursor.field("body", tokenTree);
}
