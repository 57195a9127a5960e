import { describe, expect, test } from "vitest";
import { edgesOf } from "../support/graph.ts";
import { differentMeaning, factsOf, outlineOf, sameMeaning } from "../support/languages.ts";

describe("symbols", () => {
  test("declarations", async () => {
    const source = `
      export interface Saver { name: string; save(): void }
      type Id = string;
      const enum State { Open }
      declare const VERSION: string;
      export function parse(a: string): void;
      export function parse(a: unknown) {}
      export default abstract class Store { static readonly MAX = 1; abstract load(): void; drop = () => {} }
      namespace A.B { export const c = 1; function d() {} }
      declare module "lib" { export function e(): void }
      declare global { interface Window {} }`;
    expect((await outlineOf("a.ts", source)).join(", ")).toBe(
      "interface Saver, method Saver.save, type Id, enum State, constant VERSION, function parse, class Store, " +
        "constant Store.MAX, method Store.load, method Store.drop, module A.B, constant A.B.c, function A.B.d, " +
        "module lib, function lib.e, module global, interface global.Window",
    );
  });

  test("signatures, docs and types", async () => {
    const source = `
      @Injectable()
      class A<T> extends lib.B<T> implements C {
        d?: D | null;
        constructor(private e: E, f: F) { this.g = f; }
        /** Runs. */
        @Get()
        async run(a: T): Promise<void> {}
      }
      const h = new A();`;
    expect((await factsOf("a.ts", source)).symbols).toMatchObject([
      {
        signature: "class A<T> extends lib.B<T> implements C",
        bases: [["lib", "B"], ["C"]],
        fields: [
          ["d", ["D"]],
          ["e", ["E"]],
          ["g", ["F"]],
        ],
      },
      { name: "A.constructor" },
      { signature: "async run(a: T): Promise<void>", doc: "Runs." },
      { valueType: ["A"] },
    ]);
  });

  test("code keeps its fingerprint when its file becomes TypeScript", async () => {
    const source = "class A extends B { c = (d, e = 1, ...f) => d?.(e)?.g; @h i() { for (let j = 0; j < 1; j++); } }";
    const hashes = async (path: string) => (await factsOf(path, source)).symbols.slice(1).map(({ hash }) => hash);
    expect(await hashes("a.ts")).toEqual(await hashes("a.js"));
  });

  test.each([
    "interface A<in out T, /** a */ out U extends T> {}",
    "class A { accessor b = 1; static accessor c }",
    "type A = { abstract?: string }",
    `import a from "a" assert { type: "json" }; for (using b of a) { await using c: C = b; }`,
    `export type * from "a"; export type * as b from "a";`,
    `type A = import("a").B<C>[]; f<typeof import("a")>();`,
    "interface A {\n  b: C\n  /** d */\n  <T>(e: T): void\n  in: 1\n}",
    `declare module "a" {\n  global {\n    var b: 1;\n  }\n}`,
  ])("parses %s", async (source) => {
    for (const path of ["a.ts", "a.tsx"]) expect((await factsOf(path, source)).errorLines).toEqual([]);
  });
});

describe("references", () => {
  test("types, typed values and JSX", async () => {
    const edges = await edgesOf({
      "repo.ts": `export class Repo { store() {} drop() {} } export class Other { store() {} drop() {} }
        export async function load<T>() {} export namespace N { export const a = () => {}; export const b = () => a(); }`,
      "view.tsx": `import { Repo, load, N } from "./repo.js";
        class Service { constructor(private repo: Repo) {} run() { return ok && this.repo!.store(); } }
        const Row = () => <N.b />;
        async function Page<Service>(repo: Repo | null, s: Service) { repo?.drop(); await load<1>(); return <Row></Row>; }
        type Lazy = import("./repo").Other;`,
    });
    expect(edges).toEqual(
      expect.arrayContaining([
        "repo.ts#N.b calls repo.ts#N.a",
        "view.tsx#Service.run calls repo.ts#Repo.store",
        "view.tsx#Row calls repo.ts#N.b",
        "view.tsx#Page calls repo.ts#Repo.drop",
        "view.tsx#Page calls repo.ts#load",
        "view.tsx#Page calls view.tsx#Row",
        "view.tsx#Page uses repo.ts#Repo",
        "view.tsx#Lazy uses repo.ts#Other",
      ]),
    );
    expect(edges).not.toContain("view.tsx#Page uses view.tsx#Service");
  });
});

