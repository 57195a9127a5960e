import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { check, init, intent } from "../../src/index.ts";
import { Repo, scratchFolder } from "../support/repo.ts";
import { branch, CART, CLAIMS, CONFIG, claims, PRICES, REACHES, record, rules, shop, since } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });

const LIMIT = "changed int:limit sym:cart.py#is_full";

describe("a part that could not run", () => {
  test.each([
    ["a malformed claims file", { [CLAIMS]: "{\n  oops" }, "facts", { file: CLAIMS, line: 2 }],
    [
      "a Bosatsu syntax error",
      { [CLAIMS]: claims(REACHES), "p.bosatsu": `${PRICES}\ndef (` },
      "facts",
      { file: "p.bosatsu" },
    ],
    ["a damaged run", { ".trueup/corpus/a/1/blobs/x": "" }, "agent", {}],
    ["a damaged baseline", { ".trueup/baseline.jsonl": "\n[" }, "graph", { file: ".trueup/baseline.jsonl", line: 2 }],
  ])("%s is exit 2, the others still report, and --since does not hide it", async (_, files, part, location) => {
    const repo = branch(await shop(files)).edit("cart.py", "50", "60");
    for (const flags of [[], ["--since", "main"]]) {
      const result = repo.json("check", ...flags);
      expect(result).toMatchObject({
        status: 2,
        ok: false,
        findings: [{ part, rule: "not-judged", location, couldNotRun: result.error.code }, { rule: "changed" }],
      });
      expect(result.error.code).not.toBe("internal-error");
    }
    expect(repo.run(["baseline"]).status).toBe(2);
  });

  test("a broken intent or claims file stops nothing else", async () => {
    const repo = await shop({
      ".trueup/intents/bad.md": "---\nstatus: what\n---\nText.\n",
      ".trueup/claims/bad.json": "{",
      [CLAIMS]: claims(REACHES),
      "p.bosatsu": PRICES.replace("region.times(3)", "5"),
    });
    const { findings } = await check({}, repo);
    expect(findings.map(({ part, rule }) => `${part} ${rule}`)).toEqual([
      "graph not-judged",
      "facts not-judged",
      "facts refuted",
    ]);
    expect(repo.run(["check"]).stdout).toContain("COULD NOT RUN: 2 errors in graph and facts, 1 finding.");
  });

  test("with nothing to check, it says so", async () => {
    const repo = branch(await Repo.with({ "cart.py": CART }, { git: true }));
    for (const flags of [[], ["--since", "main"], ["--format", "markdown"]])
      expect(repo.run(["check", ...flags])).toMatchObject({
        status: 0,
        stdout: expect.stringContaining("Nothing to check"),
      });
  });
});

