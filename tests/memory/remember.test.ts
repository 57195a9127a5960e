import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { CLI, Repo } from "../support/repo.ts";
import { CART, note, recalled, recalledIds } from "./support.ts";

const ADD = "sym:src/cart.py#add_line";
const files = (repo: Repo) => Object.keys(repo.snapshot(".trueup")).filter((file) => file.startsWith("memory/"));

test("a memory is anchored to code, serves an intent, and drifts", async () => {
  const repo = await Repo.with(CART);
  await trueup.intent({ slug: "undo", statement: "Edits can be undone." }, repo);
  const { id } = await note(repo, "Carts are immutable", { type: "constraint", about: ["add_line", ADD, "undo"] });
  expect(await recalled(repo, id)).toMatchObject([
    { type: "constraint", why: "It was agreed.", serves: ["int:undo"], links: [{ to: ADD, state: "clean" }] },
  ]);
  repo.edit("src/cart.py", "cart + [line]", "cart.append(line)");
  expect((await trueup.check({}, repo)).ok).toBe(false);
  expect(repo.run(["recall", "immutable"]).stdout).toContain(`${ADD} (changed)`);
});

test("two branches that say the same get different ids", async () => {
  const [one, two] = [await note(await Repo.with({}), "Use UTC"), await note(await Repo.with({}), "Use UTC")];
  expect(one.id).toMatch(/^mem:[0-9a-f]{10}$/);
  expect(one.id).not.toBe(two.id);
});

test("an exact repeat returns the same id, adds new links, and clears no drift", async () => {
  const repo = await Repo.with(CART);
  const { id } = await note(repo, "Carts are immutable", { about: [ADD] });
  repo.edit("src/cart.py", "[line]", "[line, line]");
  const again = await note(repo, " Carts are\r\nimmutable", { about: [ADD, "grand_total"] });
  expect(again).toMatchObject({ id, created: false, warnings: [expect.stringContaining("is changed")] });
  expect(files(repo)).toHaveLength(1);
  expect(await repo.states()).toEqual(["changed", "clean"]);
});

test("a new reason for the same statement is kept", async () => {
  const repo = await Repo.with({});
  const { id } = await note(repo, "Use UTC");
  expect(await note(repo, "Use UTC", { why: "Clocks change." })).toMatchObject({ created: true, similar: [{ id }] });
});

test.for(["Store prices as integer cents, not floats", "-Store prices as integer cents"])(
  "a near-duplicate is written, and the command given supersedes the old one: %s",
  async (text) => {
    const repo = await Repo.with({});
    const old = await note(repo, "Prices are stored in integer cents");
    expect((await note(repo, "Prices are shown with tax in the basket")).similar).toEqual([]);
    const { id, similar } = await note(repo, text, { type: "constraint" });
    expect(similar).toMatchObject([{ id: old.id }]);
    execSync(
      similar[0].fix.replace("trueup", () => `"${process.execPath}" "${CLI}"`),
      { cwd: repo.cwd },
    );
    expect(await recalledIds(repo, "cents")).toEqual([id]);
    expect(files(repo)).toHaveLength(3);
  },
);

test("bringing back a superseded decision points at what replaced it", async () => {
  const repo = await Repo.with({});
  const old = await note(repo, "Sessions live in Redis");
  const current = await note(repo, "Use signed cookies", { supersedes: [old.id] });
  expect(await note(repo, "Sessions live in Redis")).toMatchObject({
    created: true,
    similar: [{ id: current.id, via: old.id }],
  });
});

test("superseding leaves the old file alone, and says which links stop gating", async () => {
  const repo = await Repo.with(CART);
  const old = await note(repo, "Carts are immutable", { about: [ADD], type: "constraint" });
  const before = repo.read(old.file);
  const next = await note(repo, "Carts are mutable", { supersedes: [old.id.slice(4)] });
  expect(next).toMatchObject({ similar: [], warnings: [expect.stringContaining(`trueup link ${next.id} ${ADD}`)] });
  expect(repo.read(old.file)).toBe(before);
  expect(await repo.states()).toEqual([]);
  expect(await recalled(repo, next.id)).toMatchObject([{ type: "constraint" }]);
  const fork = await note(repo, "Baskets are events", { supersedes: [old.id] });
  expect(fork.warnings).toEqual([expect.stringContaining(`${next.id} is still in force`)]);
});

test.for([
  "# of retries is three",
  "Retries\n\n## Why\n\nare three",
  "Retries <!-- are three",
  "Retries <!-- three --> stay",
  "Retries:\n```sh\n# three",
  "Retries:\n```sh\n# three\n```",
  "---\nretries: three\n---",
])("markup in the text hides neither the statement nor the reason: %j", async (text) => {
  const repo = await Repo.with(CART);
  const { id } = await note(repo, text, { why: text, about: [ADD] });
  const [{ statement, why }] = await recalled(repo, "three");
  expect([statement, why].map((each) => each.replaceAll("\\", ""))).toEqual([text, text]);
  expect(await repo.states()).toEqual(["clean"]);
  expect((await note(repo, text, { why: text })).id).toBe(id);
});

test.for([
  [{ about: [ADD, "no_such_name"] }, "unknown-locator"],
  [{ about: ["int:nothing"] }, "unknown-locator"],
  [{ supersedes: ["mem:0000000000"] }, "unknown-locator"],
  [{ supersedes: ["int:undo"] }, "invalid-input"],
  [{ why: "  " }, "invalid-input"],
] as const)("bad input writes nothing: %j", async ([input, code]) => {
  const repo = await Repo.with({ ...CART, ".trueup/intents/undo.md": "Edits can be undone." });
  await expect(note(repo, "Use UTC", input as never)).rejects.toMatchObject({ code });
  expect(files(repo)).toEqual([]);
});

test("agents that say the same at once write one memory", async () => {
  const repo = await Repo.with({});
  const ended = [1, 2, 3].map(() => repo.start("remember", "Use UTC", "--why", "Clocks change.").ended);
  expect(await Promise.all(ended)).toEqual([0, 0, 0]);
  expect(files(repo)).toHaveLength(1);
});
