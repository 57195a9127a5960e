import fc from "fast-check";
import { countTokens as cl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as o200k } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { tokenCounter } from "../../src/graph/retrieval/token-count.ts";
import { contextText } from "../../src/report/context.ts";
import { printable } from "../../src/report/layout.ts";
import { SealedDatabase } from "../../src/store/sealed-database.ts";
import { encodingsFor, loadRankTables } from "../../src/store/search/encodings.ts";
import { SCHEMA } from "../../src/store/search/tables.ts";
import { Repo } from "../support/repo.ts";
import { ask, filesFor } from "./support.ts";

const AS_TEXT = { disallowedSpecial: new Set<string>() };
const realCounts = (text: string) => [o200k(text, AS_TEXT), cl100k(text, AS_TEXT)];

test("counts as each real tokenizer does", async () => {
  const cache = await SealedDatabase.open({ path: undefined, schema: SCHEMA, key: "" });
  const tables = await loadRankTables(cache);
  cache.close();
  const fragments = fc.constantFrom(
    ..."the|Cart|_|ing| |\n|9f3a|购物|車|é|<|endoftext|>|'s|🙂|ไทย|====|aaa".split("|"),
  );
  const plain = fc.constantFrom(..."a|Cart|HTTP|'LL|'ve|'|…| |  |\n|\t|/|#|12345|(".split("|"));
  const units = ["binary", "binary-ascii", "grapheme", "grapheme-ascii", fragments, plain] as const;
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(...units.map((unit) => fc.string({ unit, maxLength: 60, size: "max" }))),
      async (text) => {
        expect((await encodingsFor(text, tables)).map((encoding) => tokenCounter([encoding])(text))).toEqual(
          realCounts(text),
        );
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

function invoices(padding = "") {
  const files = Array.from({ length: 30 }, (_, file) => {
    const functions = ["发票_𠮷龘", "9f86d081884c7d65", "plain"].map(
      (name) => `def invoice_${name}(a="\x7f<|endoftext|>"):\n    return ${file}\n`,
    );
    return [`billing/part${file}.py`, functions.join("\n") + padding];
  });
  return Object.fromEntries(files);
}

test("no answer exceeds its budget, and `tokens` is its real cost", async () => {
  const repo = await Repo.with({
    ...invoices(),
    ".trueup/intents/vat.md": "Invoice 🧾 ใบแจ้งหนี้ 請求書には税を含める。\n",
  });
  for (const budget of [1, 5, 12, 30, 64, 150, 200, 333, 700, 2000]) {
    const answer = await ask(repo, "invoice", budget);
    expect(answer.tokens).toBe(Math.max(...realCounts(`${printable(contextText(answer))}\n`)));
    expect(answer.tokens).toBeLessThanOrEqual(budget);
    expect(answer.tokens).toBeGreaterThan(budget - 60);
    if (budget >= 12) expect(answer.note).toContain("--budget");
  }
  const whole = await ask(repo, "invoice", 100_000);
  expect([whole.items.length, whole.note]).toEqual([91, undefined]);
});

test("a default answer reaches five files, and costs under a fifth of them", async () => {
  const repo = await Repo.with(invoices("# some words to read\n".repeat(40)));
  const files = await filesFor(repo, "invoice");
  expect(files.length).toBeGreaterThanOrEqual(5);
  expect((await ask(repo, "invoice")).tokens * 5).toBeLessThanOrEqual(
    o200k(files.map((file) => repo.read(file)).join(""), AS_TEXT),
  );
});

test("many beliefs do not crowd the code out", async () => {
  const intents = Array.from({ length: 60 }, (_, index) => [
    `.trueup/intents/rule-${index}.md`,
    `Invoice rule ${index} holds.\n`,
  ]);
  const repo = await Repo.with({ ...invoices(), ...Object.fromEntries(intents) });
  expect((await filesFor(repo, "invoice")).length).toBeGreaterThanOrEqual(5);
  expect((await ask(repo, "invoice")).note).toMatch(/^Left out: \d+ beliefs/);
});

test("the configuration sets the default budget", async () => {
  const repo = await Repo.with({ ...invoices(), ".trueup/config.yaml": "context:\n  budget: 90\n" });
  expect((await ask(repo, "invoice")).tokens).toBeLessThanOrEqual(90);
});
