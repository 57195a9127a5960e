import { describe, expect, test } from "vitest";
import { importYigraf } from "../../src/app/import/yigraf.ts";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";
import { realYigraf } from "./tools.ts";

/** How each language writes a function, and what goes around the functions of a file. */
const LANGUAGES: Record<string, { write: (name: string, value: number) => string; around?: [string, string] }> = {
  "src/Cart.py": { write: (name, n) => `def ${name}(a, b):\n    """Doc."""\n    return pay(a, b, '€', ${n})\n` },
  "src/UserCard.ts": {
    write: (name, n) => `export function ${name}(a: number, b: A) { return pay(a, b, 'é', ${n}); }`,
  },
  "src/view.jsx": { write: (name, n) => `export const ${name} = (a, b) => <Pay a={a} b={b} n={${n}} />;` },
  "src/cart.go": {
    write: (name, n) => `func ${name}(a int, b int) int { return pay(a, b, ${n}) }`,
    around: ["package shop", ""],
  },
  "src/Shop.java": {
    write: (name, n) => `  int ${name}(int a, int b) { return pay(a, b, ${n}); }`,
    around: ["class Shop {", "}"],
  },
  "src/cart.rb": { write: (name, n) => `def ${name}(a, b)\n  pay(a, b, ${n})\nend` },
  "src/cart.php": {
    write: (name, n) => `function ${name}($a, $b) { return pay($a, $b, ${n}); }`,
    around: ["<?php", ""],
  },
  "src/cart.rs": { write: (name, n) => `pub fn ${name}(a: i32, b: i32) -> i32 { pay(a, b, ${n}) }` },
  "src/cart.c": { write: (name, n) => `int ${name}(int a, int b) { return pay(a, b, ${n}); }` },
  "src/Shop.cs": {
    write: (name, n) => `  int ${name}(int a, int b) { return Pay(a, b, ${n}); }`,
    around: ["class Shop {", "}"],
  },
  "src/Cart.kt": { write: (name, n) => `fun ${name}(a: Int, b: Int): Int { return pay(a, b, ${n}) }` },
  "src/Cart.swift": { write: (name, n) => `func ${name}(a: Int, b: Int) -> Int { return pay(a, b, ${n}) }` },
};
const BEFORE = { kept: 1, edited: 2, moved: 3, deleted: 4 };
const AFTER = { kept: 1, edited: 20, shifted: 3 };
const EXPECTED = { kept: "clean", edited: "changed", moved: "renamed", deleted: "gone" };

function sources(functions: Record<string, number>) {
  return Object.fromEntries(
    Object.entries(LANGUAGES).map(([path, { write, around: [head, foot] = ["", ""] }]) => [
      path,
      `${[head, ...Object.entries(functions).map(([name, value]) => write(name, value)), foot].join("\n")}\n`,
    ]),
  );
}

function locator(path: string, name: string) {
  return `sym:${path}#${/shop/i.test(path) ? "Shop." : ""}${name}`;
}

async function statesOf(repo: Repo) {
  const { links } = await trueup.drift({ all: true }, repo);
  return Object.fromEntries(links.map(({ to, state }) => [to, state]));
}

