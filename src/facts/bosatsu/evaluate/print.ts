import { PREDEF } from "../builtin/names.ts";
import type { Constructor } from "../core.ts";
import type { Evaluator } from "./evaluator.ts";
import { Char, Closure, Data, typeNameOf, type Value } from "./values.ts";

export interface Printed {
  text: string;
  /** It holds a function or an IO, or was cut short, so that different values can have this text. */
  isOpaque: boolean;
}

/** Text to be written as it is, among the values that are still to be printed. */
class Punctuation {
  constructor(readonly text: string) {}
}

type Piece = Value | Punctuation;

/** As Bosatsu source. With `withFieldNames`, records name their fields. */
export function printValue(
  value: Value,
  evaluator: Evaluator,
  { limit = 20_000, withFieldNames = false } = {},
): Printed {
  const printed = { text: "", isOpaque: false };
  const pending: Piece[] = [value];
  for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
    if (printed.text.length > limit)
      return { text: `${printed.text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`, isOpaque: true };
    if (piece instanceof Punctuation) printed.text += piece.text;
    else if (piece instanceof Data && piece.of.type.form !== "external")
      for (const part of piecesOf(piece, evaluator, withFieldNames).reverse()) pending.push(part);
    else if (piece instanceof Closure || piece instanceof Data) {
      printed.text += `<${typeNameOf(piece)}>`;
      printed.isOpaque = true;
    } else printed.text += printAtom(piece);
  }
  return printed;
}

export function printAtom(value: bigint | number | string | Char): string {
  if (value instanceof Char) return `.${quoted(value.text)}`;
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return String(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? ".NaN" : value > 0 ? "∞" : "-∞";
  const text = Object.is(value, -0) ? "-0" : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function quoted(text: string): string {
  const escaped = text.replace(/["\\$]|[\p{Cc}\p{Cs}\u2028\u2029]/gu, (char) =>
    /["\\$]/.test(char) ? `\\${char}` : (ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
  return `"${escaped}"`;
}

export function printName(name: string): string {
  return /^[A-Za-z]\w*$/.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}

/** What goes before and after a constructor's arguments. */
export function printApplication({ name, type, fields }: Constructor): [string, string] {
  if (type.package === PREDEF && /^(Unit|Tuple\d+)$/.test(name)) return ["(", fields.length === 1 ? ",)" : ")"];
  return fields.length === 0 ? [name, ""] : [`${name}(`, ")"];
}

function piecesOf(data: Data, { basics, dicts }: Evaluator, withFieldNames: boolean): Piece[] {
  const alone = (values: readonly Value[]) => values.map((value) => [value]);
  const { of, fields } = data;
  const items = basics.itemsOf(data);
  if (items) return enclosed("[", alone(items), "]");
  if (dicts.isDict(data)) {
    const entries = dicts.entriesOf(data).map(([key, value]) => [key, new Punctuation(": "), value]);
    return enclosed("{", entries, "}");
  }
  if (!withFieldNames || fields.length === 0 || of.type.package === PREDEF) {
    const [open, close] = printApplication(of);
    return enclosed(open, alone(fields), close);
  }
  const named = of.fields.map(({ name }, index) => [new Punctuation(`${printName(name)}: `), fields[index] as Value]);
  return enclosed(`${of.name} { `, named, " }");
}

const COMMA = new Punctuation(", ");

function enclosed(open: string, items: readonly Piece[][], close: string): Piece[] {
  const inside = items.flatMap((item, index) => (index === 0 ? item : [COMMA, ...item]));
  return [new Punctuation(open), ...inside, new Punctuation(close)];
}
