import { describe, expect, test } from "vitest";
import { build, confirm, drift, intent } from "../../src/index.ts";
import { type Files, Repo } from "../support/repo.ts";

async function statesAfter(before: Files, linked: string[], changed: Files, ...removed: string[]) {
  const repo = await (await Repo.with(before)).govern(...linked);
  return repo
    .remove(...removed)
    .write(changed)
    .states();
}

const tax = (name: string, rate = "0.2") => `def ${name}(net):\n    return round(net * ${rate})\n`;
const total = (callee: string) => `def total(net):\n    return net + ${callee}(net)\n`;
const admin = (name: string) => `def ${name}(user):\n    return user.active and user.role == "admin"\n`;

describe("a caller", () => {
  test("is clean when its only change is its callee's new name, across files too", async () => {
    const files = (name: string) => ({ "a.py": tax(name), "b.py": `from a import ${name}\n${total(name)}` });
    expect(await statesAfter(files("tax"), ["total"], files("vat"))).toEqual(["clean"]);
  });

  test("is clean when a callee and that one's callee are both renamed", async () => {
    const code = (inner: string, outer: string) =>
      `${tax(inner)}def ${outer}(net):\n    return 2 * ${inner}(net)\n${total(outer)}`;
    const states = await statesAfter({ "a.py": code("tax", "twice") }, ["total", "twice"], {
      "a.py": code("vat", "double"),
    });
    expect(states).toEqual(["clean", "renamed sym:a.py#double"]);
  });

  test("is changed when it calls another function that was already there", async () => {
    const both = tax("tax") + tax("duty");
    expect(await statesAfter({ "a.py": both + total("tax") }, ["total"], { "a.py": both + total("duty") })).toEqual([
      "changed",
    ]);
  });

  test("is changed when its callee is deleted and it calls a different one of the same shape", async () => {
    const flag = (name: string) => `def is_${name}(user):\n    return user.${name}\n`;
    const before = { "a.py": flag("admin") + flag("guest") + total("is_admin") };
    expect(await statesAfter(before, ["total"], { "a.py": flag("guest") + total("is_guest") })).toEqual(["changed"]);
  });

  test("is changed when its callee is renamed and edited", async () => {
    const states = await statesAfter({ "a.py": tax("tax") + total("tax") }, ["total"], {
      "a.py": tax("vat", "0.3") + total("vat"),
    });
    expect(states).toEqual(["changed"]);
  });

  test("is indirect when it still uses the old name", async () => {
    const states = await statesAfter({ "a.py": tax("tax") + total("tax") }, ["total"], {
      "a.py": tax("vat") + total("tax"),
    });
    expect(states).toEqual(["indirect"]);
  });

  test("is indirect when an import leads elsewhere", async () => {
    const files = { "a.py": tax("tax"), "c.py": tax("tax", "0.9"), "b.py": `from a import tax\n${total("tax")}` };
    expect(await statesAfter(files, ["total"], { "b.py": `from c import tax\n${total("tax")}` })).toEqual(["indirect"]);
    const using = (library: string) => ({ "b.py": `from ${library} import choice\n${total("choice")}` });
    expect(await statesAfter(using("secrets"), ["total"], using("random"))).toEqual(["indirect"]);
  });

  test("is changed when a local or a string has the renamed name and changes with it", async () => {
    const code = (name: string) => `${tax(name)}def total(order):\n    return ${name}(order["${name}"])\n`;
    expect(await statesAfter({ "a.py": code("tax") }, ["total"], { "a.py": code("vat") })).toEqual(["changed"]);
  });

  test("is clean when a type that it names is renamed", async () => {
    const code = (name: string) => ({
      "a.ts": `export class ${name} { static empty(): ${name} { return new ${name}(); } }\nexport function fresh(): ${name} { return ${name}.empty(); }`,
    });
    const states = await statesAfter(code("Cart"), ["fresh", "a.ts#Cart", "Cart.empty"], code("Basket"));
    expect(states).toEqual(["clean", "renamed sym:a.ts#Basket", "renamed sym:a.ts#Basket.empty"]);
  });
});

