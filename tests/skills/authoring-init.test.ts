import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { initSkill } from "../../src/app/skills/authoring/init.ts";
import { available } from "../support/optional.ts";
import { PROJECT, scratchFolder } from "../support/repo.ts";
import { gitRepo } from "./authoring-support.ts";
import { BUILD_TIMEOUT } from "./compiled.ts";

const TOOLCHAINS = { typescript: "node -v", python: "python3 -V", go: "go version", rust: "cargo -V" };
const PROSE = "\ufeff# Déploy\r\n\r\nAsk first, then deploy.\r\n";

for (const [language, probe] of Object.entries(TOOLCHAINS)) {
  test.runIf(available(probe, spawnSync(probe, { shell: true }).status === 0))(
    `a new ${language} skill passes its test, inside another project's workspace and after a move`,
    () => {
      const repo = gitRepo({
        "package.json": '{"type":"commonjs"}',
        "go.work": "go 1.21\n",
        "Cargo.toml": "[workspace]\nmembers = []\n",
      });
      expect(repo.run(["skill", "init", "skills/1st Déploy", "--language", language]).status).toBe(0);
      expect(JSON.stringify(repo.snapshot())).not.toContain(PROJECT);
      fs.renameSync(repo.path("skills"), repo.path("moved"));
      expect(repo.run(["skill", "test", "moved/1st Déploy"])).toMatchObject({
        status: 0,
        stdout: "ok    accepted: completed\nok    check-fails: blocked\nok    declined: refused\n3 scenarios passed.\n",
      });
    },
    BUILD_TIMEOUT.timeout,
  );
}

test("wraps a prose skill, and leaves its bytes alone", async () => {
  const repo = gitRepo({ "deploy/SKILL.md": PROSE });
  expect(await initSkill.run({ dir: "deploy" }, repo)).toMatchObject({ wrapped: true, kept: ["SKILL.md"], notes: [] });
  expect(repo.read("deploy/SKILL.md")).toBe(PROSE);
  expect(repo.run(["skill", "test", "deploy"]).status).toBe(0);
  expect(repo.json("skill", "run", "deploy").request.request.payload.instruction).toContain("SKILL.md");
});

test("says when a host would go on reading the prose", async () => {
  const repo = gitRepo({ ".claude/skills/deploy/SKILL.md": PROSE });
  expect((await initSkill.run({ dir: ".claude/skills/deploy" }, repo)).notes).toEqual([
    expect.stringContaining("Move"),
  ]);
});

test("a second init changes nothing, and brings back no scenario", async () => {
  const repo = gitRepo();
  await initSkill.run({ dir: "s", language: "go" }, repo);
  repo.write({ "s/main.go": "mine" }).remove("s/fixtures/scenarios/declined.json");
  const before = repo.snapshot();
  expect(await initSkill.run({ dir: "s" }, repo)).toMatchObject({ language: "go", created: [] });
  await expect(initSkill.run({ dir: "s", language: "rust" }, repo)).rejects.toThrow("is a go skill already");
  expect(repo.snapshot()).toEqual(before);
});

test("keeps a Cargo.toml, and says what it lacks", async () => {
  const repo = gitRepo({ "s/Cargo.toml": "[package]\n" });
  const { notes } = await initSkill.run({ dir: "s", language: "rust" }, repo);
  expect(notes).toEqual([expect.stringContaining('trueup-skill = { path = "trueup-sdk" }')]);
  expect(repo.read("s/Cargo.toml")).toBe("[package]\n");
});

test("writes nothing when it refuses", async () => {
  const outside = scratchFolder();
  const repo = gitRepo({
    file: "",
    "yield/skill.json": '{"version":1,"yield_version":"0.2.0","language":"python","run":["python","main.py"]}',
    "linked/notes.txt": "",
  });
  fs.symlinkSync(outside, repo.path("linked/fixtures"), "junction");
  const before = repo.snapshot();
  for (const args of [["file"], ["yield"], ["linked"], ["new", "--language", "cobol"]])
    expect(repo.json("skill", "init", ...args)).toMatchObject({
      status: 2,
      error: { code: expect.not.stringMatching(/internal/) },
    });
  expect([repo.snapshot(), repo.has("new"), fs.readdirSync(outside)]).toEqual([before, false, []]);
});
