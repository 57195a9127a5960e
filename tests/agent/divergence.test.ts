import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { installVernier, vernierVerdicts } from "../../bench/agent/vernier.ts";
import { align } from "../../src/agent/align/needleman.ts";
import { DEFAULT_SETTINGS } from "../../src/agent/settings.ts";
import { alignEvents, classify } from "../../src/agent/vernier/classify.ts";
import { type Event, eventsIn } from "../../src/agent/vernier/events.ts";
import { available, sharedFile } from "../support/optional.ts";
import { scratchFolder } from "../support/repo.ts";

const verdictOn = (a: Event[], b: Event[]) => classify(a, b, DEFAULT_SETTINGS.divergence).verdict;
const data = sharedFile("agent/divergence-v1");

function casesIn(folder: string) {
  return (data ? fs.readdirSync(join(data, folder)) : []).map((name) => {
    const read = (file: string) => JSON.parse(fs.readFileSync(join(data as string, folder, name, file), "utf8"));
    const [a, b] = ["a.json", "b.json"].map((file) => eventsIn(read(file), (cause) => new Error(cause)));
    return { name, a, b, read };
  });
}

const classified = [...casesIn("classify"), ...casesIn("classify-own")];
test.each(classified)("the fixture $name gets its verdict", ({ a, b, read }) => {
  expect(verdictOn(a, b)).toEqual(read("verdict.json"));
  expect(verdictOn(a, b)).toMatchObject(read("expected.json"));
});

test.each(casesIn("align"))("the fixture $name gets its alignment", ({ a, b, read }) => {
  expect(alignEvents(a, b)).toEqual(read("expected.jcs").map(({ a_idx, b_idx }) => [a_idx, b_idx]));
});

test("aligning block by block gives what one table gives", () => {
  const token = fc
    .record({ family: fc.constantFrom("a", "b"), name: fc.constantFrom("x", "y", "z") })
    .map((each) => ({ ...each, same: 5, near: -1 }));
  const tokens = fc.array(token, { maxLength: 30, size: "max" });
  fc.assert(
    fc.property(tokens, tokens, fc.integer({ min: 1, max: 200 }), (a, b, cells) => {
      expect(align(a, b, cells)).toEqual(align(a, b));
    }),
    { seed: 1, numRuns: 300 },
  );
});

const UUID = "0b6f1c1e-7d52-4c0a-9a51-3f0c2f6f7a11";
const scalar = fc.constantFrom(
  1,
  1.5,
  1e-7,
  null,
  true,
  "é",
  "e\u0301",
  UUID,
  `${UUID.toUpperCase()}\n`,
  "2025-03-04T10:00:00Z",
  "٢٠٢٥-03-04T10:00:00.5+01:00",
  "2025-03-04T10:00:00",
);
const key = fc.constantFrom("id", "nonce", "a/b~", "q", "headers", "request_id", "tool_calls", "$vernier_ignore", "0");
const inner = fc.dictionary(key, scalar, { maxKeys: 2 });
const word = fc.constantFrom("a", "b", "c", "a\u001fb", "a\ufeffb", "\u0085");
const event = fc.oneof(
  { weight: 2, arbitrary: fc.constant({ kind: "LlmTurn" }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("ToolResult"), is_error: fc.boolean() }) },
  {
    weight: 5,
    arbitrary: fc.record({
      kind: fc.constant("ToolCall"),
      tool_name: fc.constantFrom("x", "y", "z", "it's", "\"'\\", "é \u00a0\n\u200b😀", "\uffee"),
      arguments: fc.option(
        fc.dictionary(key, fc.oneof(scalar, inner, fc.array(inner, { maxLength: 2 })), { maxKeys: 3 }),
      ),
      destructive: fc.boolean(),
      parallel_group: fc.constantFrom(null, "", "g", "h"),
    }),
  },
  fc.record({
    kind: fc.constant("Terminal"),
    terminal_kind: fc.constantFrom("FinalMessage", "FinalMessage", "ToolCall", null),
    final_message: fc.array(word, { maxLength: 40, size: "max" }).map((words) => words.join(" ")),
  }),
) as fc.Arbitrary<Event>;
const events = fc.array(event, { maxLength: 14, size: "max" });
const edited = fc
  .tuple(events, fc.nat(14), fc.nat(2), fc.array(event, { maxLength: 1 }))
  .map(([a, at, count, others]) => [a, a.toSpliced(at, count, ...others)]);
const reworded = fc
  .tuple(events, fc.array(word, { minLength: 20, maxLength: 32 }), fc.nat(32))
  .map(([a, words, cut]) =>
    [words, words.slice(cut)].map((each): Event[] => [
      ...a,
      { kind: "Terminal", terminal_kind: "FinalMessage", final_message: each.join(" ") },
    ]),
  );

const vernier = await installVernier().catch(() => undefined);
test.runIf(available("vernier-cli from PyPI", vernier !== undefined))(
  "the real Vernier gives the same verdict, to the letter",
  async () => {
    const random = fc.sample(fc.oneof(fc.tuple(events, events), edited, reworded), { seed: 1, numRuns: 3000 });
    const pairs = [...classified.map(({ a, b }) => [a, b]), ...random];
    const { verdicts } = await vernierVerdicts(vernier as NonNullable<typeof vernier>, pairs, scratchFolder());
    for (const [index, [a, b]] of pairs.entries())
      expect(verdictOn(a, b), JSON.stringify([a, b])).toEqual(verdicts[index]);
    expect(new Set(verdicts.flatMap(({ rule_ids }) => rule_ids)).size).toBe(12);
  },
  120_000,
);
