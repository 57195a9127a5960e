import { describe, expect, test } from "vitest";
import type { Files } from "../support/repo.ts";
import { analysed, opened } from "./support/typescript-project.ts";

const ITEM = "export interface Item { id: number; note: string }\nexport const item: Item = { id: 1, note: 'n' };\n";
const json = JSON.stringify;

/** Whether `Item.note` is dead, when only its own file is named. */
function note(files: Files, home = "src/item.ts") {
  return analysed({ [home]: ITEM, ...files }, { named: [home] }).standing("dead-field", {
    struct: "Item",
    field: "note",
  });
}

function reader(specifier: string) {
  return `import { item } from "${specifier}";\nconsole.log(item.note);\n`;
}

describe("a reader that was not named is found", () => {
  const aliases = { compilerOptions: { paths: { "@app/*": ["../src/*"] } } };
  test.each<[string, Files]>([
    ["by the built name", { "src/use.ts": reader("./item.js") }],
    ["without an extension", { "src/use.mts": reader("./item") }],
    ["in the wrong case", { "src/use.ts": reader("./Item") }],
    ["through a barrel", { "src/index.ts": 'export * from "./item";', "use.ts": reader("./src") }],
    ["outside the tsconfig", { "tsconfig.json": json({ include: ["src"] }), "test/a.ts": reader("../src/item") }],
    [
      "by the paths of a base config",
      {
        "config/base.json": json(aliases),
        "tsconfig.json": '{ "extends": "./config/base.json", /* x */ }',
        "a.ts": reader("@app/item"),
      },
    ],
    [
      "by the paths of a referenced project",
      {
        "tsconfig.json": json({ files: [], references: [{ path: "./app" }] }),
        "app/tsconfig.json": json(aliases),
        "app/a.ts": reader("@app/item"),
      },
    ],
    [
      "by a jsconfig's base URL",
      { "jsconfig.json": json({ compilerOptions: { baseUrl: "src" } }), "a.js": reader("item") },
    ],
    ["by a bundler's alias", { "package.json": "{}", "src/deep/a.ts": reader("@/item") }],
    [
      "by a subpath import",
      { "package.json": json({ imports: { "#item": "./src/item.js" } }), "a.ts": reader("#item") },
    ],
    ["through the build folder", { "package.json": "{}", "test/a.js": reader("../dist/item.js") }],
    ["by require", { "a.cjs": 'const { item } = require("./src/item");\nconsole.log(item.note);' }],
    ["by import =", { "a.cts": 'import all = require("./src/item");\nconsole.log(all.item.note);' }],
    ["by import()", { "a.ts": 'import(/* chunk */ "./src/item").then((all) => console.log(all.item.note));' }],
    ["through a namespace", { "a.ts": 'import * as all from "./src/item";\nconsole.log(all);' }],
    [
      "in UTF-16 with CRLF",
      { "a.ts": Buffer.from(`\ufeff${reader("./src/item").replaceAll("\n", "\r\n")}`, "utf16le") },
    ],
  ])("%s", (_, files) => {
    expect(note(files)).toBe("fails");
  });

  test("in a sibling package that is neither built nor installed", () => {
    const files = {
      "package.json": json({ workspaces: ["packages/*"] }),
      "packages/core/package.json": json({ name: "@shop/core", main: "dist/item.js" }),
      "packages/app/package.json": json({ name: "app" }),
      "packages/app/a.ts": reader("@shop/core"),
    };
    expect(note(files, "packages/core/src/item.ts")).toBe("fails");
  });
});

describe("a value escapes", () => {
  const manifest = (fields: object) => ({ "package.json": json(fields) });
  test.each<[string, Files]>([
    ["from main", manifest({ main: "./dist/item.js" })],
    ["from a conditional export", manifest({ exports: { ".": { import: "./dist/esm/item.mjs" } } })],
    ["from a pattern of exports", manifest({ exports: { "./*": "./build/*.js" } })],
    [
      "by outDir",
      { ...manifest({ main: "www/item.js" }), "tsconfig.json": json({ compilerOptions: { outDir: "www" } }) },
    ],
    [
      "through an entry point's re-export",
      { ...manifest({ main: "lib/index.js" }), "src/index.ts": 'export * as all from "./item";' },
    ],
    ["when an entry point has no known source", manifest({ main: "dist/bundle.js" })],
    ["when package.json cannot be read", { "package.json": "{" }],
    ["into a component", { "src/App.vue": `<script setup>${reader("./item")}</script>` }],
    ["into a file with a syntax error", { "src/a.ts": `${reader("./item")} function (` }],
    [
      "into a file that is nested too deeply",
      { "src/a.ts": `${reader("./item")} x = ${"[".repeat(500)}${"]".repeat(500)}` },
    ],
    ["into a computed import", { "src/a.ts": "export const load = (name: string) => import(`./${name}.js`);" }],
    ["into a library", { "src/a.ts": 'import { save } from "db";\nimport { item } from "./item";\nsave(item);' }],
  ])("%s", (_, files) => {
    expect(note(files)).toBe("unknown");
  });

  test("but not from a package inside one whose entry point has no known source", () => {
    expect(note({ ...manifest({ main: "dist/bundle.js" }), "demo/package.json": "{}" }, "demo/item.ts")).toBe("holds");
  });

  test("but not from a file that the entry point keeps to itself", () => {
    const index = 'import { item } from "./item";\nexport const id = item.id;';
    expect(
      note({ ...manifest({ main: "dist/index.js" }), "src/index.ts": index, "dist/index.js": reader("../src/item") }),
    ).toBe("holds");
  });
});

test("code that no import joins to the named files is left out", () => {
  const { files } = opened(
    { "a/x.ts": "export {};", "a/y.ts": 'import "./x";', "b/x.ts": "export {};" },
    { named: ["a/x.ts"] },
  );
  expect(files.map(({ path, isNamed }) => [path, isNamed])).toEqual([
    ["a/x.ts", true],
    ["a/y.ts", false],
  ]);
});

test("the inputs hold what would change the answer", () => {
  const { read, listed, absent } = opened({ "src/a.ts": 'import "zod";', "package.json": "{}" }).inputs();
  const has = (paths: string[], end: string) => paths.some((path) => path.endsWith(end));
  expect([has(read, "/src/a.ts"), has(read, "/package.json"), has(listed, "/src")]).toEqual([true, true, true]);
  expect([has(absent, "/tsconfig.json"), has(absent, "/node_modules")]).toEqual([true, true]);
});

test("a broken tsconfig is a located error", () => {
  expect(() => opened({ "tsconfig.json": '{\n"include": [\n}', "a.ts": "" })).toThrow(/^tsconfig\.json:3: /);
});

test("a syntax error is a located blind spot, and what the file exports is unseen", () => {
  const facts = analysed({
    "a.ts": "export function keep(x: number) { return 1; }\nconst = ;",
    "b.ts": 'import { keep } from "./a";\nexport function f(p: number) { return keep(p); }',
  });
  expect(facts.packages[0]?.blindSpots).toMatchObject([{ line: 2, note: expect.stringContaining("syntax error") }]);
  expect(facts.standing("unused-param", { binding: "keep" })).toBe("no site");
  expect(facts.standing("unused-param", { binding: "f" })).not.toBe("holds");
});

test("a sum of thousands of terms is not too deep", () => {
  const facts = analysed({ "a.ts": `export function f(p: string, q: string) { return p${' + "a"'.repeat(1500)}; }` });
  expect(["p", "q"].map((param) => facts.standing("unused-param", { param }))).toEqual(["fails", "holds"]);
});
