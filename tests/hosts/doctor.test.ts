import fs from "node:fs";
import { expect, test } from "vitest";
import { Machine } from "./machine.ts";

async function wired(launcher: "path" | "dependency" = "path") {
  const machine = new Machine({ "a.py": "x = 1\n" }, launcher);
  await machine.install("claude", "codex");
  return machine;
}

test("a hook's failure is shown until it is cleared", async () => {
  const machine = await wired();
  expect(machine.run(["doctor"]).status).toBe(0);
  for (const _ of [1, 2]) machine.run(["hook", "claude", "PostToolUse"], { input: "{" });
  expect(machine.run(["doctor"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("claude PostToolUse failed 2 times"),
  });
  expect(machine.json("doctor", "--clear")).toMatchObject({ status: 0, ok: true, hookFailures: [] });
});

test("a command that would no longer start is a problem", async () => {
  const onPath = await wired();
  for (const name of ["trueup", "trueup.cmd"]) fs.rmSync(`${onPath.bin}/${name}`, { force: true });
  expect(await onPath.problems()).toContain("claude: It cannot start trueup: trueup is not on PATH.");
  const dependency = (await wired("dependency")).remove("node_modules");
  expect(await dependency.problems()).toContain("codex: It cannot start trueup: trueup is not in node_modules.");
});

test("missing and broken wiring are problems", async () => {
  const machine = (await wired()).remove(".mcp.json").edit(".codex/hooks.json", '"SessionStart"', '"Stop"');
  expect(await machine.problems()).toEqual([
    "claude: Missing: MCP server in .mcp.json.",
    "codex: Incomplete: hooks in .codex/hooks.json.",
  ]);
  await machine.install();
  machine.edit(".claude/settings.json", '"matcher":', "matcher");
  expect(await machine.problems()).toEqual([
    expect.stringMatching(/^claude: .claude\/settings.json:5: This is not valid JSON/),
  ]);
});

test("a host that is in use but not wired is only a note", async () => {
  const { status, checks } = (await wired()).write({ ".cursor/mcp.json": "{" }).json("doctor");
  expect([status, checks.find(({ name }) => name === "cursor").status]).toEqual([0, "note"]);
});

test("a missing or broken workspace is a finding, not an error", async () => {
  expect(new Machine().json("doctor")).toMatchObject({ status: 1, ok: false });
  const machine = (await wired()).write({ ".trueup/config.yaml": "version: 1\nignor: []\n" });
  expect(await machine.problems()).toEqual([expect.stringMatching(/^workspace: .*config.yaml:2/)]);
});
