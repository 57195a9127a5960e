import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { verifyText } from "../../src/report/facts.ts";
import { PROJECT, Repo } from "../support/repo.ts";

const PROGRAM = {
  "src/order.ts": `export interface Order { qty: number; coupon: string; note: string }
export function total(order: Order, region: string): number { return order.qty * 3; }
export function fee(size: number): number { return 5; }
export function scale(size: number): number { return size > 10 ? size : size * 2; }
export function outer(n: number): number {
  function inner(m: number): number { return m > 0 ? 1 : 1; }
  return inner(n) + n;
}
`,
  "src/types.ts": "export type Id = string;\n",
  "src/main.ts": `import { fee, outer, scale, total } from "./order.js";
console.log(total({ qty: 1, coupon: "", note: "" }, "eu"), fee(1), scale(2), outer(1));
`,
};
const ORDER = "src/order.ts";

async function verdictsOf(claims, files = {}) {
  const repo = await Repo.with({ ...PROGRAM, ...files });
  return (await trueup.verifyClaims({ claims }, repo)).verdicts;
}

describe("a claim over a folder that holds code which was not read", () => {
  const IDLE = "export function idle(unused) { return 1; }\n";
  const MINIFIED = `${IDLE.trim()}${";".repeat(1000)}`;
  const BUILDS = '{ "scripts": { "build": "tsc" } }';
  const judge = async (scope, files) => {
    const repo = await Repo.with({ "src/a.ts": "export const twice = (n: number) => n * 2;\n", ...files });
    const claims = [{ kind: "no-unused-param", package: scope }];
    return (await trueup.verifyClaims({ claims }, repo)).verdicts[0];
  };

  test.each([
    ["src", "src/made/b.js", { ".gitignore": "made/\n", "src/made/b.js": IDLE }],
    ["src/**", "src/b.min.js", { "src/b.min.js": MINIFIED }],
    ["*", "dist/b.js", { "package.json": "{}", "dist/b.js": IDLE }],
    [
      "Shop",
      "b.bosatsu",
      {
        ".gitignore": "b.bosatsu\n",
        "a.bosatsu": "package Shop/A\ndef f(n): n\n",
        "b.bosatsu": "package Shop/B\ndef f(n): 1\n",
      },
    ],
  ])("%s is not provable with %s", async (scope, file, files) => {
    expect(await judge(scope, files)).toMatchObject({ verdict: "not-provable", evidence: { location: { file } } });
  });

  test.each([
    ["dist/", { "package.json": BUILDS, "dist/b.js": IDLE }],
    ["dist/a.js", { "package.json": "{}", "dist/a.js": IDLE }],
    ["src/a.min.js", { "src/a.min.js": MINIFIED }],
    ["made/", { ".trueup/config.yaml": "ignore: [made/]\n", "made/b.js": IDLE }],
  ])("is supported, and says that it left out %s", async (path, files) => {
    const { verdict, evidence } = await judge("*", files);
    expect([verdict, evidence.summary.split(": ").at(-1)]).toEqual(["supported", `${path}.`]);
  });

  test("owes nothing to code outside its scope", async () => {
    const { verdict, evidence } = await judge("src", { ".gitignore": "made/\n", "made/b.js": IDLE });
    expect([verdict, evidence.summary]).toEqual(["supported", "No unused-param at the 1 site examined, in 1 package."]);
  });
});

test("each form of claim gets its verdict", async () => {
  const dead = (cards) => ({ kind: "drained", of: "dead-field", package: "src", cards });
  const field = (name) => ({ struct: "Order", field: name });
  const cases = [
    ["supported", { kind: "reaches", package: ORDER, binding: "total", param: "order" }],
    ["refuted", { kind: "reaches", package: ORDER, binding: "total", param: "region" }],
    ["supported", { kind: "no-reaches", package: ORDER, binding: "total", param: "region" }],
    ["supported", { kind: "literal-result", package: ORDER, binding: "fee", value: 5 }],
    ["refuted", { kind: "literal-result", package: ORDER, binding: "fee", value: 6 }],
    ["refuted", { kind: "no-literal-result", package: "src/**" }],
    ["supported", { kind: "no-literal-result", package: ORDER, binding: "scale" }],
    ["refuted", { kind: "identical-branches", package: ORDER, binding: "fee" }],
    ["not-provable", { kind: "identical-branches", package: ORDER, binding: "outer" }],
    ["not-provable", { kind: "no-identical-branches", package: ORDER, binding: "outer" }],
    ["supported", { kind: "package-reach", package: "src/main.ts", target: "./src/order.ts" }],
    ["supported", { kind: "no-package-reach", package: ORDER, target: "src/main.ts" }],
    ["supported", { kind: "dead-field", package: ".\\src\\order.ts", ...field("note") }],
    ["supported", dead([field("coupon"), field("note")])],
    ["refuted", dead([field("coupon")])],
    ["refuted", dead([field("coupon"), field("note"), field("qty")])],
    ["not-provable", dead([field("coupon"), field("note"), field("nope")])],
    ["not-provable", { kind: "observed-constant", package: ORDER, binding: "fee" }],
    ["refuted", { kind: "observed-constant", package: ORDER, binding: "scale" }],
    ["refuted", { kind: "no-observed-constant", package: ORDER }],
  ];
  const verdicts = await verdictsOf(cases.map(([, claim]) => claim));
  expect(verdicts.map(({ verdict, claim }) => [verdict, claim])).toEqual(cases);
});

