import { expect, test } from "vitest";
import { wordsOf } from "../../src/graph/prose.ts";

test.each([
  ["The limit is 50. No more.", "The limit is\n50. No more."],
  ["1. a\n1. b\n1. c", "1. a\n2. b\n3. c"],
  ["```py\nif a:\n  b()\n```", "~~~py\nif a:\n    b()\n~~~"],
  ["Title\n=====\nText <!-- note -->", "# Title\n\nText"],
])("%j reads the same as %j", (a, b) => {
  expect(wordsOf(a)).toBe(wordsOf(b));
});

test.each([
  ["The limit is\n50. No more.", "The limit is\n99. No more."],
  ["```py\nif a:\n  b()\n  c()\n```", "```py\nif a:\n  b()\nc()\n```"],
  ["Use `_a`.", "Use `*a`."],
  ["max_lines", "max*lines"],
])("%j does not read the same as %j", (a, b) => {
  expect(wordsOf(a)).not.toBe(wordsOf(b));
});
