import fs from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { install } from "../../src/app/install/install.ts";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";
import { AGENTS, IS_POSIX, Machine } from "./machine.ts";

const WINDSURF = ".codeium/windsurf/mcp_config.json";
const OWN_STATUSLINE = '{"statusLine": {"type": "command", "command": "mine"}}';
const USERS_FILES = {
  ".mcp.json": '\ufeff{\r\n\t// Ours\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "db"}, // prod\r\n\t},\r\n}',
  ".claude/settings.json":
    '{"hooks":{"PostToolUse":[{"matcher":"Edit","hooks":[{"type":"command","command":"fmt"}]}]}}',
  ".codex/config.toml": '# Ours\r\nmodel = "o"',
  ".cursor/hooks.json": '{\n    "version": 1,\n    "hooks": {\n        "stop": [{ "command": "x" }]\n    }\n}\n',
  ".gemini/settings.json": Buffer.from('{\n  // café\n  "theme": "é"\n}\n', "latin1"),
  ".vscode/mcp.json": Buffer.from('\ufeff{ "inputs": [] }', "utf16le"),
};
const EMPTY_FILES = {
  ".mcp.json": '{\n  "mcpServers": {\n  }\n}\n',
  ".claude/settings.json": '{ "hooks": { "PostToolUse": [] } }',
  ".claude/settings.local.json": "{}",
  ".codex/config.toml": "",
  ".codex/hooks.json": "\n",
  ".cursor/hooks.json": '{ "version": 1 }',
};

test.each([
  ["nothing", {}],
  ["the user's settings", USERS_FILES],
  ["empty settings", EMPTY_FILES],
])("over %s, install is idempotent and uninstall gives back every byte", async (_, files) => {
  const machine = new Machine(files);
  fs.mkdirSync(machine.path(".windsurf"));
  const before = machine.disk();
  await machine.install(...AGENTS, "git");
  const installed = machine.disk();
  expect(await machine.problems()).toEqual([]);
  expect((await machine.install(...AGENTS, "git")).changes).toEqual([]);
  expect(machine.disk()).toEqual(installed);
  await machine.uninstall();
  expect(machine.disk()).toEqual(before);
});

test.each([
  ["nothing", {}],
  ["the user's settings", USERS_FILES],
  ["empty settings that are committed", EMPTY_FILES],
])("over %s, uninstall needs no .local", async (_, files) => {
  const machine = new Machine(files);
  await trueup.init({}, machine);
  const before = machine.commit().disk();
  await machine.install(...AGENTS, "git");
  await machine.remove(".trueup/.local").uninstall();
  expect(machine.disk()).toEqual(before);
});

test("what the user had, and what they add later, stays", async () => {
  const machine = new Machine(USERS_FILES);
  await machine.install("claude", "cursor");
  expect(Object.keys(parse(machine.read(".mcp.json").slice(1)).mcpServers)).toEqual(["db", "trueup"]);
  const settings = machine.settings(".claude/settings.json");
  expect(settings.hooks.PostToolUse[1].hooks[0].command).toBe("trueup hook claude PostToolUse");
  settings.hooks.PostToolUse[1].hooks.push({ command: "lint" });
  machine
    .write({ ".claude/settings.json": JSON.stringify(settings) })
    .edit(".cursor/rules/trueup.mdc", "Before work", "Always");
  await trueup.intent({ slug: "rule", statement: "It must hold." }, machine);
  await machine.install();
  const { notes } = await machine.uninstall();
  const left = machine.settings(".claude/settings.json").hooks;
  expect(Object.keys(left)).toEqual(["PostToolUse"]);
  expect(left.PostToolUse.flatMap(({ hooks }) => hooks.map(({ command }) => command))).toEqual(["fmt", "lint"]);
  expect(machine.read(".cursor/rules/trueup.mdc")).toContain("Always");
  expect(notes.join()).toContain("trueup.mdc");
  expect(machine.has(".trueup/intents/rule.md")).toBe(true);
});

test("the user's own way of starting trueup is neither doubled nor removed", async () => {
  const hook = (event: string) => [
    { hooks: [{ type: "command", command: `mise exec -- trueup hook codex ${event}` }] },
  ];
  const files = {
    ".codex/config.toml": '[mcp_servers.trueup]\ncommand = "docker"\nargs = ["run", "trueup", "mcp"]\n',
    ".codex/hooks.json": JSON.stringify({
      hooks: { PostToolUse: hook("PostToolUse"), SessionStart: hook("SessionStart") },
    }),
  };
  const machine = new Machine(files);
  await machine.install();
  expect(machine.snapshot()).toMatchObject(files);
  await machine.uninstall();
  expect(machine.snapshot()).toEqual(files);
});

test.each([
  [".vscode/mcp.json", '{\n  "servers": {\n', ".vscode/mcp.json:3: This is not valid JSON"],
  [".claude/settings.json", "<<<<<<< HEAD\n{}", ".claude/settings.json:1: This is not valid JSON"],
  [".cursor/hooks.json", '{"hooks": {"sessionStart": {}}}', "`hooks.sessionStart` must be a list"],
  [".mcp.json", '{"mcpServers": null}', "`mcpServers` must be an object"],
  [".gemini/settings.json", "[]", "must hold a JSON object"],
  [".codex/config.toml", "[a\n", ".codex/config.toml:1: This is not valid TOML"],
  [".agents", "", ".agents is not a folder"],
])("a bad %s is refused before anything is written", async (file, text, message) => {
  const machine = new Machine({ [file]: text }, "checkout");
  const before = machine.disk();
  await expect(machine.install(...AGENTS)).rejects.toThrow(message);
  expect(machine.disk()).toEqual(before);
});

