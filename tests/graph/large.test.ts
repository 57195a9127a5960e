// Long lists take other paths than short ones, and must give the same answers. The times are in bench/scale-graph.ts.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { BeliefSet } from "../../src/graph/belief-set.ts";
import { inForceFor, isInCycle } from "../../src/graph/supersession.ts";
import { drift, impact, plan } from "../../src/index.ts";
import { CommittedFiles } from "../../src/store/committed-files.ts";
import { revisionsBeforeChanges } from "../../src/system/git.ts";
import { edgesOf } from "../support/graph.ts";
import { Repo } from "../support/repo.ts";

vi.mock("node:child_process", { spy: true });
vi.setConfig({ testTimeout: 60_000 });

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const filesOf = (count: number, file: (n: number) => [string, string]) => Object.fromEntries(upTo(count).map(file));

async function gitProcessesOf(work: () => unknown) {
  vi.mocked(spawnSync).mockClear();
  await work();
  return vi.mocked(spawnSync).mock.calls.length;
}

test("a name is found behind an index of many wildcards, wherever it comes from", async () => {
  const edges = await edgesOf({
    ...filesOf(20, (n) => [`m${n}.ts`, `export function f${n}() {}`]),
    "m0.ts": "function f19() {}",
    "m1.ts": 'export * from "./deep.ts";',
    "m2.ts": 'export { hidden as renamed } from "./other.ts";',
    "m3.ts": 'import { Base } from "./other.ts";\nexport default class Api extends Base {}',
    "deep.ts": "export function deep() {}",
    "other.ts": "export function hidden() {}\nexport class Base { static inherited() {} }",
    "index.ts": upTo(20)
      .map((n) => `export * from "./m${n}.ts";`)
      .join("\n"),
    "app.ts":
      'import { f19, deep, renamed, inherited, none } from "./index.ts";\nfunction main() { f19(); deep(); renamed(); inherited(); none(); }',
  });
  expect(edges.filter((edge) => edge.startsWith("app.ts#main"))).toEqual([
    "app.ts#main calls deep.ts#deep",
    "app.ts#main calls m19.ts#f19",
    "app.ts#main calls other.ts#Base.inherited",
    "app.ts#main calls other.ts#hidden",
  ]);
});

test("Python's many wildcards bring in names, submodules and what they import in turn", async () => {
  const edges = await edgesOf({
    ...filesOf(20, (n) => [`lib/m${n}.py`, `def f${n}(): pass\n`]),
    "lib/m1.py": "from .below import *\nfrom . import *\n",
    "lib/below.py": "def deep(): pass\n",
    "lib/pkg/__init__.py": "",
    "lib/pkg/sub/tool.py": "def run(): pass\n",
    "lib/__init__.py": [...upTo(20).map((n) => `m${n}`), "pkg"].map((name) => `from .${name} import *\n`).join(""),
    "app.py": "from lib import *\ndef main():\n    f19(); deep(); sub.tool.run(); none()\n",
  });
  expect(edges.filter((edge) => edge.startsWith("app.py#main"))).toEqual([
    "app.py#main calls lib/below.py#deep",
    "app.py#main calls lib/m19.py#f19",
    "app.py#main calls lib/pkg/sub/tool.py#run",
  ]);
});

test.each([
  ["from the crate", "crate::m1::inner"],
  ["through another wildcard", "inner"],
])("Rust's many wildcards bring in names, with a path %s", async (_, inner) => {
  const edges = await edgesOf({
    ...filesOf(20, (n) => [`src/m${n}.rs`, `use super::*;\nuse std::io::*;\npub fn f${n}() {}`]),
    "src/m1.rs": "pub mod inner { pub fn deep() {} }",
    "src/lib.rs": `${upTo(20)
      .map((n) => `mod m${n};\npub use crate::m${n}::*;\n`)
      .join("")}use ${inner}::*;\nfn main() { f19(); deep(); none(); }`,
  });
  expect(edges.filter((edge) => edge.startsWith("src/lib.rs#main"))).toEqual([
    "src/lib.rs#main calls src/m1.rs#inner.deep",
    "src/lib.rs#main calls src/m19.rs#f19",
  ]);
});

test("among many Rust types with one name, each has only its own methods", async () => {
  const edges = await edgesOf({
    ...filesOf(20, (n) => [`src/t${n}.rs`, "pub struct Config;\nfn main() { Config::load(); }"]),
    ...filesOf(19, (n) => [`src/i${n}.rs`, `use crate::t${n}::Config;\nimpl Config { pub fn load() {} }`]),
    "src/lib.rs": upTo(20)
      .map((n) => `mod t${n};\nmod i${n};\n`)
      .join(""),
  });
  expect(edges.filter((edge) => /^src\/t(7|19).rs#main calls/.test(edge))).toEqual([
    "src/t7.rs#main calls src/i7.rs#Config.load",
  ]);
});

test("impact finds the callers of many symbols, and tells namesakes apart", async () => {
  const repo = await Repo.with({
    ...filesOf(70, (n) => [`a${n}.py`, `def only${n}(): pass\ndef run(): pass\n`]),
    ...filesOf(70, (n) => [`b${n}.py`, `import a${n}\ndef one(): a${n}.only${n}()\ndef two(): a${n}.run()\n`]),
  });
  await repo.govern(...upTo(70).map((n) => `a${n}.py#only${n}`), "a7.py#run");
  const { dependents } = await impact({ locator: "int:rule", depth: 1 }, repo);
  expect(dependents.map(({ id }) => id)).toEqual([...upTo(70).map((n) => `sym:b${n}.py#one`), "sym:b7.py#two"]);
});

