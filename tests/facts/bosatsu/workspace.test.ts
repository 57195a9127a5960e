import { expect, test } from "vitest";
import { openBosatsu, requireResolved } from "../../../src/app/facts/bosatsu.ts";
import type { Expression } from "../../../src/facts/bosatsu/core.ts";
import { type Files, Repo } from "../../support/repo.ts";

function opened(files: Files, bosatsu = Object.keys(files)) {
  const workspace = openBosatsu({ root: new Repo().write(files).cwd, bosatsu });
  const packages = workspace.packages.filter(({ origin }) => origin !== "builtin");
  /** Where the names in the list `it`, of the last package, were defined. */
  const meanings = () => {
    const list = packages.at(-1)?.globals.findLast(({ name }) => name === "it")?.value as Expression & { kind: "list" };
    return list.items.map(({ value }) => {
      if (value.kind === "global") return `${value.global.package}.${value.global.name} ${value.global.origin}`;
      return "of" in value ? `${value.of.type.package}.${value.of.name}` : value.kind;
    });
  };
  return {
    workspace,
    packages,
    meanings,
    failures: workspace.failures.map((each) => `${each.file}:${each.at.line} ${each.message}`),
  };
}

const LIB =
  "package Lib\nexport add, Box, Side(), Pair\nstruct Box(v)\nenum Side: Left, Right\ntype Pair = (Box, Box)\ndef add(a, _): a\n";

test("looks a name up in the package, then its imports, then the Predef", () => {
  const { meanings } = opened({
    "lib.bosatsu": LIB,
    "app.bosatsu": `package App
from Lib import add, add as plus, add as mul, Left as Port, Pair
from Trueup/IO import read as fetch
struct Order(id: Pair)
def mul(a, _): a
it = [add, plus, mul, sub, fetch, Port, Order]
sub = 1`,
  });
  expect(meanings()).toEqual([
    "Lib.add def",
    "Lib.add def",
    "App.mul def",
    "Bosatsu/Predef.sub external",
    "Trueup/IO.read external",
    "Lib.Left",
    "App.Order",
  ]);
});

test("a binding sees the one that it hides, and the last is exported", () => {
  const [{ globals = [], exports } = {}] = opened({ "a.bosatsu": "package A\nexport n\nn = 1\nn = n\n" }).packages;
  expect(globals[1]?.value).toMatchObject({ global: { at: { line: 3 } } });
  expect(exports?.values.get("n")).toBe(globals[1]);
});

test("sugar means the Predef's definitions, whatever hides them", () => {
  const text = "package A\nenum Mine: True, Tuple2(a, b)\nmap_List = 0\nit = [(1, 2), True]\nall = [x for x in it]\n";
  const { meanings, packages } = opened({ "a.bosatsu": text });
  expect(meanings()).toEqual(["Bosatsu/Predef.Tuple2", "A.True"]);
  expect(packages[0]?.globals.at(-1)?.value).toMatchObject({ callee: { global: { package: "Bosatsu/Predef" } } });
});

test("a package that fails takes only its importers with it", () => {
  const { packages, failures, workspace } = opened({
    "a.bosatsu": "package A\nfrom Broken import x\n",
    "broken.bosatsu": "package Broken\nx = (",
    "c.bosatsu": "package C\nfrom D import x\n",
    "d.bosatsu": "package D\nfrom C import x\n",
    "e.bosatsu": "package E\nfrom Lib import ad\n",
    "f.bosatsu": "package F\nfrom Lib import Box\nx = Box(1)\n",
    "g.bosatsu": Buffer.from([0, 0, 0, 255, 0]),
    "lib.bosatsu": LIB,
    "twin.bosatsu": LIB,
    "zero.bosatsu": "",
  });
  expect(packages.map(({ name }) => name)).toEqual(["Lib"]);
  expect(failures).toEqual([
    "g.bosatsu:1 This file cannot be read as text.",
    "broken.bosatsu:2 Expected an expression, but found the end of the file.",
    "twin.bosatsu:1 Lib is also declared in lib.bosatsu.",
    "zero.bosatsu:1 Expected `package`, but found the end of the file.",
    "a.bosatsu:2 Broken has an error.",
    "d.bosatsu:2 Imports form a cycle: C → D → C.",
    "c.bosatsu:2 D has an error.",
    "e.bosatsu:2 Lib does not export `ad`.",
    "f.bosatsu:3 There is no constructor `Box`.",
  ]);
  expect(workspace.failures.slice(-2).map(({ hint }) => hint)).toEqual([
    "Did you mean `add`?",
    expect.stringContaining("`Box()`"),
  ]);
  expect(() => requireResolved(workspace)).toThrow("g.bosatsu:1:1: ");
});

test("an import that was not given is the nearest package of that name, or else unseen", () => {
  const library = (name: string, from = "") => `package ${name}\n${from}export x\nx = 1\n`;
  const { packages, meanings } = opened(
    {
      "new/app/main.bosatsu": "package App\nfrom Near import x\nfrom Twice import x as y, Gone\nit = [x, y, Gone]\n",
      "new/lib/near.bosatsu": library("Near", "from Far import x as y\n"),
      "old/lib/near.bosatsu": library("Near"),
      "far.bosatsu": library("Far"),
      "a/twice.bosatsu": library("Twice"),
      "b/twice.bosatsu": library("Twice"),
      "unrelated.bosatsu": "package Unrelated\n(",
    },
    ["new/app/main.bosatsu"],
  );
  expect(packages.map(({ file, origin }) => `${file} ${origin}`)).toEqual([
    "far.bosatsu nearby",
    "new/lib/near.bosatsu nearby",
    "new/app/main.bosatsu given",
  ]);
  expect(meanings()).toEqual(["Near.x value", "Twice.x unseen", "Twice.Gone unseen"]);
});

test("files as people save them mean the same", () => {
  const text = "package A\ndef f(x):\n\ty = 'é\n'  \n\n\ty\n";
  const globalsOf = (content: string | Buffer) => opened({ "a é.bosatsu": content }).packages[0]?.globals;
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  expect(globalsOf(text)).toHaveLength(1);
  for (const saved of [windows, Buffer.from(windows, "utf16le"), Buffer.from(text, "latin1")]) {
    expect(globalsOf(saved)).toEqual(globalsOf(text));
  }
});

test("reads an older program, whose lists are in brackets and whose packages are named by their paths", () => {
  const { meanings, packages, failures } = opened(
    {
      "src/Shop/Tax.bosatsu": "# Rates.\nexport [ rate, Band() ]\nenum Band: Low, High\nrate = 20\n",
      "src/Till.bosatsu": "import Shop/Tax [\n  rate as vat, Low ]\n\nit = [vat, Low]\n",
    },
    ["src/Till.bosatsu"],
  );
  expect(failures).toEqual([]);
  expect(packages.map(({ name }) => name)).toEqual(["Shop/Tax", "Till"]);
  expect(meanings()).toEqual(["Shop/Tax.rate value", "Shop/Tax.Low"]);
});

test("refuses an import that may mean a file with no package line", () => {
  const { failures } = opened({
    "Shop/Tax.bosatsu": "export rate\nrate = 20\n",
    "Till.bosatsu": "import Tax [ rate ]\n",
  });
  expect(failures).toEqual([
    "Till.bosatsu:1 Tax was not found, and Shop/Tax.bosatsu, which has no `package` line, is Shop/Tax by its path.",
  ]);
});
