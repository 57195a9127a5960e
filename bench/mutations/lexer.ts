// Shares nothing with trueup's parsers, so that a token they overlook can still be chosen.

export interface Dialect {
  /** Comments, docstrings and whatever else is never mutated. No pattern may have a named group. */
  ignored: readonly RegExp[];
  strings: readonly RegExp[];
}

export const TOKEN_KINDS = ["operator", "number", "name", "string"] as const;

export interface Token {
  kind: (typeof TOKEN_KINDS)[number];
  offset: number;
  text: string;
}

export function tokensOf(source: string, { ignored, strings }: Dialect): Token[] {
  const anyOf = (patterns: readonly RegExp[]): string => patterns.map((pattern) => pattern.source).join("|");
  const token = new RegExp(
    [
      anyOf(ignored),
      `(?<string>${anyOf(strings)})`,
      "(?<number>\\d\\w*)",
      "(?<name>[A-Za-z_]\\w*)",
      // Only between spaces: elsewhere `<` and `*` are as likely to be part of a type.
      "(?<=\\s)(?<operator>[-+*/<>=!&|]+)(?=\\s)",
      "\\\\.",
    ].join("|"),
    "g",
  );
  return [...source.matchAll(token)].flatMap((match) => {
    const kind = TOKEN_KINDS.find((each) => match.groups?.[each] !== undefined);
    return kind ? [{ kind, offset: match.index, text: match[0] }] : [];
  });
}
