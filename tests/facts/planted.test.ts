import { expect, test } from "vitest";
import { lineCount } from "../../bench/facts/planted/assemble.ts";
import { FLOWS_FILE, generate } from "../../bench/facts/planted/generate.ts";
import { graft } from "../../bench/facts/planted/graft.ts";
import { PEERS } from "../../bench/facts/planted/peers.ts";
import { findingOf, score } from "../../bench/facts/planted/score.ts";
import { AGENDA_KINDS } from "../../src/facts/kinds.ts";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";

const SMALL = { lines: 1500, seed: 3 };

test("a seed gives one codebase, of about the size asked for, with no trace of the key", () => {
  const recipe = { language: "bosatsu", lines: 5000, seed: 1 } as const;
  const { files, key } = generate(recipe);
  expect(generate(recipe).files).toEqual(files);
  expect(generate({ ...recipe, seed: 2 }).files).not.toEqual(files);
  const text = [...files.values()].join("");
  expect(Math.abs(lineCount(text) / recipe.lines - 1)).toBeLessThan(0.15);
  expect(key.filter(({ id, places }) => text.includes(id) || places.length === 0)).toEqual([]);
  expect(key).toHaveLength(26);
  const planted = new Set(key.flatMap(({ kinds }) => kinds));
  expect(AGENDA_KINDS.map(({ kind }) => kind).filter((kind) => !planted.has(kind))).toEqual(["flow-instance"]);
});

test.each(["bosatsu", "typescript"] as const)(
  "in %s, each defect has a card, and its mended twin has none",
  async (language) => {
    const scored = async (isSound: boolean) => {
      const { files, key } = generate({ ...SMALL, language, isSound });
      const request = { agenda: true, paths: ["src"], flows: [FLOWS_FILE], sampleAll: true };
      const { cards } = await trueup.explore(request, await Repo.with(Object.fromEntries(files)));
      // A sound import is still an import.
      return score(cards.filter(({ kind }) => kind !== "package-reach").map(findingOf), key);
    };
    const { ranks, missed } = await scored(false);
    expect(missed).toEqual([]);
    expect(Math.max(...ranks.values())).toBeLessThanOrEqual(50);
    expect([...(await scored(true)).ranks.keys()]).toEqual([]);
  },
);

test("the TypeScript compiles, alone and added to other files", async () => {
  const { files } = generate({ ...SMALL, language: "typescript" });
  const sources = new Map([
    ["tsconfig.json", files.get("tsconfig.json") as string],
    ["src/lib/a.ts", "export const a = 1;\n"],
    ["src/lib/b.ts", "export const b = 2;\n"],
  ]);
  const grafted = graft({ sources, folder: "src/lib", seed: 1 }).files;
  expect(grafted.get("src/lib/a.ts")).toContain("export const a = 1;");
  for (const each of [files, grafted])
    expect(await PEERS["tsc --strict"]?.((await Repo.with(Object.fromEntries(each))).cwd)).toEqual([]);
});

test("a finding scores only in a defect's lines, and with no other kind or field", () => {
  const key = [{ id: "fee", kinds: ["dead-field"], field: "fee", places: [{ file: "a.ts", from: 3, to: 5 }] }];
  const wrong = [
    { file: "b.ts", line: 4 },
    { file: "a.ts", line: 6 },
    { file: "a.ts", line: 4, kind: "blind-write" },
    { file: "a.ts", line: 4, kind: "dead-field", field: "tax" },
  ];
  expect(score(wrong, key)).toEqual({ ranks: new Map(), missed: ["fee"], others: 4 });
  expect(score([...wrong, { file: "a.ts", line: 5 }], key)).toEqual({
    ranks: new Map([["fee", 5]]),
    missed: [],
    others: 4,
  });
  expect(() => findingOf({ file: "a.ts" })).toThrow("needs a file and a line");
});
