import { compareText } from "../../../model/order.ts";
import { wrongType } from "./halt.ts";
import { bytesOfInt, type Meter } from "./meter.ts";
import { type Basics, Char, Data, type Value } from "./values.ts";

/** Its `length` is its arity. */
export type External = (...args: Value[]) => Value;

export interface Host {
  basics: Basics;
  meter: Meter;
  onTrace(prefix: string, value: Value): void;
}

/** The `external`s of `Bosatsu/Predef`. The rest of it is written in Bosatsu. */
export function predefExternals(host: Host): Record<string, External> {
  const trace: External = (prefix, value) => {
    host.onTrace(asText(prefix), value);
    return value;
  };
  return { ...intExternals(host), ...floatExternals(host), ...textExternals(host), trace };
}

export function asText(value: Value): string {
  if (typeof value !== "string") throw wrongType("String", value);
  return value;
}

export function asChar(value: Value): string {
  if (!(value instanceof Char)) throw wrongType("Char", value);
  return value.text;
}

export function asItems(list: Value, { basics, meter }: Pick<Host, "basics" | "meter">): Value[] {
  const items = basics.itemsOf(list);
  if (!items) throw wrongType("List", list);
  meter.spend(items.length);
  return items;
}

export function joined(parts: readonly string[], meter: Meter): string {
  meter.allocate(parts.reduce((bytes, part) => bytes + 2 * part.length, 0));
  return parts.join("");
}

/** The UTF-16 units of the code point at `index`. */
export function widthAt(text: string, index: number): number {
  return (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
}

function floorMod(a: bigint, b: bigint): bigint {
  if (b === 0n) return a;
  const rest = a % b;
  return rest !== 0n && rest < 0n !== b < 0n ? rest + b : rest;
}

function intExternals({ basics, meter }: Host): Record<string, External> {
  /** `power` is how the operation's time grows with the size of its operand. */
  const int = (value: Value, power = 1): bigint => {
    if (typeof value !== "bigint") throw wrongType("Int", value);
    if (BigInt.asIntN(64, value) === value) return value;
    const bytes = bytesOfInt(value);
    meter.allocate(bytes);
    // Square roots are exact on every platform, as other powers need not be.
    if (power > 1) meter.scan(bytes * Math.sqrt(bytes));
    return value;
  };
  const shift = (value: bigint, left: bigint) => {
    if (value === 0n) return value;
    if (left > 64n) meter.allocate(Number(left / 8n));
    return value << left;
  };
  return {
    add: (a, b) => int(a) + int(b),
    sub: (a, b) => int(a) - int(b),
    mul: (a, b) => int(a, 2) * int(b, 2),
    div: (a, b) => {
      const [top, bottom] = [int(a, 2), int(b)];
      return bottom === 0n ? 0n : (top - floorMod(top, bottom)) / bottom;
    },
    mod_Int: (a, b) => floorMod(int(a, 2), int(b)),
    gcd_Int: (a, b) => {
      let [left, right] = [int(a), int(b)];
      while (right !== 0n) [left, right] = [right, floorMod(int(left), right)];
      return left;
    },
    and_Int: (a, b) => int(a) & int(b),
    or_Int: (a, b) => int(a) | int(b),
    xor_Int: (a, b) => int(a) ^ int(b),
    not_Int: (a) => ~int(a),
    shift_left_Int: (a, count) => shift(int(a), int(count)),
    shift_right_Int: (a, count) => shift(int(a), -int(count)),
    popcount_Int: (a) => {
      const value = int(a, 2);
      return BigInt((value < 0n ? ~value : value).toString(2).replaceAll("0", "").length);
    },
    cmp_Int: (a, b) => basics.comparison(int(a) < int(b) ? -1 : a === b ? 0 : 1),
    eq_Int: (a, b) => basics.bool(int(a) === int(b)),
    int_to_String: (a) => int(a, 2).toString(),
    string_to_Int: (a) => {
      const text = asText(a);
      meter.scan(text.length * Math.sqrt(text.length));
      return basics.option(/^[+-]?[0-9]+$/.test(text) ? BigInt(text) : undefined);
    },
    int_to_Char: (a) => {
      const point = Number(int(a));
      const isScalar = point >= 0 && point <= 0x10ffff && !(point >= 0xd800 && point <= 0xdfff);
      return basics.option(isScalar ? new Char(String.fromCodePoint(point)) : undefined);
    },
  };
}

/** A total order: NaN equals itself and comes first. */
export function compareFloats(a: number, b: number): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(b)) - Number(Number.isNaN(a));
  return a < b ? -1 : a > b ? 1 : 0;
}

function floatExternals({ basics }: Host): Record<string, External> {
  const float = (value: Value): number => {
    if (typeof value !== "number") throw wrongType("Float64", value);
    return value;
  };
  return {
    addf: (a, b) => float(a) + float(b),
    subf: (a, b) => float(a) - float(b),
    mulf: (a, b) => float(a) * float(b),
    divf: (a, b) => float(a) / float(b),
    cmp_Float64: (a, b) => basics.comparison(compareFloats(float(a), float(b))),
    eq_Float64: (a, b) => basics.bool(compareFloats(float(a), float(b)) === 0),
  };
}

function textExternals(host: Host): Record<string, External> {
  const { basics, meter } = host;
  const compare = (a: string, b: string) => {
    meter.scan(Math.min(a.length, b.length));
    return compareText(a, b);
  };
  const around = (text: string, separator: string, at: number) => {
    const parts = at < 0 || separator === "" ? undefined : [text.slice(0, at), text.slice(at + separator.length)];
    return basics.option(parts && new Data(basics.pair, parts));
  };
  return {
    cmp_String: (a, b) => basics.comparison(compare(asText(a), asText(b))),
    eq_String: (a, b) => basics.bool(compare(asText(a), asText(b)) === 0),
    cmp_Char: (a, b) => basics.comparison(compareText(asChar(a), asChar(b))),
    eq_Char: (a, b) => basics.bool(asChar(a) === asChar(b)),
    char_to_Int: (a) => BigInt(asChar(a).codePointAt(0) as number),
    char_to_String: asChar,
    char_List_to_String: (list) => joined(asItems(list, host).map(asChar), meter),
    concat_String: (list) => joined(asItems(list, host).map(asText), meter),
    length_String: (a) => {
      const text = asText(a);
      meter.scan(8 * text.length);
      let count = 0;
      for (let index = 0; index < text.length; index += widthAt(text, index)) count++;
      return BigInt(count);
    },
    uncons_String: (a) => {
      const text = asText(a);
      const width = widthAt(text, 0);
      const parts = [new Char(text.slice(0, width)), text.slice(width)];
      return basics.option(text === "" ? undefined : new Data(basics.pair, parts));
    },
    tail_or_empty_String: (a) => asText(a).slice(widthAt(asText(a), 0)),
    partition_String: (a, b) => {
      const [text, separator] = [asText(a), asText(b)];
      const at = text.indexOf(separator);
      meter.scan(at < 0 ? text.length : at);
      return around(text, separator, at);
    },
    rpartition_String: (a, b) => {
      const [text, separator] = [asText(a), asText(b)];
      const at = text.lastIndexOf(separator);
      meter.scan(text.length - at);
      return around(text, separator, at);
    },
  };
}