describe("--since", () => {
  test("counts old drift, wherever it moves, until its code or its text changes again", async () => {
    const repo = branch((await shop()).edit("cart.py", "50", "60"));
    repo.edit("cart.py", "def is_full", "# A comment.\n\n\ndef is_full").edit("cart.py", ">= 60", ">=  60");
    expect(await since(repo)).toMatchObject({ ok: true, findings: [], since: { existing: 1 }, review: [] });
    repo.edit("cart.py", "+ packing", "- packing");
    expect(rules(await since(repo))).toEqual(["changed int:weight sym:cart.py#weight"]);
    repo.edit("cart.py", "- packing", "+ packing").edit("cart.py", "60", "70");
    expect(rules(await since(repo.commit()))).toEqual([LIMIT]);
    await intent({ slug: "limit", statement: "Anything goes." }, repo.edit("cart.py", "70", "60"));
    expect(rules(await since(repo))).toEqual([LIMIT]);
  });

  test("compares with the merge base, not with where the ref is now", async () => {
    const repo = branch(await shop());
    repo.git("checkout", "-q", "main");
    repo.edit("cart.py", "50", "60").commit().git("checkout", "-q", "work");
    expect(rules(await since(repo.edit("cart.py", "50", "60")))).toEqual([LIMIT]);
  });

  test("a claim is new when another file breaks it, or its code changes again", async () => {
    const files = {
      "rate.ts": "export function rate(region: number) {\n  return region * 3;\n}\n",
      "total.ts":
        'import { rate } from "./rate";\nexport function total(net: number, region: number) {\n  return net + rate(region);\n}\n',
      [CLAIMS]: claims({ ...REACHES, package: "total.ts" }),
    };
    const repo = branch(await shop(files)).edit("rate.ts", "region * 3", "5");
    expect(await since(repo)).toMatchObject({ ok: false, findings: [{ rule: "refuted" }] });
    repo.commit().git("branch", "-f", "main");
    repo
      .edit("total.ts", "export", "\n// Moved.\nexport")
      .edit("rate.ts", "export", "\nexport")
      .edit(CLAIMS, "[", "[\n");
    expect(await since(repo)).toMatchObject({ ok: true, since: { existing: 1 }, review: [] });
    expect((await since(repo.edit("total.ts", "net +", "net -"))).ok).toBe(false);
  });

  test("a second witness against an absence is new, and mending one of two is not", async () => {
    const unused = (name: string) => `\ndef ${name}(a: Int, b: Int) -> Int:\n  a\n`;
    const code = (...names: string[]) => ({
      "p.bosatsu": PRICES.replace("total,", `total, ${names},`) + names.map(unused).join(""),
    });
    const repo = branch(
      await shop({ ...code("one", "two"), [CLAIMS]: claims({ kind: "no-unused-param", package: "Shop/Prices" }) }),
    );
    expect(await since(repo.write(code("two")))).toMatchObject({ ok: true, since: { existing: 1 } });
    expect((await since(repo.write(code("one", "two", "zed")))).ok).toBe(false);
  });

  test("a workspace below the top of the repository", async () => {
    const top = new Repo().write({ "app/cart.py": CART });
    top.git("init", "-q", "-b", "main");
    const repo = new Repo(top.path("app"));
    await init({}, repo);
    await repo.govern("sym:cart.py#is_full");
    branch(repo.edit("cart.py", "50", "60"));
    expect(await since(repo)).toMatchObject({ ok: true, folder: "app", since: { existing: 1 } });
    expect((await since(repo.edit("cart.py", "60", "70"))).ok).toBe(false);
  });

  test.skipIf(process.platform === "win32")("deleting what the copy of the commit lacks is new", async () => {
    const repo = await shop({ "real.txt": "Terms.\n" });
    await repo.write({ "terms.txt": "Terms.\n" }).govern("file:terms.txt");
    fs.symlinkSync("real.txt", repo.remove("terms.txt").path("terms.txt"));
    expect((await check({}, branch(repo))).ok).toBe(true);
    expect(rules(await since(repo.remove("terms.txt", "real.txt")))).toEqual(["gone int:rule file:terms.txt"]);
  });

  test("a change that mends the workspace, or starts it, can pass", async () => {
    const repo = branch(await shop({ [CONFIG]: "nonsense: 1\n" })).write({ [CONFIG]: "version: 1\n" });
    expect(await since(repo)).toMatchObject({ ok: true, review: [{ kind: "edited", subject: ".trueup" }] });
    const fresh = new Repo().write({ "cart.py": CART });
    fresh.git("init", "-q", "-b", "main");
    await init({}, branch(fresh));
    expect(await since(await fresh.govern("sym:cart.py#weight"))).toMatchObject({ ok: true, checked: 1, review: [] });
  });

  test("an unknown ref, no repository and a shallow clone are clear errors", async () => {
    const repo = branch(await shop()).commit();
    repo.git("checkout", "-q", "main");
    repo.write({ "a.txt": "a" }).commit();
    for (const ref of ["nope", "--all"])
      expect(repo.json("check", `--since=${ref}`)).toMatchObject({ status: 2, error: { code: "unknown-revision" } });
    await expect(since(await Repo.with({}))).rejects.toMatchObject({ code: "unknown-revision" });
    const clone = new Repo(scratchFolder());
    clone.git("clone", "-q", "--depth=1", "--no-single-branch", pathToFileURL(repo.cwd).href, ".");
    expect(clone.json("check", "--since", "origin/work")).toMatchObject({
      status: 2,
      error: { code: "shallow-clone" },
    });
  });

  test("starts only the scenarios that the change touches, each once, and never the earlier commit's", async () => {
    const linked = (name: string) => ({
      [`.trueup/scenarios/${name}.md`]: `---\nlinks:\n  - to: file:prompts/${name}.txt\n---\n`,
    });
    const repo = branch(await record(await shop({ ...linked("pay"), ...linked("ship") }), "pay", "ship", "loose"));
    const started = (...flags: string[]) => {
      const result = repo.write({ "starts.log": "" }).json("check", ...flags);
      return { ...result, starts: repo.read("starts.log").split("\n").filter(Boolean).sort() };
    };
    repo.edit("prompts/pay.txt", "Please", "Never");
    expect(started("--since", "main")).toMatchObject({
      status: 1,
      findings: [{ rule: "needs-live-diff", subject: "scenario:pay" }],
      since: { skipped: 1 },
      starts: ["loose", "pay"],
    });
    expect(started("--no-commands")).toMatchObject({ commands: false, checked: 2, starts: [] });
    repo.write({ [CONFIG]: "agent:\n  maxTurns: 9\n" });
    expect(started("--since", "main")).toMatchObject({ since: { skipped: 0 }, starts: ["loose", "pay", "ship"] });
  });
});
