export interface Unit {
  name: string;
  measures: string;
  /** In the smallest unit of its kind, where the two convert exactly. */
  size?: number;
}

const UNITS: readonly [measures: string, spellings: string, size?: number][] = [
  ["money", "$ us$ usd dollar dollars bucks"],
  ["money", "€ eur euro euros"],
  ["money", "£ gbp"],
  ["money", "¥ jpy yen"],
  ["money", "₹ inr rupee rupees"],
  ["money", "cad"],
  ["money", "aud"],
  ["money", "chf"],
  ["money", "cent cents"],
  ["share", "% percent pct"],
  ["duration", "ms millisecond milliseconds", 1],
  ["duration", "second seconds sec secs", 1e3],
  ["duration", "minute minutes min mins", 6e4],
  ["duration", "hour hours hr hrs h", 36e5],
  ["duration", "day days", 864e5],
  ["duration", "week weeks", 6048e5],
  ["months", "month months", 1],
  ["months", "year years yr yrs", 12],
  ["mass", "mg milligram milligrams", 1],
  ["mass", "g gram grams", 1e3],
  ["mass", "kg kilo kilos kilogram kilograms", 1e6],
  ["mass", "lb lbs"],
  ["length", "mm", 1],
  ["length", "cm", 10],
  ["length", "metre metres meter meters", 1e3],
  ["length", "km kilometre kilometres kilometer kilometers", 1e6],
  ["length", "mile miles"],
  ["volume", "ml", 1],
  ["volume", "litre litres liter liters", 1e3],
  ["data", "kb kilobytes"],
  ["data", "mb megabytes"],
  ["data", "gb gigabytes"],
  ["data", "tb terabytes"],
  ["temperature", "°c celsius"],
  ["temperature", "°f fahrenheit"],
];

export const UNIT_BY_SPELLING = new Map<string, Unit>(
  UNITS.flatMap(([measures, spellings, size]) => {
    const all = spellings.split(" ");
    const unit = { name: all[0] as string, measures, size };
    return all.map((spelling) => [spelling, unit] as const);
  }),
);

/** A pattern for the spellings of the units that pass `isWanted`, longest first. */
export function unitPattern(isWanted: (unit: Unit) => boolean = () => true): string {
  const spellings = [...UNIT_BY_SPELLING].filter(([, unit]) => isWanted(unit)).map(([spelling]) => spelling);
  return spellings
    .sort((a, b) => b.length - a.length)
    .join("|")
    .replaceAll("$", "\\$");
}
