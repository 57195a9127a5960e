import { expect, test } from "vitest";
import { exportGraph, impact, link, show } from "../../src/index.ts";
import { edgesOf } from "../support/graph.ts";
import { Repo } from "../support/repo.ts";

const FILES = {
  "src/tax.ts":
    "/** Adds VAT. */\nexport default function tax(net: number) { return net * 1.2; }\nexport function round() {}",
  "src/index.ts": 'export { default as withVat } from "./tax.js";',
  "src/cart.ts":
    'import { withVat as gross } from "./index.js";\nexport class Cart { total() { return gross(1); } round() {} }',
  "src/app.ts": 'import { Cart } from "./cart.js";\nexport function main() { return new Cart().total(); }',
};

test("show finds callers through default exports and aliases", async () => {
  expect(await show({ locator: "tax" }, await Repo.with(FILES))).toMatchObject({
    id: "sym:src/tax.ts#tax",
    doc: "Adds VAT.",
    incoming: [{ from: "sym:src/cart.ts#Cart.total", relation: "calls" }],
  });
});

test("impact lists dependents by distance, and the beliefs on them", async () => {
  const repo = await (await Repo.with(FILES)).govern("main");
  expect(await impact({ locator: "tax" }, repo)).toMatchObject({
    dependents: [
      { id: "sym:src/cart.ts#Cart.total", depth: 1 },
      { id: "sym:src/app.ts#main", depth: 2 },
    ],
    complete: true,
    beliefs: [{ id: "int:rule", to: "sym:src/app.ts#main" }],
  });
  expect(await impact({ locator: "tax", depth: 1 }, repo)).toMatchObject({ complete: false, beliefs: [] });
});

test("an ambiguous or unknown locator lists the nearest", async () => {
  const repo = await (await Repo.with(FILES)).govern("main");
  const failure = (to: string) =>
    link({ from: "rule", to: [to] }, repo).catch((error) => `${error.code}: ${error.hint}`);
  expect(await failure("round")).toBe(
    "ambiguous-locator: Use one of: sym:src/cart.ts#Cart.round, sym:src/tax.ts#round",
  );
  expect(await failure("sym:src/cart.ts#Cart.totl")).toMatch(
    /^unknown-locator: The nearest are: sym:src\/cart.ts#Cart.total/,
  );
  expect(await failure("sym:src/Cart.ts#Cart")).toMatch(/^unknown-locator: The nearest are: sym:src\/cart.ts#Cart/);
});

test("export gives the same bytes from an index built at once and one built edit by edit", async () => {
  const [whole, edited] = [await Repo.with(FILES), await Repo.with({ "src/gone.ts": "export const a = 1;" })];
  for (const [file, text] of Object.entries(FILES).reverse()) await edited.write({ [file]: text }).ids();
  edited.remove("src/gone.ts");
  for (const repo of [whole, edited]) await exportGraph({}, await repo.govern("main"));
  expect(edited.read(".trueup/graph.json")).toBe(whole.read(".trueup/graph.json"));
  expect(JSON.parse(whole.read(".trueup/graph.json")).edges).toContainEqual({
    from: "int:rule",
    relation: "governs",
    to: "sym:src/app.ts#main",
    state: "clean",
  });
});

test("a private name behind one `export *` does not hide another's export", async () => {
  const edges = await edgesOf({
    "a.ts": "function f() {}",
    "b.ts": "export function f() {}",
    "all.ts": 'export * from "./a"; export * from "./b"; export * from "./all";',
    "use.ts": 'import { f } from "./all"; export function g() { f(); }',
  });
  expect(edges).toContain("use.ts#g calls b.ts#f");
});

test("a class body sees its members by bare name in Python, and not in JavaScript", async () => {
  expect(await edgesOf({ "a.py": "class A:\n    X = 1\n    Y = X + 1\n    def f(self):\n        return X\n" })).toEqual(
    ["a.py#A.Y uses a.py#A.X"],
  );
  expect(await edgesOf({ "a.js": "function f() {}\nclass A { x = f(); f() {} }" })).toEqual(["a.js#A calls a.js#f"]);
});
