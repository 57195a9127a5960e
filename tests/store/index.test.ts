import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { build, status } from "../../src/index.ts";
import { Repo, scratchFolder } from "../support/repo.ts";

const define = (name: string) => `def ${name}():\n    return "é"\n`;
const INDEX = ".trueup/.local/index.db";

describe.each([{ git: true }, { git: false }])("with git: $git", (options) => {
  test("honours .gitignore at every level, and the configured ignores", async () => {
    const paths = ["a.py", "out/b.py", "sub/c.gen.py", "sub/keep.gen.py", "old/d.py", "node_modules/e.py"];
    const repo = await Repo.with(
      {
        ...Object.fromEntries(paths.map((path) => [path, define("f")])),
        ".gitignore": "out/\r\n*.gen.py\r\n",
        "sub/.gitignore": "!keep.gen.py\n",
        ".trueup/config.yaml": "ignore: [old/]",
      },
      options,
    );
    expect(await repo.ids()).toEqual(["sym:a.py#f", "sym:sub/keep.gen.py#f"]);
  });

  test.skipIf(process.platform === "win32")("counts and lists what it skips, and goes on", async () => {
    const repo = await Repo.with(
      {
        "ok.py": define("f"),
        "broken.py": `${define("g")}def (:\n`,
        "binary.py": Buffer.from([0, 1, 2, 0, 255, 0, 0, 9]),
        "huge.py": "x = 1\n".repeat(400_000),
        "bundle.js": "function a(b,c){return b+c};".repeat(500),
        "deep.js": `x = ${"[".repeat(20_000)}\n${"]".repeat(20_000)}`.replaceAll("[[", "[\n["),
      },
      options,
    );
    fs.symlinkSync(".", repo.path("loop"));
    fs.symlinkSync("self.py", repo.path("self.py"));
    const result = await status({}, repo);
    expect(result.skipped.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
      "binary.py binary",
      "bundle.js minified",
      "deep.js too-deep",
      "huge.py too-large",
      "self.py symlink",
    ]);
    expect(result.syntaxErrors).toEqual([{ path: "broken.py", line: 3 }]);
    expect(await repo.ids()).toEqual(["sym:broken.py#g", "sym:ok.py#f"]);
  });
});

test("parses only what changed, and sees an edit that keeps the size and the modification time", async () => {
  const repo = await Repo.with({ "a.py": define("aa"), "b.py": define("b") });
  const past = new Date(2020, 0);
  fs.utimesSync(repo.path("a.py"), past, past);
  await new Promise((settled) => setTimeout(settled, 80));
  expect((await build({}, repo)).parsed).toBe(2);
  expect((await build({}, repo)).parsed).toBe(0);
  fs.utimesSync(repo.write({ "a.py": define("zz") }).path("a.py"), past, past);
  expect((await build({}, repo)).parsed).toBe(1);
  expect(await repo.remove("b.py").ids()).toEqual(["sym:a.py#zz"]);
});

test("every encoding and line end gives the same fingerprint", async () => {
  const text = 'def f():\n    return """é €\n"""\n';
  const repo = await (await Repo.with({ "a.py": text })).govern("f");
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  const windows = Buffer.from(text.replace("€", "\x80"), "latin1");
  for (const saved of [
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    utf16,
    Buffer.from(utf16).swap16(),
    utf16.subarray(2),
    windows,
  ]) {
    expect(await repo.write({ "a.py": saved }).states()).toEqual(["clean"]);
  }
});

test("paths keep their case, spaces and signs, and accents have one spelling", async () => {
  const repo = await Repo.with({ "C#/Cafe\u0301 Menu.PY": define("f") }, { git: true });
  expect(await repo.ids()).toEqual(["sym:C#/Café Menu.PY#f"]);
  expect(await (await repo.govern("C#\\Cafe\u0301 Menu.PY#f")).states()).toEqual(["clean"]);
});

