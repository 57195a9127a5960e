import fs from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { Repo } from "../support/repo.ts";

const governed = async () => (await Repo.with({ "src/a.py": "def f():\n    return 1\n" })).govern("f");
const line = (repo: Repo, input = {}, ...flags: string[]) =>
  repo.run(["statusline", ...flags], { input: JSON.stringify(input) }).stdout.trim();

test("it shows the last known state, marked once a file changes or appears", async () => {
  const repo = await governed();
  repo.run(["build"]);
  expect(line(repo)).toBe("trueup 1 symbol · 1 intent · 0 open tasks · no drift · fresh");
  expect(line(repo.edit("src/a.py", "1", "2"))).toBe("trueup 1 symbol · 1 intent · 0 open tasks · no drift · stale");
  const input = JSON.stringify({
    session_id: "s",
    cwd: repo.cwd,
    tool_name: "Edit",
    tool_input: { file_path: repo.path("src/a.py") },
  });
  repo.run(["hook", "claude", "PostToolUse"], { input });
  expect(line(repo)).toBe("trueup 1 symbol · 1 intent · 0 open tasks · 1 drifted · fresh");
  expect(line(repo.write({ "src/b.py": "B = 1" }))).toMatch(/stale$/);
});

test("it looks again when the beliefs change", async () => {
  const repo = (await governed()).edit("src/a.py", "1", "2");
  repo.run(["check"]);
  repo.run(["confirm", "--all"]);
  repo.run(["plan", "p", "--task", "One"]);
  expect(line(repo)).toBe("trueup 1 symbol · 1 intent · 1 open task · no drift · fresh");
});

test.each([
  [{ used_percentage: 42 }, " · ctx ▰▰▱▱▱ 42%"],
  [
    {
      used_percentage: null,
      context_window_size: 1000,
      current_usage: { input_tokens: 100, cache_read_input_tokens: 800, output_tokens: 99 },
    },
    " · ctx ▰▰▰▰▰ 90%",
  ],
  [{ used_percentage: null, current_usage: null }, ""],
])("the gauge for %j", (window, gauge) => {
  expect(line(new Repo(), { context_window: window })).toBe(`trueup no workspace${gauge}`);
});

test("it says so when nothing is indexed or the workspace is broken, and exits 0", async () => {
  const repo = await Repo.with({});
  expect(line(repo)).toContain("not indexed");
  expect(repo.write({ ".trueup/config.yaml": "nope: 1" }).run(["statusline"], { input: "?" })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("error: .trueup/config.yaml:1"),
  });
});

test.skipIf(process.platform === "win32").each([
  ["echo 99.0.0", true],
  ["echo 0.0.1", false],
  ["exit 1", false],
])("the update check asks only when turned on, once a day: %s", async (answer, isMarked) => {
  const repo = await governed();
  const tools = new Repo().write({ npm: `#!/bin/sh\necho asked >> "$0.log"\n${answer}\n` });
  fs.chmodSync(tools.path("npm"), 0o755);
  const run = (...flags: string[]) =>
    repo.run(["statusline", ...flags], { input: "{}", env: { PATH: tools.cwd + delimiter + process.env.PATH } }).stdout;
  run();
  expect(tools.has("npm.log")).toBe(false);
  expect([run("--update-check"), run("--update-check")].map((text) => text.includes("↑"))).toEqual([
    isMarked,
    isMarked,
  ]);
  expect(tools.read("npm.log")).toBe("asked\n");
});

test("it is fresh after the hook has judged a file that was saved by replacing it", async () => {
  const repo = await governed();
  repo.run(["build"]);
  fs.renameSync(repo.write({ "src/a.tmp": "def f():\n    return 2\n" }).path("src/a.tmp"), repo.path("src/a.py"));
  repo.run(["hook", "claude", "PostToolUse"], {
    input: JSON.stringify({ tool_name: "Write", tool_input: { file_path: repo.path("src/a.py") } }),
  });
  expect(line(repo)).toMatch(/1 drifted · fresh$/);
});
