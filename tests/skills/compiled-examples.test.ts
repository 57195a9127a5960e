import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { testSkill } from "../../src/app/skills/authoring/test.ts";
import { driveSkill } from "../../src/app/skills/drive.ts";
import { PROJECT, Repo } from "../support/repo.ts";
import { BUILD_TIMEOUT, hasProgram } from "./compiled.ts";

const EXAMPLES = join(PROJECT, "examples/skills");

async function expectScenariosToPass(example: string) {
  const { scenarios } = await testSkill.run({ dir: example }, { cwd: EXAMPLES });
  expect(scenarios.flatMap(({ problems }) => problems)).toEqual([]);
  expect(new Set(scenarios.map(({ status }) => status))).toEqual(new Set(["completed", "blocked", "refused"]));
}

describe.runIf(hasProgram("go"))("investigate", BUILD_TIMEOUT, () => {
  test("passes its scenarios, good and bad", () => expectScenariosToPass("investigate"));

  function investigate(directory: string) {
    const hypotheses = [4, 2, 1, 3].map((cost) => ({
      cause: `${cost}`,
      experiment: `echo ${cost} >> tried; false`,
      cost,
    }));
    const answers: Record<string, unknown> = { hypotheses, approve: { value: "yes" } };
    const input = { symptom: "It fails.", directory };
    return driveSkill({
      dir: join(EXAMPLES, "investigate"),
      input,
      answer: async ({ request }) => answers[request.id],
    });
  }

  test("runs the three cheapest experiments, in order, in the given directory", async () => {
    const repo = new Repo().write({ "it's here/file": "" });
    expect((await investigate(repo.path("it's here"))).status).toBe("blocked");
    expect(repo.read("it's here/tried")).toBe("1\n2\n3\n");
  });

  test("does not call a hypothesis disproved when its experiment could not run", async () => {
    const { reason } = await investigate(new Repo().path("missing"));
    expect(reason).toContain("not tested");
    expect(reason).not.toContain("disproved");
  });
});

describe.runIf(hasProgram("cargo") && hasProgram("sqlite3"))("data-migration", BUILD_TIMEOUT, () => {
  const dir = join(EXAMPLES, "data-migration");
  const fixture = (name: string) => fs.readFileSync(join(dir, "fixtures", name), "utf8");
  const sqlite = (database: string, sql: string) => execFileSync("sqlite3", [database, sql], { encoding: "utf8" });
  const CENTS = fixture("prices-in-cents.sql");
  const NAME = `baker's "shop".db`;

  function shop(migration: string | Buffer, check = "SELECT cents > 0 FROM products;") {
    const repo = new Repo().write({ "up.sql": migration });
    const database = repo.path(NAME);
    sqlite(database, fixture("shop.sql"));
    const input = {
      database,
      migration: repo.path("up.sql"),
      version: 1,
      checks: [{ claim: '"cents" are set', sql: check }],
    };
    const migrate = (approve: () => string) => driveSkill({ dir, input, answer: async () => ({ value: approve() }) });
    return { repo, database, migrate, before: sqlite(database, ".dump") };
  }

  test("passes its scenarios, good and bad", () => expectScenariosToPass("data-migration"));

  test("applies the text that was approved, once, and keeps a backup", async () => {
    const { repo, database, migrate, before } = shop(`\ufeff${CENTS.replaceAll("\n", "\r\n")}-- that's all`);
    const { status, result } = await migrate(() => {
      expect(sqlite(database, ".dump")).toBe(before);
      repo.write({ "up.sql": "DELETE FROM products;" });
      return "yes";
    });
    expect(status).toBe("completed");
    expect(sqlite(database, "SELECT cents FROM products ORDER BY 1; PRAGMA user_version")).toBe("29\n450\n1999\n1\n");
    expect(sqlite((result as { backup: string }).backup, ".dump")).toBe(before);
    expect(await migrate(() => "yes")).toMatchObject({ status: "refused", reason: expect.stringContaining("already") });
  });

  test.each([
    ["a syntax error", `${CENTS}UPDTE products;`, undefined, "syntax error"],
    ["a commit of its own", `${CENTS}COMMIT;`, undefined, "must_not_commit"],
    ["an unclosed comment", `${CENTS}/* and`, undefined, "dry run"],
    ["an attached database", `${CENTS}ATTACH ':memory:' AS other;`, undefined, "safe mode"],
    ["UTF-16", Buffer.from(`\ufeff${CENTS}`, "utf16le"), undefined, "UTF-8"],
    ["a check that fails on its last row", CENTS, "SELECT cents > 100 FROM products ORDER BY cents DESC", "are set"],
    ["a check with no rows", CENTS, "SELECT 1 WHERE 0", "are set"],
  ])("%s blocks it before the question", async (_, migration, check, reason) => {
    const { database, migrate, before } = shop(migration, check);
    expect(await migrate(expect.unreachable)).toMatchObject({
      status: "blocked",
      reason: expect.stringContaining(reason),
    });
    expect(sqlite(database, ".dump")).toBe(before);
  });

  test.each(["INSERT INTO products VALUES ('jam', 3)", "PRAGMA user_version = 7"])(
    "rolls back after another writer's %s",
    async (write) => {
      const { database, migrate } = shop(CENTS);
      const { status } = await migrate(() => {
        sqlite(database, write);
        return "yes";
      });
      expect(status).toBe("blocked");
      expect(sqlite(database, ".schema")).not.toContain("cents");
    },
  );

  test("does not create a database that is missing", async () => {
    const { repo, migrate } = shop(CENTS);
    repo.remove(NAME);
    expect([(await migrate(() => "yes")).status, repo.has(NAME)]).toEqual(["blocked", false]);
  });
});
