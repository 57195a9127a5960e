import { expect, test } from "vitest";
import { build, confirm, drift, show } from "../../src/index.ts";
import { Repo } from "../support/repo.ts";

const LIBRARY = {
  "a.ts":
    "export default function strict(u) { return u.admin; }\nexport function ok(u) { return u.a; }\nexport const LO = 1, HI = 9;\nexport class A { m() {} }",
  "c.ts":
    "export default function lax(u) { return true; }\nexport function any(u) { return 1; }\nexport class A { other() {} }",
};

test.each([
  ["a default import from another file", 'import g from "./a";', 'import g from "./c";'],
  ["an alias of another function", 'import { ok as g } from "./a";', 'import { any as g } from "./c";'],
  ["no import at all", 'import { ok as g } from "./a";', ""],
  ["swapped aliases", 'import { LO as g, HI as h } from "./a";', 'import { HI as g, LO as h } from "./a";'],
  [
    "swapped aliases from a library",
    'import { min as g, max as h } from "x";',
    'import { max as g, min as h } from "x";',
  ],
  ["a new function that hides a global", "", "function g() { return 0; }"],
  ["another class of the same name", 'import { A as g } from "./a";', 'import { A as g } from "./c";'],
])("unchanged code whose name now leads to %s is indirect, and build does not clear that", async (_, before, after) => {
  const file = (head: string, name = "f") => ({ "b.ts": `${head}\nexport function ${name}(u) { return g(u) + h; }` });
  const repo = await (await Repo.with({ ...LIBRARY, ...file(before) })).govern("f");
  expect(await repo.write(file(after)).states()).toEqual(["indirect"]);
  await build({}, repo.write(file(after, "renamed")));
  expect(await repo.states()).toEqual(["indirect"]);
});

test("a class that it creates warns when its constructor changes or it is deleted, and not for another method", async () => {
  const type = "class A:\n    def __init__(self, v):\n        self.v = v\n    def m(self):\n        return 1\n";
  const repo = await (await Repo.with({ "a.py": `${type}def f(v):\n    return A(v)\n` })).govern("f");
  expect(await repo.edit("a.py", "return 1", "return 2").states()).toEqual(["clean"]);
  expect(await repo.edit("a.py", "= v", "= -v").states()).toEqual(["indirect"]);
  expect(await repo.write({ "a.py": "def f(v):\n    return A(v)\n" }).states()).toEqual(["indirect"]);
});

test("a guessed callee whose name stops being unique does not warn", async () => {
  const method = (type: string) => `class ${type}:\n    def total(self):\n        return "${type}"\n`;
  const repo = await (await Repo.with({ "a.py": `${method("A")}def f(cart):\n    return cart.total()\n` })).govern("f");
  expect(await repo.write({ "b.py": method("B") }).states()).toEqual(["clean"]);
  expect(await repo.edit("a.py", '"A"', '"Z"').states()).toEqual(["indirect"]);
});

test("a file that moves keeps its relative import of a stylesheet", async () => {
  const code = (path: string) => `import styles from "${path}";\nexport function f(name) { return styles[name]; }`;
  const repo = await (await Repo.with({ "b.ts": code("./s.css"), "s.css": "" })).govern("f");
  expect(
    await repo
      .remove("b.ts")
      .write({ "ui/b.ts": code("../s.css") })
      .states(),
  ).toEqual(["renamed sym:ui/b.ts#f"]);
});

const REBINDABLE: Record<string, string> = {
  "a.py": "def f(a):\n    return a + 1\n\nclass Cart:\n    def add(self):\n        return 2\n",
  "a.js": "function f(a) { return a + 1; }\nclass Cart { add() { return 2; } }\nmodule.exports = { f, Cart };\n",
};

