import { describe, expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { type Files, Repo } from "../support/repo.ts";

const ES = {
  "core.ts": "export const mark = (n: number) => n;\nexport type Mark = number;\nexport default mark;",
  "util.ts": "export const other = (n: number) => n;\nexport type Other = string;",
};
const COMMON_JS = { "core.js": "exports.mark = (n) => n;", "util.js": "module.exports = { other: (n) => n };" };
const STARS = 'export * from "./core";\nexport * from "./util";';
const SPREADS = 'module.exports = { ...require("./core"), ...require("./util") };';
const OTHER = '\nexport { other } from "./util";';
const NAMED = 'import { NAME } from "./barrel";\nNAME(1);';
const MEMBER = 'import { ns } from "./barrel";\nns.NAME(1);';
const REQUIRED = 'const { NAME } = require("./barrel");\nNAME(1);';
const TYPED = 'import type * as all from "./barrel";\nexport let x: all.TYPE[];';

/** A barrel, and a user of it. The user takes `mark`, which is the core's, and then `other`, which is not. */
const WAYS: Record<string, [barrel: string, user: string, more?: Files]> = {
  "export *": [STARS, NAMED],
  renamed: [
    'export { mark as m_mark } from "./core";\nexport { other as m_other } from "./util";',
    NAMED.replaceAll("NAME", "m_NAME"),
  ],
  "import, then export": [`import { mark as m } from "./core";\nexport { m as mark };${OTHER}`, NAMED],
  constant: [`import * as core from "./core";\nexport const mark = core.mark;${OTHER}`, NAMED],
  destructured: [`import * as core from "./core";\nexport const { mark } = core;${OTHER}`, NAMED],
  "default as name": [`export { default as mark } from "./core";${OTHER}`, NAMED],
  "name as default": [
    `export { default as mark } from "./inner";${OTHER}`,
    NAMED,
    { "inner.ts": 'import { mark } from "./core";\nexport default mark;' },
  ],
  "default object": [
    'import { mark } from "./core";\nimport { other } from "./util";\nexport default { mark, other };',
    'import all from "./barrel";\nall.NAME(1);',
  ],
  "export * as": ['export * as ns from "./inner";', MEMBER, { "inner.ts": STARS }],
  "namespace, then export": ['import * as ns from "./inner";\nexport { ns };', MEMBER, { "inner.ts": STARS }],
  "export import": [
    'import * as all from "./inner";\nexport namespace ns { export import mark = all.mark; export import other = all.other; }',
    MEMBER,
    { "inner.ts": STARS },
  ],
  "namespace import": [
    STARS,
    'import * as all from "./barrel";\nall["NAME"](1);\nexport const f = (all: any) => all.mark;',
  ],
  "namespace taken apart": [STARS, 'import * as all from "./barrel";\nconst { NAME } = all;\nNAME(1);'],
  cycle: ['export * from "./inner";', NAMED, { "inner.ts": `export * from "./barrel";\n${STARS}` }],
  "own name first": [
    'export * from "./core";\nexport const other = 1;',
    NAMED,
    { "core.ts": "export const mark = 1, other = 2;" },
  ],
  type: ['export type * from "./core";\nexport type { Other } from "./util";', 'import type { TYPE } from "./barrel";'],
  "type of a namespace": [STARS, TYPED],
  "import type": [STARS, 'export let x: import("./barrel").TYPE;'],
  "exported again": [STARS, 'export { NAME } from "./barrel";'],
  awaited: [STARS, 'export async function f() { const all = await import("./barrel"); return all.NAME(1); }'],
  "promise callback": [STARS, 'import("./barrel").then(({ NAME }) => NAME(1));'],
  "import equals": [STARS, 'import all = require("./barrel");\nall.NAME(1);'],
};
const COMMON_JS_WAYS: typeof WAYS = {
  spread: [SPREADS, REQUIRED],
  whole: ['module.exports = require("./inner");', 'require("./barrel").NAME(1);', { "inner.js": SPREADS }],
  assigned: ['exports.mark = require("./core").mark;\nmodule.exports.other = require("./util").other;', REQUIRED],
  shorthand: [
    'const { mark } = require("./core");\nconst other = () => 1;\nmodule.exports = { mark, other };',
    REQUIRED,
  ],
  "Object.assign": ['Object.assign(exports, require("./core"), require("./util"));', REQUIRED],
  getter: ['module.exports = { get mark() { return require("./core").mark; }, other() {} };', REQUIRED],
  "compiled star": ['__exportStar(require("./core"), exports);\n__exportStar(require("./util"), exports);', REQUIRED],
  "compiled name": [
    'var c = require("./core");\nObject.defineProperty(exports, "mark", { get: function () { return c.mark; } });\nexports.other = 1;',
    REQUIRED,
  ],
  "default import": [SPREADS, 'import all from "./barrel.js";\nall.NAME(1);'],
};

async function verdicts(files: Files, claims: object[]) {
  const result = await trueup.verifyClaims({ claims }, await Repo.with(files));
  return result.verdicts.map(({ verdict }) => verdict);
}

const apart = (from: string, target: string) => ({ kind: "no-package-reach", package: from, target });

test.each([
  ["ts", ES, WAYS],
  ["js", COMMON_JS, COMMON_JS_WAYS],
])("in .%s, a name is followed through a barrel, and its neighbours are not", async (extension, base, ways) => {
  const cases = Object.entries(ways);
  const files = cases.flatMap(([, [barrel, user, more]], index) =>
    Object.entries({
      ...base,
      ...more,
      [`barrel.${extension}`]: barrel,
      [`near.${extension}`]: user.replaceAll("NAME", "mark").replace("TYPE", "Mark"),
      [`far.${extension}`]: user.replaceAll("NAME", "other").replace("TYPE", "Other"),
    }).map(([name, text]) => [`c${index}/${name}`, text]),
  );
  const claims = cases.flatMap((_, index) =>
    ["near", "far"].flatMap((user) => {
      const claim = apart(`c${index}/${user}.${extension}`, `c${index}/core.${extension}`);
      return [claim, { ...claim, kind: "package-reach" }];
    }),
  );
  const found = await verdicts(Object.fromEntries(files), claims);
  expect(cases.map(([name], index) => `${name}: ${found.slice(index * 4, index * 4 + 4)}`)).toEqual(
    cases.map(([name]) => `${name}: refuted,supported,supported,refuted`),
  );
});

test("what cannot be followed is not vouched for", async () => {
  const users = {
    "whole.ts": ['import * as all from "./barrel";\nconsole.log(all);', "not-provable"],
    "keyed.ts": ['import * as all from "./barrel";\nexport const f = (k: "mark") => all[k];', "not-provable"],
    "lazy.ts": ['export const load = () => import("./barrel");', "not-provable"],
    "of-broken.ts": ['import { mark } from "./broken";', "not-provable"],
    "of-copied.js": ['require("./copied").mark(1);', "not-provable"],
    "of-computed.js": ['require("./computed").mark(1);', "not-provable"],
    "star.ts": ['export * from "./barrel";', "refuted"],
    "effect.ts": ['import "./barrel";', "supported"],
    "wrapped.ts": ['import { wrap } from "./wrapper";', "supported"],
    "loop.js": ['let n = require("./util");\nwhile (n) n = n.a || n.b || { n };', "supported"],
  };
  const files = {
    ...ES,
    "barrel.ts": STARS,
    "broken.ts": `${STARS}\nconst = ;`,
    "copied.js": 'const c = require("./core");\nObject.keys(c).forEach((k) => { exports[k] = c[k]; });',
    "computed.js": 'for (const f of ["core"]) Object.assign(exports, require("./" + f));',
    "wrapper.ts": 'import { mark } from "./core";\nexport const wrap = () => mark(1);',
    ...Object.fromEntries(Object.entries(users).map(([name, [text]]) => [name, text])),
  };
  const claims = Object.keys(users).map((name) => apart(name, "core.ts"));
  expect(await verdicts(files, claims)).toEqual(Object.values(users).map(([, verdict]) => verdict));
});

test("the witness shows each step, and a library is followed too", async () => {
  const repo = await Repo.with({
    ...ES,
    "inner.ts": `${STARS}\nexport * from "node:path";`,
    "barrel.ts": '\nexport * from "./inner";',
    "user.ts": 'import { mark, join } from "./barrel";',
  });
  const claims = [apart("user.ts", "core.ts"), apart("user.ts", "node:path")];
  const [own, library] = (await trueup.verifyClaims({ claims }, repo)).verdicts;
  expect(own.evidence.trail.map(({ file, line, note }) => `${file}:${line} ${note}`)).toEqual([
    "user.ts:1 takes mark from barrel.ts",
    "barrel.ts:2 passes it on from inner.ts",
    "inner.ts:1 passes it on from core.ts",
  ]);
  expect(library.evidence.summary).toBe("user.ts reaches node:path through barrel.ts, by join.");
});

test("Bosatsu's exports of imported names are followed", async () => {
  const user = (name: string, item: string) => `package ${name}\nfrom Barrel import ${item}\nexport x\nx = ${item}\n`;
  const files = {
    "core.bosatsu": "package Core/A\nexport mark, Shape()\nenum Shape: Dot, Line\nmark = 1\n",
    "inner.bosatsu": "package Inner\nfrom Core/A import mark as m, Shape\nexport m, Shape()\n",
    "barrel.bosatsu": "package Barrel\nfrom Inner import m, Shape\nexport m, Shape(), other\nother = 2\n",
    "a.bosatsu": user("A", "m"),
    "b.bosatsu": user("B", "Dot"),
    "c.bosatsu": user("C", "other"),
  };
  const claims = [apart("A", "Core/A"), apart("B", "Core"), apart("C", "Core")];
  expect(await verdicts(files, claims)).toEqual(["refuted", "refuted", "supported"]);
});

describe("layers", () => {
  test.each([
    ["in a layer that may be reached", "[util.ts, barrel.ts]", "supported"],
    ["in no layer", "[util.ts]", "refuted"],
  ])("see through a barrel %s", async (_, shared, ofEffect) => {
    const files = {
      ...ES,
      "barrel.ts": STARS,
      "ui/near.ts": 'import { mark } from "../barrel";',
      "ui/far.ts": 'import { other } from "../barrel";',
      "ui/whole.ts": 'import * as all from "../barrel";\nconsole.log(all);',
      "helper.js": 'exports.mark = require("./core").mark;\nexports.run = () => exports.mark(1);',
      "ui/helped.ts": 'import { run } from "../helper";',
      "ui/effect.ts": 'import "../barrel";',
      ".trueup/config.yaml": "facts:\n  flows: [flows.yaml]\n",
      "flows.yaml": `layers:
  - { name: ui, packages: ui, may-reach: shared }
  - { name: shared, packages: ${shared}, may-reach: core }
  - { name: core, packages: core.ts }\n`,
    };
    const claims = ["near", "far", "whole", "effect", "helped"].map((name) => ({
      kind: "no-flow-divergence",
      package: `ui/${name}.ts`,
    }));
    expect(await verdicts(files, claims)).toEqual(["refuted", "supported", "not-provable", ofEffect, "refuted"]);
  });
});

test("a target can be a folder", async () => {
  const files = {
    "core/a.ts": "export const a = 1;",
    "core/data.json": "{}",
    "core-two/b.ts": "export const b = 1;",
    "ui/a.ts": 'import { a } from "../core/a";',
    "ui/b.ts": 'import { b } from "../core-two/b";',
    "data.ts": 'import data from "./core/data.json";',
    "ui-data/a.ts": 'import { data } from "../barrel";',
    "barrel.ts": 'export { default as data } from "./core/data.json";',
    "lazy.ts": 'export const load = (name: string) => import("./core/x" + name);',
  };
  const only = (...targets: string[]) => ({
    kind: "drained",
    of: "package-reach",
    package: "ui",
    cards: targets.map((target) => ({ target })),
  });
  const cases = [
    ["refuted", apart("ui", "core")],
    ["refuted", apart("ui/a.ts", "./core/**")],
    ["supported", apart("ui/b.ts", "core")],
    ["refuted", apart("data.ts", "core/")],
    ["refuted", apart("ui-data", "core")],
    ["not-provable", apart("lazy.ts", "core")],
    ["supported", apart("lazy.ts", "ui")],
    ["not-provable", apart("ui", "cor")],
    ["supported", { kind: "package-reach", package: "ui", target: "core" }],
    ["refuted", { kind: "package-reach", package: "ui/b.ts", target: "core" }],
    ["supported", only("core", "core-two")],
    ["refuted", only("core")],
  ] as const;
  expect(
    await verdicts(
      files,
      cases.map(([, claim]) => claim),
    ),
  ).toEqual(cases.map(([verdict]) => verdict));
});