test("a misspelt or empty scope is never support, and names the nearest", async () => {
  const cases = [
    [{ kind: "no-dead-field", package: "src/ordr.ts" }, ORDER],
    [{ kind: "no-dead-field", package: "" }, "no package"],
    [{ kind: "no-dead-field", package: "src/types.ts" }, "nothing was examined"],
    [{ kind: "no-dead-field", package: ORDER, struct: "Ordr" }, "Order"],
    [{ kind: "no-dead-field", package: ORDER, struct: "Order", field: "qtty" }, "qty"],
    [{ kind: "no-unused-param", package: ORDER, binding: "totl" }, "total"],
    [{ kind: "no-reaches", package: ORDER, binding: "total", param: "regoin" }, "region"],
    [{ kind: "no-package-reach", package: ORDER, target: "src/mian.ts" }, "src/main.ts"],
    [{ kind: "no-package-reach", package: "src", target: "src/mian.ts" }, "src/main.ts"],
    [{ kind: "no-discarded-argument", package: ORDER, binding: "outer", callee: "iner", param: "m" }, "inner"],
    [{ kind: "no-flow-divergence", package: "src" }, "--flows"],
    [{ kind: "drained", of: "dead-field", package: "src/types.ts", cards: [] }, "nothing was examined"],
  ];
  const verdicts = await verdictsOf(cases.map(([claim]) => claim));
  expect(verdicts.map(({ verdict, evidence }) => [verdict, evidence.summary])).toEqual(
    cases.map(([, said]) => ["not-provable", expect.stringContaining(said)]),
  );
});

test("an absence counts its sites, and is not provable over code that does not parse", async () => {
  const clean = {
    "lib/a.ts": "export const twice = (n: number) => n * 2;\nexport const next = (n: number) => n + 1;\n",
  };
  const claim = { kind: "no-unused-param", package: "lib" };
  expect(await verdictsOf([claim], clean)).toMatchObject([{ verdict: "supported", evidence: { examined: 2 } }]);
  expect(await verdictsOf([claim], { ...clean, "lib/b.ts": "export function f(a: number {\n" })).toMatchObject([
    { verdict: "not-provable", evidence: { location: { file: "lib/b.ts", line: 1 } } },
  ]);
});

