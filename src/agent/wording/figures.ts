import { SCALES } from "./number-words.ts";
import { UNIT_BY_SPELLING, unitPattern } from "./units.ts";

/** A number, a date, a time or an identifier in a text. */
export interface Figure {
  /** As it was written. */
  text: string;
  /** One spelling for all the ways to write it. */
  value: string;
  /** Other values that it may stand for, as 3/4/2025 may for either date. */
  also: readonly string[];
  unit?: string;
  /** One figure can take the place of another only if they are of one sort. */
  sort: string;
  /** Rewording adds and drops it freely, so it counts only where another takes its place. */
  isWeak: boolean;
  /** The word before it. */
  follows: string;
}

/** A figure, apart from where it stands. */
export type Reading = Omit<Figure, "text" | "follows">;
type Match = RegExpExecArray;

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `${MONTHS.join("|")}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec`;
export const WORD = "[a-z0-9\\u00c0-\\u024f]";
const END = `(?!${WORD})`;
const NTH = "(?:st|nd|rd|th)";
const DIGITS =
  "\\d{1,3}(?:,\\d{2,3})*,\\d{3}(?:\\.\\d+)?|\\d{1,3}(?:\\.\\d{3})+,\\d+|\\d+(?:\\.\\d+|,\\d\\d?(?![,\\d]))?|\\.\\d+";
const CURRENCY = unitPattern(({ measures, name }) => measures === "money" && name !== "cent");
const NOON = "noon|midday|midnight";
const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|yesterday";
const PERIOD = "minute|hour|day|week|month|year";

