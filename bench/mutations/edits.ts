import type { Random } from "../support/random.ts";
import type { Token } from "./lexer.ts";

/** Replaces `text` at `offset`. Neither side has a line break. */
export interface Edit extends Token {
  replacement: string;
}

const OPPOSITES = new Map(
  ["== !=", "=== !==", "< >=", "> <=", "&& ||", "+ -", "* /", "+= -=", "<< >>"].flatMap((pair) => {
    const [a = "", b = ""] = pair.split(" ");
    return [
      [a, b],
      [b, a],
    ];
  }),
);

/** Of any of the languages. A misspelt keyword is a syntax error, which is too easy to notice. */
const KEYWORDS = new Set(
  `abstract alter and as assert async await begin break by case catch class const constexpr continue create declare def
  default defer delete do done elif else elsif end enum esac except export extends extension fi final finally fn for
  foreach from fun func function guard if impl implements import in insert instanceof interface internal into is lambda
  lateinit lazy let loop match module mut namespace new not object of on open or out override pass private protected pub
  public raise range readonly ref replace return returns sealed select set sizeof static struct switch synchronized table
  template then throw throws trait try type typedef typename typeof unless update use using val var virtual when where
  while with yield`.split(/\s+/),
);

/** A change to the token that alters what the code says. Undefined for a token that is left alone. */
export function editOf(token: Token, ownNames: readonly string[], random: Random): Edit | undefined {
  const { kind, offset, text } = token;
  switch (kind) {
    case "operator": {
      const replacement = OPPOSITES.get(text);
      return replacement ? { ...token, replacement } : undefined;
    }
    case "number": {
      const at = /^0[xob]/i.test(text) ? 2 : 0;
      return { ...token, replacement: text.slice(0, at) + otherDigit(text[at], at > 0) + text.slice(at + 1) };
    }
    case "name":
      // A change to the symbol's own name is a rename, which is followed.
      return KEYWORDS.has(text.toLowerCase()) || ownNames.includes(text)
        ? undefined
        : { ...token, replacement: `${text}q` };
    case "string": {
      const opening = text.search(/["'`]/);
      const letters = [...text.matchAll(/\\[xu]?\{?[\da-fA-F]+|\\.|([A-Za-z])/g)].filter(
        (match) => match[1] && match.index > opening,
      );
      if (letters.length === 0) return undefined;
      const { index, 0: letter } = random.pick(letters);
      return { kind, offset: offset + index, text: letter, replacement: letter.toLowerCase() === "q" ? "z" : "q" };
    }
  }
}

function otherDigit(digit: string | undefined, mayBeZero: boolean): string {
  if (digit !== "1") return "1";
  return mayBeZero ? "0" : "2";
}
