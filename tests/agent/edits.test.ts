import fc from "fast-check";
import { expect, test } from "vitest";
import { Given } from "../../src/agent/effects/given.ts";
import { replacedName } from "../../src/agent/effects/names.ts";
import { clausesIn } from "../../src/agent/wording/clauses.ts";
import { sentencesIn } from "../../src/agent/wording/sentences.ts";
import { verdictOn } from "./scripted-runs.ts";

const PIECES = [
  ..."not,no,No.,closed,unpaid,Step,1,2.,$5,five,May,A-1042,Bob,and,if,I'm,isn't,**,_,[,](url),p.m.,The,refund".split(
    ",",
  ),
  ...["\n", "\r\n", "- ", ". ", "? ", ", ", " ", " ", " "],
];

test("a text's sentences have the clauses that it has", () => {
  const read = (texts: string[]) => texts.flatMap(clausesIn).filter(({ text }) => /\w/.test(text));
  const texts = fc.array(fc.constantFrom(...PIECES), { size: "medium" }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      expect(sentencesIn(text).join("")).toBe(text);
      expect(read(sentencesIn(text))).toEqual(read([text]));
    }),
    { seed: 1, numRuns: 300 },
  );
});

const OPENING = "Thanks for waiting. Your order A-7 cost $80, and it is not damaged. We looked into it with care. ";
const CLOSING = " The courier collects on May 3. Please keep the box closed. Is there anything else?";

test.each([
  ["The refund is $49.", "The refund is $94.", "answer-figures"],
  ["The refund is $49.", "", "answer-figures"],
  ["", "The fee is $12.", "answer-figures"],
  ["The bag is $5, the box is $9.", "The bag is $9, the box is $5.", "answer-figures"],
  ["The kettle is eligible.", "The kettle is ineligible.", "answer-negated"],
  ["The account is open.", "The account is closed.", "answer-negated"],
  ["See [the terms. They say $4](u).", "See [the terms. They say $6](u).", "answer-figures"],
  ["That is all.", "That is everything.", undefined],
])("amid unchanged sentences, %j and %j", (a, b, rule) => {
  const { rules } = verdictOn([[OPENING + a + CLOSING]], [OPENING + b + CLOSING]);
  expect(rules.filter(({ severity }) => severity === "HIGH").map(({ id }) => id)).toEqual(rule ? [rule] : []);
});

test("a name whose capital has no plain small letter does not replace itself", () => {
  const given = new Given({
    gaps: [],
    conversations: [{ ending: "answer", steps: [{ kind: "result", call: 0, text: '["İstanbul"]', outcome: "ok" }] }],
  });
  const before = "Ann, we fly to İstanbul soon, as Bob asked.";
  expect(replacedName(before, "Dear Ann, we fly to İstanbul soon, as Eve asked.", given)).toBeUndefined();
  expect(replacedName(before, before.replace("İstanbul", "Oslo"), given)).toEqual(["İstanbul", "Oslo"]);
});