const FORMS = [
  `(?<address>https?://[^\\s<>"')\\]]*[\\w/]|[\\w.+-]{1,64}@[\\w-]+(?:\\.[\\w-]+)+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`,
  `(?<isoYear>\\d{4})-(?<isoMonth>\\d\\d)-(?<isoDay>\\d\\d)(?:T(?<isoTime>\\d\\d:\\d\\d)(?::\\d\\d(?:\\.\\d+)?)?Z?)?${END}`,
  `(?<slashed>\\d\\d?[/.]\\d\\d?)[/.](?<slashedYear>\\d{4})${END}`,
  `(?<month>${MONTH}) (?:the )?(?<day>\\d\\d?)${NTH}?${END}(?![:.,]\\d)`,
  `(?<dayFirst>\\d\\d?)${NTH}? (?:of )?(?<monthLast>${MONTH})${END}`,
  `(?<hour>\\d\\d?)(?::(?<minute>\\d\\d)(?::(?<seconds>\\d\\d))?|(?= ?[ap]m${END}| o'clock))(?: ?(?<half>[ap])m)?${END}`,
  `(?<noon>${NOON})${END}`,
  `(?<ordinal>\\d+)${NTH}${END}`,
  `an? (?<period>${PERIOD})${END}`,
  `(?<sign>(?<![\\w)%] ?)-|minus |(?<=[a-z] )-)?(?:(?<currency>${CURRENCY}) ?(?<innerSign>-)?)?(?<digits>${DIGITS}|one(?! (?:moment|of|more|sec)))` +
    `(?<scale>k| (?:${Object.keys(SCALES).join("|")}))?` +
    `(?:[ -]?(?:(?:business|working|calendar|us) )?(?<unit>${unitPattern()})|x)?${END}(?![._]${WORD})`,
  `(?<weekday>${WEEKDAY})${END}`,
];
const GROUP_NAME = /\(\?<(\w+)>/g;
/** Groups are read by number, since a match with named groups costs ten times the search. */
const FIGURE = new RegExp(`(?<!${WORD})(?:${FORMS.join("|").replace(GROUP_NAME, "(")})`, "iy");
const GROUP = Object.fromEntries(
  [...FORMS.join("|").matchAll(GROUP_NAME)].map(([, name], index) => [name, index + 1]),
) as Record<GroupName, number>;
type GroupName =
  | ("address" | "isoYear" | "isoMonth" | "isoDay" | "isoTime" | "slashed" | "slashedYear" | "month" | "day")
  | ("dayFirst" | "monthLast" | "hour" | "minute" | "seconds" | "half" | "noon" | "ordinal" | "period" | "weekday")
  | ("sign" | "currency" | "innerSign" | "digits" | "scale" | "unit");

/** The words with which one of the forms can begin, if the word starts with a letter and is joined to no other. */
export const OPENS_FIGURE = new RegExp(`^(?:(?:https?|${MONTH}|an?|minus)$|${NOON}|${WEEKDAY}|${CURRENCY}|one)`, "i");
const ORDINARY_WORD = /^(?!both$|half$)[a-z]+$/;
/** "Option 1" and "two things" are about the answer, not the world. */
const OWN_PARTS = /^(?:option|step)$/;
const COUNTS_OWN_PARTS = /^\d (?:\w+ )?(?:thing|step|option|way|question|reason|note|tip)s?\b/i;
/** Capitals that nobody could pronounce, unlike a word that is shouted. */
const LETTER_CODE = /^(?=.*[BCDFGJKLMNPQRTVWXZ]{4})[A-Z]{5,10}$/;
const PRONOUN_BEFORE_ONE = /^(?:no|this|that|the|which|each|any|every|new|other|another)$/;

const NONE: readonly string[] = [];

/** The figure that starts at `at` in a plain text whose numbers are in digits. `follows` is the word before it. */
export function figureAt(
  text: string,
  at: number,
  follows: string,
): { token: string; readings: Reading[] } | undefined {
  FIGURE.lastIndex = at;
  const match = FIGURE.exec(text);
  return match ? { token: match[0], readings: read(match, follows) } : undefined;
}

export function isSameFigure(a: Figure, b: Figure): boolean {
  if (a.value === b.value && (!a.unit || !b.unit || a.unit === b.unit)) return true;
  if (a.also.length + b.also.length === 0) return false;
  if (a.also.includes(b.value) || b.also.includes(a.value)) return true;
  return a.unit !== undefined && a.also.some((each) => b.also.includes(each));
}

/** What a word that is none of the forms stands for. A capital says nothing of a clause's first word. */
export function readWord(word: string, isFirst: boolean): Reading[] {
  if (ORDINARY_WORD.test(word)) return [];
  const value = word.toLowerCase();
  if (/^[A-Z][a-z]+$/.test(word) && ORDINARY_WORD.test(value)) return isFirst ? [] : [weak(value, "name")];
  // "3-night" is a number, where "A-1042" and "1.2.3" are names.
  const counted = /^(\d+)-[a-z]{3,}$/.exec(value)?.[1];
  if (counted) return [firm(counted, "number")];
  const version = /^v(\d+(?:\.\d+)+)$/.exec(value)?.[1];
  if (version) return [firm(value, "identifier", [version])];
  if (/\d/.test(word)) {
    const rest = value.replace(/^\D+-/, "");
    return [firm(value, "identifier", /^\d{3,}$/.test(rest) ? [rest] : NONE)];
  }
  if (/^\/\w+\/|[\w/]\w\.[a-z]{2,4}$/.test(word) || LETTER_CODE.test(word)) return [firm(value, "identifier")];
  if (value === "both") return [weak("2", "both")];
  if (value === "half") return [quantity("50", "%", true)];
  const isName = word.includes("_") || (!isFirst && /^\p{Lu}./u.test(word));
  return isName ? [weak(value, "name")] : [];
}

function read(match: Match, follows: string): Reading[] {
  if (match[GROUP.digits]) return readNumber(match, follows);
  if (match[GROUP.hour]) return [firm(timeIn(match), "time")];
  const [token] = match;
  if (match[GROUP.address])
    return [firm(/^http/i.test(token) ? token.replace(/\/$/, "") : token.toLowerCase(), "identifier")];
  const isoYear = match[GROUP.isoYear];
  if (isoYear) {
    const day = [date(Number(match[GROUP.isoMonth]), Number(match[GROUP.isoDay])), weak(isoYear, "year")];
    const time = match[GROUP.isoTime];
    return time ? [...day, firm(time, "time")] : day;
  }
  const slashed = match[GROUP.slashed];
  if (slashed) {
    const [x, y] = slashed.split(/[/.]/).map(Number);
    return [firm(`${x}/${y}`, "date", [`${x}-${y}`, `${y}-${x}`]), weak(match[GROUP.slashedYear] as string, "year")];
  }
  const month = (match[GROUP.month] ?? match[GROUP.monthLast])?.toLowerCase();
  if (month) {
    const day = Number(match[GROUP.day] ?? match[GROUP.dayFirst]);
    return [date(MONTHS.findIndex((name) => name.startsWith(month)) + 1, day)];
  }
  if (match[GROUP.noon]) return [firm(/night/i.test(token) ? "00:00" : "12:00", "time")];
  const ordinal = match[GROUP.ordinal];
  if (ordinal) return [weak(ordinal, "ordinal")];
  if (match[GROUP.period]) return [quantity("1", match[GROUP.period], true)];
  return [weak(token.toLowerCase(), /^(?:to|yes)/i.test(token) ? "relative day" : "weekday")];
}

function readNumber(match: Match, follows: string): Reading[] {
  const digits = match[GROUP.digits] as string;
  const sign = match[GROUP.sign];
  const scale = match[GROUP.scale];
  const unit = match[GROUP.unit] ?? match[GROUP.currency];
  if (/^one$/i.test(digits)) return PRONOUN_BEFORE_ONE.test(follows) ? [] : [quantity("1", unit, !unit)];
  if (!unit && !scale && !sign && /^(?:19|20)\d\d$/.test(digits)) return [weak(digits, "year")];
  const exact = /^[1-9]\d*$/.test(digits) ? digits : exactly(digits);
  const factor = scale && (SCALES[scale.trim().toLowerCase()] ?? 1000);
  const value = factor ? String(Number((Number(exact) * factor).toPrecision(12))) : exact;
  const isOwnPart =
    digits.length === 1 &&
    (OWN_PARTS.test(follows) || COUNTS_OWN_PARTS.test(match.input.slice(match.index, match.index + 30)));
  return [quantity(sign || match[GROUP.innerSign] ? `-${value}` : value, unit, isOwnPart)];
}

/** Kept as text: long numbers would round, and the zeros of a code such as 00123 are part of it. */
function exactly(digits: string): string {
  const hasDecimalComma = /,\d\d?$/.test(digits) || /\.\d+,/.test(digits);
  const bare = hasDecimalComma ? digits.replaceAll(".", "").replace(",", ".") : digits.replaceAll(",", "");
  return bare
    .replace(/^\./, "0.")
    .replace(/^0(?=\d$)/, "")
    .replace(/(\.\d{0,30}?)0{1,30}$/, "$1")
    .replace(/\.$/, "");
}

function timeIn(match: Match): string {
  const hour = Number(match[GROUP.hour]);
  const half = match[GROUP.half]?.toLowerCase();
  const hours = half ? (hour % 12) + (half === "p" ? 12 : 0) : hour;
  const seconds = match[GROUP.seconds] ?? "00";
  return `${String(hours).padStart(2, "0")}:${match[GROUP.minute] ?? "00"}${seconds === "00" ? "" : `:${seconds}`}`;
}

function firm(value: string, sort: string, also = NONE): Reading {
  return { value, also, unit: undefined, sort, isWeak: false };
}

function weak(value: string, sort: string): Reading {
  return { value, also: NONE, unit: undefined, sort, isWeak: true };
}

function quantity(value: string, spelling: string | undefined, isWeak: boolean): Reading {
  const unit = spelling === undefined ? undefined : UNIT_BY_SPELLING.get(spelling.toLowerCase());
  const also = unit?.size ? [`${Number(value) * unit.size} ${unit.measures}`] : NONE;
  return { value, also, unit: unit?.name, sort: unit?.measures ?? "number", isWeak };
}

function date(month: number, day: number): Reading {
  return firm(`${month}-${day}`, "date");
}
