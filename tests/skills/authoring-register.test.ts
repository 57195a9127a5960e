import { execSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { initSkill } from "../../src/app/skills/authoring/init.ts";
import { registerSkill } from "../../src/app/skills/authoring/register.ts";
import { frontMatterOf } from "../../src/skills/authoring/skill-page.ts";
import { PROJECT, type Repo, scratchFolder } from "../support/repo.ts";
import { gitRepo } from "./authoring-support.ts";

const CLAUDE = ".claude/skills/ship/SKILL.md";
const DESCRIPTION = 'Ships: use it when "asked" # or not';

async function withSkill(dir = "skills/ship", repo = gitRepo()): Promise<Repo> {
  await initSkill.run({ dir, description: DESCRIPTION }, repo);
  return repo;
}

async function states(repo: Repo, dir = "skills/ship"): Promise<string[]> {
  return (await registerSkill.run({ dir }, repo)).files.map(({ state }) => state);
}

function start(repo: Repo, page: string): string {
  const command = /```sh\n(.*)/.exec(repo.read(page))?.[1];
  return JSON.parse(execSync(`${command} --json`, { cwd: repo.cwd, encoding: "utf8" })).status;
}

test("writes a page for each host, whose command starts the skill", async () => {
  const repo = await withSkill("it's $my skills/ship");
  const { status, files } = repo.json("skill", "register", "ship", "-C", "it's $my skills");
  const paths = [CLAUDE, ".agents/skills/ship/SKILL.md", ".cursor/skills/ship/SKILL.md"];
  expect({ status, files }).toMatchObject({ status: 0, files: paths.map((path) => ({ path, state: "added" })) });
  expect(new Set(paths.map((path) => repo.read(path))).size).toBe(1);
  expect(parse(repo.read(CLAUDE).split("---\n")[1] ?? "")).toEqual({ name: "ship", description: DESCRIPTION });
  expect(start(repo, CLAUDE)).toBe("waiting");
});

test("prefers the project's own trueup, by a path that holds on any machine", async () => {
  const repo = await withSkill();
  fs.mkdirSync(repo.path("node_modules"));
  fs.symlinkSync(PROJECT, repo.path("node_modules/trueup"), "junction");
  expect(await registerSkill.run({ dir: "skills/ship" }, repo)).toMatchObject({
    command: "node node_modules/trueup/dist/cli/trueup.js skill run skills/ship",
    notes: [],
  });
  expect(start(repo, CLAUDE)).toBe("waiting");
});

test("updates its own pages, also after a CRLF checkout or a move", async () => {
  const repo = await withSkill();
  await states(repo);
  repo.edit(CLAUDE, "\n", "\r\n");
  expect(await states(repo)).toEqual(["unchanged", "unchanged", "unchanged"]);
  fs.renameSync(repo.path("skills"), repo.path("tools"));
  expect(await states(repo, "tools/ship")).toEqual(["updated", "updated", "updated"]);
  expect(start(repo, CLAUDE)).toBe("waiting");
});

test.each<[string, (repo: Repo) => unknown]>([
  ["a person's page", (repo) => repo.write({ [CLAUDE]: "Mine." })],
  ["an empty file", (repo) => repo.write({ [CLAUDE]: "" })],
  [
    "Yield's page",
    (repo) => repo.write({ [CLAUDE]: "\n<!-- generated-by: yskill; source: skills/ship; digest: sha256:0 -->\n" }),
  ],
  [
    "its own page, edited",
    async (repo) => (await states(repo)) && repo.write({ [CLAUDE]: `${repo.read(CLAUDE)}Mine.\n` }),
  ],
  ["another skill's page", async (repo) => states(await withSkill("other/ship", repo), "other/ship")],
])("never overwrites %s", async (_, prepare) => {
  const repo = await withSkill();
  await prepare(repo);
  const before = repo.read(CLAUDE);
  expect(repo.run(["skill", "register", "skills/ship"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`refused: ${CLAUDE}`),
  });
  expect(repo.read(CLAUDE)).toBe(before);
});

test("leaves a skill's own page in a host's folder, and refuses it if it is only prose", async () => {
  const repo = await withSkill(".claude/skills/ship");
  expect(await states(repo, ".claude/skills/ship")).toEqual(["unchanged", "added", "added"]);
  expect(start(repo, CLAUDE)).toBe("waiting");
  repo.write({ [CLAUDE]: "Ship it." });
  expect((await states(repo, ".claude/skills/ship"))[0]).toBe("refused");
  expect(repo.read(CLAUDE)).toBe("Ship it.");
});

test("writes nothing on a dry run, for an unknown host, or through a link that leaves the repository", async () => {
  const repo = await withSkill();
  const outside = scratchFolder();
  const register = (...args: string[]) => repo.json("skill", "register", "skills/ship", ...args);
  expect(register("--dry-run", "--agent", "claude-code").files).toEqual([
    { host: "claude", path: CLAUDE, state: "added" },
  ]);
  expect(register("--host", "claude,emacs").status).toBe(2);
  fs.symlinkSync(outside, repo.path(".cursor"), "junction");
  expect(register().error.code).toBe("outside-repository");
  expect([repo.has(".claude"), fs.readdirSync(outside)]).toEqual([false, []]);
});

test.each([
  ["# Title\n\nFirst\nlines.\n\nMore.", { name: "my-cafe", description: "First lines." }],
  ["---\nname: Ship It\ndescription: >\n  Two\n  lines.\n---\n", { name: "ship-it", description: "Two lines." }],
  ["---\nname: ../../x\ndescription: *Bold*\n---", { name: "x", description: "*Bold*" }],
  [
    "---\ndescription: Use when: asked\ndisable-model-invocation: true\n---\n",
    { name: "my-cafe", description: "Use when: asked", "disable-model-invocation": true },
  ],
])("describes %j", (page, front) => {
  expect(frontMatterOf(page, "My Café")).toEqual(front);
});