for (const version of ["0.1.11", "1.16.1"]) {
  describe(`yigraf ${version}`, { timeout: 300_000 }, () => {
    const yigraf = realYigraf(version);
    if (!yigraf) return;

    const workspace = (files: Record<string, string>, ...commands: string[][]) => {
      const repo = new Repo().write(files);
      repo.git("init", "-q", "-b", "main");
      yigraf(repo.cwd, ["init"]);
      repo.edit("yigraf/config.yaml", /backend: \w+/g, "backend: none");
      yigraf(
        repo.cwd,
        ["build"],
        ["plan", "cart", "-t", "Cart limits", "--task", "Refuse it", "--task", "Show it"],
        ...commands,
      );
      return repo;
    };

    test("an edit that yigraf's hash cannot see does not arrive clean when git shows it", async () => {
      const code = "def pay(order):\n    if order.approved:\n        order.log()\n        order.charge()\n";
      const repo = workspace({ "pay.py": code }, ["link", "task:cart/1", "sym:pay.py#pay"]).commit();
      await importYigraf.run({}, repo.edit("pay.py", "        order.charge", "    order.charge").commit());
      expect(await statesOf(repo)).toEqual({ "sym:pay.py#pay": "changed" });
    });

    test("each link arrives in the state that it had, with history, and with neither history nor yigraf's cache", async () => {
      const links = Object.keys(LANGUAGES).flatMap((path) =>
        Object.entries(EXPECTED).map(([name, state]) => ({ path, name, state })),
      );
      const repo = workspace(
        sources(BEFORE),
        [
          "intent",
          "limit",
          "-s",
          "A cart SHALL hold 50 lines.",
          "--scenario",
          "The 51st is refused.",
          "--design",
          "Checked on add.",
        ],
        ["link", "task:cart/1", "int:limit"],
        ...links.map(({ path, name }) => ["link", "task:cart/1", locator(path.toLowerCase(), name)]),
      );
      const expected = Object.fromEntries(links.map(({ path, name, state }) => [locator(path, name), state]));
      repo.commit().write(sources(AFTER)).commit();
      yigraf(repo.cwd, ["build"]);
      const before = repo.snapshot("yigraf");

      const result = await importYigraf.run({}, repo);
      expect(await statesOf(repo)).toEqual(expected);
      expect(Object.fromEntries(result.links.map(({ to, state }) => [to, state]))).toEqual(expected);
      const { links: failing } = await trueup.drift({}, repo);
      expect(failing.find(({ to }) => to === "sym:src/Cart.py#edited")?.diff).toContain(
        "+    return pay(a, b, '€', 20)",
      );
      expect(repo.read(".trueup/intents/limit.md")).toMatch(/50 lines[\s\S]*51st is refused[\s\S]*Checked on add/);
      expect(repo.snapshot("yigraf")).toEqual(before);

      repo.remove(".trueup", ".git", "yigraf/cache");
      await importYigraf.run({}, repo);
      expect(await statesOf(repo)).toEqual(expected);
    });

    test("a memory keeps its reasoning, and its successor silences its links", async () => {
      const repo = workspace({ "a.py": "def add(a):\n    return a\n" }, [
        "remember",
        "Count units",
        "--why",
        "It is simple.",
        "--rejected",
        "Weight.",
        "--concerns",
        "sym:a.py#add",
      ]);
      const id = /^id: (.*)$/m.exec(Object.values(repo.snapshot("yigraf/memory")).join(""))?.[1] ?? "";
      repo.edit("a.py", "return a", "return a + 1");
      yigraf(repo.cwd, ["supersede", id, "Count lines instead", "--why", "Bulk buyers.", "--concerns", "sym:a.py#add"]);
      await importYigraf.run({}, repo);
      expect(Object.values(repo.snapshot(".trueup/memory")).join("")).toMatch(
        /## Why\n\nIt is simple.\n\n## Rejected\n\nWeight./,
      );
      expect(await repo.states()).toEqual(["clean"]);
    });

    test("SQL is proved by yigraf's cache or by its history, and never by the commit that holds the anchor", async () => {
      const table = (name: string, type: string) => `CREATE TABLE ${name} (id ${type});\n`;
      const repo = workspace({ "a.sql": table("kept", "INT") + table("edited", "INT") }).commit();
      yigraf(repo.cwd, ["link", "task:cart/1", "sym:a.sql#kept"], ["link", "task:cart/1", "sym:a.sql#edited"]);
      repo.write({ "a.sql": table("kept", "INT") + table("edited", "TEXT") }).commit();
      yigraf(repo.cwd, ["build"]);
      for (const [removed, states] of [
        [[], ["clean", "changed"]],
        [
          [".trueup", "yigraf/cache"],
          ["clean", "changed"],
        ],
        [
          [".trueup", ".git"],
          ["changed", "changed"],
        ],
      ]) {
        await importYigraf.run({}, repo.remove(...removed));
        expect(await statesOf(repo)).toEqual({ "sym:a.sql#kept": states[0], "sym:a.sql#edited": states[1] });
      }
    });

    if (version.startsWith("0.")) return;
    test("files, line ranges and sections are compared as yigraf compares them", async () => {
      const guide =
        "# Guide\n\n## Kept\n\nSome\nprose.\n\n- a\n- b\n\n```sh\n# run\n```\n\n### Below\n\nMore.\n\n## Other\n\nOld.\n";
      const targets = ["Dockerfile", "a.cfg:L1-L2", "b.cfg:L1-L1", "b.cfg:L3-L3", "a.md#kept", "b.md#other"];
      const repo = workspace(
        { Dockerfile: "FROM a\n", "a.cfg": "a\nb\nold\n", "b.cfg": "a\nb\nold\n", "a.md": guide, "b.md": guide },
        ...targets.map((target) => ["link", "task:cart/1", `file:${target}`]),
      );
      for (const file of ["a.cfg", "b.cfg", "a.md", "b.md"]) repo.edit(file, /old/gi, "new");
      await importYigraf.run({}, repo.edit("Dockerfile", "\n", "\r\n"));
      expect(await statesOf(repo)).toEqual({
        "file:Dockerfile": "clean",
        "file:a.cfg": "clean",
        "file:b.cfg": "changed",
        "file:a.md": "clean",
        "file:b.md": "changed",
      });
    });
  });
}
