import { indexFrom, inField, isGroup, isOneOf, joined, type Piece } from "./tokens.ts";

const ITEM_TYPES = new Map([
  ["fn", "function_item"],
  ["struct", "struct_item"],
  ["union", "union_item"],
  ["enum", "enum_item"],
  ["trait", "trait_item"],
  ["type", "type_item"],
  ["const", "const_item"],
  ["static", "static_item"],
  ["mod", "mod_item"],
  ["impl", "impl_item"],
  ["use", "use_declaration"],
  ["crate", "extern_crate_declaration"],
  ["macro_rules", "macro_definition"],
]);
const MODIFIERS = /^(async|unsafe|safe|default|extern|".*")$/;
const ENDS_IN_SEMICOLON = /^(type|const|static|use|crate)$/;

/** Finds where the items in `cfg_net! { pub fn open() {} }` start and end, and what they are called. */
export function withItems(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (let at = 0; at < pieces.length; ) {
    const previous = result.at(-1);
    const mayStart =
      !previous || isGroup(previous, "{") || /^[;,]$|_(item|declaration|definition)$/.test(previous.type);
    const [piece, end] = (mayStart && itemAt(pieces, at)) || [pieces[at] as Piece, at + 1];
    result.push(piece);
    at = end;
  }
  return result;
}

function itemAt(pieces: Piece[], start: number): [item: Piece, end: number] | undefined {
  const visibility = isOneOf(pieces[start], "pub") ? (isGroup(pieces[start + 1], "(") ? 2 : 1) : 0;
  const keywordAt = indexFrom(pieces, start + visibility, (piece, at) => !isModifier(piece, pieces[at + 1]));
  const keyword = pieces[keywordAt]?.text ?? "";
  const type = ITEM_TYPES.get(keyword);
  if (!type) return undefined;
  const nameAt = indexFrom(pieces, keywordAt + 1, (piece) => !isOneOf(piece, "mut", "ref", "!"));
  const isNamed = keyword !== "impl" && keyword !== "use";
  if (isNamed && !isOneOf(pieces[nameAt], "identifier")) return undefined;
  const mayHaveBody = !ENDS_IN_SEMICOLON.test(keyword);
  const stop = indexFrom(pieces, nameAt, (piece) => piece.type === ";" || (mayHaveBody && isGroup(piece, "{")));
  // `thread_local!` needs no semicolon after its last `static`.
  if (stop === pieces.length && keyword !== "static") return undefined;
  const last = Math.min(stop, pieces.length - 1);

  const parts = pieces.slice(start, last + 1);
  const label = (at: number, field: string): void => {
    const piece = parts[at - start];
    if (piece) parts[at - start] = inField(field, piece);
  };
  if (isNamed) label(nameAt, "name");
  if (mayHaveBody && isGroup(pieces[last], "{")) label(last, "body");
  if (visibility > 0) parts.unshift(joined("visibility_modifier", parts.splice(0, visibility)));
  return [joined(type, parts), last + 1];
}

function isModifier(piece: Piece, next: Piece | undefined): boolean {
  return MODIFIERS.test(piece.text) || (piece.type === "const" && isOneOf(next, "fn", "unsafe", "async", "extern"));
}

/** Marks the types in an item's header with the grammar's field names. Paths have been joined by now. */
export function withTypeFields(type: string, parts: Piece[]): Piece[] {
  const after = (keyword: string): number => {
    const clause = indexFrom(parts, 0, (piece) => piece.type === "where");
    const from = indexFrom(parts, 0, (piece) => piece.type === keyword);
    if (from >= clause) return -1;
    return indexFrom(parts, from + 1, (piece) => !/^(type_arguments|[&'!]|lifetime_name|mut|dyn)$/.test(piece.type));
  };
  const fields = new Map<number, string>();
  if (type === "impl_item") {
    fields.set(after("impl"), after("for") === -1 ? "type" : "trait").set(after("for"), "type");
  } else if (type === "const_item" || type === "static_item") fields.set(after(":"), "type");
  else if (type === "type_item") fields.set(after("="), "type");
  else if (type === "trait_item") fields.set(after(":"), "bounds");
  return parts.map((piece, at) => (fields.has(at) && !piece.field ? inField(fields.get(at) as string, piece) : piece));
}
