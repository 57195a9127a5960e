const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<\w+>|<?[=!]|:)|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gsu;
const CANDIDATES = [..."a1A _-./:@,#\n\t"];
const MOST_REPEATS = 64;

/** Texts that a regular expression probably matches: one for each of its alternatives. It is never run. */
export function examplesOf(literal: string): string[] {
  const tokens = literal.slice(1, literal.lastIndexOf("/")).match(TOKEN) ?? [];
  return [false, true].flatMap((withOptional) => alternatives([...tokens].reverse(), withOptional).slice(0, 8));
}

/** Reads up to the end of a group. `rest` holds the tokens last first. */
function alternatives(rest: string[], withOptional: boolean): string[] {
  const options: string[][] = [[]];
  for (let token = rest.pop(); token !== undefined && token !== ")"; token = rest.pop()) {
    const pieces = options.at(-1) as string[];
    if (token === "|") options.push([]);
    else if (token.startsWith("(")) {
      const inner = alternatives(rest, withOptional);
      pieces.push(/[=!]$/.test(token) ? "" : (inner.at(withOptional ? -1 : 0) as string));
    } else if (/^[*+?]|^\{\d/.test(token)) {
      const least = token.startsWith("{") ? Number.parseInt(token.slice(1), 10) : Number(token.startsWith("+"));
      const times = Math.min(Math.max(least, Number(withOptional)), MOST_REPEATS);
      pieces.push((pieces.pop() ?? "").slice(0, MOST_REPEATS * 4).repeat(times));
    } else pieces.push(characterFor(token));
  }
  return options.map((pieces) => pieces.join(""));
}

function characterFor(token: string): string {
  if (/^(?:[$^]|\\[bB])$/.test(token)) return "";
  if (token.length === 1) return token === "." ? "a" : token;
  try {
    // One class or escape, against one character, cannot backtrack.
    const pattern = new RegExp(token);
    return [...CANDIDATES, ...token].find((each) => pattern.test(each)) ?? "";
  } catch {
    return "";
  }
}
