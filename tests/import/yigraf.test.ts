import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { importYigraf } from "../../src/app/import/yigraf.ts";
import * as trueup from "../../src/index.ts";
import { loadWorkspace } from "../../src/store/workspace/workspace.ts";
import { type Files, Repo } from "../support/repo.ts";

/** Workspaces as people leave them after merges and edits by hand, which yigraf's own commands never write. */

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const memory = (id: string, statement: string, front = "") => `---\nid: ${id}\n${front}\n---\n## ${statement}\n`;
const anchored = (to: string, text: string) => `{sym: "${to}", anchor: "${sha256(text)}", anchor_algo: file-sha256-v1}`;

async function imported(files: Files) {
  const repo = new Repo().write(files);
  const result = await importYigraf.run({}, repo);
  const notes = result.notes.map(({ message }) => message).join("\n");
  return { repo, result, notes, beliefs: (await loadWorkspace(repo.cwd)).beliefs };
}

test("a plan keeps its numbers, ticks, prose and edges", async () => {
  const { repo, beliefs, notes } = await imported({
    "yigraf/intents/Limit.md": "\ufeff## Requirement\r\nAt most 50.\r\n\r\n## Scenarios\r\n- \r\n",
    "yigraf/plans/completed/Cart.md": [
      "---\nedges:\n  task:cart/3: {tracks: int:limit, requires: [task:cart/7]}\n  task:cart/9: {implements: [sym:a.py#lost]}\n---",
      "# Cart\n\nSome prose.\n\n- [x] {#7} First\n- [ ] {#3} Second\n- [ ] {#7} Merged in\n- [ ] Only a reminder\n",
    ].join("\n"),
  });
  expect(beliefs.intents).toMatchObject([{ id: "int:limit", status: "proposed", text: "At most 50." }]);
  expect(beliefs.tasks).toMatchObject([
    { id: "task:cart/7", done: true },
    { id: "task:cart/3", done: false, serves: ["int:limit"], text: expect.stringContaining("Requires task:cart/7") },
    { id: "task:cart/8", statement: "Merged in" },
  ]);
  expect(repo.read(".trueup/plans/active/cart.md")).toMatch(/Some prose[\s\S]*Only a reminder[\s\S]*sym:a.py#lost/);
  expect(notes).toMatch(/Two tasks are task:cart\/7[\s\S]*task:cart\/9 no longer exists/);
  expect((await trueup.check({}, repo)).findings).toEqual([]);
});

test("only a supersession that is certain and in force silences a memory", async () => {
  const { beliefs, notes } = await imported({
    "yigraf/memory/archive/001-a.md": memory("mem:001", "Archived"),
    "yigraf/memory/002-b.md": memory("mem:002", "Replaced", "supersedes: [mem:001]"),
    "yigraf/memory/003-c.md": memory("mem:003", "Ours", "supersedes: [mem:002]"),
    "yigraf/memory/003-d.md": memory("mem:003", "Theirs", "type: constraint"),
    "yigraf/memory/004-e.md": memory("mem:004", "Unsure", "supersedes: [mem:003]\npending_supersedes: [mem:005]"),
    "yigraf/memory/005-f.md": `${memory("mem:005", "Winner")}\n**Why:** one\ntwo\n\n**Rejected:** three\n`,
    "yigraf/memory/006-g.md": memory("mem:006", "Loser"),
    "yigraf/resolutions/supersede-a.md":
      "---\nkind: supersede\nleft: mem:005\nright: mem:006\n---\n## Why\n\nAgreed.\n",
  });
  const inForce = beliefs.memories.filter((each) => beliefs.isInForce(each));
  expect(inForce.map(({ statement }) => statement).sort()).toEqual(["Ours", "Theirs", "Unsure", "Winner"]);
  expect(beliefs.byId.size).toBe(7);
  expect(inForce).toContainEqual(
    expect.objectContaining({ why: "one\ntwo", text: expect.stringMatching(/three[\s\S]*Agreed/) }),
  );
  expect(notes).toContain("supersedes mem:003, which names 2 records");
});

test("a link without a proof is never clean, and a policy gates nothing", async () => {
  const concerns = `concerns:\n- sym:a.py#add\n- file:../outside.txt\n- {sym: "sym:a.py#sub", anchor: "${sha256("")}"}\n- {sym: "file:a.py", anchor: null, anchor_algo: governs-v1}`;
  const { repo, result, notes } = await imported({
    "a.py": "def add(): pass\ndef sub(): pass\n",
    "yigraf/memory/001-a.md": memory("mem:001", "Add", concerns),
  });
  expect(result.links.map(({ state }) => state)).toEqual(["changed", "changed", "proposed"]);
  expect(await repo.states()).toEqual(["changed", "changed"]);
  expect(notes).toContain("file:../outside.txt");
});

test("importing again brings what is new, and keeps a confirmation, an unlink and a drift", async () => {
  const links = [anchored("file:a.cfg", "old"), anchored("file:b.cfg", "b"), anchored("file:c.cfg", "c")];
  const record = () => ({ "yigraf/memory/001-a.md": memory("mem:001", "Keep", `concerns: [${links}]`) });
  const { repo, beliefs } = await imported({ "a.cfg": "a", "b.cfg": "b", "c.cfg": "c", "d.cfg": "d", ...record() });
  const from = beliefs.memories[0].id;
  await trueup.confirm({ from, to: ["a.cfg"] }, repo);
  await trueup.unlink({ from, to: ["b.cfg"] }, repo);
  links.splice(2, 1, anchored("file:c.cfg", "edited"), anchored("file:d.cfg", "d"));
  await importYigraf.run({}, repo.write({ "c.cfg": "edited", ...record() }));
  const { links: after } = await trueup.drift({ all: true }, repo);
  expect(after.map(({ to, state }) => `${to} ${state}`).sort()).toEqual([
    "file:a.cfg clean",
    "file:c.cfg changed",
    "file:d.cfg clean",
  ]);
});

test("an intent of the user's own is not overwritten", async () => {
  const repo = await Repo.with({ "yigraf/intents/limit.md": "## Requirement\nTheirs.\n" });
  await trueup.intent({ slug: "limit", statement: "Mine." }, repo);
  expect((await importYigraf.run({}, repo)).added).toMatchObject([{ id: "int:limit-2" }]);
  expect(repo.read(".trueup/intents/limit.md")).toContain("Mine.");
});

test("a project's own settings reach a new workspace", async () => {
  const { repo } = await imported({ "yigraf/config.yaml": "ignore: [.git/, generated/]\nmaturity_k: 5\n" });
  expect((await loadWorkspace(repo.cwd)).config).toMatchObject({ ignore: ["generated"], memory: { settleAfter: 5 } });
});

test.each([
  [{}, /no yigraf workspace/],
  [{ "yigraf/intents/a.md": "---\nid: int:a\nstatus: [\n---\n" }, /^yigraf\/intents\/a.md:\d+: this is not valid YAML/],
])("a workspace that cannot be read is refused, and nothing is created", async (files, message) => {
  const repo = new Repo().write(files);
  await expect(importYigraf.run({}, repo)).rejects.toThrow(message);
  expect(repo.has(".trueup")).toBe(false);
});