test("workers give the same index as one thread", async () => {
  const filler = Array.from(
    { length: 200 },
    (_, index) => `def f${index}(a):\n    return a + ${index}  # ${"-".repeat(150)}\n`,
  ).join("");
  const files = Array.from({ length: 40 }, (_, index) => [`m${index}.py`, filler]);
  const [atOnce, inSteps] = [await Repo.with(Object.fromEntries(files)), await Repo.with({})];
  for (let from = 0; from < files.length; from += 10)
    await build({}, inSteps.write(Object.fromEntries(files.slice(from, from + 10))));
  const listed = atOnce.json("symbols");
  expect(listed.symbols).toHaveLength(8000);
  expect(listed).toEqual(inSteps.json("symbols"));
});

describe("checkouts", () => {
  const committed = async () =>
    (await (await Repo.with({ "src/a.py": define("f") }, { git: true })).govern("f")).commit();

  test("a subfolder", async () => {
    const below = new Repo((await committed()).path("src"));
    expect(await below.ids(".")).toEqual(["sym:src/a.py#f"]);
    expect(await (await below.govern("a.py#f")).states()).toEqual(["clean"]);
  });

  test("a work tree, which is not indexed from the repository that holds it", async () => {
    const repo = await committed();
    repo.git("worktree", "add", "-q", "trees/one");
    expect(await new Repo(repo.path("trees/one")).edit("src/a.py", "é", "e").states()).toEqual(["changed"]);
    expect(await repo.ids()).toEqual(["sym:src/a.py#f"]);
  });

  test("a shallow clone", async () => {
    const repo = (await committed()).edit("src/a.py", "é", "e").commit();
    const clone = join(scratchFolder(), "clone");
    repo.git("clone", "-q", "--depth=1", pathToFileURL(repo.cwd).href, clone);
    expect(await new Repo(clone).states()).toEqual(["changed"]);
  });

  test("a nested repository, and a project in a folder that git ignores", async () => {
    const repo = (await committed()).write({
      "lib/b.py": define("g"),
      ".gitignore": "tmp/\n",
      "tmp/p/c.py": define("h"),
      "tmp/p/.trueup/config.yaml": "",
    });
    new Repo(repo.path("lib")).git("init", "-q");
    expect(await repo.ids()).toEqual(["sym:lib/b.py#g", "sym:src/a.py#f"]);
    expect(await new Repo(repo.path("tmp/p")).ids()).toEqual(["sym:c.py#h"]);
  });

  test("no git on the path", async () => {
    const { status: code, stdout } = (await committed()).run(["check"], { env: { PATH: "", Path: "" } });
    expect([code, stdout]).toEqual([0, "OK. 1 link: 1 clean.\n"]);
  });

  test("one where the cache cannot be written", async () => {
    const repo = (await committed()).remove(".trueup/.local").write({ ".trueup/.local": "a file in the way" });
    expect(await repo.edit("src/a.py", "é", "e").states()).toEqual(["changed"]);
  });
});

describe("a cache that cannot be trusted is rebuilt", () => {
  const damage: Record<string, (repo: Repo) => unknown> = {
    garbage: (repo) => repo.write({ [INDEX]: "not a database" }),
    "cut short": (repo) => fs.truncateSync(repo.path(INDEX), 5000),
    "one name overwritten": (repo) =>
      repo.write({
        [INDEX]: Buffer.from(fs.readFileSync(repo.path(INDEX), "latin1").replaceAll("marker", "broken"), "latin1"),
      }),
    "another version's": (repo) => repo.edit(`${INDEX}.seal`, /^\w+/g, "other"),
    "a write that never ended": (repo) => repo.remove(`${INDEX}.seal`),
    "a folder in its place": (repo) => repo.remove(INDEX).write({ [`${INDEX}/x`]: "" }),
    "every local file garbled": (repo) => {
      for (const name of ["index.db", "index.db.lock", "index.db.seal", "workspace.cache", "workspace.lock"])
        repo.write({ [`.trueup/.local/${name}`]: "?" });
    },
  };

  test.each(Object.keys(damage))("%s", async (kind) => {
    const repo = await (await Repo.with({ "a.py": define("marker") })).govern("marker");
    damage[kind](repo);
    expect((await build({}, repo)).parsed).toBe(1);
    expect(await (await repo.govern("a.py")).states()).toEqual(["clean", "clean"]);
  });
});