test.runIf(IS_POSIX)("a link out of the repository is not written through", async () => {
  const machine = new Machine();
  const outside = new Repo();
  fs.symlinkSync(outside.cwd, machine.path(".claude"));
  await expect(machine.install()).rejects.toThrow("leads outside the repository");
  expect((await machine.uninstall()).changes).toEqual([]);
  expect(outside.snapshot()).toEqual({});
});

test("a dry run lists what a real one does, and writes nothing", async () => {
  const machine = new Machine(USERS_FILES);
  const before = machine.disk();
  const preview = await install.run({ dryRun: true }, machine);
  expect(machine.disk()).toEqual(before);
  expect(await machine.install()).toEqual({ ...preview, dryRun: false });
});

test("hosts are detected in the project and the home, which is left alone", async () => {
  const machine = new Machine({ "CLAUDE.md": "" });
  const home = machine.home.write({ ".gemini/antigravity/x": "", [WINDSURF]: "{}" }).snapshot();
  const names = async () => (await machine.install()).hosts.map(({ name }) => name);
  expect(await names()).toEqual(expect.arrayContaining(["claude", "antigravity", "windsurf"]));
  expect(await names()).not.toContain("gemini");
  expect(machine.home.snapshot()).toEqual(home);
  expect(machine.has(".git/hooks/post-commit")).toBe(false);
});

test("each project has its own server in Windsurf's one list", async () => {
  const machine = new Machine();
  const other = new Repo();
  const folders = () =>
    Object.values<{ args: string[] }>(JSON.parse(machine.home.read(WINDSURF)).mcpServers).map(({ args }) =>
      args.at(-1),
    );
  await machine.install("windsurf");
  await install.run({ hosts: ["windsurf"] }, other);
  expect(folders()).toEqual([machine.cwd, other.cwd]);
  await machine.uninstall();
  await install.run({ hosts: ["windsurf"] }, other);
  expect(folders()).toEqual([other.cwd]);
});

test.each([".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"])(
  "a statusline in %s is kept",
  async (place) => {
    const machine = new Machine();
    (place.startsWith("~") ? machine.home : machine).write({ [place.replace("~/", "")]: OWN_STATUSLINE });
    await machine.install("claude");
    expect(JSON.stringify(machine.disk())).not.toContain("trueup statusline");
  },
);

test("our statusline is not committed, and gives way to one that the user sets later", async () => {
  const machine = new Machine();
  await machine.install("claude");
  expect(machine.settings(".claude/settings.local.json").statusLine.command).toBe("trueup statusline");
  expect(machine.git("status", "--short", "-uall")).not.toContain("settings.local.json");
  machine.home.write({ ".claude/settings.json": OWN_STATUSLINE });
  await machine.install("claude");
  expect(machine.has(".claude/settings.local.json")).toBe(false);
});

test("a skill that two hosts share goes with the second", async () => {
  const machine = new Machine();
  await machine.install("codex", "gemini");
  await machine.uninstall("codex");
  expect([".codex", ".agents/skills/trueup/SKILL.md"].map((file) => machine.has(file))).toEqual([false, true]);
  await machine.uninstall("gemini");
  expect(machine.has(".agents")).toBe(false);
});

test("every guide has valid front matter, and a change of line ends is no edit", async () => {
  const machine = new Machine();
  const guides = (await machine.install(...AGENTS)).changes
    .map(({ file }) => file)
    .filter((file) => /\.mdc?$/.test(file));
  const shipped = ["resolve-drift", "review"];
  const frontMatter = guides.map((file) => parseYaml(machine.edit(file, "\n", "\r\n").read(file).split("---")[1]));
  expect(frontMatter.map((fields) => fields.name ?? fields.alwaysApply ?? fields.trigger ?? fields.applyTo)).toEqual([
    "trueup",
    ...shipped,
    "trueup",
    ...shipped,
    true,
    ...shipped,
    "always_on",
    "always_on",
    "**",
  ]);
  expect((await machine.install(...AGENTS)).changes).toEqual([]);
  await machine.uninstall();
  expect(machine.snapshot()).toEqual({});
});

test("an unknown host gets the snippet, and a misspelt one an error", () => {
  const machine = new Machine();
  const { status, snippet, changes } = machine.json("install", "--host", "zed");
  expect([status, changes, snippet.mcpServers.trueup.args.slice(-3)]).toEqual([0, [], ["mcp", "-C", machine.cwd]]);
  expect(machine.json("install", "--host", "cluade")).toMatchObject({
    status: 2,
    error: { hint: expect.stringContaining("Did you mean claude?") },
  });
});

test("the home folder is not taken for a project", async () => {
  await expect(install.run({ hosts: ["claude"] }, new Machine().home)).rejects.toThrow("your home folder");
});