describe("modules", () => {
  const project = {
    "tsconfig.base.json": `{ // shared\n "extends": "./app/tsconfig.json", "compilerOptions": { "paths": { "@/*": ["gone/*", "./app/src/*"], }, }, }`,
    "app/tsconfig.json": `{ "extends": ["../tsconfig.base"] }`,
    "app/package.json": `{ "name": "app", "imports": { "#db/*": { "node": "./src/db/*.js" } } }`,
    "app/src/util.ts": "",
    "app/src/util.js": "",
    "app/src/db/index.ts": "",
    "app/src/db/pool.mts": "",
    "app/src/db/query.tsx": "",
    "web/jsconfig.json": `{ "compilerOptions": { "baseUrl": "src" } }`,
    "web/src/theme.js": "",
    "ui/package.json": `{ "name": "@acme/ui", "exports": { ".": { "types": "./dist/index.d.ts" }, "./icons/*": "./icons/*.ts" } }`,
    "ui/src/index.ts": "",
    "ui/icons/star.ts": "",
    "old/package.json": `{ "name": "old", "main": "main" }`,
    "old/main.js": "",
    "broken/package.json": `{ "name": "broken", "main": 1, "exports": [null`,
  };

  test.each([
    ["app/src/a.ts", "./util.js", "app/src/util.ts"],
    ["app/src/a.js", "./util.js", "app/src/util.js"],
    ["app/src/a.ts", "./db", "app/src/db/index.ts"],
    ["app/src/db/a.ts", ".", "app/src/db/index.ts"],
    ["app/src/a.ts", "./db/pool.mjs", "app/src/db/pool.mts"],
    ["app/src/a.ts", "@/util", "app/src/util.ts"],
    ["app/src/a.ts", "#db/query", "app/src/db/query.tsx"],
    ["web/src/pages/a.js", "theme", "web/src/theme.js"],
    ["app/src/a.ts", "@acme/ui", "ui/src/index.ts"],
    ["app/src/a.ts", "@acme/ui/icons/star", "ui/icons/star.ts"],
    ["app/src/a.ts", "old", "old/main.js"],
    ["app/src/a.ts", "@acme/ui/src/index", undefined],
    ["app/src/a.ts", "broken", undefined],
    ["app/src/a.ts", "util", undefined],
    ["app/src/a.ts", "../../../old/main", undefined],
  ])("%s imports %s", async (from, specifier, file) => {
    const edges = await edgesOf({ ...project, [from]: `import "${specifier}";` });
    expect(edges).toEqual(file ? [`${from} imports ${file}`] : []);
  });
});

for (const path of ["a.ts", "a.tsx"]) {
  describe(path, () => {
    sameMeaning(path, {
      "member separators": [
        "interface A { 'b': 1, c(): void\n d: { e: 1; } }",
        "interface A { b: 1; c(): void; d: { e: 1 }; }",
      ],
      "call signature without a separator": ["interface A {\n  b: C\n  <T>(): T\n}", "interface A { b: C; <T>(): T }"],
      "leading bar": ["type A = | B | C & D", "type A = B | (C & D);"],
      "readonly in a union": ["type A = readonly B[] | C", "type A = (readonly B[]) | C"],
      "indexed typeof": ["type A = typeof b['c'][number]", `type A = (typeof b)["c"][number]`],
      "nested conditional": [
        "type A = B extends C ? 1 : (D extends E ? 2 : 3)",
        "type A = B extends C ? 1 : D extends E ? 2 : 3",
      ],
      "constructor's result": ["type A = new () => (B | C)", "type A = new () => B | C"],
      "import type": ["type A = import('a').B", `type A = import("a").B`],
      "type parameter comma": ["const f = <T,>(a: T) => a", "const f = <\n  T,\n>(\n  a: T,\n) => a;"],
      "enum keys": ["enum A { 'B' = 1, 'C' }", "enum A { B = 1, C, }"],
      "non-null in an operation": ["const a = b || c!.d && e", "const a = b || (c!.d && e)"],
      "awaited generic call": ["const a = await b<C>()", "const a = await (b<C>())"],
    });

    differentMeaning(path, {
      "method decorator": ["class A { @b(1) c() {} }", "class A { @b(2) c() {} }"],
      overload: ["function f(a: 1): void; function f(a) {}", "function f(a: 2): void; function f(a) {}"],
      declare: ["declare const a: 1", "const a: 1"],
      optional: ["interface A { b: 1 }", "interface A { b?: 1 }"],
      "construct signature": ["interface A { new (): B }", "interface A { 'new'(): B }"],
      "array of a union": ["type A = (B | C)[]", "type A = B | C[]"],
      intersection: ["type A = B & C", "type A = B | C"],
      "union in an intersection": ["type A = (B | C) & D", "type A = B | C & D"],
      "constructor in a union": ["type A = (new () => B) | C", "type A = new () => B | C"],
      "function in a condition": ["type A = (() => B) extends C ? 1 : 2", "type A = () => B extends C ? 1 : 2"],
      "template type": ["type A = `${B} `", "type A = `${B}`"],
      variance: ["interface A<in T> {}", "interface A<out T> {}"],
      accessor: ["class A { accessor b = 1 }", "class A { readonly b = 1 }"],
      "imported module": [`type A = import("a").B`, `type A = import("c").B`],
      "non-null operand": ["const a = b && c!.d", "const a = (b && c)!.d"],
      "awaited callee": ["const a = await b<C>()", "const a = (await b)<C>()"],
      "end of an optional chain": ["const a = (b?.c)!.d", "const a = b?.c!.d"],
    });
  });
}
