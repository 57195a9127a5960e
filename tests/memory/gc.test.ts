import { expect, test } from "vitest";
import { gc } from "../../src/app/memory/gc.ts";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";
import { note, recalledIds } from "./support.ts";

const superseding = (id: string) => `---\nsupersedes: ${id}\n---\nText`;

test("previews, then moves superseded memories byte for byte", async () => {
  const repo = await Repo.with({ ".trueup/memory/team/old.md": "\ufeffSessions live in Redis\r\n" });
  const second = await note(repo, "Use the database", { supersedes: ["old"] });
  const third = await note(repo, "Use signed cookies", { supersedes: [second.id] });
  const before = repo.snapshot();
  const preview = await gc.run({}, repo);
  expect(preview.archived.map(({ id }) => id)).toEqual([second.id, "mem:old"]);
  expect(repo.snapshot()).toEqual(before);

  expect(await gc.run({ apply: true }, repo)).toEqual({ ...preview, applied: true });
  expect(repo.read(".trueup/memory/archive/team/old.md")).toBe(before[".trueup/memory/team/old.md"]);
  expect(Object.values(repo.snapshot()).sort()).toEqual(Object.values(before).sort());
  expect([repo.has(second.file), repo.has(third.file)]).toEqual([false, true]);
  expect(await recalledIds(repo, "redis")).toEqual([third.id]);
  expect((await trueup.check({}, repo)).findings).toEqual([]);
  expect((await gc.run({ apply: true }, repo)).archived).toEqual([]);
});

test("leaves a cycle alone, and overwrites nothing", async () => {
  const repo = await Repo.with({
    ".trueup/memory/a.md": superseding("b"),
    ".trueup/memory/b.md": superseding("a"),
    ".trueup/memory/c.md": "One",
    ".trueup/memory/archive/c.md": "Another",
    ".trueup/memory/d.md": superseding("c"),
  });
  const before = repo.snapshot();
  const { archived, kept } = await gc.run({ apply: true }, repo);
  expect([archived, kept.map(({ id }) => id)]).toEqual([[], ["mem:a", "mem:b", "mem:c"]]);
  expect(repo.snapshot()).toEqual(before);
});
