import fs from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { readFlowFiles } from "../../../src/app/facts/flows.ts";
import { matchesBinding, matchesPackage } from "../../../src/facts/flows/matching.ts";
import { parseFlowFile } from "../../../src/store/workspace/flow-file.ts";
import { PROJECT, Repo } from "../../support/repo.ts";
import { sitesOf, verdictsOf } from "./support.ts";

const SAMPLE = fs.readFileSync(join(PROJECT, "tests/formats/flows-v1/flows.yaml"), "utf8");
const fitsSchema = new Ajv2020({ strict: false }).compile(
  JSON.parse(fs.readFileSync(join(PROJECT, "schemas/flows.schema.json"), "utf8")),
);

const FLOW = "flows:\n  - name: f\n    package: Bank\n    mutations: reset\n";
const BANK = `package Bank
from Trueup/IO import flat_map, named_cell, write
reset = named_cell("stock", 0).flat_map(c -> c.write(0))
`;

const withoutLines = (value: unknown) => JSON.stringify(value, (key, part) => (key === "line" ? undefined : part));

describe("a flow file", () => {
  test("of version 1 keeps its meaning, and fits the schema", () => {
    const { flows, layers } = parseFlowFile("flows.yaml", SAMPLE);
    expect(flows).toMatchObject([
      {
        name: { text: "spend", line: 3 },
        packages: [{ text: "Bank/*" }],
        mutations: [{ text: "withdraw" }, { text: "pay_*" }],
        read: [{ text: "balance" }],
        guard: { call: { text: "is_short" }, gives: "false", on: [{ text: "amount" }] },
        write: [
          { state: { text: "balance" }, from: [{ text: "balance" }, { text: "amount" }], optional: false },
          { state: { text: "audit" }, from: [], optional: true },
        ],
        allowsOtherWrites: true,
      },
      { guard: { call: { text: "is_admin" } }, write: [{ state: { text: "limit" } }], allowsOtherWrites: false },
    ]);
    expect(layers).toMatchObject([{ name: { text: "web" }, mayReach: [{ text: "bank" }] }, { mayReach: [] }]);
    expect(fitsSchema(parse(SAMPLE))).toBe(true);
  });

  test("means the same as JSON, and as people save it", () => {
    const repo = new Repo().write({
      "a.json": JSON.stringify(parse(SAMPLE), null, "\t"),
      "b é.yaml": Buffer.from(`\ufeff${SAMPLE.replaceAll("\n", "\r\n")}`, "utf16le"),
    });
    const wanted = withoutLines(parseFlowFile("", SAMPLE));
    const read = readFlowFiles(repo.cwd, ["a.json", repo.path("b é.yaml"), "./a.json"]);
    expect(read.map((each) => withoutLines({ ...each, file: "" }))).toEqual([wanted, wanted]);
    expect(() => readFlowFiles(repo.cwd, ["c.yaml"])).toThrow("c.yaml is not a file.");
  });

  test.each([
    [`${FLOW}    gaurd: g`, "5: `gaurd` is not a known key.", "Did you mean `guard`?"],
    [`${FLOW}    write:\n      - state: s\n        form: x`, "7: `form` is not a known key.", "from"],
    [`${FLOW}    guard: [a, b]`, "5: a flow has one guard.", "each guard"],
    [`${FLOW}    read: [""]`, "5: `read` holds an empty name.", "Remove"],
    [FLOW, "2: `f` asks for nothing.", "`guard`"],
    ["flows:\n  - name: f\n    read: s", "2: `package` is missing here.", "Add"],
    ["flows:\n  - just text", "2: `key: value` lines were expected here.", "Correct"],
    ["version: 2\nrules: []", "1: this file has format version 2", "Upgrade"],
    ["", "1: this declares no flow and no layer.", "flows:"],
  ])("is refused, with the line, as the schema refuses it: %j", (text, message, hint) => {
    expect(() => parseFlowFile("f.yaml", text)).toThrow(
      expect.objectContaining({
        message: expect.stringContaining(`f.yaml:${message}`),
        hint: expect.stringContaining(hint),
      }),
    );
    expect(fitsSchema(parse(text))).toBe(false);
  });

  test("cannot name a layer that it lacks, or one name twice", () => {
    const layer = (name: string, reach = "[]") => `  - { name: ${name}, packages: A, may-reach: ${reach} }\n`;
    expect(() => parseFlowFile("f", `layers:\n${layer("core")}${layer("web", "cor")}`)).toThrow(
      "f:3: there is no layer `cor`.",
    );
    expect(() => parseFlowFile("f", `layers:\n${layer("a")}${layer("a")}`)).toThrow("f:3: `a` is declared twice.");
  });
});