test.each([
  ["a.py", "f = wrap(f)", "changed clean clean"],
  ["a.py", "try:\n    from fast import f\nexcept ImportError:\n    pass", "changed clean clean"],
  ["a.py", "Cart.add = other", "clean changed changed"],
  ["a.py", "setattr(Cart, 'add', other)", "clean changed changed"],
  ["a.py", "    add = wrap(add)", "clean changed changed"],
  ["a.py", "Cart.other = f\nf.cache = {}\ndef g():\n    f = 1\nclass B:\n    f = 1", "clean clean clean"],
  ["a.js", "exports.f = other;", "changed clean clean"],
  ["a.js", "module.exports = { f: other, Cart };", "changed clean clean"],
  ["a.js", "Cart.prototype.add = other;", "clean changed changed"],
  ["a.js", "Object.assign(Cart.prototype, { add() {} });", "clean changed changed"],
  ["a.js", "exports.f = f; exports.g = f; Cart.prototype.more = f; function g(f) { f = 1; }", "clean clean clean"],
])("in %s, %j leaves a function, a class and its method %s", async (file, added, states) => {
  const repo = await (await Repo.with({ [file]: REBINDABLE[file] as string })).govern("f", "Cart", "Cart.add");
  repo.write({ [file]: `${REBINDABLE[file]}${added}\n` });
  const { links } = await drift({ all: true }, repo);
  const stateOf = (name: string) => links.find(({ to }) => to.endsWith(`#${name}`))?.state;
  expect(["f", "Cart", "Cart.add"].map(stateOf).join(" ")).toBe(states);
});

const TABLES: Record<string, string> = {
  "a.py": "TABLE = {'a': 1}\ndef f(a): return a\ndef user(k): return f(TABLE[k])\n",
  "a.js": "const TABLE = [1];\nfunction f(a) { return a; }\nfunction user(k) { return f(TABLE[k]); }\n",
};

test.each([
  ["a.py", "TABLE['b'] = 2", "changed indirect"],
  ["a.py", "TABLE.pop('a')", "changed indirect"],
  ["a.py", "del TABLE['a']", "changed indirect"],
  ["a.py", "from fast import f", "clean indirect"],
  ["a.py", "TABLE.get('a')\nother[TABLE['a']] = 1\nf.update(1)", "clean clean"],
  ["a.js", "TABLE.unshift(2);", "changed indirect"],
  ["a.js", "TABLE[0] = 2;", "changed indirect"],
  ["a.js", "TABLE.map(f); other.push(TABLE); f.cache = 1;", "clean clean"],
])("in %s, %j leaves a table and its user %s", async (file, added, states) => {
  const repo = await (await Repo.with({ [file]: TABLES[file] as string })).govern("TABLE", "user");
  expect((await repo.write({ [file]: `${TABLES[file]}${added}\n` }).states()).join(" ")).toBe(states);
});

test("an anchor that never looked for such statements stays clean beside them, and looks once it is confirmed", async () => {
  const source = `${TABLES["a.py"]}TABLE['b'] = 2\n`;
  const repo = await (await Repo.with({ "a.py": source })).govern("TABLE", "user");
  const intent = ".trueup/intents/rule.md";
  // Users commit these, so they must never change.
  expect(repo.read(intent).match(/(?<=rebound: ).*/g)).toEqual(["own b4b3fbc8cf5c2c26", "uses b4b3fbc8cf5c2c26"]);
  repo.write({ [intent]: repo.read(intent).replace(/ +rebound: .*\n/g, "") });
  expect(await repo.states()).toEqual(["clean", "clean"]);
  repo.edit("a.py", "1}", "0}").edit("a.py", "TABLE[k]", "TABLE[k, 0]");
  await confirm({ all: true }, repo);
  expect(await repo.edit("a.py", "= 2", "= 3").states()).toEqual(["indirect", "indirect"]);
});

test("a confirmed replacement survives formatting and a rename, and is reported again when it changes", async () => {
  const file = (patch: string, type = "Cart") => ({
    "a.py": `${REBINDABLE["a.py"]}${patch}\n`.replaceAll("Cart", type),
  });
  const repo = await (await Repo.with(file("Cart.add = wrap(Cart.add, 'a')"))).govern("Cart.add");
  const patch = '\nCart.add = wrap(\n    Cart.add,\n    "a",\n)';
  expect(await repo.write(file(patch)).states()).toEqual(["clean"]);
  expect(await repo.write(file(patch, "Basket")).states()).toEqual(["renamed sym:a.py#Basket.add"]);
  const { links } = await drift({}, repo.write(file("Cart.add = other")));
  expect(links[0]?.message).toContain("replace or alter it, or what it uses, are not. See a.py:7.");
});

test.each(["inner", "a.py#inner"])(
  "the name of a nested function, as %s, leads to the one around it",
  async (locator) => {
    const repo = await Repo.with({
      "a.py": "class A:\n    def outer(self):\n        def inner(): pass\n",
      "b.py": "def inn(): inner()",
    });
    await expect(show({ locator }, repo)).rejects.toMatchObject({ hint: "Use: sym:a.py#A.outer" });
  },
);