test("a committed move of a folder starts git a few times, and a late twin in it is still no rename", async () => {
  const body = (n: number) => `def f${n}(a, b):\n    return a * b + ${n}\n`;
  const repo = await Repo.with(
    filesOf(40, (n) => [`old/m${n}.py`, body(n)]),
    { git: true },
  );
  await repo.govern(...upTo(40).map((n) => `f${n}`));
  repo
    .commit()
    .write({ "twin.py": body(39) })
    .commit()
    .remove("old/m39.py");
  fs.renameSync(repo.path("old"), repo.path("new"));
  repo.commit();
  expect(await repo.states()).toEqual([...upTo(39).map((n) => `renamed sym:new/m${n}.py#f${n}`), "gone"]);
  expect(await gitProcessesOf(() => repo.states())).toBeLessThan(20);
});

test("git's answers about many files are those about each, below the top of a repository too", async () => {
  const version = (text: string) => filesOf(30, (n) => [`sub/d${n % 3}/é ${n}.py`, `${text} = ${n}\n`]);
  const repo = (await Repo.with(version("first"), { git: true })).commit();
  repo.git("checkout", "-q", "-b", "side");
  repo.write(version("second")).remove("sub/d2/é 29.py").commit().git("checkout", "-q", "main");
  repo.write({ "other.py": "" }).commit().git("merge", "-q", "--no-edit", "side");
  const committed = new CommittedFiles(repo.path("sub"));
  const paths = upTo(30).map((n) => `d${n % 3}/é ${n}.py`);
  let versions: unknown;
  const started = await gitProcessesOf(() => {
    versions = paths.map((path) => ["HEAD", ...committed.revisionsBefore(path)].map((at) => committed.read(at, path)));
  });
  expect(versions).toEqual(upTo(30).map((n) => [n < 29 ? `second = ${n}\n` : undefined, `first = ${n}\n`]));
  expect(started).toBeLessThan(25);
  for (const path of paths.slice(-3))
    expect(committed.revisionsBefore(path)).toEqual(revisionsBeforeChanges(repo.path("sub"), path, 30));
});

test("among many copies, code is followed under its own name, and a deleted copy is gone", async () => {
  const body = (name: string) => `def ${name}(a, b):\n    return a * b + a\n`;
  const repo = await Repo.with(filesOf(50, (n) => [`m${n}.py`, body(`f${n}`)]));
  await repo.govern("f1", "f2", "f3");
  repo.remove("m1.py", "m2.py").write({ "moved.py": body("f1"), "m3.py": body("other") });
  expect(await repo.states()).toEqual(["renamed sym:moved.py#f1", "gone", "renamed sym:m3.py#other"]);
  expect((await drift({}, repo)).links[1]?.message).toContain("and 46 more");
});

test("among many namesakes of one shape, a moved function is followed past a renamed callee", async () => {
  const page = (callee: string, from: string) =>
    `from ${from} import ${callee}\ndef handler(a):\n    return ${callee}(a, a)\n`;
  const repo = await Repo.with({
    ...filesOf(50, (n) => [`old/p${n}.py`, page(`g${n}`, "lib")]),
    "lib.py": upTo(50)
      .map((n) => `def g${n}(a, b):\n    return a + b * ${n}\n`)
      .join(""),
  });
  await repo.govern("old/p7.py#handler");
  repo
    .remove("old/p7.py")
    .write({ "new/p7.py": page("better", "lib") })
    .edit("lib.py", "g7(", "better(");
  expect(await repo.states()).toEqual(["renamed sym:new/p7.py#handler"]);
});

test("a long line of replacements leads to its end, and only a cycle's members are in it", () => {
  const memory = (id: string, ...supersedes: string[]) => ({ id, kind: "memory", supersedes });
  const line = upTo(20_000).map((n) => memory(`m${n}`, `m${n - 1}`));
  const others = [memory("before"), memory("a", "b", "before"), memory("b", "a"), memory("after", "b")];
  const beliefs = new BeliefSet([{ beliefs: [...line, ...others] }] as never);
  expect(beliefs.all.filter((each) => isInCycle(beliefs, each)).map(({ id }) => id)).toEqual(["a", "b"]);
  const ends = beliefs.all.map((each) =>
    inForceFor(each, beliefs)
      .map(({ id }) => id)
      .join(),
  );
  expect(new Set(ends.slice(0, line.length))).toEqual(new Set(["m19999"]));
  expect(ends.slice(line.length)).toEqual(["after", "after", "after", "after"]);
});

test("tasks that are added together are numbered in order, and none twice", async () => {
  const repo = await Repo.with({});
  await plan({ slug: "work", tasks: ["One"] }, repo);
  const { tasks } = await plan({ slug: "work", tasks: ["Two", "One", "Three", "Two"] }, repo);
  expect(tasks.map(({ id, text }) => `${id} ${text}`)).toEqual([
    "task:work/1 One",
    "task:work/2 Two",
    "task:work/3 Three",
  ]);
});
