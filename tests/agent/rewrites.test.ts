import fc from "fast-check";
import { expect, test } from "vitest";
import { clausesIn, REWRITES } from "../../src/agent/wording/clauses.ts";
import { rewriter } from "../../src/agent/wording/rewrites.ts";

/** fast-check cannot generate from these. */
const ASSERTIONS = /\(\?<?[=!](?:[^()]|\([^()]*\))*\)|\\b/g;

test.each(REWRITES.filter(({ cues }) => cues))("the cues of $pattern hide none of its matches", (rewrite) => {
  const phrases = fc.sample(fc.stringMatching(new RegExp(`^(?:${rewrite.pattern.source.replace(ASSERTIONS, "")})$`)), {
    seed: 1,
    numRuns: 200,
  });
  const texts = phrases.flatMap((phrase) => [`x${phrase}`, `${phrase}5`, `${phrase.toUpperCase()} 5`]);
  const expected = texts.map((text) => text.replace(rewrite.pattern, rewrite.by as string));
  expect(expected).not.toEqual(texts);
  expect(texts.map(rewriter([rewrite]))).toEqual(expected);
});

test("one rewrite gives the cue for a later one", () => {
  expect(clausesIn("It won't take more than twenty-one days.")[0]?.text).toBe("It less than 21 days.");
});

test.each([
  ["by noon", "12:00"],
  ["on May 3", "5-3"],
  ["for usd5", "5"],
  ["in an hour", "1"],
  ["at minus 4", "-4"],
  ["on Friday", "friday"],
  ["only one left", "1"],
  ["at https://a.example/b", "https://a.example/b"],
  ["to ann+x@a.example", "ann+x@a.example"],
])("a figure may begin like a word: %s", (text, value) => {
  expect(clausesIn(text)[0]?.figures.map((figure) => figure.value)).toEqual([value]);
});