describe("recursion", () => {
  test("mutually recursive functions are followed together", async () => {
    const code = (a: string, b: string) => ({
      "a.py": `def ${a}(n):\n    return n == 0 or ${b}(n - 1)\ndef ${b}(n):\n    return n != 0 and ${a}(n - 1)\n`,
    });
    expect(await statesAfter(code("even", "odd"), ["even"], code("is_even", "is_odd"))).toEqual([
      "renamed sym:a.py#is_even",
    ]);
  });

  test("a function that still calls its old name is not followed", async () => {
    const code = (name: string) => ({ "a.py": `def ${name}(n):\n    return n and n * fact(n - 1)\n` });
    expect(await statesAfter(code("fact"), ["fact"], code("factorial"))).toEqual(["gone"]);
  });

  test("a wrapper that renames the call it passes on is not followed", async () => {
    const code = (name: string) => ({
      "a.py": `class Store:\n    def ${name}(self):\n        return self.db.${name}()\n`,
    });
    expect(await statesAfter(code("commit"), ["Store.commit"], code("rollback"))).toEqual(["gone"]);
  });
});

describe("twins", () => {
  test("a twin that moves is not taken for the deleted original", async () => {
    const states = await statesAfter(
      { "a.py": admin("can_delete") + admin("can_invite") },
      ["can_delete"],
      { "b.py": admin("can_invite") },
      "a.py",
    );
    expect(states).toEqual(["gone"]);
  });

  test("nor is a twin that is renamed", async () => {
    const states = await statesAfter({ "a.py": admin("can_delete") + admin("can_invite") }, ["can_delete"], {
      "a.py": admin("may_invite"),
    });
    expect(states).toEqual(["gone"]);
  });

  test("twins that move together are each followed by name", async () => {
    const both = admin("can_delete") + admin("can_invite");
    const states = await statesAfter({ "a.py": both }, ["can_delete", "can_invite"], { "b.py": both }, "a.py");
    expect(states).toEqual(["renamed sym:b.py#can_delete", "renamed sym:b.py#can_invite"]);
  });

  test("two new copies cannot be told apart", async () => {
    expect(await statesAfter({ "a.py": admin("can") }, ["can"], { "a.py": admin("one") + admin("two") })).toEqual([
      "gone",
    ]);
  });

  test("a twin that was committed after the link is not followed", async () => {
    const repo = await (await Repo.with({ "a.py": admin("can_delete") }, { git: true })).govern("can_delete");
    repo
      .commit()
      .write({ "b.py": admin("can_invite") })
      .commit()
      .write({ "a.py": "" });
    expect(await repo.states()).toEqual(["gone"]);
    expect(await repo.commit().states()).toEqual(["gone"]);
  });

  test("a trivial body is not followed to another file and name", async () => {
    expect(await statesAfter({ "a.py": "LIMIT = 5\n" }, ["LIMIT"], { "a.py": "", "b.py": "RETRIES = 5\n" })).toEqual([
      "gone",
    ]);
  });

  test("a method whose receiver becomes another existing type is not renamed", async () => {
    const code = (type: string) => ({
      "a.go": `package a\ntype Cart struct{ n int }\ntype Order struct{ n uint }\nfunc (c *${type}) Size() int { return int(c.n) }\n`,
    });
    expect(await statesAfter(code("Cart"), ["Cart.Size"], code("Order"))).toEqual(["gone"]);
  });
});

