import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { openSkill } from "../../src/app/skills/skill-folder.ts";
import { intent, link } from "../../src/index.ts";
import { CLI, Repo } from "../support/repo.ts";

test("a place, as another tool writes it, is answered with its locator", async () => {
  const repo = await Repo.with({ "src/cart.py": "import os\n\nclass Cart:\n    def add(self):\n        return 1\n" });
  await intent({ slug: "limit", statement: "A cart has a limit." }, repo);
  for (const [place, locator] of [
    [":5", "sym:src/cart.py#Cart.add"],
    [":5:9", "sym:src/cart.py#Cart.add"],
    ["#L4-L5", "sym:src/cart.py#Cart.add"],
    ["::Cart::add", "sym:src/cart.py#Cart.add"],
    [":Cart", "sym:src/cart.py#Cart"],
    [":3", "sym:src/cart.py#Cart"],
    ["#Cart.add.inner", "sym:src/cart.py#Cart.add"],
    [":2", "file:src/cart.py"],
  ])
    await expect(link({ from: "limit", to: [`src/cart.py${place}`] }, repo)).rejects.toMatchObject({
      code: "unknown-locator",
      hint: `Use: ${locator}`,
    });
}, 60_000);

test("a slug that only Windows forbids says so", async () => {
  const refused = intent({ slug: "nul", statement: "An id holds no NUL." }, await Repo.with({}));
  await expect(refused).rejects.toThrow("Windows allows no file of that name");
});

test("a skill's name is answered with its folder", () => {
  const repo = new Repo().write({ "skills/release/skill.json": "{}" });
  expect(() => openSkill("release", repo.cwd)).toThrow(
    expect.objectContaining({ hint: expect.stringMatching(/^Did you mean skills.release\?/) }),
  );
});

test.each([
  [["context", "carts", "--budget", "0"], "--budget must be at least 1.", "See: trueup context --help"],
  [["facts", "explore", "--limit", "ten"], "--limit must be a number.", "See: trueup facts explore --help"],
  [["check", "--only", "grahp"], "--only must be one of: graph, facts, skills, agent.", "Did you mean `graph`?"],
])("a wrong value is named by its flag: %s", async (args, message, hint) => {
  const { stdout } = (await Repo.with({})).run([...args, "--json"]);
  expect(JSON.parse(stdout).error).toEqual({ code: "invalid-input", message, hint });
});

test("a closed standard error does not change the exit code", async () => {
  const child = spawn(process.execPath, [CLI, "chek"], { stdio: ["ignore", "ignore", "pipe"] });
  child.stderr.destroy();
  expect(await once(child, "exit")).toEqual([2, null]);
});

test("a command with two letters swapped is recognised", async () => {
  expect((await Repo.with({})).run(["chekc"]).stderr).toContain("Did you mean check?");
});
