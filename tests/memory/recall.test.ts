import { expect, test } from "vitest";
import { recall } from "../../src/app/memory/recall.ts";
import { Repo } from "../support/repo.ts";
import { CART, note, recalled, recalledIds } from "./support.ts";

test("finds a memory by its statement, its reason or a linked name, in that order", async () => {
  const repo = await Repo.with(CART);
  const inReason = await note(repo, "Amounts are integers", { why: "Floats make rounding errors." });
  const inStatement = await note(repo, "Round half to even", { why: "The bank asks for it." });
  const linked = await note(repo, "Tax comes last", { about: ["grand_total"] });
  expect(await recalledIds(repo, "why do we round the way we do?")).toEqual([inStatement.id, inReason.id]);
  expect(await recalledIds(repo, "grandTotal")).toEqual([linked.id]);
  expect(await recalledIds(repo, "what is the weather")).toEqual([]);
  expect(await recalledIds(repo, '"*( OR')).toEqual([]);
});

test("a rare word outweighs a common one, and what is left out is counted", async () => {
  const repo = await Repo.with({});
  for (const name of ["pages", "images", "fonts"]) await note(repo, `Cache ${name}`);
  const rare = await note(repo, "Tokens expire within one hour");
  expect(await recall.run({ text: "cache tokens", limit: 1 }, repo)).toMatchObject({
    memories: [{ id: rare.id }],
    omitted: 3,
  });
});

test("finds text in other languages", async () => {
  const repo = await Repo.with({});
  const [chinese, french] = [await note(repo, "价格以整数分存储"), await note(repo, "Les clés sont chiffrées")];
  expect(await recalledIds(repo, "价格")).toEqual([chinese.id]);
  expect(await recalledIds(repo, "CLÉS")).toEqual([french.id]);
});

test("a match on a superseded memory leads to the end of its chain", async () => {
  const repo = await Repo.with({});
  const first = await note(repo, "Sessions live in Redis");
  const second = await note(repo, "Use the database", { supersedes: [first.id] });
  const third = await note(repo, "Use signed cookies", { supersedes: [second.id] });
  expect(await recalled(repo, "redis")).toMatchObject([{ id: third.id, via: { id: first.id } }]);
  expect(await recalled(repo, "redis", { all: true })).toMatchObject([
    { id: third.id },
    { id: first.id, maturity: "superseded", supersededBy: [second.id] },
  ]);
});

const BY_HAND = "# Queues\n\nJobs go through a queue.\n\n### Why?\n\nSpikes.\n\n## Rejected\n\nKafka. <!-- zebra -->\n";

test.for([
  ["no front matter", BY_HAND],
  ["a BOM and CRLF", `\ufeff---\ntype: Decision\nowner: ops\n---\n${BY_HAND}`.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\ufeff${BY_HAND}`, "utf16le")],
] as const)("reads a file written by hand, with %s", async ([, content]) => {
  const repo = await Repo.with({ ".trueup/memory/équipe/file d'attente.md": content, ".trueup/memory/empty.md": "" });
  const found = { id: "mem:file d'attente", statement: "Jobs go through a queue.", why: "Spikes." };
  expect(await recalled(repo, "kafka")).toMatchObject([found]);
  expect(await recalled(repo, "zebra")).toEqual([]);
  expect(await note(repo, found.statement, { why: found.why })).toMatchObject({ id: found.id, created: false });
});

test("rewrapping a memory by hand changes nothing, and rewording it drifts", async () => {
  const repo = await Repo.with(CART);
  const { file } = await note(repo, "Carts are immutable", { about: ["add_line"] });
  repo.edit(file, "Carts are ", "Carts\nare ");
  expect(await recalled(repo, "carts")).toMatchObject([{ links: [{ state: "clean" }] }]);
  repo.edit(file, "immutable", "frozen");
  expect(await recalled(repo, "frozen")).toMatchObject([{ links: [{ state: "reworded" }] }]);
});

test("a broken file is named, with its line", async () => {
  const repo = await Repo.with({ ".trueup/memory/a.md": "---\ntype: hunch\n---\nText" });
  await expect(recalled(repo, "text")).rejects.toThrow(".trueup/memory/a.md:2");
});
