import fs from "node:fs";
import { expect, test } from "vitest";
import { build, check } from "../../src/index.ts";
import { sharedFile } from "../support/optional.ts";
import { Repo } from "../support/repo.ts";

const file = sharedFile("graph/drift-cases.json");
const cases = file ? JSON.parse(fs.readFileSync(file, "utf8")) : [];

test.each(cases)("$name is $expect", async ({ before, after, symbol, expect: state, to }) => {
  const repo = await (await Repo.with(before)).govern(`sym:${symbol}`);
  repo.remove(...Object.keys(before)).write(after);
  expect(await repo.states()).toEqual([to ? `${state} sym:${to}` : state]);
  expect((await check({}, repo)).ok).toBe(!["changed", "gone"].includes(state));
  await build({}, repo);
  expect(await repo.states()).toEqual([state === "renamed" ? "clean" : state]);
});