test.each([
  [`${FLOW.replace("Bank", "Bnak")}    write: stock`, "3: `Bnak` matches no package.", "Bank"],
  [`${FLOW.replace("reset", "[reset, resett]")}    write: stock`, "4: `resett` matches no binding of Bank.", "reset"],
  [`${FLOW}    write: stok`, "5: `stok` matches no state, parameter or function.", "stock"],
  [`${FLOW}    guard: rest`, "5: `rest` matches no function.", "reset"],
  ["layers:\n  - name: l\n    packages: Banks/*", "3: `Banks/*` matches no package.", "Bank"],
])("a name that matches nothing is an error: %j", (text, message, near) => {
  expect(() => sitesOf({ "bank.bosatsu": BANK, "flows.yaml": text })).toThrow(
    expect.objectContaining({
      code: "flow-matches-nothing",
      message: `flows.yaml:${message}`,
      hint: expect.stringContaining(near),
    }),
  );
});

test("on a part of the program, only what names an absent package is skipped", () => {
  const partly = (text: string) =>
    sitesOf({ "bank.bosatsu": BANK, "flows.yaml": `${text}    write: stock` }, { partial: true });
  expect(partly(FLOW.replace("Bank", "Shop"))).toEqual([]);
  expect(partly(FLOW)).toHaveLength(2);
  expect(() => partly(FLOW.replace("reset", "rest"))).toThrow("matches no binding");
});

test("patterns", () => {
  const file = { name: "src/web/cart.ts", file: "src/web/cart.ts" };
  const matching = ["src", "./src/", "src\\web", "src/*", "src/**", "**/cart.ts", "src/*/c*.ts", "s*", "*"];
  const others = ["sr", "web", "src/*.ts", "**/art.ts", `${"*a".repeat(40)}b`];
  expect([...matching, ...others].filter((pattern) => matchesPackage(pattern, file))).toEqual(matching);
  expect(["pay", "pay_in", "pay.inner", "pay#2", "repay"].filter((name) => matchesBinding("pay*", name))).toEqual([
    "pay",
    "pay_in",
  ]);
});

describe("layers", () => {
  const layers = (web: string, core: string, store: string) => `layers:
  - { name: web, packages: ${web}, may-reach: core }
  - { name: core, packages: ${core}, may-reach: store }
  - { name: store, packages: ${store} }
`;

  test("in Bosatsu: directly, through a package in no layer, and not by way of an allowed layer", () => {
    const file = (name: string, from?: string) => ({
      [`${name}.bosatsu`]: `package ${name}\n${from ? `from ${from} import x as y\n` : ""}export x\nx = 1\n`,
    });
    expect(
      verdictsOf({
        ...file("Web/Good", "Core"),
        ...file("Web/Direct", "Store"),
        ...file("Web/Hidden", "Util"),
        ...file("Web/Blind", "Missing"),
        ...file("Util", "Store"),
        ...file("Core", "Store"),
        ...file("Store"),
        "flows.yaml": layers("Web/*", "Core", "Store"),
      }),
    ).toEqual({
      "Web/Good": "instance",
      "Web/Direct": "reaches Store, and `web` may not reach `store`",
      "Web/Hidden": "reaches Store through Util, and `web` may not reach `store`",
      "Web/Blind": "unknown",
      Core: "instance",
      Store: "instance",
    });
  });

  test("in TypeScript: undecided where a computed name could load a barred layer", () => {
    expect(
      verdictsOf({
        "web/barred.ts": 'export const load = (name: string) => import("../store/" + name);',
        "web/allowed.ts": 'export const load = (name: string) => import("../core/" + name);',
        "core/rules.ts": "export const y = 1;",
        "store/db.ts": "export const x = 1;",
        "flows.yaml": layers("web", "core", "store"),
      }),
    ).toMatchObject({ "web/barred.ts": "unknown", "web/allowed.ts": "instance" });
  });

  test("in TypeScript: by every kind of import", () => {
    const reaching = {
      "web/named.ts": 'import { x } from "../store/db.ts"; console.log(x);',
      "web/typed.ts": 'import type { Row } from "../store/db.ts"; export const rows: Row[] = [];',
      "web/passed.ts": 'export * from "../store/db.ts";',
      "web/bare.ts": 'import "../store/db.ts";',
      "web/later.ts": 'export const load = () => import("../store/db.ts");',
      "web/required.ts": 'export const db = require("../store/db.ts");',
    };
    const found = verdictsOf({
      ...reaching,
      "web/good.ts": 'import { y } from "../core/rules.ts"; console.log(y);',
      "core/rules.ts": 'import { x } from "../store/db.ts"; export const y = x + 1;',
      "store/db.ts": "export const x = 1; export interface Row { id: number }",
      "flows.yaml": layers("web", "core", "store"),
    });
    expect(
      Object.keys(found)
        .filter((name) => found[name] !== "instance")
        .sort(),
    ).toEqual(Object.keys(reaching).sort());
    expect(found["web/bare.ts"]).toBe("reaches store/db.ts, and `web` may not reach `store`");
  });

  test("cannot share a package", () => {
    expect(() => sitesOf({ "bank.bosatsu": BANK, "flows.yaml": layers("Bank", "B*", "Bank") })).toThrow(
      "flows.yaml:3: Bank is in both `web` and `core`.",
    );
  });
});
