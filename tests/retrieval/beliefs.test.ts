import { expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { contextText } from "../../src/report/context.ts";
import { Repo } from "../support/repo.ts";
import { ask, idsFor, SHOP } from "./support.ts";

async function governedShop() {
  const repo = await Repo.with({
    ...SHOP,
    ".trueup/plans/active/checkout.md": "# Checkout\n\n- [x] {#1} Refuse a full basket\n- [ ] {#2} Show the refusal\n",
    ".trueup/intents/privacy.md": "Addresses are erased after a year.\n",
  });
  await trueup.intent({ slug: "limit", statement: "A basket holds at most fifty things." }, repo);
  await trueup.link({ from: "int:limit", to: ["sym:shop/cart.py#Cart.add"] }, repo);
  for (const from of ["task:checkout/1", "task:checkout/2"]) await trueup.link({ from, to: ["int:limit"] }, repo);
  return repo;
}

test("code brings the intent that governs it, and that intent's open tasks", async () => {
  expect(
    contextText(await ask(await governedShop(), "too many lines in one order"))
      .split("\n")
      .slice(0, 6),
  ).toEqual([
    "Intents:",
    "  int:limit A basket holds at most fifty things.",
    "Tasks:",
    "  task:checkout/2 (open) Show the refusal",
    "Code:",
    expect.stringContaining("sym:shop/cart.py#Cart.add L4 def add(self, item)"),
  ]);
});

test("words that only an intent has lead to its code", async () => {
  const repo = await governedShop();
  expect((await idsFor(repo, "basket")).sort()).toEqual(["int:limit", "sym:shop/cart.py#Cart.add", "task:checkout/2"]);
  expect((await idsFor(repo, "int:limit"))[0]).toBe("int:limit");
  expect(await idsFor(repo, "plan:checkout")).toEqual(
    expect.arrayContaining(["task:checkout/2", "sym:shop/cart.py#Cart.add"]),
  );
  expect(await idsFor(repo, "logout")).toEqual(["sym:shop/login.py#logout"]);
});

test("drift is shown with its belief, or counted when the belief does not fit", async () => {
  const repo = (await governedShop()).edit("shop/cart.py", "50", "60");
  expect(contextText(await ask(repo, "Cart.add"))).toContain("int:limit changed: sym:shop/cart.py#Cart.add");
  expect(await ask(repo, "Cart.add", 45)).toMatchObject({ note: expect.stringContaining("1 with drift") });
  repo.remove("shop/cart.py");
  expect((await ask(repo, "basket holds")).items[0]).toMatchObject({ id: "int:limit", drift: [{ state: "gone" }] });
});

test("a belief follows its code to another file", async () => {
  const repo = await governedShop();
  repo.write({ "shop/trolley.py": repo.read("shop/cart.py") }).remove("shop/cart.py");
  expect(await idsFor(repo, "shop/trolley.py")).toContain("int:limit");
});

test("a superseded decision yields the one in force", async () => {
  const repo = await Repo.with({
    ...SHOP,
    ".trueup/memory/aaaaaa.md": "Queue mail in Redis.\n",
    ".trueup/memory/bbbbbb.md":
      "---\nsupersedes: [mem:aaaaaa]\n---\n\nUse the outbox table.\n\n## Why\n\nOne store is enough.\n",
  });
  expect((await ask(repo, "redis")).items).toMatchObject([
    { id: "mem:bbbbbb", kind: "decision", why: "One store is enough." },
  ]);
  expect((await ask(repo, "mem:aaaaaa")).items).toMatchObject([
    { status: "superseded by mem:bbbbbb" },
    { id: "mem:bbbbbb" },
  ]);
});
