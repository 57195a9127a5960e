import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";
import { note, recalled } from "./support.ts";

const UTC = ".trueup/memory/0123456789-use-utc.md";
const SETTLED = { maturity: "settled" };
const working = (commitsToSettle: number) => ({ maturity: "working", commitsToSettle });
const utc = async (repo: Repo) => (await recalled(repo, "utc"))[0];

function commits(repo: Repo, count: number) {
  // Each changes a file, or two made in one second on one parent would be the same commit.
  const branch = repo.git("branch", "--show-current").trim();
  for (let made = 0; made < count; made++) {
    fs.appendFileSync(repo.path(`${branch}.txt`), "x");
    repo.commit();
  }
  return repo;
}

function cloneOf(repo: Repo, ...options: string[]) {
  const clone = new Repo();
  clone.git("clone", "-q", ...options, pathToFileURL(repo.cwd).href, ".");
  return clone;
}

test("settles once three commits follow the one that added it, edits included", async () => {
  const repo = await Repo.with({ [UTC]: "Use UTC" }, { git: true });
  repo.git("config", "log.showRoot", "false");
  expect(await utc(repo)).toMatchObject(working(4));
  expect(await utc(repo.commit())).toMatchObject(working(3));
  expect(await utc(commits(repo.edit(UTC, "Use", "Store"), 2))).toMatchObject(working(1));
  expect(await utc(commits(repo, 1))).toMatchObject(SETTLED);
  expect(await utc(repo.write({ ".trueup/config.yaml": "memory:\n  settleAfter: 5\n" }))).toMatchObject(working(2));
  await note(repo, "Use local time", { supersedes: ["0123456789"] });
  expect((await recalled(repo, "utc", { all: true }))[1]).toMatchObject({ maturity: "superseded" });
});

test("commits that did not know of it do not count, whichever way they are merged", async () => {
  const repo = (await Repo.with({}, { git: true })).commit();
  repo.git("checkout", "-q", "-b", "side");
  commits(repo.write({ [UTC]: "Use UTC" }), 2).git("checkout", "-q", "main");
  commits(repo, 4).git("checkout", "-q", "-b", "other-way", "side");
  repo.git("merge", "-q", "--no-edit", "main");
  expect(await utc(repo)).toMatchObject(working(1));
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "--no-edit", "side");
  expect(await utc(repo)).toMatchObject(working(1));
  expect(await utc(cloneOf(repo))).toMatchObject(working(1));
  expect(await utc(commits(repo, 1))).toMatchObject(SETTLED);
});

test("one written while a merge was being resolved counts from the merge", async () => {
  const repo = (await Repo.with({}, { git: true })).commit();
  repo.git("checkout", "-q", "-b", "side");
  commits(repo, 1).git("checkout", "-q", "main");
  commits(repo, 1).git("merge", "-q", "--no-commit", "side");
  expect(await utc(commits(repo.write({ [UTC]: "Use UTC" }), 2))).toMatchObject(working(2));
});

test("its age survives the archive and a new slug", async () => {
  const repo = (await Repo.with({ [UTC]: "Use UTC" }, { git: true })).commit();
  commits(repo.remove(UTC).write({ ".trueup/memory/archive/0123456789-use-utc.md": "Use UTC" }), 1);
  commits(repo.remove(".trueup/memory/archive").write({ ".trueup/memory/0123456789-été.md": "Use UTC" }), 1);
  expect(await utc(repo)).toMatchObject(working(1));
});

test("a shallow clone says unknown, unless what it has proves that it settled", async () => {
  const repo = commits(await Repo.with({ [UTC]: "Use UTC" }, { git: true }), 6);
  const unknown = { maturity: "unknown", reason: expect.stringContaining("shallow") };
  expect(await utc(cloneOf(repo, "--depth=1"))).toMatchObject(unknown);
  expect(await utc(cloneOf(repo, "--depth=3"))).toMatchObject(unknown);
  expect(await utc(cloneOf(repo, "--depth=4"))).toMatchObject(SETTLED);
});

test("without git it is unknown, and says why", async () => {
  const repo = await Repo.with({ [UTC]: "Use UTC" });
  expect(repo.run(["recall", "utc"]).stdout).toContain("maturity unknown: there is no git history");
});

test("a workspace below the top of its repository counts only its own files", async () => {
  const top = new Repo().write({ [UTC]: "Use UTC" });
  top.git("init", "-q", "-b", "main");
  commits(top, 4).write({ [`shop [1]/${UTC}`]: "Use UTC" });
  const shop = new Repo(top.path("shop [1]"));
  await trueup.init({}, shop);
  commits(top, 2);
  expect(await utc(shop)).toMatchObject(working(2));
  commits(top, 2);
  expect(await utc(shop)).toMatchObject(SETTLED);
});

test.skipIf(process.platform === "win32")(
  "a memory folder that links elsewhere in the repository settles",
  async () => {
    const repo = await Repo.with({ "docs/decisions/utc.md": "Use UTC" }, { git: true });
    fs.symlinkSync("../docs/decisions", repo.path(".trueup/memory"));
    expect(await utc(commits(repo, 3))).toMatchObject(working(1));
  },
);
