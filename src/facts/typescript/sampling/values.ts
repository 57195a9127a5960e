import { literal, type Shape } from "../../sampling/shape.ts";
import { propertyKey } from "./access.ts";

/** Values are source text, so what is printed for a user is exactly what ran. */
export type Code = Shape<string>;

export const NONE: Code = { kind: "choice", options: [] };
export const UNDEFINED: Code = literal("undefined");
export const NUMBER: Code = { kind: "number", build: String };
export const TEXT: Code = { kind: "text", build: textLiteral };

const MOST_KEYS = 12;
const MS_PER_DAY = 86_400_000;

function textLiteral(text: string): string {
  const isRepeated = text.length > 24 && text === (text[0] as string).repeat(text.length);
  return isRepeated ? `${JSON.stringify(text[0])}.repeat(${text.length})` : JSON.stringify(text);
}

export function recordOf(parts: Code[], build: (parts: string[]) => string): Code {
  return { kind: "record", parts, build };
}

function arrayLiteral(items: string[]): string {
  const [first = ""] = items;
  const isRepeated = items.length > 8 && items.every((item) => item === first);
  return isRepeated ? `Array.from({ length: ${items.length} }, () => (${first}))` : `[${items.join(", ")}]`;
}

/** `form` has `[]` where the items go. */
export function listOf(item: Code, form: string): Code {
  return { kind: "list", item, build: (items) => form.replace("[]", () => arrayLiteral(items)) };
}

/** For a type of the standard library. `argument` gives the shape of one of its type arguments. */
export function builtInShape(name: string, argument: (index: number) => Code): Code {
  switch (name.replace(/^Readonly/, "")) {
    case "Array":
    case "ArrayLike":
    case "Iterable":
      return listOf(argument(0), "[]");
    case "Set":
      return listOf(argument(0), "new Set([])");
    case "Map":
      return listOf(recordOf([argument(0), argument(1)], arrayLiteral), "new Map([])");
    case "Promise":
    case "PromiseLike":
      return recordOf([argument(0)], ([value]) => `Promise.resolve(${value})`);
    case "Date":
      // Small numbers would all fall in one second of 1970.
      return {
        kind: "integer",
        build: (value) => `new ${name}(${Number(value % 1_000_000n) * (MS_PER_DAY * 37 + 3_661_000)})`,
      };
    case "RegExp":
      return { kind: "choice", options: ["/a/", "/^$/", "/./g", "/\\d+/i"].map(literal) };
    case "Error":
      return recordOf([TEXT], ([message]) => `new Error(${message})`);
    case "Uint8Array":
      return listOf({ kind: "integer", build: (value) => String(BigInt.asUintN(8, value)) }, "new Uint8Array([])");
    default:
      return NONE;
  }
}

export function objectLiteral(fields: string[]): string {
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

function objectWith(keys: readonly string[], value: Code): Code {
  const kept = keys.slice(0, MOST_KEYS).map(propertyKey);
  return recordOf(
    kept.map(() => value),
    (values) => objectLiteral(kept.map((key, index) => `${key}: ${values[index]}`)),
  );
}

/** Any keys, or those that the function mentions. */
export function dictionaryOf(value: Code, usedKeys: readonly string[]): Code {
  const entry = recordOf([TEXT, value], (pair) => pair.join("\0"));
  const build = (entries: string[]): string => {
    const fields = new Map(entries.map((each) => each.split("\0") as [string, string]));
    const keyFor = (text: string): string => (text.endsWith('"') ? propertyKey(JSON.parse(text)) : `[${text}]`);
    return objectLiteral([...fields].map(([key, item]) => `${keyFor(key)}: ${item}`));
  };
  return { kind: "choice", options: [{ kind: "list", item: entry, build }, objectWith(usedKeys, value)] };
}

/** For `any`: a bit of everything, and objects with the keys that the function mentions. */
export function untypedShape(usedKeys: readonly string[]): Code {
  const options = [NUMBER, TEXT, literal("false"), literal("true"), literal("null")];
  const anything: Code = { kind: "choice", options };
  const field: Code = { kind: "choice", options: [NUMBER, TEXT, anything] };
  const object = objectWith(usedKeys, field);
  options.push(listOf(field, "[]"), object, listOf(object, "[]"));
  return anything;
}
