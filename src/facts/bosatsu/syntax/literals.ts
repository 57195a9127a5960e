import type { Literal } from "../core.ts";
import type { Scanner } from "./scanner.ts";
import type { StringPart } from "./tree.ts";

const RADIX_INT = /[+-]?0(?:[xX][\da-fA-F][\da-fA-F_]*|[oO][0-7][0-7_]*|[bB][01][01_]*)/y;
const INT = /[+-]?\d[\d_]*/y;
/** The dot in `2.mul(k)` belongs to the call. */
const FLOAT = /[+-]?(?:(?:\d[\d_]*\.(?![a-z`(.])[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?|\d[\d_]*[eE][+-]?\d+)/y;
const SPECIAL_FLOAT = /[+-]?∞|\.NaN/y;
const PLAIN_TEXT = /[^'"\\$]+/y;
const CODE_ESCAPE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|o[0-7]{2}/y;
const ESCAPES = new Map([
  ...[..."\\'\"$`"].map((character) => [character, character] as const),
  ...Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" }),
]);

export function isQuote(character: string): boolean {
  return character === '"' || character === "'";
}

/** A number or a character. */
export function scalar(scanner: Scanner): Literal | undefined {
  if (scanner.peek() === "." && isQuote(scanner.peek(1))) return character(scanner);
  const special = scanner.take(SPECIAL_FLOAT);
  if (special !== undefined) return { type: "Float64", value: Number(special.replace("∞", "Infinity")) };
  const float = scanner.take(FLOAT);
  if (float !== undefined) return { type: "Float64", value: Number(float.replaceAll("_", "")) };
  const int = scanner.take(RADIX_INT) ?? scanner.take(INT);
  if (int === undefined) return undefined;
  const size = BigInt(int.replace(/[+_-]/g, ""));
  return { type: "Int", value: int.startsWith("-") ? -size : size };
}

function character(scanner: Scanner): Literal {
  const at = scanner.offset++;
  const refuse = (): never => scanner.fail("A character literal holds one code point.", "Use a string.", at);
  const value = stringParts(scanner, refuse).join("");
  return [...value].length === 1 ? { type: "Char", value } : refuse();
}

/** The literal that a string is, unless something is inserted in it. */
export function plainString(parts: StringPart<unknown>[]): Literal | undefined {
  return parts.every((part) => typeof part === "string") ? { type: "String", value: parts.join("") } : undefined;
}

/** At a quote. No part is empty, and no two texts are adjacent. */
export function stringParts<Value>(scanner: Scanner, inserted: () => Value): StringPart<Value>[] {
  const at = scanner.offset;
  const quote = scanner.text.charAt(scanner.offset++);
  const parts: StringPart<Value>[] = [];
  let text = "";
  while (!scanner.eat(quote)) {
    if (scanner.peek() === "") scanner.fail("This string is not closed.", `End it with ${quote}.`, at);
    const type = scanner.eat("${") ? "String" : scanner.eat("$.{") ? "Char" : undefined;
    if (type) {
      if (text !== "") parts.push(text);
      text = "";
      scanner.spaces();
      parts.push({ value: inserted(), type });
      scanner.blank();
      scanner.expect("}");
    } else if (scanner.eat("\\")) text += escaped(scanner);
    else text += scanner.take(PLAIN_TEXT) ?? scanner.text.charAt(scanner.offset++);
  }
  if (text !== "") parts.push(text);
  return parts;
}

function escaped(scanner: Scanner): string {
  const at = scanner.offset - 1;
  const simple = ESCAPES.get(scanner.peek());
  if (simple !== undefined) {
    scanner.offset++;
    return simple;
  }
  const code = scanner.take(CODE_ESCAPE);
  if (code === undefined) scanner.fail("This is not an escape.", "Write \\\\ for a backslash.", at);
  const point = Number.parseInt(code.slice(1), code.startsWith("o") ? 8 : 16);
  if (point > 0x10ffff) scanner.fail("This escape is beyond Unicode.", "The last code point is \\U0010FFFF.", at);
  return String.fromCodePoint(point);
}
