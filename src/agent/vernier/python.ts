// Vernier's details are printed by Python, and are reproduced to the letter.

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python splits on the four separators, unlike \s.
const WHITESPACE = /[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/;
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r", " ": " " };

export function split(text: string): string[] {
  return text.split(WHITESPACE).filter(Boolean);
}

export function repr(value: string | boolean | null): string {
  if (typeof value !== "string") return value === null ? "None" : value ? "True" : "False";
  const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
  const escaped = value.replace(/[\\\p{C}\p{Z}]/gu, (character) => {
    const hex = (character.codePointAt(0) as number).toString(16);
    const [letter, width] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
    return ESCAPES[character] ?? `\\${letter}${hex.padStart(width, "0")}`;
  });
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

/** With four decimals. Only an odd multiple of 1/32 is an exact tie, which goes to the even digit. */
export function fourDecimals(value: number): string {
  if ((value * 32) % 2 !== 1) return value.toFixed(4);
  const below = Math.floor(value * 10_000);
  return ((below + (below % 2)) / 10_000).toFixed(4);
}