describe("saving a rename", () => {
  test("only build does it, and a later edit is then a change", async () => {
    const repo = await (await Repo.with({ "a.py": tax("tax") })).govern("tax");
    const stored = repo.snapshot(".trueup");
    expect(await repo.edit("a.py", "tax", "vat").states()).toEqual(["renamed sym:a.py#vat"]);
    expect(repo.snapshot(".trueup")).toEqual(stored);
    expect((await build({}, repo)).renames).toEqual([{ from: "int:rule", to: "sym:a.py#tax", now: "sym:a.py#vat" }]);
    expect(await repo.edit("a.py", "0.2", "0.3").states()).toEqual(["changed"]);
  });

  test("confirms neither a rewording nor a change in what it uses", async () => {
    const repo = await (await Repo.with({ "a.py": tax("tax") + total("tax") })).govern("total");
    await build({}, repo.edit("a.py", "total", "gross").edit("a.py", "0.2", "0.3"));
    expect(await repo.states()).toEqual(["indirect"]);
    await intent({ slug: "rule", statement: "Something else." }, repo);
    await build({}, repo.edit("a.py", "gross", "summed"));
    expect(await repo.states()).toEqual(["reworded"]);
  });

  test("a renamed and edited symbol is gone, with its successor and a command that moves the link", async () => {
    const repo = await (await Repo.with({ "a.py": tax("tax") + admin("can") })).govern("tax");
    const [link] = (await drift({}, repo.write({ "a.py": admin("can") + tax("vat", "0.25") }))).links;
    expect(link).toMatchObject({ state: "gone", fix: "trueup confirm int:rule sym:a.py#tax --now sym:a.py#vat" });
    await confirm({ from: "int:rule", to: ["sym:a.py#tax"], now: "sym:a.py#vat" }, repo);
    expect((await drift({ all: true }, repo)).links).toMatchObject([{ to: "sym:a.py#vat", state: "clean" }]);
  });
});

test("losing an export is a change, and gaining one in a move is not", async () => {
  const slug = "function slug(text: string) { return text.trim().toLowerCase(); }";
  expect(await statesAfter({ "a.ts": `export ${slug}` }, ["slug"], { "a.ts": slug })).toEqual(["changed"]);
  expect(await statesAfter({ "a.ts": slug }, ["slug"], { "a.ts": "", "b.ts": `export ${slug}` })).toEqual([
    "renamed sym:b.ts#slug",
  ]);
});

describe("the same body is not a rename when it answers other calls", () => {
  const can = "    def can(self, user):\n        return user.active\n";

  test("a method moved to another class, while its own remains", async () => {
    const before = { "a.py": `class Admin:\n${can}class Guest:\n    pass\n` };
    expect(await statesAfter(before, ["can"], { "a.py": `class Admin:\n    pass\nclass Guest:\n${can}` })).toEqual([
      "gone",
    ]);
  });

  test("a method that the language calls by its name", async () => {
    const code = (name: string) => ({ "a.py": `class A:\n${can.replace("can", name)}` });
    expect(await statesAfter(code("__eq__"), ["__eq__"], code("__ne__"))).toEqual(["gone"]);
  });

  test("an empty file, and another that is empty", async () => {
    expect(await statesAfter({ "p/__init__.py": "" }, ["p/__init__.py"], { "q/x.py": "" }, "p")).toEqual(["gone"]);
  });
});

test("a type is clean when a member with a link of its own is renamed, and changed when one without is", async () => {
  const code = (name: string) => ({
    "a.ts": `class Cart { ${name}(a) { return a.b; } twice(a) { return 2 * this.${name}(a); } }`,
  });
  expect(await statesAfter(code("add"), ["a.ts#Cart", "add"], code("put"))).toEqual([
    "clean",
    "renamed sym:a.ts#Cart.put",
  ]);
  expect(await statesAfter(code("add"), ["a.ts#Cart"], code("put"))).toEqual(["changed"]);
});

test("a caller is clean when the module in its call is renamed", async () => {
  const files = (module: string) => ({
    [`${module}.py`]: tax("tax"),
    "b.py": `import ${module}\n${total(`${module}.tax`)}`,
  });
  expect(await statesAfter(files("util"), ["total"], files("tools"), "util.py")).toEqual(["clean"]);
});

describe("git fills in what no anchor knows", () => {
  test("a class that was edited after the link, and then renamed", async () => {
    const code = "class Cart:\n    def size(self):\n        return 1\ndef fresh():\n    return Cart()\n";
    const repo = await (await Repo.with({ "a.py": code }, { git: true })).govern("fresh");
    repo.edit("a.py", "return 1", "return len(self.lines)").commit();
    expect(await repo.edit("a.py", "Cart", "Basket").states()).toEqual(["clean"]);
  });

  test("renames one and two calls away", async () => {
    const code = `${tax("tax")}def twice(net):\n    return 2 * tax(net)\n${total("twice")}`;
    const repo = (await (await Repo.with({ "a.py": code }, { git: true })).govern("total")).commit();
    expect(await repo.edit("a.py", "tax", "vat").edit("a.py", "twice", "double").states()).toEqual(["clean"]);
  });
});
