import { contents, endsOperand, inField, isGroup, isOneOf, joined, type Piece } from "./tokens.ts";

/** Escapes first, so that `{{a}}` and `\u{a}` are passed over. Then the names in `{a}` and `{:a$}`. */
const FORMAT_NAME = /\{\{|\\u\{|\\.|\{([\p{L}_][\p{L}\w]*)(?=[}:])|(?<=[:.<^>])([\p{L}_][\p{L}\w]*)(?=\$)/gu;
const PATHS = ["identifier", "scoped_identifier", "generic_type"];

/** Joins tokens into the paths, calls and attributes that the grammar would make of them outside a macro. */
export function withNames(pieces: Piece[], source: string): Piece[] {
  const result: Piece[] = [];
  const join = (type: string, field: string, count: number, last: Piece): void => {
    const [first, ...between] = result.splice(-count);
    result.push(joined(type, [inField(field, first as Piece), ...between, last]));
  };
  for (const piece of pieces) {
    const [object, previous] = [result.at(-2), result.at(-1)];
    if (isOneOf(piece, "identifier", "integer_literal") && isOneOf(previous, "."))
      join("field_expression", "value", isValue(object) ? 2 : 1, inField("field", piece));
    else if (piece.type === "identifier" && isOneOf(previous, "::") && isOneOf(object, ...PATHS, "type_arguments"))
      join("scoped_identifier", "path", 2, inField("name", piece));
    else if (piece.type === "type_arguments" && isOneOf(previous, "::") && isValue(object))
      join("generic_type", "type", 2, inField("type_arguments", piece));
    else if (piece.type === "type_arguments" && isOneOf(previous, ...PATHS))
      join("generic_type", "type", 1, inField("type_arguments", piece));
    else if (piece.type === "token_tree" && isOneOf(previous, "!") && isOneOf(object, ...PATHS))
      join("macro_invocation", "macro", 2, piece);
    else if (isGroup(piece, "(") && isOneOf(previous, ...PATHS, "field_expression"))
      join("call_expression", "function", 1, inField("arguments", piece));
    else result.push(withFormatNames(piece, source));
  }
  return result;
}

function isValue(piece: Piece | undefined): boolean {
  return endsOperand(piece) || isOneOf(piece, ...PATHS, "field_expression", "call_expression");
}

export function withAttributeItems(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const piece of pieces) {
    const marks = isOneOf(result.at(-1), "!") ? 2 : 1;
    if (isGroup(piece, "[") && isOneOf(result.at(-marks), "#") && contents(piece).length > 0) {
      const attribute = { ...joined("attribute", contents(piece)), start: piece.start + 1 };
      const type = marks === 2 ? "inner_attribute_item" : "attribute_item";
      result.push({ ...joined(type, [...result.splice(-marks), attribute]), end: piece.end });
    } else result.push(piece);
  }
  return result;
}

/** Gives the names in `"{total}"` leaves of their own. */
function withFormatNames(string: Piece, source: string): Piece {
  if (!string.type.endsWith("string_literal")) return string;
  const parts: Piece[] = [];
  let from = string.start;
  const take = (type: string, end: number): void => {
    parts.push({ type, text: "", start: from, end });
    from = end;
  };
  for (const match of source.slice(string.start, string.end).matchAll(FORMAT_NAME)) {
    if (!(match[1] ?? match[2])) continue;
    take("string_part", string.start + match.index + (match[1] ? "{".length : 0));
    take("identifier", string.start + match.index + match[0].length);
  }
  if (parts.length === 0) return string;
  take("string_part", string.end);
  return joined("format_string", parts);
}
