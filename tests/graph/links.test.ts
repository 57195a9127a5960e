import fs from "node:fs";
import { format } from "prettier";
import { describe, expect, test } from "vitest";
import { check, confirm, drift, intent, link, plan, unlink } from "../../src/index.ts";
import { Repo, scratchFolder } from "../support/repo.ts";

const CODE = "LIMIT = 50\n\n\ndef is_full(lines):\n    return len(lines) >= LIMIT\n\n\ndef other():\n    return 1\n";
const governed = async (options = {}) => (await Repo.with({ "cart.py": CODE }, options)).govern("is_full");

describe("a finding", () => {
  test("has the governing text, the diff and the command that clears it", async () => {
    const repo = (await governed()).edit("cart.py", ">=", ">");
    expect((await check({}, repo)).findings).toMatchObject([
      {
        part: "graph",
        rule: "changed",
        severity: "HIGH",
        location: { file: "cart.py", line: 4 },
        governing: "It must hold.",
        diff: "@@ -4,2 +4,2 @@\n def is_full(lines):\n-    return len(lines) >= LIMIT\n+    return len(lines) > LIMIT",
        fix: "trueup confirm int:rule sym:cart.py#is_full",
      },
    ]);
  });

  test("takes its diff from git in a fresh clone, several commits later", async () => {
    const repo = (await governed({ git: true })).commit();
    repo.edit("cart.py", ">=", ">").commit().edit("cart.py", "return 1", "return 2").commit().remove(".trueup/.local");
    expect((await drift({}, repo)).links[0].diff).toContain("-    return len(lines) >= LIMIT");
  });

  test.each([
    ["warn", true, ["LOW"]],
    ["fail", false, ["MEDIUM"]],
    ["ignore", true, []],
  ])("for an indirect change follows the policy %s", async (policy, ok, severities) => {
    const repo = (await governed())
      .edit("cart.py", "50", "51")
      .write({ ".trueup/config.yaml": `check:\n  indirect: ${policy}\n` });
    const result = await check({}, repo);
    expect([result.ok, result.findings.map((finding) => finding.severity)]).toEqual([ok, severities]);
  });
});

describe("what cannot be judged is never clean", () => {
  test.each(["def other(:\n", "def other():\n", "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> b\n"])(
    "a syntax error elsewhere in the file: %j",
    async (broken) => {
      const repo = (await governed()).edit("cart.py", "def other():\n    return 1\n", broken);
      expect((await check({}, repo)).findings).toMatchObject([
        { severity: "HIGH", message: expect.stringContaining("syntax error") },
      ]);
      expect(await confirm({ all: true }, repo)).toMatchObject({
        confirmed: [],
        refused: [{ to: "sym:cart.py#is_full" }],
      });
    },
  );

  test.each([
    ["ignore: [cart.py]", "it is ignored"],
    ["languages: [go]", "its language is not among"],
    ["maxFileKB: 0", "larger than"],
  ])("a file left out by %s", async (config, reason) => {
    const repo = (await governed()).write({ ".trueup/config.yaml": config });
    expect((await drift({}, repo)).links).toMatchObject([{ state: "gone", message: expect.stringContaining(reason) }]);
  });

  test("a link typed by hand, until it is confirmed", async () => {
    const repo = await Repo.with({
      "cart.py": CODE,
      ".trueup/intents/a.md": "---\nlinks:\n  - sym:cart.py#is_full # mine\n---\nText.\n",
    });
    expect(await repo.states()).toEqual(["changed"]);
    await confirm({ from: "int:a" }, repo);
    expect(await repo.states()).toEqual(["clean"]);
    expect(repo.read(".trueup/intents/a.md")).toContain("# mine");
  });

  test("a part that could not run", async () => {
    const repo = await Repo.with({ ".trueup/claims/a.json": "{}" });
    expect(await check({}, repo)).toMatchObject({
      ok: false,
      findings: [{ part: "facts", rule: "not-judged", couldNotRun: "invalid-file" }],
    });
    expect((await check({ only: ["graph"] }, repo)).ok).toBe(true);
  });
});

describe("the governing text", () => {
  test("may be reformatted, but not reworded", async () => {
    const statement =
      "A cart holds *at most* 50 lines, as __MAX_LINES__ and `a_b * 2` say.\n\n* one\n* two_three\n\n1. a\n1. b\n\n|a|b|\n|-|-|\n|1|2|\n\n***\n";
    const repo = await Repo.with({ "cart.py": CODE });
    await intent({ slug: "limit", statement }, repo);
    await link({ from: "limit", to: ["is_full"] }, repo);
    const file = ".trueup/intents/limit.md";
    repo.write({
      [file]: await format(repo.read(file), {
        parser: "markdown",
        proseWrap: "always",
        printWidth: 30,
        endOfLine: "crlf",
      }),
    });
    expect(await repo.states()).toEqual(["clean"]);
    expect(await repo.edit(file, "most", "least").states()).toEqual(["reworded"]);
  });

  test("of a task includes the intent that it serves", async () => {
    const repo = await Repo.with({ "cart.py": CODE });
    await intent({ slug: "limit", statement: "At most 50." }, repo);
    await plan({ slug: "cart", tasks: ["Refuse more"] }, repo);
    await link({ from: "task:cart/1", to: ["is_full"] }, repo);
    await link({ from: "task:cart/1", to: ["int:limit"] }, repo);
    expect(await repo.states()).toEqual(["clean"]);
    expect((await intent({ slug: "limit", statement: "At most 60." }, repo)).reworded).toBe(1);
    expect(await repo.states()).toEqual(["reworded"]);
    await confirm({ from: "int:limit" }, repo);
    expect(await repo.states()).toEqual(["clean"]);
  });

  test("gates no longer once superseded, unless the successors form a cycle", async () => {
    const repo = (await governed()).edit("cart.py", ">=", ">");
    await intent({ slug: "next", statement: "New.", status: "proposed", supersedes: ["rule"] }, repo);
    expect((await check({}, repo)).ok).toBe(false);
    await intent({ slug: "next", status: "active" }, repo);
    expect((await check({}, repo)).ok).toBe(true);
    await expect(intent({ slug: "rule", supersedes: ["next"] }, repo)).rejects.toThrow("cannot supersede");
    repo.edit(".trueup/intents/rule.md", "type:", "supersedes: next\ntype:");
    expect(await check({}, repo)).toMatchObject({ ok: false, findings: [{ rule: "supersession-cycle" }, {}] });
  });
});

