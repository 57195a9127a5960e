import fs from "node:fs";
import { expect, test } from "vitest";
import { Repo } from "../support/repo.ts";
import { ask, idsFor, SHOP } from "./support.ts";

const INDEX = ".trueup/.local/search.db";
const LOGOUT = ["sym:shop/login.py#logout"];

test("follows edits, and then answers as a new index does", async () => {
  const repo = await Repo.with(SHOP);
  expect(await idsFor(repo, "logout")).toEqual(LOGOUT);
  for (let round = 0; round < 8; round++) {
    repo.write({ "shop/login.py": `def leave${round}(user):\n    return user.lines\n` });
    expect(await idsFor(repo, "leave")).toEqual([`sym:shop/login.py#leave${round}`]);
  }
  repo.remove("shop/money.py");
  expect(await idsFor(repo, "logout cent")).toEqual([]);
  const updated = await ask(repo, "user lines price");
  expect(await ask(repo.remove(".trueup/.local"), "user lines price")).toEqual(updated);
});

test("a query that finds nothing changed writes nothing", async () => {
  const repo = await Repo.with({
    ...SHOP,
    "shop/windows.py": Buffer.from("\ufeffdef crlf():\r\n    pass\r\n", "utf16le"),
  });
  expect(await idsFor(repo, "crlf")).toEqual(["sym:shop/windows.py#crlf"]);
  const seal = repo.read(`${INDEX}.seal`);
  await ask(repo, "logout");
  expect(repo.read(`${INDEX}.seal`)).toBe(seal);
});

const DAMAGE: Record<string, (repo: Repo) => unknown> = {
  "cut short": (repo) => fs.truncateSync(repo.path(INDEX), 5000),
  "a folder": (repo) => repo.remove(INDEX).write({ [`${INDEX}/file`]: "" }),
  "garbage under a valid seal": (repo) => {
    const [key] = repo.read(`${INDEX}.seal`).split(" ");
    repo.write({ [INDEX]: "garbage ".repeat(1000) });
    const { size, mtimeNs } = fs.statSync(repo.path(INDEX), { bigint: true });
    repo.write({ [`${INDEX}.seal`]: `${key} ${size} ${mtimeNs}\n` });
  },
  "impossible to write": (repo) => repo.remove(".trueup/.local").write({ ".trueup/.local": "" }),
};

test.each(Object.keys(DAMAGE))("answers when the index is %s", async (name) => {
  const repo = await Repo.with(SHOP);
  await ask(repo, "cart");
  DAMAGE[name]?.(repo);
  expect(await idsFor(repo, "logout")).toEqual(LOGOUT);
});

test("queries at the same moment agree", async () => {
  const repo = await Repo.with(SHOP);
  expect(await Promise.all([1, 2, 3].map(() => idsFor(repo, "logout")))).toEqual([LOGOUT, LOGOUT, LOGOUT]);
});