test("a refutation has its witness, and an input to paste", async () => {
  const [field, result] = await verdictsOf([
    { kind: "dead-field", package: ORDER, struct: "Order", field: "qty" },
    { kind: "literal-result", package: ORDER, binding: "scale" },
  ]);
  expect(field.evidence.trail).toContainEqual(expect.objectContaining({ file: ORDER, line: 2 }));
  expect(result.evidence.calls[0].call).toMatch(/^scale\(/);
});

test("every static card, pasted as a claim, is supported", async () => {
  const repo = await Repo.with(PROGRAM);
  const { cards } = await trueup.explore({ sampling: "off" }, repo);
  const { counts } = await trueup.verifyClaims({ claims: JSON.parse(JSON.stringify(cards)) }, repo);
  expect(cards.length).toBeGreaterThan(5);
  expect(counts).toEqual({ supported: cards.length, refuted: 0, "not-provable": 0 });
});

describe("a claims file", () => {
  const claim = { kind: "dead-field", package: ORDER, struct: "Order", field: "note" };
  const text = JSON.stringify({ claims: [claim] }, undefined, 2);

  test("is read as people save it", async () => {
    const files = {
      "bom.json": `\ufeff${text.replaceAll("\n", "\r\n")}`,
      "utf16.json": Buffer.from(`\ufeff${text}`, "utf16le"),
      "commented.json": `// mine\n[${JSON.stringify(claim)},]`,
    };
    const repo = await Repo.with({ ...PROGRAM, ...files });
    for (const claims of Object.keys(files))
      expect((await trueup.verifyClaims({ claims }, repo)).counts.supported).toBe(1);
  });

  test.each([
    [text.replace('"field"', '"feild"'), "c.json:7: `feild` is not a known key here.", "`field`"],
    [text.replace("dead-field", "dead_field"), "c.json:4: dead_field is not a kind.", "dead-field?"],
    [text.replace('"struct"', '"field"'), 'c.json:7: "field" is given twice.', "Keep one"],
    [text.replace('"claims"', '"claim"'), "c.json:2: `claim` is not a known key here.", "`claims`"],
    [text.replace("{", '{"version": 2,'), "format version 2", "Upgrade"],
    [text.slice(0, -3), "this is not valid JSON", "Correct"],
    ["[".repeat(100_000), "nested more than", "Flatten"],
    ['{"claims": []}', "nothing was judged", "Add one"],
  ])("with a fault is refused: %#", async (content, message, hint) => {
    const repo = await Repo.with({ ...PROGRAM, "c.json": content });
    await expect(trueup.verifyClaims({ claims: "c.json" }, repo)).rejects.toMatchObject({
      message: expect.stringContaining(message),
      hint: expect.stringContaining(hint),
    });
  });
});

test("check fails on a standing claim that is refuted or not provable", async () => {
  const claims = [{ kind: "reaches", package: ORDER, binding: "total", param: "order" }];
  const repo = await Repo.with({ ...PROGRAM, ".trueup/claims/prices.json": JSON.stringify({ claims }) });
  expect(await trueup.check({}, repo)).toMatchObject({ ok: true, checked: 1 });
  repo.edit(ORDER, "order.qty * 3", "9");
  expect(await trueup.check({}, repo)).toMatchObject({
    ok: false,
    findings: [{ part: "facts", rule: "refuted", severity: "HIGH", location: { file: ORDER, line: 2 } }],
  });
  repo.edit(ORDER, "function total", "function sum");
  expect(await trueup.check({}, repo)).toMatchObject({
    ok: false,
    findings: [{ rule: "not-provable", location: { file: ".trueup/claims/prices.json" } }],
  });
  repo.edit(ORDER, "return 9", "return order.qty");
  expect(JSON.stringify(await trueup.check({}, repo))).toContain("it may have been renamed to sum");
});

test("a short name means the one name that ends in it, and a lost name is looked for", async () => {
  const cart = `export class Cart { sum(n: number) { return n; } size(n: number) { return n; } }
export class Bag { size(n: number) { return 1; } }`;
  const claims = ["sum", "size", "scale"].map((binding) => ({
    kind: "reaches",
    package: "src/cart.ts",
    binding,
    param: "n",
  }));
  expect(await verdictsOf(claims, { "src/cart.ts": cart })).toMatchObject([
    { verdict: "supported", claim: { binding: "sum" }, evidence: { note: "sum is taken to mean Cart.sum" } },
    { verdict: "not-provable" },
    { verdict: "not-provable", evidence: { note: expect.stringContaining(`it may have moved to ${ORDER}`) } },
  ]);
});

test("the text of a verdict has the claim's id", async () => {
  const claims = [{ id: "flat-fee", kind: "literal-result", package: ORDER, binding: "fee" }];
  expect(verifyText(await trueup.verifyClaims({ claims }, await Repo.with(PROGRAM)))).toContain("(id: flat-fee)");
});

test("the value of a listed card is judged", async () => {
  const drained = (value) => ({
    kind: "drained",
    of: "literal-result",
    package: "src/fee.ts",
    cards: [{ binding: "fee", value }],
  });
  const verdicts = await verdictsOf([drained(5), drained(6)], { "src/fee.ts": "export const fee = (n: number) => 5;" });
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["supported", "refuted"]);
});

test("a computed import leaves open only the packages that it could load", async () => {
  const claims = ["src/db/rows.ts", ORDER].map((target) => ({
    kind: "no-package-reach",
    package: "src/load.ts",
    target,
  }));
  const verdicts = await verdictsOf(claims, {
    "src/load.ts": 'export const load = (name: string) => import("./db/" + name);',
    "src/db/rows.ts": "export const rows = [];",
  });
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["not-provable", "supported"]);
});

test("a path along which no run shows a change is no witness, unless a branch was never taken", async () => {
  const sums = `export function stored(p: number, q: number) { const get = () => p; return q + get() - p; }
export function kept(p: number, q: number) { const get = () => p; return q + get(); }
export function rare(p: number, q: number) { return Math.sin(q) * 1e6 === 841470.984 ? p : q; }`;
  const claims = ["stored", "kept", "rare"].flatMap((binding) =>
    ["reaches", "unused-param"].map((kind) => ({ kind, package: "src/sums.ts", binding, param: "p" })),
  );
  const verdicts = await verdictsOf(claims, { "src/sums.ts": sums });
  expect(verdicts.map(({ verdict }) => verdict).join(" ")).toBe(
    "not-provable not-provable supported refuted supported refuted",
  );
});

test("claims stored in version 1 still hold", async () => {
  const sample = (file) => fs.readFileSync(join(PROJECT, "tests/formats/claims-v1", file));
  const repo = await Repo.with({
    "loans.bosatsu": sample("loans.bosatsu"),
    ".trueup/claims/a.json": sample("claims.json"),
  });
  expect(await trueup.check({}, repo)).toMatchObject({ ok: true, checked: 6, findings: [] });
});