describe("confirm", () => {
  test("takes many links by path, by intent or all, and a dry run writes nothing", async () => {
    const code = (name: string) => `def ${name}():\n    return "${name} old"\n`;
    const repo = await (await Repo.with({ "a/x.py": code("x"), "b/y.py": code("y"), "b/z.py": code("z") })).govern(
      "x",
      "y",
    );
    await intent({ slug: "second", statement: "Also." }, repo);
    await link({ from: "second", to: ["z"] }, repo);
    for (const file of ["a/x.py", "b/y.py", "b/z.py"]) repo.edit(file, "old", "new");
    expect((await confirm({ all: true, dryRun: true }, repo)).confirmed).toHaveLength(3);
    await confirm({ paths: ["a"], why: "Only a label." }, repo);
    expect(await repo.states()).toEqual(["clean", "changed", "changed"]);
    expect(repo.read(".trueup/intents/rule.md")).toContain("why: Only a label.");
    await confirm({ from: "second" }, repo);
    expect(await repo.states()).toEqual(["clean", "changed", "clean"]);
    await confirm({ all: true }, repo);
    expect(await repo.states()).toEqual(["clean", "clean", "clean"]);
  });

  test("is the only way to clear drift: linking again is not", async () => {
    const repo = (await governed()).edit("cart.py", ">=", ">");
    expect((await link({ from: "rule", to: ["is_full"] }, repo)).links).toMatchObject([
      { added: false, state: "changed" },
    ]);
    expect(await repo.states()).toEqual(["changed"]);
  });

  test("refuses deleted code, which unlink then removes", async () => {
    const repo = (await governed()).remove("cart.py");
    expect((await confirm({ all: true }, repo)).refused).toMatchObject([
      { fix: "trueup unlink int:rule sym:cart.py#is_full" },
    ]);
    await unlink({ from: "int:rule", to: ["sym:cart.py#is_full"] }, repo);
    expect(await repo.states()).toEqual([]);
  });
});

describe("a whole file", () => {
  test.each([
    ["a.py", "x = 'a'\n", 'x = "a"  # note\n', 'x = "b"\n'],
    [
      "a.json",
      '{"a":[1,2],"n":12345678901234567890}',
      '\ufeff{\r\n  "a": [1, 2],\r\n  "n": 12345678901234567890\r\n}\r\n',
      '{"a":[1,2],"n":12345678901234567891}',
    ],
    ["a.yaml", "a: ['x', no]\n", '# note\na:\n  - "x"\n  - no\n', "a: ['x', 'no']\n"],
    ["prompt.txt", "Be brief.\nBe kind.\n", "Be brief.\r\nBe kind.", "Be brief. Be kind.\n"],
    ["Dockerfile", "FROM a\n", "FROM a\r\n", "FROM b\n"],
    ["a.png", Buffer.from([137, 0, 0, 13, 10]), Buffer.from([137, 0, 0, 13, 10]), Buffer.from([137, 0, 0, 10])],
  ])("%s is clean when reformatted and changed when edited", async (file, original, reformatted, edited) => {
    const repo = await (await Repo.with({ [file]: original })).govern(`file:${file}`);
    expect(await repo.write({ [file]: reformatted }).states()).toEqual(["clean"]);
    expect(await repo.write({ [file]: edited }).states()).toEqual(["changed"]);
  });

  test("is followed when it moves, but not onto a copy that was there", async () => {
    const repo = await (await Repo.with({ "a.txt": "Same.", "copy.txt": "Same." })).govern("a.txt");
    expect(await repo.remove("a.txt").states()).toEqual(["gone"]);
    expect(await repo.write({ "docs/a.txt": "Same." }).states()).toEqual(["renamed file:docs/a.txt"]);
  });

  test.skipIf(process.platform === "win32")(
    "outside the repository cannot be linked, even through a symbolic link",
    async () => {
      const outside = new Repo(scratchFolder()).write({ "secret.txt": "x" }).path("secret.txt");
      const repo = await governed();
      fs.symlinkSync(outside, repo.path("inside.txt"));
      for (const to of [outside, "file:../secret.txt", "inside.txt"]) {
        await expect(link({ from: "rule", to: [to] }, repo)).rejects.toMatchObject({ code: "unknown-locator" });
      }
    },
  );
});
